"""One player's board in a duel, and what a shot does to it."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from random import Random
from string import ascii_lowercase as SHIP_LETTERS

from msgspec import Struct

from battle.common.refusal import Refusal
from battle.rules.fleet.chart import Chart
from battle.rules.fleet.fleets import SIDE, SQUARES, Fleet, RuleSet, Ship, on_board
from battle.rules.squares import Square

BLANK, MISS, HIT, SUNK, ICEBERG, MINE = ".ox#^*"
_BLANK_DRAWING = BLANK * len(SQUARES)
_CROSS = ((-1, 0), (0, -1), (0, 1), (1, 0))


class Found(StrEnum):
    WATER = MISS
    SHIP = HIT
    ICEBERG = ICEBERG
    MINE = MINE


_FOUND_BY_MARK = {BLANK: Found.WATER, ICEBERG: Found.ICEBERG, MINE: Found.MINE}


class Opening(Struct, frozen=True, gc=False):
    square: Square
    found: Found
    # This is 0 for the square fired at, 1 for those that its mine's blast opens, and so on.
    wave: int


class Waters:
    """One player's board, kept as a separate drawing for each audience.

    A drawing is only ever marked with what its audience has learned, so it cannot leak a secret.
    """

    def __init__(self, rules: RuleSet, icebergs: Iterable[Square]) -> None:
        self.rules = rules
        self.icebergs = tuple(icebergs)
        self.fleet: Fleet = ()
        self.sunk: tuple[int, ...] = ()
        self.shots = self.known_to_all = _BLANK_DRAWING
        self.known_to_owner = self.truth = _marked(_BLANK_DRAWING, self.icebergs, ICEBERG)

    def draw_mines(self, fleet: Fleet, rng: Random) -> list[Square]:
        taken = {*self.icebergs, *(square for ship in fleet for square in ship.squares)}
        return rng.sample([square for square in SQUARES if square not in taken], self.rules.mines)

    def deploy(self, fleet: Fleet, mines: Iterable[Square]) -> None:
        self.fleet = fleet
        self._unhit = [ship.length for ship in fleet]
        for letter, ship in zip(SHIP_LETTERS, fleet, strict=False):
            self.known_to_owner = _marked(self.known_to_owner, ship.squares, letter)
        self.truth = _marked(self.known_to_owner, mines, MINE)

    def check_target(self, square: Square) -> None:
        if not on_board(square):
            raise Refusal(
                "off_board",
                f"There is no square at {square.numbers}: both run from 0 to {SIDE - 1}.",
            )
        if self.shots[_index(square)] != BLANK:
            raise Refusal("already_open", f"{square.label} is already open: choose another square.")

    def strike(self, target: Square) -> list[Opening]:
        """Open the target and whatever a chain of mines reaches, wave by wave."""
        opened = [self._open(target, 0)]
        # The list grows as it is walked, so each wave follows the one before.
        for each in opened:
            if each.found is Found.MINE:
                for near in self._exposed_around(each.square):
                    opened.append(self._open(near, each.wave + 1))
        return opened

    def chart(self) -> Chart:
        return read_chart(self.rules, self.shots, self.known_to_all)

    def _exposed_around(self, mine: Square) -> Iterator[Square]:
        for down, right in _CROSS:
            near = Square(mine.row + down, mine.column + right)
            if on_board(near) and self.shots[_index(near)] == BLANK and near not in self.icebergs:
                yield near

    def _open(self, square: Square, wave: int) -> Opening:
        index = _index(square)
        lying = self.truth[index]
        found = _FOUND_BY_MARK.get(lying, Found.SHIP)
        self.shots = self.shots[:index] + found + self.shots[index + 1 :]
        if lying in (ICEBERG, MINE):
            self.known_to_all = _marked(self.known_to_all, (square,), lying)
            self.known_to_owner = _marked(self.known_to_owner, (square,), lying)
        elif lying != BLANK:
            self._damage(SHIP_LETTERS.index(lying))
        return Opening(square, found, wave)

    def _damage(self, ship: int) -> None:
        self._unhit[ship] -= 1
        if not self._unhit[ship]:
            self.sunk += (ship,)
            squares = self.fleet[ship].squares
            self.shots = _marked(self.shots, squares, SUNK)
            self.known_to_all = _marked(self.known_to_all, squares, SHIP_LETTERS[ship])


def read_chart(rules: RuleSet, shots: str, contents: str) -> Chart:
    """Build the shooter's chart from the two public drawings, `shots` and `known_to_all`."""

    def marked(mark: str, drawing: str = shots) -> list[Square]:
        return [at for at, drawn in zip(SQUARES, drawing, strict=True) if drawn == mark]

    hulls = [marked(letter, contents) for letter in set(contents) if letter.isalpha()]
    return Chart(
        rules,
        misses=frozenset(marked(MISS)),
        hits=frozenset(marked(HIT)),
        sunk=frozenset(Ship(hull[0], hull[-1]) for hull in hulls),
        icebergs=frozenset(marked(ICEBERG)),
        mines=frozenset(marked(MINE)),
    )


def _index(square: Square) -> int:
    return square.row * SIDE + square.column


def _marked(drawing: str, squares: Iterable[Square], mark: str) -> str:
    for index in map(_index, squares):
        drawing = f"{drawing[:index]}{mark}{drawing[index + 1 :]}"
    return drawing
