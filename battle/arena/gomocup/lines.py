"""The Gomocup protocol's text, which is the same in both directions."""

import re

from battle.arena.lines import quoted
from battle.common.refusal import Refusal
from battle.rules.squares import Square

_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,20}\s*")


def split_command(line: str) -> tuple[str, str]:
    """Split a line into its first word, in capitals, and the rest."""
    word, *rest = line.split(maxsplit=1) or [""]
    return word.upper(), "".join(rest)


def read_numbers(text: str, shape: str) -> list[int]:
    """Read as many comma-separated numbers as `shape`, such as "X,Y", has parts."""
    parts = text.split(",")
    if len(parts) != len(shape.split(",")) or not all(map(_NUMBER.fullmatch, parts)):
        raise Refusal("bad_numbers", f"Expected {shape}, not {quoted(text)}.")
    return [int(part.strip()) for part in parts]


def read_point(text: str) -> Square:
    column, row = read_numbers(text, "X,Y")
    return Square(row, column)


def point_text(point: Square) -> str:
    return f"{point.column},{point.row}"
