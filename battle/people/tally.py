"""Counts what each name does in the co-op game, day by day. Marks are made from it.

The connection log drops its oldest part when it is full, so a flood can push a term out of it.
Here a name has one row a day, however much it does. Counting is done in memory, and the counts go
to the database in batches, so no login or shot waits for them.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import count

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.common.timer import Timer
from battle.database.attendance import CountsBatch, DayCounts
from battle.database.store import Store

# A crash loses at most this many seconds of logins and shots, as in the co-op game's own files.
SAVE_SECONDS = 0.5


class AttendanceTally:
    def __init__(
        self, clock: IReactorTime, wall_time: WallTime, store: Store, last_game: int | None
    ) -> None:
        # The latest game whose win has been counted, or None in a database that has no tally yet.
        self._last_game = last_game
        self._wall_time = wall_time
        self._store = store
        self._run = secrets.token_hex(8)
        self._batch_numbers = count(1)
        self._timer = Timer(clock, self._save_unless_failing)
        self._unsaved: dict[str, DayCounts] = {}
        self._day = ""
        self._day_begins = self._day_ends = 0.0

    def resume(self, last_credited: int, logged: Iterable[tuple[str, str, str]]) -> int:
        """Return the number of the latest game whose win has been counted.

        A database that has no tally yet, as after an upgrade, is first filled from `logged`: the
        date, name and event of each entry in the connection log. The wins in that log go up to the
        game `last_credited`.
        """
        if self._last_game is None:
            self._last_game = last_credited
            self._write(_counts_in(logged))
        return self._last_game

    def count_login(self, name: str) -> None:
        self._counts_of(name).logins += 1

    def count_shot(self, name: str, hit: bool) -> None:
        counts = self._counts_of(name)
        counts.shots += 1
        counts.hits += hit

    def count_win(self, names: Iterable[str], game: int) -> None:
        for name in names:
            self._counts_of(name).wins += 1
        self._last_game = game
        self._write_batch()

    def rename(self, old: str, new: str | None) -> None:
        """Rename, or erase if `new` is None. The change is on disk once the store has saved."""
        self.save()
        self._store.write(None, self._store.attendance.rename, old, new)

    def save(self) -> None:
        """Hand all that has been counted to the store."""
        if self._unsaved:
            self._write_batch()

    def _save_unless_failing(self) -> None:
        """While the database is failing, keep merging counts here: queued batches take
        more memory.
        """
        if self._store.failing:
            self._timer.set(SAVE_SECONDS)
        else:
            self._write_batch()

    def _write_batch(self) -> None:
        self._timer.cancel()
        counts, self._unsaved = list(self._unsaved.values()), {}
        self._write(counts)

    def _write(self, counts: list[DayCounts]) -> None:
        batch = CountsBatch(self._run, next(self._batch_numbers), self._last_game or 0, counts)
        self._store.write(None, self._store.attendance.add, batch)

    def _counts_of(self, name: str) -> DayCounts:
        now = self._wall_time()
        if not self._day_begins <= now < self._day_ends:
            self._begin_day(date.fromtimestamp(now))
        counts = self._unsaved.get(name)
        if counts is None:
            if not self._unsaved:
                self._timer.set(SAVE_SECONDS)
            counts = self._unsaved[name] = DayCounts(name, self._day)
        counts.seen_at = now
        return counts

    def _begin_day(self, day: date) -> None:
        self.save()
        midnight = datetime.combine(day, time.min)
        self._day = day.isoformat()
        self._day_begins = midnight.timestamp()
        self._day_ends = (midnight + timedelta(days=1)).timestamp()


def _counts_in(logged: Iterable[tuple[str, str, str]]) -> list[DayCounts]:
    """Count the logins and wins in the log, which records no shots. Damaged dates are skipped."""
    found: dict[tuple[str, str], DayCounts] = {}
    for when, name, event in logged:
        with suppress(ValueError):
            moment = datetime.fromisoformat(when).astimezone()
            key = name, moment.date().isoformat()
            counts = found.get(key) or found.setdefault(key, DayCounts(*key))
            counts.logins += event == "CONNECT"
            counts.wins += event == "WIN"
            counts.seen_at = moment.timestamp()
    return list(found.values())
