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
    """Counts that are saved together.

    `run` and `number` identify the batch, so the database can skip it if a retried commit brings it
    again.
    """

    # `run` is drawn at random when the server starts, and `number` rises with each batch.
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
        """The `last_game` of the latest batch, or None if no batch has been added."""

    def totals(self, first_day: str = "", last_day: str = "9999") -> list[Attended]:
        """The totals of each name that was seen in this range of days, both ends included."""

    def mentions(self, name: str) -> bool: ...

    def rename(self, old: str, new: str | None) -> None:
        """Move the old name's counts to the new name, or erase them if `new` is None."""

    def purge(self, before_day: str) -> int:
        """Delete a few rows of earlier days, and say how many."""
