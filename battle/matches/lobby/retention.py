"""Deleting old matches, tournaments and attendance, and unused players."""

from collections import Counter
from collections.abc import Callable
from datetime import date

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from battle.common.background import in_background
from battle.common.clock import DAY, HOUR, WallTime
from battle.common.timer import Timer
from battle.database.interfaces import Expiry, Span
from battle.database.store import Store
from battle.matches.lobby.uptime import Stopwatch, date_before
from battle.matches.rooms.limits import RoomLimits

# A visitor is a player with no counted match. Most are people who looked once, so they expire
# sooner.
KEEP_VISITOR_DAYS = 30
# A tournament that has not started is kept this long after its last change, since its link may be
# sent out a week ahead.
KEEP_OPEN_TOURNAMENT_DAYS = 7
# Active players are marked as seen in small batches, since moves wait meanwhile and each player
# dirties a page.
MARKED_AT_ONCE = 100
# A purge rests this long between batches, so that a long one leaves the disk free for moves.
REST_SECONDS = 0.05

_log = Logger()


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
        self._stopwatch = Stopwatch(clock, wall_time)
        self._uptime: list[Span] = []
        self._purged: Counter[str] = Counter()
        self._next = Timer(clock, self.start)
        self._rest = Timer(clock, lambda: in_background(self._purge_batch()))

    def start(self) -> None:
        self._next.set(HOUR)
        # If the store refuses, it has logged the cause, and the next sweep tries again.
        in_background(self._sweep())

    def stop(self) -> None:
        self._next.cancel()
        self._rest.cancel()
        self._note_uptime()
        self._log_purge()

    async def _sweep(self) -> None:
        store, now = self._store, self._wall_time()
        self._note_uptime()
        in_use = self._players_in_use()
        for start in range(0, len(in_use), MARKED_AT_ONCE):
            some = in_use[start : start + MARKED_AT_ONCE]
            await store.transact(store.accounts.mark_seen, some, now)
        self._uptime = await store.read(store.accounts.uptime)
        await self._purge_batch()

    async def _purge_batch(self) -> None:
        store, limits = self._store, self._limits
        matches, players = self._ago(limits.keep_match_days), self._ago(limits.keep_player_days)
        expiry = Expiry(matches, players, self._ago(KEEP_VISITOR_DAYS))
        unstarted = self._ago(KEEP_OPEN_TOURNAMENT_DAYS)
        first_day = date.fromtimestamp(players).isoformat()
        purged = await store.transact(store.accounts.purge, expiry)
        purged["tournaments"] += await store.transact(store.tournaments.purge, unstarted, matches)
        purged["days of attendance"] += await store.transact(store.attendance.purge, first_day)
        self._purged += purged
        if purged.total():
            self._rest.set(REST_SECONDS)
        else:
            self._log_purge()

    def _ago(self, days: int) -> float:
        return max(0.0, date_before(self._wall_time(), days * DAY, self._uptime))

    def _note_uptime(self) -> None:
        self._store.write(None, self._store.accounts.note_uptime, self._stopwatch.span())

    def _log_purge(self) -> None:
        if self._purged:
            counts = ", ".join(f"{kind}: {number:,}" for kind, number in self._purged.items())
            _log.info("Purged what had expired ({counts}).", counts=counts)
            self._purged.clear()
