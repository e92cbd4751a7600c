"""The yardstick: one ply, summing weights over every five-point window through a point.

It shares no judgement with the levels that are measured against it.
"""

from collections import Counter
from collections.abc import Collection
from random import Random

from battle.rules.gomoku.board import DIRECTIONS, POINTS, WINNING_LENGTH, on_board
from battle.rules.squares import Square

# A window's weight, indexed by the number of stones in it. A window with both colours has none.
_OWN_WEIGHTS = (7, 35, 800, 15_000, 800_000)
_ENEMY_WEIGHTS = (7, 15, 400, 1_800, 100_000)
_WINDOWS = [
    frozenset(Square(row + step * down, column + step * across) for step in range(WINNING_LENGTH))
    for row, column in POINTS
    for down, across in DIRECTIONS
    if on_board(row + (WINNING_LENGTH - 1) * down, column + (WINNING_LENGTH - 1) * across)
]


def baseline_move(own: Collection[Square], enemy: Collection[Square], rng: Random) -> Square:
    ours, theirs = set(own), set(enemy)
    scores: Counter[Square] = Counter()
    for window in _WINDOWS:
        own_count, enemy_count = len(window & ours), len(window & theirs)
        if not (own_count and enemy_count):
            weight = _ENEMY_WEIGHTS[enemy_count] if enemy_count else _OWN_WEIGHTS[own_count]
            for point in window:
                scores[point] += weight
    free = [point for point in POINTS if point not in ours and point not in theirs]
    return max(free, key=lambda point: (scores[point], rng.random()))
