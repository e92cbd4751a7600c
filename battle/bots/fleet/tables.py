"""A rule set's placements as arrays with a row for each placement, and a chart in their terms."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battle.rules.fleet.chart import Chart
from battle.rules.fleet.fleets import SQUARES, RuleSet
from battle.rules.fleet.placements import bits_of, placement_by_ship, placements

Array = NDArray[Any]


class Tables(NamedTuple):
    rows_of_length: dict[int, slice]
    length: Array
    # These two have a column for each square, in reading order.
    hull: Array
    claim: Array
    # A column for each placement: 1 if the two cannot both be used.
    clash: Array


@cache
def tables(rules: RuleSet) -> Tables:
    every = [placement for length in sorted(set(rules.lengths)) for placement in placements(length)]
    hull = np.array([_row(placement.hull) for placement in every])
    claim = np.array([_row(placement.claim(rules.may_touch)) for placement in every])
    length = hull.sum(axis=1)
    rows = {each: slice(*length.searchsorted([each, each + 1])) for each in rules.lengths}
    return Tables(rows, length, hull, claim, np.minimum(claim @ hull.T, 1))


class Candidates:
    """A chart in terms of placements."""

    def __init__(self, chart: Chart) -> None:
        self.tables = _, length, hull, claim, _ = tables(chart.rules)
        self.may_touch = chart.rules.may_touch
        self.afloat = chart.afloat
        self.hit_count = len(chart.hits)
        self._hits = _row(bits_of(chart.hits))
        closed = bits_of(chart.water)
        for ship in chart.sunk:
            closed |= placement_by_ship()[ship].claim(chart.rules.may_touch)
        # The placements that fit the chart, as far as can be told without placing the other ships.
        self.possible: Array = hull @ _row(closed) == 0
        # The hits are numbered, and each placement has a bit set for each that it covers.
        self.hits_in: Array = np.zeros(len(hull), int)
        if chart.hits:
            columns = np.flatnonzero(self._hits)
            under = hull[:, columns]
            self.hits_in = (under @ 2.0 ** np.arange(self.hit_count)).astype(int)
            covered = np.bitwise_count(self.hits_in)
            # A ship that is hit in every square is not afloat, and none may lie beside a hit.
            self.possible &= (covered < length) & (claim @ self._hits == covered)

    def heat(self, chances: Array) -> Array:
        """Turn each placement's chance into each unopened square's."""
        heat: Array = chances @ self.tables.hull * (1 - self._hits)
        return heat


def _row(bits: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(len(SQUARES) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=len(SQUARES), bitorder="little").astype(np.float32)
