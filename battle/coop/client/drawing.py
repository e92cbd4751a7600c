"""Draws a board. Every cell has a mark as well as a colour, so it reads without colours too."""

from itertools import groupby, zip_longest
from math import ceil
from operator import itemgetter
from string import ascii_uppercase
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from battle.coop.client.known_board import KnownBoard, Meaning
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.squares import Square

GLYPHS = {Meaning.HIDDEN: "·", Meaning.HIT: "X", Meaning.MISS: "o"}

_STYLES = {
    Meaning.HIDDEN: "color(117) on color(24)",
    Meaning.HIT: "bold bright_white on color(160)",
    Meaning.MISS: "color(153) on color(17)",
    None: "bold bright_white on color(240)",
}
_LATEST = "bold color(226)"
_LABEL = "bold"
_COLUMNS_PER_GROUP = 5
GUTTER = 4


class Arrangement(NamedTuple):
    """A way to lay out a board.

    `dense` draws one character for a cell instead of three. `folds` cuts the rows into that many
    parts and sets them side by side.
    """

    dense: bool = False
    folds: int = 1

    def width(self, board: KnownBoard) -> int:
        part = len(_header(board.width, self.dense)[0])
        return self.folds * (part + GUTTER) - GUTTER

    def height(self, board: KnownBoard) -> int:
        return len(_header(board.width, self.dense)) + ceil(board.height / self.folds)


ROOMY, DENSE = Arrangement(), Arrangement(dense=True)
ARRANGEMENTS = (ROOMY, Arrangement(folds=2), DENSE, Arrangement(dense=True, folds=2))


def draw_board(board: KnownBoard, arrangement: Arrangement = ROOMY) -> list[Text]:
    if not board.rows:
        return [Text(f"No picture of the board yet: try A1 to {_corner(board).label}.", "dim")]
    glyphs = _glyphs(board)
    draw_row = _dense_row if arrangement.dense else _roomy_row
    rows = [
        Text.assemble((ascii_uppercase[row], _LABEL), " ", *_runs(draw_row(board, row, glyphs)))
        for row in range(board.height)
    ]
    header = [Text(line, _LABEL) for line in _header(board.width, arrangement.dense)]
    size = ceil(len(rows) / arrangement.folds)
    lines = header + rows[:size]
    for start in range(size, len(rows), size):
        lines = side_by_side(lines, header + rows[start : start + size])
    return lines


def draw_score(board: KnownBoard) -> Text:
    score = Text()
    if board.rows and (hits := board.hits) is not None:
        score.append(f"Hits {hits} of {SHIP_CELLS}", "bold")
    elif Meaning.HIDDEN in board.meanings.values():
        opened = board.height * board.width - board.count(Meaning.HIDDEN)
        score.append(f"Opened {opened}", "bold")
    if board.latest is not None:
        score.append(f"   Latest [{board.latest.label}]" if score else f"[{board.latest.label}]")
    return score


def draw_legend(board: KnownBoard) -> Text:
    glyphs, meanings = _glyphs(board), _meanings(board)
    parts = [
        Text.assemble(
            (glyphs[mark], _STYLES[meaning]),
            (f" {meaning.value}" if mark in board.meanings else " probably hidden", "dim"),
        )
        for meaning in Meaning
        for mark in meanings
        if meanings[mark] is meaning
    ]
    if not board.marks <= meanings.keys():
        parts.append(Text(f"{'other ' if parts else ''}marks are the server's own", "dim"))
    return Text("  ").join(parts)


def side_by_side(left: list[Text], right: list[Text]) -> list[Text]:
    width = width_of(left) + GUTTER
    return [
        Text.assemble(first, " " * (width - first.cell_len), second) if second else first
        for first, second in zip_longest(left, right, fillvalue=Text())
    ]


def width_of(lines: list[Text]) -> int:
    return max(line.cell_len for line in lines)


def _corner(board: KnownBoard) -> Square:
    return Square(board.height - 1, board.width - 1)


def _meanings(board: KnownBoard) -> dict[str, Meaning]:
    """The meanings to draw with: those learnt so far, and one guess.

    Many servers mark a hidden cell with X, our glyph for a hit. If there are more of them than
    there are ship cells, they cannot be hits.
    """
    look_alike = GLYPHS[Meaning.HIT]
    too_many = "".join(board.rows).count(look_alike) > SHIP_CELLS
    if too_many and board.mark_for(Meaning.HIDDEN) is None:
        return {look_alike: Meaning.HIDDEN} | board.meanings
    return board.meanings


def _glyphs(board: KnownBoard) -> dict[str, str]:
    """The glyph to draw for each of the server's marks.

    A mark whose meaning is known gets our glyph, unless an unknown mark could be mistaken for it.
    """
    meanings = _meanings(board)
    every = board.marks | meanings.keys()
    theirs = {mark: mark if cell_len(mark) == 1 else "?" for mark in every}
    ours = {mark: GLYPHS[meaning] for mark, meaning in meanings.items()}
    if (every - meanings.keys()) & set(GLYPHS.values()):
        hidden = GLYPHS[Meaning.HIDDEN]
        ours = {mark: hidden for mark in ours if ours[mark] == hidden and hidden not in every}
    return theirs | ours


def _header(width: int, dense: bool) -> list[str]:
    numbers = range(1, width + 1)
    if not dense:
        return ["  " + "".join(f"{number:>2} " for number in numbers)]
    return [
        "  " + "".join(_gap(number - 1) + f"{number:>2}"[digit] for number in numbers)
        for digit in (0, 1)
    ]


def _gap(column: int) -> str:
    return " " if column and column % _COLUMNS_PER_GROUP == 0 else ""


def _roomy_row(board: KnownBoard, row: int, glyphs: dict[str, str]) -> list[tuple[str, str]]:
    pieces, meanings = [], _meanings(board)
    for column, mark in enumerate(board.rows[row]):
        style = _STYLES[meanings.get(mark)]
        if (row, column) == board.latest:
            pieces.append((f"[{glyphs[mark]}]", f"{style} {_LATEST}"))
        else:
            pieces.append((f" {glyphs[mark]} ", style))
    return pieces


def _dense_row(board: KnownBoard, row: int, glyphs: dict[str, str]) -> list[tuple[str, str]]:
    pieces, meanings = [], _meanings(board)
    for column, mark in enumerate(board.rows[row]):
        style = _STYLES[meanings.get(mark)]
        if (row, column) == board.latest:
            # There is no room for brackets, and reverse video survives NO_COLOR.
            style = f"{style} {_LATEST} reverse"
        pieces += [(_gap(column), _STYLES[Meaning.HIDDEN]), (glyphs[mark], style)]
    return pieces


def _runs(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Join neighbouring pieces of one style. A span for each of 676 cells makes redrawing lag."""
    runs = groupby(filter(itemgetter(0), pieces), itemgetter(1))
    return [("".join(text for text, _ in run), style) for style, run in runs]
