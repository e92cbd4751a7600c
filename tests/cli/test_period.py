import time
from argparse import Namespace

import pytest

from battle.cli.period import chosen_period
from battle.common.dates import iso_date
from battle.common.refusal import Refusal


@pytest.fixture(autouse=True)
def in_berlin(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("given", "first", "last"),
    [
        ("2026-09-01Z", "09-01T00:00:00", "09-01T23:59:59"),
        ("2026-09-01+02:00", "08-31T22:00:00", "09-01T21:59:59"),
        ("2026-09-01 -0700", "09-01T07:00:00", "09-02T06:59:59"),
        (" 2026/9/1", "08-31T22:00:00", "09-01T21:59:59"),
        ("20260901 utc", "09-01T00:00:00", "09-01T23:59:59"),
        ("2026-09-01t14z", "09-01T14:00:00", "09-01T14:59:59"),
        ("2026-09-01T14:30", "09-01T12:30:00", "09-01T12:30:59"),
        ("2026-09-01 9:30:20.5+00", "09-01T09:30:20", "09-01T09:30:20"),
        # The clocks go back, so this day has 25 hours.
        ("2026-10-25", "10-24T22:00:00", "10-25T22:59:59"),
    ],
)
def test_a_date_or_a_time_means_all_of_it(given, first, last):
    period = chosen_period(Namespace(since=given, until=given))
    assert [iso_date(end) for end in period] == [f"2026-{first}Z", f"2026-{last}Z"]


@pytest.mark.parametrize(
    "given", ["01/02/2026", "01022026", "2026-02-30", "2026-09", "202611", "", "2026-09-01+25"]
)
def test_what_is_ambiguous_or_impossible_is_refused(given):
    with pytest.raises(Refusal, match="--since takes the year first"):
        chosen_period(Namespace(since=given, until=None))


def test_a_period_cannot_end_before_it_begins():
    with pytest.raises(Refusal, match="earlier than"):
        chosen_period(Namespace(since="2026-09-02", until="2026-09-01"))
