"""The one way to point at a square, in every game."""

from string import ascii_uppercase
from typing import NamedTuple

ROW_LETTERS = ascii_uppercase


class Square(NamedTuple):
    """A row and a column, both counted from 0 at the top left."""

    row: int
    column: int

    @property
    def label(self) -> str:
        """As people read it: (1, 2) is B3. A square that has no letter keeps its numbers."""
        if 0 <= self.row < len(ROW_LETTERS) and self.column >= 0:
            return f"{ROW_LETTERS[self.row]}{self.column + 1}"
        return self.numbers

    @property
    def numbers(self) -> str:
        return f"row {self.row}, column {self.column}"
