"""The reactor's side of the database: writes are grouped, and committed on a thread.

The rooms change their state at once, queue the writes, and hand whatever would show the change to
`when_saved`. So a crash, or a disk that refuses, can only lose what nobody has seen.

A write that fails is one of three things. If the storage is at fault, everything waits while it is
tried again. If the write is at fault, or is fenced, its writer is told and the rest go on.

Reads have a thread and a connection of their own, so no commit ever waits for one.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.common.saver import Saver
from battle.common.side_thread import InThread
from battle.database.interfaces import LOCK_WAIT_SECONDS, Database, SavedMove

# A commit costs more than a move. Spacing them lets a busy server share one among many moves.
COMMIT_SPACING_SECONDS = 0.01
# After this long, waiting for another node's lock counts as a failure of the storage. A frozen node
# loses its locks sooner than this.
CONFLICT_SECONDS = 4
# A commit that has taken this long is no longer an ordinary one.
STALL_SECONDS = 1

P = ParamSpec("P")
T = TypeVar("T")

_log = Logger()


def storage_failed() -> Refusal:
    return Refusal(
        "storage_failed",
        "The server cannot save just now. Matches are paused until it can.",
    )


class Writer(Protocol):
    """The owner of some writes. Those that share a commit succeed or fail together."""

    def write_failed(self, error: Exception) -> None:
        """A write has failed and will not be retried. The writer's queued writes are dropped."""


class _Unowned:
    """The Writer of a write on which nothing depends, so that its failure is only logged."""

    def write_failed(self, error: Exception) -> None:
        _log.failure("The database rejected a write:", Failure(error))


_Write = tuple[Writer, SavedMove | Callable[[], object]]


class _Batch:
    def __init__(self) -> None:
        self.writes: list[_Write] = []
        self.waiting: deque[Callable[[], object]] = deque()


class Store:
    """Is handed the database's blocking methods, and calls them on a thread."""

    def __init__(
        self, clock: IReactorTime, database: Database, writing: InThread, reading: InThread
    ) -> None:
        self.rooms, self.accounts = database.rooms, database.accounts
        self.moderation, self.seasons = database.moderation, database.seasons
        self.saver = Saver(
            clock,
            database.name,
            self._commit_next,
            meanwhile="Matches are paused",
            on_health_change=self._announce_health,
        )
        self.tournaments, self.attendance = database.tournaments, database.attendance
        self.commits = 0
        self._clock = clock
        self._database = database
        self._writing, self._reading = writing, reading
        self._unanswered_reads = 0
        self._awaiting_read: list[Deferred[None]] = []
        self._growing = _Batch()
        self._committing: _Batch | None = None
        self._next_commit_at = 0.0
        self._closing = False
        self._health_followers: list[Callable[[], None]] = []

    @property
    def failing(self) -> bool:
        return self.saver.failing

    def follow_health(self, follower: Callable[[], None]) -> None:
        """Call `follower` whenever `failing` changes."""
        self._health_followers.append(follower)

    @property
    def stalled(self) -> bool:
        overdue = self._clock.seconds() - self._next_commit_at > STALL_SECONDS
        return overdue and self._committing is not None

    def write(
        self,
        writer: Writer | None,
        method: Callable[P, object],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> None:
        """Queue a call for the next commit.

        Another thread reads the arguments: never change them.
        """
        self.add(writer or _Unowned(), partial(method, *arguments, **keywords))

    def add(self, writer: Writer, write: SavedMove | Callable[[], object]) -> None:
        """Queue a write. Consecutive moves, even of different rooms, are appended in one call."""
        if not self._growing.writes:
            self.probe()
        self._growing.writes.append((writer, write))

    def probe(self) -> None:
        """Commit soon, even with nothing to write, which shows whether the storage is there."""
        if not self._closing:
            self.saver.note_change(max(0.0, self._next_commit_at - self._clock.seconds()))

    def when_saved(self, then: Callable[[], object]) -> None:
        """Call `then` once everything written so far is on disk, in the order of asking."""
        if self._growing.writes or self._growing.waiting:
            self._growing.waiting.append(then)
        elif self._committing:
            self._committing.waiting.append(then)
        else:
            then()

    async def read(self, method: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        """Read once all earlier writes are committed, or at once while the storage is failing."""

        def look() -> T:
            with self._database.reading():
                return method(*arguments, **keywords)

        if not self.failing:
            await self.saver.saved()
        return await self._run(self._begin_read, look)

    async def transact(self, method: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        """A change in a transaction of its own, for a caller who needs its answer."""

        def change() -> T:
            with self._database.transaction():
                return method(*arguments, **keywords)

        if self.failing or not await self.saver.saved():
            raise storage_failed()
        answer = await self._run(self._writing, partial(self._despite_conflicts, change))
        if self._unanswered_reads:
            # The read under way may have missed this change, so it must answer first. Otherwise a
            # device could be found, revoked and dismissed, and only then be signed in.
            self._awaiting_read.append(answered := Deferred[None]())
            await answered
        return answer

    async def scrub(self) -> None:
        """Make all that has been deleted so far leave the storage's files."""
        if self.failing or not await self.saver.saved():
            raise storage_failed()
        await self._run(self._writing, self._database.scrub)

    async def close(self) -> None:
        """Commit what is queued, giving a failing disk one more try."""
        self._closing = True
        await self.saver.close()
        # Reads that are queued finish before their connection closes.
        await self._reading(lambda: None)
        await self._writing(self._database.close)

    def _announce_health(self) -> None:
        for follower in self._health_followers:
            follower()

    def _begin_read(self, work: Callable[[], Any]) -> Deferred[Any]:
        answer = Deferred[Any]()
        self._unanswered_reads += 1
        self._reading(work).chainDeferred(answer).addCallback(self._read_answered)
        return answer

    def _read_answered(self, _: None) -> None:
        self._unanswered_reads -= 1
        waiting, self._awaiting_read = self._awaiting_read, []
        for answered in waiting:
            answered.callback(None)

    async def _run(self, in_thread: InThread, work: Callable[[], T]) -> T:
        if self._closing:
            raise Refusal("busy", "The server is stopping.")
        try:
            answer: T = await in_thread(work)
        except Exception as error:
            if not self._database.is_transient(error):
                raise
            if not self.failing:
                _log.error("Cannot use {name}: {error}", name=self._database.name, error=error)
            raise Refusal("storage_failed", "The server cannot use its database.") from None
        return answer

    def _commit_next(self) -> Deferred[Any]:
        self._next_commit_at = self._clock.seconds() + COMMIT_SPACING_SECONDS
        batch = self._committing = self._growing
        self._growing = _Batch()
        committed = self._writing(partial(self._despite_conflicts, self._commit, batch.writes))
        committed.addCallback(self._committed, batch)
        return committed.addErrback(self._refused, batch)

    def _despite_conflicts(self, transaction: Callable[..., T], *arguments: object) -> T:
        """Run a transaction, again while another node is in its way. Called on the thread."""
        for _ in range(round(CONFLICT_SECONDS / LOCK_WAIT_SECONDS) - 1):
            try:
                return transaction(*arguments)
            except Exception as error:
                if not self._database.is_conflict(error):
                    raise
        return transaction(*arguments)

    def _commit(self, writes: list[_Write]) -> dict[Writer, Exception]:
        """Commit on the writing thread, and return the writers whose writes can never succeed."""
        if self._attempt(writes) is None:
            return {}
        by_writer: dict[Writer, list[_Write]] = {}
        for write in writes:
            by_writer.setdefault(write[0], []).append(write)
        with self._database.transaction():
            errors = {writer: self._attempt(own) for writer, own in by_writer.items()}
        return {writer: error for writer, error in errors.items() if error}

    def _attempt(self, writes: list[_Write]) -> Exception | None:
        try:
            with self._database.transaction():
                moves: list[SavedMove] = []
                for _, write in writes:
                    if isinstance(write, SavedMove):
                        moves.append(write)
                        continue
                    if moves:
                        self.rooms.append(moves)
                        moves = []
                    write()
                if moves:
                    self.rooms.append(moves)
        except Exception as error:
            if self._database.is_transient(error):
                raise
            return error
        return None

    def _committed(self, errors: dict[Writer, Exception], batch: _Batch) -> None:
        self.commits += bool(batch.writes)
        if errors:
            self._growing.writes = [each for each in self._growing.writes if each[0] not in errors]
        calls = batch.waiting
        calls.extendleft(partial(writer.write_failed, error) for writer, error in errors.items())
        # `_committing` is cleared only afterwards, so whatever these calls hand to `when_saved`
        # queues up behind the calls that are already waiting.
        while calls:
            try:
                calls.popleft()()
            except Exception:
                _log.failure("While announcing a saved change:")
        self._committing = None

    def _refused(self, failure: Failure, batch: _Batch) -> Failure:
        batch.writes += self._growing.writes
        batch.waiting += self._growing.waiting
        self._growing, self._committing = batch, None
        return failure
