"""What a stone would make on a free point: a shape along each line, and a grade for all four.

A grade is one byte, so that `bytes.translate` can judge a whole board at once.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from itertools import combinations_with_replacement

from battle.rules.gomoku.board import DIRECTIONS, WINNING_LENGTH


class Shape(IntEnum):
    NOTHING = 0
    OPEN_TWO = 1  # One stone short of an open three.
    THREE = 2  # One stone short of a four.
    OPEN_THREE = 3  # One stone short of an open four.
    FOUR = 4  # One point would make it five.
    OPEN_FOUR = 5  # Either of two points would make it five.
    FIVE = 6


Shapes = tuple[Shape, ...]

REACH = WINNING_LENGTH - 1
SPAN = 2 * REACH + 1
_WINDOWS = tuple((2**WINNING_LENGTH - 1) << start for start in range(WINNING_LENGTH))
_ONE_STONE_SHORT = {
    Shape.OPEN_FOUR: Shape.OPEN_THREE,
    Shape.FOUR: Shape.THREE,
    Shape.OPEN_THREE: Shape.OPEN_TWO,
}
# Each grade's shapes, strongest first. Grade 0 is nothing in any direction.
_GRADES = sorted(combinations_with_replacement(sorted(Shape, reverse=True), len(DIRECTIONS)))
_GRADE_OF = {shapes: grade for grade, shapes in enumerate(_GRADES)}


@cache
def shape_of(own: int, blocked: int) -> Shape:
    """The shape through the middle of SPAN points, given as bits, the middle one among `own`."""
    gaps = [window & ~own for window in _WINDOWS if not window & blocked]
    missing = min((gap.bit_count() for gap in gaps), default=REACH)
    if missing == 0:
        return Shape.FIVE
    if missing == REACH:
        return Shape.NOTHING
    useful = 0
    for gap in gaps:
        if gap.bit_count() == missing:
            useful |= gap
    if missing == 1:
        return Shape.OPEN_FOUR if useful.bit_count() > 1 else Shape.FOUR
    best = max(shape_of(own | 1 << bit, blocked) for bit in range(SPAN) if useful >> bit & 1)
    return _ONE_STONE_SHORT.get(best, Shape.NOTHING)


def by_grade(judge: Callable[[Shapes], int]) -> bytes:
    """A table for `translate`. `judge` is given a grade's shapes, strongest first."""
    return bytes(map(judge, _GRADES)).ljust(256, b"\0")


@cache
def regrading(old: Shape, new: Shape) -> bytes:
    """What each grade becomes when the shape along one of its lines changes."""

    def regrade(shapes: Shapes) -> int:
        if old not in shapes:
            return 0
        changed = [*shapes, new]
        changed.remove(old)
        return _GRADE_OF[tuple(sorted(changed, reverse=True))]

    return by_grade(regrade)


class Threat:
    """What a grade means in a fight. Plain numbers, as the searches read them at every node."""

    NONE = 0
    DOUBLE_THREE = 1
    FOUR = 2
    BUILDING_FOUR = 3  # A four that also makes something along another line.
    WINNING_FOUR = 4  # An open four, or two fours: one stone cannot stop it.
    FIVE = 5


def _threat(shapes: Shapes) -> int:
    best, second = shapes[:2]
    if best is Shape.FIVE:
        return Threat.FIVE
    if best is Shape.OPEN_FOUR or second is Shape.FOUR:
        return Threat.WINNING_FOUR
    if best is Shape.FOUR:
        return Threat.BUILDING_FOUR if second else Threat.FOUR
    return Threat.DOUBLE_THREE if second is Shape.OPEN_THREE else Threat.NONE


THREATS = by_grade(_threat)
