"""The ways in which clients want a shot to be typed."""

import re
from itertools import permutations
from string import Formatter, ascii_lowercase
from typing import NamedTuple

from battle.common.refusal import Refusal
from battle.wire.generated.request_pb2 import Request

# Templates of two lines come first. A client that wants two may accept any line as the first, and
# would then take our next try for the second.
KNOWN_TEMPLATES = (
    r"{row}\n{column}",
    r"{letter}\n{column}",
    "{row} {column}",
    "{letter}{column}",
    "{row},{column}",
    "{row}{column}",
    "{letter} {column}",
    "{LETTER}{column}",
    r"{LETTER}\n{column}",
    "{row}, {column}",
    "{letter},{column}",
    "{LETTER} {column}",
    "{column}{letter}",
    "({row},{column})",
)
# These cells are on the board whether a client counts from 0 or from 1. The first has no 1 or 3,
# which mean something at a menu. Each of the first three differs from the one before in both
# numbers and in their difference.
CELLS = list(dict.fromkeys([(2, 4), (5, 2), (4, 5), *permutations(range(2, 6), 2)]))

_FIELDS = ("row", "column", "col", "letter", "LETTER")


class Spelling(NamedTuple):
    template: str

    def lines(self, cell: tuple[int, int]) -> list[str]:
        row, column = cell
        letter = ascii_lowercase[row]
        values = dict(zip(_FIELDS, (row, column, column, letter, letter.upper()), strict=True))
        return re.split(r"\\n|\n", self.template.format_map(values))

    def readings(self, cell: tuple[int, int], shot: Request) -> set[tuple[bool, int, int]]:
        """The ways in which a client could have made `shot` of the typed `cell`.

        Each says whether it swapped the row and column, and what it added to each.
        """
        sent = {False: (shot.row, shot.column), True: (shot.column, shot.row)}
        row_shifts = (0, 1) if "letter" in self.template.lower() else (0, -1)
        return {
            (swapped, row - cell[0], column - cell[1])
            for swapped, (row, column) in sent.items()
            if row - cell[0] in row_shifts and column - cell[1] in (0, -1)
        }

    def __str__(self) -> str:
        return " then ".join(f'"{line}"' for line in self.lines(CELLS[0]))


def read_template(template: str) -> Spelling:
    try:
        fields = {field for _, field, _, _ in Formatter().parse(template) if field is not None}
        has_both = fields & {"row", "letter", "LETTER"} and fields & {"column", "col"}
        if has_both and fields <= set(_FIELDS) and Spelling(template).lines(CELLS[0]):
            return Spelling(template)
    except ValueError:
        pass
    raise Refusal(
        "bad_option",
        "--shot needs {column}, and one of {row}, {letter} and {LETTER} for the row, "
        'as in "fire {letter}{column}". \\n begins a second line.',
    )
