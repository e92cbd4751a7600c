"""The chance that each berth holds a ship, quickly.

Which ships cover which hits is summed over in full. That ships get in each other's way is only
estimated, from how many others each berth can expect to clash with (a mean field).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from battle.bots.fleet.tables import Array, Tables, afloat, marked, possible_berths, tables
from battle.rules.chart import Chart

# The weight of all the ways to cover exactly some of the hits, which are the bits of the key.
_Covers = dict[int, float]


def estimated_chances(chart: Chart) -> Array:
    """For a chart that some fleet fits."""
    table, ships = tables(chart.rules), afloat(chart)
    possible = possible_berths(chart)
    bit_of_square = marked(chart.hits)
    bit_of_square[bit_of_square > 0] = 1 << np.arange(len(chart.hits))
    hits_in = (table.hull @ bit_of_square).astype(int)
    weights = possible.astype(np.float32)
    if ships.total() > 1:
        weights *= np.exp(-_expected_clashes(table, ships, weights * (hits_in == 0)))

    covers = {}
    for length in ships:
        rows = table.rows_of_length[length]
        totals = np.bincount(hits_in[rows], weights[rows]).tolist()
        covers[length] = {hits: total for hits, total in enumerate(totals) if total}
    every_hit = (1 << len(chart.hits)) - 1
    chances = np.zeros_like(weights)
    for length, count in ships.items():
        rows = table.rows_of_length[length]
        others = _together(covers[other] for other in (ships - Counter([length])).elements())
        completions = np.array([others.get(every_hit ^ hits, 0) for hits in range(every_hit + 1)])
        share = weights[rows] * completions[hits_in[rows]]
        chances[rows] = share * (count / share.sum())
    return chances


def _expected_clashes(table: Tables, ships: Counter[int], weights: Array) -> Array:
    one_ship = np.zeros_like(weights)
    all_ships = np.zeros_like(weights)
    for length, count in ships.items():
        rows = table.rows_of_length[length]
        one_ship[rows] = weights[rows] / (weights[rows].sum() or 1)
        all_ships[rows] = count * one_ship[rows]
    clashes = np.zeros_like(weights)
    for length in ships:
        rows = table.rows_of_length[length]
        others = all_ships.copy()
        others[rows] -= one_ship[rows]
        clashes[rows] = table.clash[rows] @ others
    return clashes


def _together(ships: Iterable[_Covers]) -> _Covers:
    so_far = {0: 1.0}
    for ship in ships:
        joined: _Covers = defaultdict(float)
        for covered, weight in so_far.items():
            for hits, ways in ship.items():
                if not covered & hits:
                    joined[covered | hits] += weight * ways
        so_far = joined
    return so_far
