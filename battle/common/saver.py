"""When to write a file or a database: one write at a time, requests merged, failures retried."""

from collections.abc import Callable
from pathlib import Path

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.timer import Timer

# This is soon enough after an operator frees space, and does not hammer a full disk.
RETRY_SECONDS = 1


class Saver:
    """Schedules calls of `write`, which saves the current state away from the reactor's thread."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        path: Path | str,
        write: Callable[[], Deferred[None]],
        delay: float = 0,
        meanwhile: str = "Play goes on",
        on_health_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.path = str(path)
        self._write = write
        self._delay = delay
        self._meanwhile = meanwhile
        self._on_health_change = on_health_change
        self._changed = False
        # The shortest delay that has been asked for since the last write began.
        self._promised = 0.0
        self._due = False
        self._timer = Timer(clock, self._write_soon)
        self._awaiting_this_write: list[Deferred[bool]] | None = None
        self._awaiting_next_write: list[Deferred[bool]] = []
        self.failing = False
        # Why the latest write failed, for the operator.
        self.fault = ""

    def note_change(self, within: float | None = None) -> None:
        """Ask for a write within `within` seconds, or within the saver's `delay` if
        that is None.
        """
        seconds = self._delay if within is None else within
        if self._changed and seconds >= self._promised:
            return
        self._changed, self._promised = True, seconds
        if not self._timer.is_set or (seconds < self._timer.seconds_left and not self.failing):
            self._timer.set(seconds)

    def saved(self) -> Deferred[bool]:
        """Fires with True once every change so far is on disk, or False if the disk refuses."""
        waiting = self._awaiting_next_write if self._changed else self._awaiting_this_write
        if waiting is None:
            return succeed(True)
        waiting.append(Deferred())
        return waiting[-1]

    def flush(self) -> Deferred[bool]:
        """Like `saved`, but start writing now instead of waiting for the delay."""
        done = self.saved()
        self._write_soon()
        return done

    async def close(self) -> None:
        if not await self.flush():
            self._log.error("Stopping with changes that are not in {path}.", path=self.path)
        self._timer.cancel()

    def _write_soon(self) -> None:
        self._due = self._changed
        if self._due and self._awaiting_this_write is None:
            self._timer.cancel()
            self._changed = self._due = False
            self._awaiting_this_write, self._awaiting_next_write = self._awaiting_next_write, []
            self._write().addBoth(self._finish)

    def _finish(self, failure: Failure | None) -> None:
        waiting, self._awaiting_this_write = self._awaiting_this_write or [], None
        if failure is not None:
            self.fault = failure.getErrorMessage().partition("\n")[0].rstrip(".")
            self._changed = True
            self._timer.set(RETRY_SECONDS)
        if self.failing != (failure is not None):
            self._report(failure)
        for done in waiting:
            done.callback(failure is None)
        if self._due:
            self._write_soon()

    def _report(self, failure: Failure | None) -> None:
        self.failing = failure is not None
        if failure is None:
            self._log.info("{path} is up to date again.", path=self.path)
        else:
            self._log.error(
                "Cannot write {path}: {reason}. {meanwhile}; trying again every {seconds} s.",
                path=self.path,
                reason=self.fault,
                meanwhile=self._meanwhile,
                seconds=RETRY_SECONDS,
            )
        self._on_health_change()
