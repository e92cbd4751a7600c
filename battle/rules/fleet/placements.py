"""Every place where a ship can lie, with sets of squares as the bits of an integer."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from battle.rules.fleet.fleets import SIDE, SQUARES, Ship, on_board
from battle.rules.squares import Square


class Placement(NamedTuple):
    ship: Ship
    length: int
    hull: int
    hull_and_surroundings: int

    def claim(self, may_touch: bool) -> int:
        """The squares that no other ship may use."""
        return self.hull if may_touch else self.hull_and_surroundings


def bits_of(squares: Iterable[Square]) -> int:
    bits = 0
    for row, column in squares:
        bits |= 1 << (row * SIDE + column)
    return bits


def squares_of(bits: int) -> Iterator[Square]:
    """The squares whose bits are set, in reading order."""
    while bits:
        lowest = bits & -bits
        yield SQUARES[lowest.bit_length() - 1]
        bits ^= lowest


@cache
def placement_by_ship() -> dict[Ship, Placement]:
    """Every ship that fits on the board. One that is not a key is diagonal or off the board."""
    return {
        placement.ship: placement
        for length in range(1, SIDE + 1)
        for placement in placements(length)
    }


@cache
def placements(length: int) -> tuple[Placement, ...]:
    # A set, since a ship of one square is the same ship either way round.
    ships = {
        Ship.at(first, length, vertical=vertical) for first in SQUARES for vertical in (False, True)
    }
    return tuple(_placement(ship) for ship in sorted(ships) if on_board(ship.last))


@lru_cache(maxsize=32)
def free_placements(length: int, blocked: int) -> tuple[Placement, ...]:
    return tuple(placement for placement in placements(length) if not placement.hull & blocked)


def _placement(ship: Ship) -> Placement:
    (top, left), (bottom, right) = ship
    around = (
        Square(row, column)
        for row in range(top - 1, bottom + 2)
        for column in range(left - 1, right + 2)
    )
    return Placement(ship, ship.length, bits_of(ship.squares), bits_of(filter(on_board, around)))
