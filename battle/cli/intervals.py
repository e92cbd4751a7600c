"""The arena's 95% intervals."""

import statistics
from collections.abc import Sequence
from math import sqrt

_STANDARD_ERRORS = 1.96
# With fewer values their mean is too far from normal, and its interval would come out too narrow.
FEWEST_FOR_A_MARGIN = 30


def standard_error(values: Sequence[int]) -> float:
    return statistics.stdev(values) / sqrt(len(values))


def mean_with_margin(values: Sequence[int]) -> tuple[float, float]:
    return statistics.mean(values), _STANDARD_ERRORS * standard_error(values)


def is_clear_lead(points: float, games_per_pair: int, entrants: int) -> bool:
    """Whether luck would rarely put one of two equal bots this far ahead in an all-play-all.

    A game's score varies by at most 1/4. Each game between the two moves the lead twice as far as a
    game against another, which adds up to the variance here. One point is the step between scores.
    """
    return points - 1 > _STANDARD_ERRORS * sqrt(games_per_pair * entrants / 2)


def wilson_interval(wins: float, games: int) -> tuple[float, float]:
    z = _STANDARD_ERRORS
    middle = wins + z * z / 2
    spread = z * sqrt(wins * (games - wins) / games + z * z / 4)
    return max(0, middle - spread) / (games + z * z), (middle + spread) / (games + z * z)
