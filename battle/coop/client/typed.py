"""Shots and names, as people type them."""

import re
import unicodedata
from string import ascii_uppercase

from battle.common.names import well_formed_name
from battle.common.refusal import Refusal
from battle.coop.client.known_board import KnownBoard
from battle.rules.squares import Square

_SHOT = re.compile(
    r"\(?\s*(?:(?P<letter>[A-Z])[\s,;]*|(?P<row>[0-9]{1,9})[\s,;]+)(?P<column>[0-9]{1,9})\s*\)?"
)


def typed_name(typed: str) -> str:
    # Python turns bytes that are not UTF-8, in arguments and in scripts, into these code points.
    undecoded = re.search(r"[\udc80-\udcff]", typed)
    return well_formed_name(typed.encode(errors="surrogatepass") if undecoded else typed)


def parse_shot(typed: str, board: KnownBoard) -> Square:
    """`B3`, `b 3`, `2,3` and `2 3` are all the second row and the third column."""
    # NFKC turns the full-width letters and digits of East Asian keyboards into plain ones.
    parts = _SHOT.fullmatch(unicodedata.normalize("NFKC", typed).strip().upper())
    if not parts:
        raise Refusal("bad_shot", "Type a row and a column, like B3 or 2 3, or exit to leave.")
    row = ascii_uppercase.index(parts["letter"]) if parts["letter"] else int(parts["row"]) - 1
    square = Square(row, int(parts["column"]) - 1)
    if square not in board:
        raise Refusal(
            "off_board",
            f"That is off the board: rows run A to {ascii_uppercase[board.height - 1]} "
            f"(or 1 to {board.height}), columns 1 to {board.width}.",
        )
    return square
