"""Openings that favour neither colour. From an empty board, black wins most games."""

from random import Random

from battle.bots.gomoku.effort import Effort
from battle.bots.gomoku.position import Position
from battle.bots.gomoku.search import AlphaBeta
from battle.rules.gomoku.board import POINTS, SIZE, GomokuBoard
from battle.rules.squares import Square

# No opening is shorter, since some engines play the first three stones of a game at random.
_LENGTHS = (3, 4, 5)
# The stones lie within a square that reaches this far from its middle.
_REACH = 3
# Both odd and even depths are checked, since whoever moves last looks better than they are.
_DEPTHS = (3, 4, 5)
# This is under half of what a lone stone in the open is worth.
_MOST_ADVANTAGE = 20


def balanced_opening(rng: Random) -> list[Square]:
    """An opening's stones in order of play. No clock is read, so a seed gives the same anywhere."""
    while True:
        row, column = (rng.randrange(_REACH, SIZE - _REACH) for _ in range(2))
        near = [at for at in POINTS if max(abs(at.row - row), abs(at.column - column)) <= _REACH]
        opening = rng.sample(near, rng.choice(_LENGTHS))
        if is_balanced(GomokuBoard(opening)):
            return opening


def is_balanced(board: GomokuBoard) -> bool:
    position = Position.of(board.stones_of(board.to_move), board.stones_of(board.to_move.other))
    search = AlphaBeta(Effort(lambda: False), free_blocks=False)
    return all(abs(search.value(position, depth)) <= _MOST_ADVANTAGE for depth in _DEPTHS)
