"""The chance that each placement holds a ship, over all the fleets that fit a chart.

Fleets are built a ship at a time, many side by side: first ships through the hits, then the rest.
While the partial fleets are few, all are kept and the result is exact. Beyond that a weighted
sample of them goes on (sequential Monte Carlo).
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

import numpy as np

from battle.bots.fleet.tables import Array, Candidates

# Roughly one over the chance that a given square holds a ship.
_WORTH_OF_A_HIT = 5.0
# Multiples of these spread evenly over 0 to 1, and unlike each other: one for each ship.
_STRIDES = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29]) % 1


class _Unlucky(Exception):
    """No fleet was found, but only a sample was tried, so one may still exist."""


def placement_chances(
    candidates: Candidates, rng: Random, sample_sizes: Sequence[int]
) -> Array | None:
    """Try each sample size until one finds a fleet, or return None. A ship must be afloat."""
    builder = _FleetBuilder(candidates)
    for size in sample_sizes:
        with suppress(_Unlucky):
            return builder.chances(rng, size)
    return None


class _FleetBuilder:
    """Builds fleets by working through tasks: cover each hit, and place each length's ships."""

    def __init__(self, candidates: Candidates) -> None:
        ships = candidates.afloat
        lengths = sorted(ships, reverse=True)
        # Only the possible placements of ships still afloat are kept, and the arrays below have a
        # row for each of those.
        self._rows = candidates.possible & np.isin(candidates.tables.length, lengths)
        self._clash = (candidates.tables.clash > 0)[self._rows][:, self._rows].copy()
        length, hits_in = candidates.tables.length[self._rows], candidates.hits_in[self._rows]
        covered = np.bitwise_count(hits_in)
        has_length = length[:, None] == lengths
        self._ships = ships.total()
        self._hits = candidates.hit_count
        self._tasks = np.array([1] * self._hits + [ships[each] for each in lengths], np.int8)
        self._does = np.hstack([hits_in[:, None] >> np.arange(self._hits) & 1 > 0, has_length])
        self._length_task = self._hits + has_length.argmax(axis=1)
        # How many more hits the ships could hold and stay afloat.
        self._spare = sum(each - 1 for each in ships.elements()) - self._hits
        self._uses_spare = length - 1 - covered
        # Every whole fleet has the same product of these, so they bias nothing. They only steer
        # the sample towards the partial fleets that are likeliest to be completed.
        room = 1 + (covered == 0).astype(float) @ has_length
        self._promise = _WORTH_OF_A_HIT**covered / room[self._length_task - self._hits]

    def chances(self, rng: Random, size: int) -> Array | None:
        does_task = np.ascontiguousarray(self._does.T)
        fleets = np.empty((1, 0), int)
        weights = np.ones(1)
        free = np.ones((1, len(self._does)), bool)
        tasks, spare = self._tasks[None], np.array([self._spare])
        sampled = False
        for stride in _STRIDES[: self._ships]:
            task = (tasks > 0).argmax(axis=1)
            parent, placement = np.divmod(np.flatnonzero(free & does_task[task]), free.shape[1])
            weights = weights[parent] * self._promise[placement]
            if (task < self._hits).any():
                # Any of the ships of that length may be the one through the hit.
                ships = tasks[parent, self._length_task[placement]]
                weights *= np.where(task[parent] < self._hits, ships, 1)
                viable = (ships > 0) & (self._uses_spare[placement] <= spare[parent])
                parent, placement, weights = parent[viable], placement[viable], weights[viable]
            if len(weights) > size:
                kept, weights = _thin(weights, size, stride, rng)
                parent, placement, sampled = parent[kept], placement[kept], True
            elif not len(weights):
                if sampled:
                    raise _Unlucky
                return None
            fleets = np.column_stack([fleets[parent], placement])
            free = free[parent] & ~self._clash[placement]
            tasks = tasks[parent] - self._does[placement]
            spare = spare[parent] - self._uses_spare[placement]
        chances = np.zeros(len(self._rows))
        chances[self._rows] = self._smoothed(fleets, weights / weights.sum())
        return chances

    def _smoothed(self, fleets: Array, weights: Array) -> Array:
        """Spread each ship over every placement to which it could move while the others stay put.

        The mean is the same, and most of the sample's noise is gone.
        """
        role = (self._does @ (1 << np.arange(len(self._tasks)))).astype(np.int32)
        clashes = [self._clash[ship].view(np.uint8) for ship in fleets.T]
        all_clashes = np.sum(clashes, axis=0, dtype=np.uint8)
        chances = np.zeros(len(role), np.float32)
        for ship, own_clashes in zip(fleets.T, clashes, strict=True):
            could_be = (all_clashes == own_clashes) & (role[ship, None] == role)
            spread = could_be.astype(np.float32)
            chances += (weights / (spread @ np.ones_like(chances))).astype(np.float32) @ spread
        return chances


def _thin(weights: Array, size: int, stride: float, rng: Random) -> tuple[Array, Array]:
    """Sample one item from each of `size` equal slices of the total weight.

    Returns the indexes that were drawn, and how often each was.
    """
    totals = weights.cumsum()
    slices = np.arange(size)
    points = (slices + (rng.random() + slices * stride) % 1) * (totals[-1] / size)
    drawn, times = np.unique(totals[:-1].searchsorted(points), return_counts=True)
    return drawn, times.astype(float)
