"""Roughly the chance that each placement holds a ship, quickly.

Which ships cover which hits is summed over in full. That ships keep each other away is only
estimated, from how many others each placement can expect to clash with (a mean field).
"""

from collections import defaultdict

import numpy as np

from battle.bots.fleet.tables import Array, Candidates

# The weight of all the ways to cover exactly some of the hits, which are the bits of the key.
_Covers = dict[int, float]


def estimated_chances(candidates: Candidates) -> Array:
    """Estimate each placement's chance. Some fleet must fit the position."""
    weights = candidates.possible.astype(np.float32)
    # Where ships may touch, clashes only move a little of the chance from the middle to the edge.
    # Leaving it in the middle plays better, by about 0.2 shots on classic.
    if not candidates.may_touch:
        weights *= np.exp(-_expected_clashes(candidates, weights * (candidates.hits_in == 0)))
    if candidates.hit_count:
        _weigh_by_hits(candidates, weights)
    return _shared_out(candidates, weights)


def _shared_out(candidates: Candidates, weights: Array) -> Array:
    """Scaled so that each length's placements add up to its number of ships."""
    chances = np.zeros_like(weights)
    for length, count in candidates.afloat.items():
        rows = candidates.tables.rows_of_length[length]
        chances[rows] = weights[rows] * (count / (float(weights[rows].sum()) or 1))
    return chances


def _expected_clashes(candidates: Candidates, weights: Array) -> Array:
    chances = _shared_out(candidates, weights)
    clashes = np.zeros_like(weights)
    for length, count in candidates.afloat.items():
        rows = candidates.tables.rows_of_length[length]
        others = chances.copy()
        others[rows] *= (count - 1) / count
        clashes[rows] = candidates.tables.clash[rows] @ others
    return clashes


def _weigh_by_hits(candidates: Candidates, weights: Array) -> None:
    """Multiply each placement's weight by that of other ships covering the hits it leaves."""
    covers = {}
    for length in candidates.afloat:
        rows = candidates.tables.rows_of_length[length]
        totals = np.bincount(candidates.hits_in[rows], weights[rows]).tolist()
        covers[length] = {hits: total for hits, total in enumerate(totals) if total}
    every_hit = (1 << candidates.hit_count) - 1
    for length in candidates.afloat:
        others = list(candidates.afloat.elements())
        others.remove(length)
        together = _together([covers[other] for other in others])
        ways = np.array([together.get(every_hit ^ hits, 0) for hits in range(every_hit + 1)])
        rows = candidates.tables.rows_of_length[length]
        weights[rows] *= ways[candidates.hits_in[rows]]


def _together(ships: list[_Covers]) -> _Covers:
    so_far = {0: 1.0}
    for ship in ships:
        joined: _Covers = defaultdict(float)
        for covered, weight in so_far.items():
            for hits, ways in ship.items():
                if not covered & hits:
                    joined[covered | hits] += weight * ways
        so_far = joined
    return so_far
