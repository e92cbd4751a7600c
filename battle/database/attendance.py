"""What a database must offer the attendance tally. As in interfaces.py, every method blocks."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct


class DayCounts(Struct, gc=False):
    """What one name did in the co-op game on one day, or in a part of it."""

    name: str
    # A date in the server's time zone, such as 2026-09-01.
    day: str
    logins: int = 0
    shots: int = 0
    hits: int = 0
    wins: int = 0
    seen_at: float = 0.0


class CountsBatch(NamedTuple):
    """Its run and number let the database skip a batch that a retried commit brings again."""

    # Random for each start of the server, within which the numbers rise.
    run: str
    number: int
    # The latest co-op game whose win is in this batch or an earlier one.
    last_game: int
    counts: Sequence[DayCounts]


class Attended(NamedTuple):
    """One name's totals over a range of days."""

    name: str
    days: int
    logins: int
    shots: int
    hits: int
    wins: int
    seen_at: float


class AttendanceRecords(Protocol):
    def add(self, batch: CountsBatch) -> None:
        """Add the counts to those of the same name and day, once however often asked."""

    def note_seen(self, name: str, day: str, date: float) -> None: ...

    def last_game(self) -> int | None:
        """That of the latest batch, or None if there has been none."""

    def totals(self, first_day: str = "", last_day: str = "9999") -> list[Attended]:
        """For each name that was seen from the first day through the last."""

    def mentions(self, name: str) -> bool: ...

    def rename(self, old: str, new: str | None) -> None:
        """Add the old name's counts to the new name's. None erases them."""

    def purge(self, before_day: str) -> int:
        """Delete a few rows of earlier days, and say how many."""
