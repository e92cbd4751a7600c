"""A rule set's berths as arrays with a row for each berth, and a chart in their terms."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battle.rules.berths import berth_by_ship, berths, bits_of
from battle.rules.chart import Chart
from battle.rules.fleets import SQUARES, RuleSet

Array = NDArray[Any]


class Tables(NamedTuple):
    rows_of_length: dict[int, slice]
    length: Array
    # These two have a column for each square, in reading order.
    hull: Array
    claim: Array
    # A column for each berth: 1 if the two cannot both be used.
    clash: Array


@cache
def tables(rules: RuleSet) -> Tables:
    every = [berth for length in sorted(set(rules.lengths)) for berth in berths(length)]
    hull = np.array([_row(berth.hull) for berth in every])
    claim = np.array([_row(berth.claim(rules.may_touch)) for berth in every])
    length = hull.sum(axis=1)
    rows = {each: slice(*length.searchsorted([each, each + 1])) for each in rules.lengths}
    return Tables(rows, length, hull, claim, np.minimum(claim @ hull.T, 1))


class Position:
    """A chart in terms of berths."""

    def __init__(self, chart: Chart) -> None:
        self.tables = _, length, hull, claim, _ = tables(chart.rules)
        self.may_touch = chart.rules.may_touch
        self.afloat = chart.afloat
        self.hit_count = len(chart.hits)
        self._hits = _row(bits_of(chart.hits))
        closed = bits_of(chart.water)
        for ship in chart.sunk:
            closed |= berth_by_ship()[ship].claim(chart.rules.may_touch)
        # As far as can be told without placing the other ships.
        self.possible: Array = hull @ _row(closed) == 0
        # The hits are numbered, and each berth has a bit set for each that it covers.
        self.hits_in: Array = np.zeros(len(hull), int)
        if chart.hits:
            columns = np.flatnonzero(self._hits)
            under = hull[:, columns]
            self.hits_in = (under @ 2.0 ** np.arange(self.hit_count)).astype(int)
            covered = np.bitwise_count(self.hits_in)
            # A ship that is hit in every square is not afloat, and none may lie beside a hit.
            self.possible &= (covered < length) & (claim @ self._hits == covered)

    def heat(self, chances: Array) -> Array:
        """From each berth's chance, each unopened square's."""
        heat: Array = chances @ self.tables.hull * (1 - self._hits)
        return heat


def _row(bits: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(len(SQUARES) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=len(SQUARES), bitorder="little").astype(np.float32)
