"""Dealing ships that may not touch, where only one draw in thousands is legal."""

from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from battle.rules.berths import Berth, berths
from battle.rules.fleets import Fleet

# One russian draw in 3,900 is legal, so four batches in five hold a fleet.
BATCH = 6000
MAX_BATCHES = 200


def deal_apart(lengths: tuple[int, ...], rng: Random, blocked: int) -> Fleet | None:
    choices = [_free_berths(length, blocked) for length in lengths]
    if not all(choices):
        return None
    generator = np.random.default_rng(rng.getrandbits(128))
    for _ in range(MAX_BATCHES):
        drawn: list[NDArray[np.int64]] = []
        count = BATCH
        for length, free in zip(lengths, choices, strict=True):
            newest = generator.integers(len(free), size=count)
            legal = np.ones(count, bool)
            for earlier, picks in zip(lengths, drawn, strict=False):
                legal &= _apart(earlier, length, blocked)[picks, newest]
            drawn = [picks[legal] for picks in (*drawn, newest)]
            count = len(drawn[0])
        if count:
            return tuple(free[picks[0]].ship for free, picks in zip(choices, drawn, strict=True))
    return None


@lru_cache(maxsize=16)
def _free_berths(length: int, blocked: int) -> list[Berth]:
    return [berth for berth in berths(length) if not berth.hull & blocked]


@lru_cache(maxsize=32)
def _apart(one: int, other: int, blocked: int) -> NDArray[np.bool_]:
    return np.array(
        [
            [not a.hull_and_surroundings & b.hull for b in _free_berths(other, blocked)]
            for a in _free_berths(one, blocked)
        ]
    )
