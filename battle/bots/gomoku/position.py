"""A board for searching. A new stone regrades only the points on its four lines."""

from collections.abc import Iterable
from functools import lru_cache, partial

from battle.bots.gomoku.shapes import REACH, SPAN, THREATS, regrading, shape_of
from battle.rules.gomoku.board import DIRECTIONS, SIZE, on_board
from battle.rules.squares import Square

# Rows are lettered A to Z. Gomocup's largest board has 20.
LARGEST_SIZE = 26

# A line is an integer with a field of bits for each side. Off the board, both are set.
_MARGIN = 2 * REACH
_FIELD = LARGEST_SIZE + 2 * _MARGIN
_BOTH_FIELDS = 1 | 1 << _FIELD
_SURROUNDINGS = (2 ** (2 * _MARGIN + 1) - 1) * _BOTH_FIELDS
_SPAN_BITS = 2**SPAN - 1
_MIDDLE = 1 << REACH
# Each side has a cache of this size. It holds several games' worth, and both take about 15 MB.
_CACHED_SURROUNDINGS = 2**14


class Grid:
    """The lines of an empty board. A cell is a point's index in `points`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.points = [Square(row, column) for row in range(size) for column in range(size)]
        self.cell_count = size * size
        self.cells = range(self.cell_count)
        # Each side has its own cache, because `lru_cache` is quickest when the key is a single
        # integer.
        self.effects = [
            lru_cache(_CACHED_SURROUNDINGS)(partial(_effects, self.cell_count, side))
            for side in (0, 1)
        ]
        self.distances_from_centre = [
            (row - size // 2) ** 2 + (column - size // 2) ** 2 for row, column in self.points
        ]
        self.empty_lines: list[int] = []
        # For each cell, four of (line, place in the line, step between the line's cells).
        self.crossings: list[list[tuple[int, int, int]]] = [[] for _ in self.cells]
        for down, across in DIRECTIONS:
            for row, column in self.points:
                if not on_board(row - down, column - across, size):
                    self._add_line(row, column, down, across)

    def _add_line(self, row: int, column: int, down: int, across: int) -> None:
        line, stride, length = len(self.empty_lines), down * self.size + across, 0
        while on_board(row, column, self.size):
            self.crossings[row * self.size + column].append((line, length, stride))
            row, column, length = row + down, column + across, length + 1
        self.empty_lines.append((2**_FIELD - 1 ^ (2**length - 1) << _MARGIN) * _BOTH_FIELDS)


# Only one grid is cached, since a process seldom changes the board's size.
_grid_of = lru_cache(maxsize=1)(Grid)


def _effects(cell_count: int, side: int, surroundings: int) -> tuple[tuple[int, int, bytes], ...]:
    """How a stone changes the grades along one line.

    Each effect is the steps to a point, the offset of the affected side's grades, and a table from
    the old grade to the new.
    """
    effects = []
    for steps in range(-REACH, REACH + 1):
        around = surroundings >> REACH + steps
        first, second = around & _SPAN_BITS, around >> _FIELD & _SPAN_BITS
        if not steps or (first | second) & _MIDDLE:
            continue
        mover, other = (second, first) if side else (first, second)
        own, enemy, stone = mover & ~other | _MIDDLE, other & ~mover | _MIDDLE, 1 << REACH - steps
        for whose, old, new in (
            (side, shape_of(own, other), shape_of(own | stone, other)),
            (1 - side, shape_of(enemy, mover), shape_of(enemy, mover | stone)),
        ):
            if old is not new:
                effects.append((steps, whose * cell_count, regrading(old, new)))
    return tuple(effects)


class Position:
    """Never changed once made, so a search has nothing to undo.

    `own` and `enemy` hold each cell's grade for the side to move and for the other side, and 0
    where there is a stone. `key` has a bit for each stone.
    """

    __slots__ = ("_grades", "_lines", "_side", "enemy", "grid", "key", "own")

    def __init__(
        self, grid: Grid, lines: list[int], grades: bytearray, key: int, side: int
    ) -> None:
        self.grid = grid
        self._lines = lines
        self._grades = grades
        self._side = side
        self.key = key
        first, second = grades[: grid.cell_count], grades[grid.cell_count :]
        self.own, self.enemy = (second, first) if side else (first, second)

    @classmethod
    def of(cls, own: Iterable[Square], enemy: Iterable[Square], size: int = SIZE) -> "Position":
        """Build a position. A point in both lists blocks both sides, like the edge of the board."""
        grid = _grid_of(size)
        position = cls(grid, grid.empty_lines, bytearray(2 * grid.cell_count), 0, 0)
        for stones in (own, enemy):
            for row, column in stones:
                position = position.after(row * size + column).passed()
            position = position.passed()
        return position

    def passed(self) -> "Position":
        return Position(self.grid, self._lines, self._grades, self.key, 1 - self._side)

    def after(self, cell: int) -> "Position":
        grid, side, lines, grades = self.grid, self._side, self._lines[:], self._grades[:]
        cell_count, effects = grid.cell_count, grid.effects[side]
        stone = 1 << side * _FIELD + _MARGIN
        for line, place, stride in grid.crossings[cell]:
            for steps, start, regrade in effects(lines[line] >> place & _SURROUNDINGS):
                index = start + cell + steps * stride
                grades[index] = regrade[grades[index]]
            lines[line] |= stone << place
        grades[cell] = grades[cell + cell_count] = 0
        return Position(grid, lines, grades, self.key | 1 << side * cell_count + cell, 1 - side)

    def threats(self) -> tuple[bytearray, bytearray]:
        """Each cell's `Threat` for the side to move, and for the other side."""
        return self.own.translate(THREATS), self.enemy.translate(THREATS)

    def free_cells(self) -> list[int]:
        taken = self.key | self.key >> self.grid.cell_count
        return [cell for cell in self.grid.cells if not taken >> cell & 1]


def cells_with(threats: bytearray, *wanted: int) -> list[int]:
    cells = []
    for threat in wanted:
        cell = threats.find(threat)
        while cell >= 0:
            cells.append(cell)
            cell = threats.find(threat, cell + 1)
    return cells
