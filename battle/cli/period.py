"""`--since` and `--until`, for the commands that report on a stretch of time."""

import re
from argparse import ArgumentParser, Namespace
from datetime import datetime, timedelta
from typing import NamedTuple

from battle.common.refusal import Refusal

# Python's own parser would read the zone in 2026-09-01+02:00 as a time of day.
_WHEN = re.compile(
    r"(?=\d{8}|\d{4}[-/.]\d\d?[-/.])(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)"
    r"(?:(?:T| +)(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?)?"
    r" *(Z|UTC|[+-]\d\d(?::?\d\d)?)?"
)
# The span that a WHEN stands for, indexed by how many of its hour, minute and second are missing.
_LENGTHS = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


class Period(NamedTuple):
    """Its first and its last second since the epoch, both included. None leaves an end open."""

    first: int | None
    last: int | None


def add_period(parser: ArgumentParser, *, whole_days: bool = False) -> None:
    since = "2026-09-01 or '2026-09-01 14:30', in local time unless it ends in Z or +02:00"
    until = "this day, minute or second"
    if whole_days:
        since, until = "this day, such as 2026-09-01", "this day"
    parser.add_argument("--since", metavar="WHEN", help=f"from {since}")
    parser.add_argument("--until", metavar="WHEN", help=f"through {until}")


def chosen_period(arguments: Namespace) -> Period:
    first = _meant_by("--since", arguments.since).first
    last = _meant_by("--until", arguments.until).last
    if first is not None and last is not None and last < first:
        raise Refusal("bad_option", "--until is earlier than --since.")
    return Period(first, last)


def _meant_by(option: str, given: str | None) -> Period:
    if given is None:
        return Period(None, None)
    try:
        if not (found := _WHEN.fullmatch(given.strip().upper())):
            raise ValueError(given)
        *parts, zone = found.groups()
        year, month, day, hour, minute, second = (int(part or 0) for part in parts)
        offset = zone and datetime.fromisoformat(f"2000-01-01T00{zone.replace('UTC', 'Z')}").tzinfo
        start = datetime(year, month, day, hour, minute, second, tzinfo=offset or None)
        end = start + _LENGTHS[parts.count(None)]
        return Period(int(start.timestamp()), int(end.timestamp()) - 1)
    except (ValueError, OverflowError, OSError):
        raise Refusal(
            "bad_option",
            f"{option} takes the year first, as in 2026-09-01 or 2026-09-01T14:30, not {given}.",
        ) from None
