"""A rule set's berths as arrays with a row for each berth, and those that a chart leaves."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battle.rules.berths import berth_by_ship, berths, bits_of
from battle.rules.chart import Chart
from battle.rules.fleets import SQUARES, RuleSet
from battle.rules.squares import Square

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


def afloat(chart: Chart) -> Counter[int]:
    """How many ships of each length."""
    return Counter(chart.rules.lengths) - Counter(ship.length for ship in chart.sunk)


def possible_berths(chart: Chart) -> Array:
    """Whether a ship could lie in each, as far as can be told without placing the others."""
    _, length, hull, claim, _ = tables(chart.rules)
    closed = bits_of(chart.water)
    for ship in chart.sunk:
        closed |= berth_by_ship()[ship].claim(chart.rules.may_touch)
    possible: Array = hull @ _row(closed) == 0
    if chart.hits:
        hits = marked(chart.hits)
        covered = hull @ hits
        # A ship that is hit in every square is not afloat, and one may not lie beside a hit.
        possible &= (covered < length) & (claim @ hits == covered)
    return possible


def marked(squares: Iterable[Square]) -> Array:
    """1 for each of `squares` and 0 for the rest of the board."""
    return _row(bits_of(squares))


def _row(bits: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(len(SQUARES) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=len(SQUARES), bitorder="little").astype(np.float32)
