"""Dealing ships that may not touch, where only one draw in thousands is legal.

Many draws go side by side, two ships at a time from a table of the pairs that keep apart. That
leaves out only draws that would have been thrown away, so every layout is still as likely.
"""

from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battle.rules.fleet.fleets import Fleet
from battle.rules.fleet.placements import free_placements

# With this many draws, two batches in three hold a legal russian fleet. Changing the number changes
# the fleet that each seed gives.
BATCH = 4000
# This many batches all fail only if there is no room for a fleet.
MAX_BATCHES = 200
_LARGEST_DRAW = 2**16 - 1


class _Group(NamedTuple):
    """A row for each way to lay a few ships. A set of squares takes two 64-bit columns."""

    lengths: tuple[int, ...]
    placements: NDArray[Any]
    hulls: NDArray[np.uint64]
    claims: NDArray[np.uint64]


def deal_apart(lengths: tuple[int, ...], rng: Random, blocked: int) -> Fleet | None:
    groups = [_group(lengths[start : start + 2], blocked) for start in range(0, len(lengths), 2)]
    if not all(len(group.placements) for group in groups):
        return None
    for _ in range(MAX_BATCHES):
        if rows := _first_legal_draw(groups, rng):
            return tuple(
                free_placements(length, blocked)[placement].ship
                for group, row in zip(groups, rows, strict=True)
                for length, placement in zip(group.lengths, group.placements[row], strict=True)
            )
    return None


def _first_legal_draw(groups: list[_Group], rng: Random) -> list[int]:
    """Draw a batch. Returns each group's row in the first legal draw, or [] if none is legal."""
    first_rows = _draw(len(groups[0].placements), BATCH, rng)
    claimed = groups[0].claims.take(first_rows, axis=0)
    stages = []
    for group in groups[1:]:
        rows = _draw(len(group.placements), len(claimed), rng)
        overlap = group.hulls.take(rows, axis=0) & claimed[: len(rows)]
        (legal,) = (overlap[:, 0] | overlap[:, 1] == 0).nonzero()
        if not len(legal):
            return []
        rows = rows[legal]
        claimed = claimed.take(legal, axis=0) | group.claims.take(rows, axis=0)
        stages.append((rows, legal))
    chosen, draw = [], 0
    for rows, legal in reversed(stages):
        chosen.append(rows[draw])
        draw = legal[draw]
    return [first_rows[draw], *reversed(chosen)]


def _draw(choices: int, most: int, rng: Random) -> NDArray[Any]:
    """Up to `most` uniform numbers below `choices`.

    NumPy's own generator is avoided: its numbers may change with its version, and with them the
    fleet that a seed gives.
    """
    numbers = np.frombuffer(rng.randbytes(2 * most), "<u2")
    each = _LARGEST_DRAW // choices
    return (numbers.compress(numbers < each * choices) // each).astype(np.intp)


@lru_cache(maxsize=8)
def _group(lengths: tuple[int, ...], blocked: int) -> _Group:
    placements = np.zeros((1, 0), np.uint8)
    hulls = claims = np.zeros((1, 2), np.uint64)
    for length in lengths:
        free = free_placements(length, blocked)
        hull = _halves([placement.hull for placement in free])
        claim = _halves([placement.hull_and_surroundings for placement in free])
        earlier, added = np.nonzero(~(claims[:, None] & hull).any(axis=2))
        placements = np.column_stack([placements[earlier], added.astype(np.uint8)])
        hulls, claims = hulls[earlier] | hull[added], claims[earlier] | claim[added]
    return _Group(lengths, placements, hulls, claims)


def _halves(square_sets: list[int]) -> NDArray[np.uint64]:
    return np.array([divmod(bits, 2**64) for bits in square_sets], np.uint64).reshape(-1, 2)
