"""Renaming somebody, or erasing them, in every place that holds their name.

A browser player's name is in one row of the database, but open rooms and connections show it, and
the co-op game keeps its names in files. No transaction covers all of those. So the transaction
that changes the row also notes what is left to do, and the note stays until all of it is on disk.
Each step can safely be repeated, so whoever finds a note finishes it: the same server after a
failure or a crash, or any node that has a change of its own to make. There is room for one note
only, which makes the changes of several nodes take turns.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from battle.common.background import in_background
from battle.common.lock import LoopingLock
from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.moderation import NameChange
from battle.database.store import Store
from battle.people.identity import Player

RETRY_SECONDS = 5
# Moves wait while the database is scrubbed, which takes about 8 ms for each 1,000 players. Anybody
# may ask to be erased, so after a scrub that was long enough to notice, the next such request is
# held back for ten times as long as the scrub took.
NOTICEABLE_SECONDS, REST_FACTOR = 0.05, 10

_log = Logger()


class CoopNames(NamedTuple):
    """The names that a browser player has in the co-op game."""

    # The names that nobody else has ever played under.
    own: Sequence[str] = ()
    # Their present name, if somebody else has played under it or may have.
    shared: Sequence[str] = ()


class NameHolder:
    """A part of the server that has names outside the database. Any step may raise a Refusal."""

    async def coop_names(self, player: Player) -> CoopNames:
        return CoopNames()

    async def prepare(self, change: NameChange) -> None:
        """Called before anything has changed."""

    async def follow(self, change: NameChange, number: int) -> None:
        """Make the change that the database has already made, and save it. `number` is
        the note's.
        """

    def announce(self, changes: Sequence[NameChange]) -> None:
        """Called last, even if a step has failed, since the database has changed all the same."""


class Renaming:
    def __init__(self, clock: IReactorTime, store: Store) -> None:
        # Also taken by whatever else needs the database and the files to agree, such as a backup.
        self.lock = LoopingLock()
        self._clock = clock
        self._store = store
        self._holders: list[NameHolder] = []
        self._retry = Timer(clock, self.resume)
        # The players who have asked to be erased. Those who are waiting are erased in one batch.
        self._leaving: list[Player] = []
        self._erased_last: set[str] = set()
        self._leavers_turn = LoopingLock()
        self._rested_at = 0.0

    def subscribe(self, holder: NameHolder) -> None:
        """Have it take part in every change, after the holders that subscribed before it."""
        self._holders.append(holder)

    def resume(self) -> None:
        """Finish any change that a crash or a failure has cut short."""

        async def finish_in_turn() -> None:
            async with self.lock:
                await self.finish_pending()

        in_background(finish_in_turn())

    def stop(self) -> None:
        self._retry.close()

    async def carry_out(self, plan: Callable[[], Awaitable[list[NameChange]]]) -> None:
        """Make the changes that `plan` returns.

        It is called once no other change is under way, and again if another node's change gets in
        first.
        """
        store, begun = self._store, False
        async with self.lock:
            while not begun:
                last = await self.finish_pending()
                changes = await plan()
                for change in changes:
                    for holder in self._holders:
                        await holder.prepare(change)
                # A commit that is reported as failed may still have been made.
                self._retry.set(RETRY_SECONDS)
                begun = await store.transact(store.moderation.begin_renaming, last + 1, changes)
            await self.finish_pending()

    async def coop_names(self, player: Player) -> CoopNames:
        found = [await holder.coop_names(player) for holder in self._holders]
        return next(filter(any, found), CoopNames())

    async def erase_on_request(self, player: Player) -> None:
        self._leaving.append(player)
        async with self._leavers_turn:
            try:
                if player.id not in self._erased_last:
                    await self._erase_leavers()
            finally:
                self._leaving.remove(player)

    async def _erase_leavers(self) -> None:
        if (rest := self._rested_at - self._clock.seconds()) > 0:
            await deferLater(self._clock, rest)
        leavers = list(self._leaving)

        async def plan() -> list[NameChange]:
            # Only names that nobody else has played under are erased. Otherwise a player could
            # erase a classmate's wins by taking their name first.
            return [
                NameChange(each.id, tuple((await self.coop_names(each)).own), None)
                for each in leavers
            ]

        await self.carry_out(plan)
        self._erased_last = {each.id for each in leavers}

    async def finish_pending(self) -> int:
        """Finish the noted change, if there is one, and return the latest note's number.

        The caller must hold `lock`.
        """
        self._retry.set(RETRY_SECONDS)
        number, changes = await self._store.read(self._store.moderation.latest_renaming)
        if changes is not None:
            try:
                await self._finish(number, changes)
            except Refusal as refusal:
                message = (
                    f"A rename or removal is not finished yet. {refusal.message} "
                    "The server finishes it by itself as soon as it can."
                )
                _log.warn("{message}", message=message)
                raise Refusal(refusal.code, message) from None
            finally:
                for holder in self._holders:
                    holder.announce(changes)
        self._retry.cancel()
        return number

    async def _finish(self, number: int, changes: Sequence[NameChange]) -> None:
        store = self._store
        for change in changes:
            for holder in self._holders:
                await holder.follow(change, number)
        # The note holds names too, so it is emptied before the scrub. It is only removed
        # afterwards, so that a scrub that is cut short is repeated.
        await store.transact(store.moderation.note_renaming, number, [])
        began_at = self._clock.seconds()
        await store.scrub()
        if (took := self._clock.seconds() - began_at) > NOTICEABLE_SECONDS:
            self._rested_at = self._clock.seconds() + REST_FACTOR * took
        await store.transact(store.moderation.note_renaming, number, None)
