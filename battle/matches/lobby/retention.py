"""Deleting old matches and tournaments, and unused players."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.clock import DAY, HOUR, WallTime
from battle.common.timer import Timer
from battle.database.interfaces import Expiry
from battle.database.store import Store
from battle.matches.rooms.limits import RoomLimits

# For a player with no counted match. Most are people who looked once.
KEEP_VISITOR_DAYS = 30
# Without any change. A link may go round a week ahead.
KEEP_OPEN_TOURNAMENT_DAYS = 7
# Moves wait while these are marked, each on a page of its own.
MARKED_AT_ONCE = 100
# Between batches of deletions, so that a long purge leaves the disk to the moves.
REST_SECONDS = 0.05


class Retention:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: WallTime,
        store: Store,
        limits: RoomLimits,
        players_in_use: Callable[[], list[str]],
    ) -> None:
        self._wall_time = wall_time
        self._store = store
        self._limits = limits
        self._players_in_use = players_in_use
        self._next = Timer(clock, self.start)
        self._rest = Timer(clock, lambda: in_background(self._purge_batch()))

    def start(self) -> None:
        self._next.set(HOUR)
        # If the store refuses, it has logged the cause, and the next sweep tries again.
        in_background(self._sweep())

    def stop(self) -> None:
        self._next.cancel()
        self._rest.cancel()

    async def _sweep(self) -> None:
        store, date = self._store, self._wall_time()
        in_use = self._players_in_use()
        for start in range(0, len(in_use), MARKED_AT_ONCE):
            some = in_use[start : start + MARKED_AT_ONCE]
            await store.transact(store.accounts.mark_seen, some, date)
        await self._purge_batch()

    async def _purge_batch(self) -> None:
        store, limits, date = self._store, self._limits, self._wall_time()
        ages = (limits.keep_match_days, limits.keep_player_days, KEEP_VISITOR_DAYS)
        expiry = Expiry(*(date - days * DAY for days in ages))
        ages = (KEEP_OPEN_TOURNAMENT_DAYS, limits.keep_match_days)
        deleted = (
            await store.transact(store.accounts.purge, expiry),
            await store.transact(store.tournaments.purge, *(date - days * DAY for days in ages)),
        )
        if any(deleted):
            self._rest.set(REST_SECONDS)
