"""Squares to and from their messages."""

from battle.common.refusal import Refusal
from battle.rules.squares import Square
from battle.wire.envelopes import Plain


def read_square(message: Plain) -> Square:
    try:
        return Square(message["row"], message["column"])
    except KeyError:
        raise Refusal("bad_move", "A square needs both a row and a column.") from None


def square_message(square: Square) -> Plain:
    return {"row": square.row, "column": square.column}
