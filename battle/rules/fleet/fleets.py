"""Ships, and the rule sets that say which make a fleet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from battle.common.refusal import Refusal
from battle.rules.squares import Square

SIDE = 10
SQUARES = tuple(Square(row, column) for row in range(SIDE) for column in range(SIDE))


def on_board(square: Square) -> bool:
    return 0 <= square.row < SIDE and 0 <= square.column < SIDE


class Ship(NamedTuple):
    """A ship by its two ends, the top or left one first. It need not be legal."""

    first: Square
    last: Square

    @classmethod
    def between(cls, one_end: Square, other_end: Square) -> Self:
        return cls(one_end, other_end) if one_end <= other_end else cls(other_end, one_end)

    @classmethod
    def at(cls, first: Square, length: int, *, vertical: bool) -> Self:
        row, column = first
        last = Square(row + length - 1, column) if vertical else Square(row, column + length - 1)
        return cls.between(first, last)

    @property
    def straight(self) -> bool:
        return self.first.row == self.last.row or self.first.column == self.last.column

    @property
    def vertical(self) -> bool:
        return self.first.row != self.last.row

    @property
    def length(self) -> int:
        return 1 + max(self.last.row - self.first.row, abs(self.last.column - self.first.column))

    @property
    def squares(self) -> tuple[Square, ...]:
        """The squares of a straight ship, starting from its first end."""
        return tuple(
            Square(row, column)
            for row in range(self.first.row, self.last.row + 1)
            for column in range(self.first.column, self.last.column + 1)
        )


Fleet = tuple[Ship, ...]


def longest_first(ships: Iterable[Ship]) -> Fleet:
    """The order in which a legal fleet lines up with its rule set's `lengths` and `ship_names`."""
    return tuple(sorted(ships, key=lambda ship: -ship.length))


@dataclass(frozen=True)
class RuleSet:
    name: str
    lengths: tuple[int, ...]
    ship_names: tuple[str, ...]
    may_touch: bool = True
    icebergs: int = 0
    mines: int = 0
    hit_earns_shot: bool = False


RULE_SETS = {
    rules.name: rules
    for rules in (
        RuleSet(
            "classic",
            (5, 4, 3, 3, 2),
            ("Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer"),
        ),
        RuleSet("skirmish", (5, 4, 3, 2), ("Carrier", "Battleship", "Cruiser", "Destroyer")),
        RuleSet(
            "arctic",
            (5, 4, 3, 2, 1),
            ("Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer"),
            icebergs=3,
            mines=5,
        ),
        RuleSet(
            "russian",
            (4, 3, 3, 2, 2, 2, 1, 1, 1, 1),
            ("Battleship", *["Cruiser"] * 2, *["Destroyer"] * 3, *["Submarine"] * 4),
            may_touch=False,
            hit_earns_shot=True,
        ),
    )
}


def rule_set(name: str) -> RuleSet:
    try:
        return RULE_SETS[name.strip().lower()]
    except KeyError:
        raise Refusal(
            "unknown_rules", f"There is no such rule set: choose from {', '.join(RULE_SETS)}."
        ) from None
