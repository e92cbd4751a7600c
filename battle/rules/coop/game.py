"""One co-operative game: a hidden board that a team opens cell by cell."""

from dataclasses import dataclass
from typing import NamedTuple

from battle.common.names import ERASED_NAME
from battle.common.refusal import Refusal
from battle.rules.coop.boards import SHIP_CELLS, Board
from battle.rules.squares import Square

HIDDEN, HIT, MISS = "X", "x", " "
POINTS_PER_CELL = 1
POINTS_PER_UNOPENED_CELL = 2


class CoopShot(NamedTuple):
    """A shot that opened a cell."""

    shooter: str
    square: Square
    hit: bool


class OffBoard(Refusal):
    """A shot off the board. It carries the square, since TCP and the browser name one
    differently.
    """

    def __init__(self, square: Square) -> None:
        super().__init__("off_board", f"The shot at {square.label} is off the board.")
        self.square = square


class CoopGame:
    """Every public attribute may be shown to every player."""

    def __init__(self, board: Board, number: int = 1) -> None:
        self.number = number
        self._ship_cells = board.ship_cells
        self.rows = board.rows
        self.columns = board.columns
        self.image = (HIDDEN * board.columns + "\n") * board.rows
        self.shots: list[CoopShot] = []
        self.hits = 0

    @property
    def won(self) -> bool:
        return self.hits == SHIP_CELLS

    @property
    def points(self) -> int:
        """What each winner earns: more for a larger board, and for every shot spared."""
        cells = self.rows * self.columns
        return POINTS_PER_CELL * cells + POINTS_PER_UNOPENED_CELL * (cells - len(self.shots))

    def secret_board(self) -> Board:
        return Board(self.rows, self.columns, self._ship_cells)

    def rename(self, old: str, new: str) -> None:
        self.shots = [
            shot._replace(shooter=new) if shot.shooter == old else shot for shot in self.shots
        ]

    def fire(self, shooter: str, square: Square) -> CoopShot | None:
        """Open a cell. None means that it was open already, and nothing has changed."""
        row, column = square
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            raise OffBoard(square)
        index = row * (self.columns + 1) + column
        if self.image[index] != HIDDEN:
            return None
        shot = CoopShot(shooter, square, square in self._ship_cells)
        self.image = self.image[:index] + (HIT if shot.hit else MISS) + self.image[index + 1 :]
        self.shots.append(shot)
        self.hits += shot.hit
        return shot


@dataclass(eq=False)
class Victory:
    """A won game. All winners share this one object, so what they are sent is encoded once."""

    game: CoopGame
    winners: tuple[str, ...]
    untold: set[str]  # The winners who may not have heard of it.

    def rename(self, old: str, new: str | None) -> None:
        """Rename a player in the shots and the winners, or erase them if `new` is None."""
        self.game.rename(old, new or ERASED_NAME)
        renamed = (new if name == old else name for name in self.winners)
        self.winners = tuple(dict.fromkeys(filter(None, renamed)))
        if old in self.untold:
            self.untold.remove(old)
            self.untold.update([new] if new else [])
