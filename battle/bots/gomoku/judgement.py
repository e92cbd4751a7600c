"""How good a position looks, and which moves deserve a look."""

from itertools import compress

from battle.bots.gomoku.position import Position, cells_with
from battle.bots.gomoku.shapes import Shape, Shapes, Threat, by_grade

_WEIGHTS = {
    Shape.NOTHING: 0,
    Shape.OPEN_TWO: 2,
    Shape.THREE: 3,
    Shape.OPEN_THREE: 10,
    Shape.FOUR: 12,
    Shape.OPEN_FOUR: 50,
    Shape.FIVE: 100,
}
# The worth of a cell to both sides is added up in one byte, so each must fit in half of it.
_MOST_WORTH = 127
# Having the move makes one's own shapes count for more than the enemy's.
_INITIATIVE = 1.4


def _worth(shapes: Shapes) -> int:
    """Shapes that cross are worth more than their sum, since one stone makes them both."""
    weights = [_WEIGHTS[shape] for shape in shapes]
    return min(sum(weights) + weights[0] * weights[1] // 4, _MOST_WORTH)


_WORTH = by_grade(_worth)
_WORTH_BLOCKING = by_grade(lambda shapes: (_worth(shapes) * 2 + 1) // 3)


def evaluate(position: Position) -> int:
    """How good the position is for the side to move."""
    own, enemy = position.own.translate(_WORTH, b"\0"), position.enemy.translate(_WORTH, b"\0")
    return int(_INITIATIVE * sum(own)) - sum(enemy)


def urgencies(position: Position) -> bytes:
    """For each cell, what a stone there would build plus what it would block."""
    building = int.from_bytes(position.own.translate(_WORTH))
    blocking = int.from_bytes(position.enemy.translate(_WORTH_BLOCKING))
    return (building + blocking).to_bytes(position.grid.cell_count)


def likely_moves(position: Position) -> list[int]:
    """Every cell that builds or blocks something, the most urgent first."""
    urgency = urgencies(position)
    return sorted(compress(position.grid.cells, urgency), key=urgency.__getitem__, reverse=True)


def defences(position: Position) -> list[int]:
    """Every move that may stop a winning four: the enemy's own four points, then our fours."""
    own, enemy = position.threats()
    blocks = cells_with(enemy, Threat.WINNING_FOUR, Threat.BUILDING_FOUR, Threat.FOUR)
    blocks.sort(key=urgencies(position).__getitem__, reverse=True)
    return list(dict.fromkeys(blocks + cells_with(own, Threat.BUILDING_FOUR, Threat.FOUR)))
