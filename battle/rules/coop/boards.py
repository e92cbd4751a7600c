"""Co-op boards: read from a drawing, or dealt at random."""

from dataclasses import dataclass
from random import Random

from battle.common.refusal import Refusal
from battle.common.text import counted, decode_text, filled_lines
from battle.rules.squares import Square

SHIP_CELLS = 12
# Rows are lettered A to Z.
MAX_SIDE = 26
# The smallest square on which the dealt ships leave a game worth playing.
MIN_DEALT_SIDE = 5
# This is twenty times the size of the largest board, spaced out and saved as UTF-16.
MAX_BOARD_BYTES = 64 * 1024
DEALT_SHIP_LENGTHS = (4, 3, 3, 2)


@dataclass(frozen=True, slots=True)
class Board:
    rows: int
    columns: int
    ship_cells: frozenset[Square]

    @property
    def drawing(self) -> list[str]:
        """Its rows, as `read_board` takes them."""
        rows = ["." * self.columns] * self.rows
        for row, column in self.ship_cells:
            rows[row] = f"{rows[row][:column]}x{rows[row][column + 1 :]}"
        return rows


def read_board(data: bytes) -> Board:
    """Read a board drawn as a rectangle of `.` for water and `x` for ships."""
    if len(data) > MAX_BOARD_BYTES:
        raise _bad_board(f"it is over {MAX_BOARD_BYTES // 1024} KiB, too large for a board.")
    rows: list[str] = []
    for number, line in filled_lines(decode_text(data)):
        cells = "".join(line.split()).replace("X", "x")
        if fault := _row_fault(cells, rows):
            raise _bad_board(f"line {number}: {fault}")
        rows.append(cells)
    if not rows:
        raise _bad_board("it is empty.")
    ship_cells = frozenset(
        Square(row, column)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if cell == "x"
    )
    if len(ship_cells) != SHIP_CELLS:
        found = counted(len(ship_cells), "ship cell")
        raise _bad_board(f"it has {found} ('x'), and needs exactly {SHIP_CELLS}.")
    return Board(len(rows), len(rows[0]), ship_cells)


def _row_fault(cells: str, earlier: list[str]) -> str | None:
    if stray := cells.strip(".x"):
        return f"{stray[0]!r} is neither '.' (water) nor 'x' (ship)."
    if len(cells) > MAX_SIDE:
        return f"{len(cells)} cells, and a row may have at most {MAX_SIDE}."
    if earlier and len(cells) != len(earlier[0]):
        return f"{counted(len(cells), 'cell')}, but the first row has {len(earlier[0])}."
    if len(earlier) == MAX_SIDE:
        return f"a board may have at most {MAX_SIDE} rows."
    return None


def _bad_board(reason: str) -> Refusal:
    return Refusal("bad_board", reason)


def deal_board(side: int, rng: Random) -> Board:
    """Deal a random board. Any overlap redraws every ship, so all layouts are equally likely."""
    while True:
        cells = frozenset(
            cell for length in DEALT_SHIP_LENGTHS for cell in _random_ship(side, length, rng)
        )
        if len(cells) == SHIP_CELLS:
            return Board(side, side, cells)


def _random_ship(side: int, length: int, rng: Random) -> list[Square]:
    line, start = rng.randrange(side), rng.randrange(side - length + 1)
    steps = range(start, start + length)
    if rng.getrandbits(1):
        return [Square(line, step) for step in steps]
    return [Square(step, line) for step in steps]
