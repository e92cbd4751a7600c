"""Glicko-2, by the steps and with the letters of Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from math import exp, log, pi, sqrt
from typing import NamedTuple

# A player is provisional until they have this many rated matches. One evening's Swiss is enough,
# but a day against a single opponent is not.
MATCHES_TO_RANK = 5
# Only this many matches a day between the same two players are rated. Otherwise two friends, or two
# tabs, could feed one rating all day.
MATCHES_PER_PAIR = 3
# Volatility is capped because every match is a rating period. Upsets staged on purpose could
# otherwise raise it without end, and with it the points at stake.
MAX_VOLATILITY = 0.1

# How fast the volatility may change. Glickman suggests 0.3 to 1.2.
_TAU = 0.5
_SCALE = 173.7178
_TOLERANCE = 1e-6


class Rating(NamedTuple):
    value: float = 1500.0
    deviation: float = 350.0
    volatility: float = 0.06


NEWCOMER = Rating()


def rested(rating: Rating, periods: int) -> Rating:
    """Grow the deviation for periods with no game, but never beyond a newcomer's."""
    deviation = sqrt(rating.deviation**2 + periods * (rating.volatility * _SCALE) ** 2)
    return rating._replace(deviation=min(deviation, NEWCOMER.deviation))


def rated(own: Rating, games: Sequence[tuple[Rating, float]]) -> Rating:
    """The rating after one period. Each game is an opponent and a score of 1, 0.5 or 0."""
    phi = own.deviation / _SCALE
    information = surprise = 0.0
    for opponent, score in games:
        g = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
        expected = 1 / (1 + exp(-g * (own.value - opponent.value) / _SCALE))
        information += g**2 * expected * (1 - expected)
        surprise += g * (score - expected)
    sigma = _volatility(own.volatility, phi, 1 / information, surprise / information)
    phi = 1 / sqrt(1 / (phi**2 + sigma**2) + information)
    return Rating(own.value + _SCALE * phi**2 * surprise, _SCALE * phi, sigma)


def _volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    """The new volatility, from the root of Glickman's f, found by the Illinois algorithm."""
    start, excess = log(sigma**2), delta**2 - phi**2 - v

    def f(x: float) -> float:
        return exp(x) * (excess - exp(x)) / (2 * (phi**2 + v + exp(x)) ** 2) - (x - start) / _TAU**2

    a = start
    if excess > 0:
        b = log(excess)
    else:
        b = start - _TAU
        while f(b) < 0:
            b -= _TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return min(exp(a / 2), MAX_VOLATILITY)
