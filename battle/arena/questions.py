"""The line protocol of docs/bots.md: what a bot is asked, and what its answers mean."""

from collections.abc import Collection
from typing import Literal, TypeVar

import msgspec

from battle.arena.lines import quoted
from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.rules.fleet.fleets import RULE_SETS, SIDE, SQUARES, Fleet, RuleSet, Ship
from battle.rules.fleet.legality import checked_fleet
from battle.rules.gomoku.board import RULES_NAME as GOMOKU
from battle.rules.gomoku.board import SIZE
from battle.rules.squares import ROW_LETTERS, Square

# This is raised only for a change that would break a bot, which a new field does not.
VERSION = 1
FREE, OWN_STONE, ENEMY_STONE = ".xo"
STDERR_HINT = "Only moves go to stdout: print anything else to stderr."


Answer = TypeVar("Answer")


class Question(msgspec.Struct, kw_only=True, rename="camel"):
    version: int = VERSION
    ask: Literal["deploy", "fire", "stone"]
    rules: str
    match: str
    time_left_ms: int
    ships: list[int]
    board: list[str]

    def line(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    def drawing(self) -> list[str]:
        """The board, with the labels that people read and the numbers that a bot prints."""
        columns = range(len(self.board))
        return [
            "    " + "".join(f"{column + 1:>3}" for column in columns),
            *(
                f"   {ROW_LETTERS[row]}  {'  '.join(marks)}   row {row}"
                for row, marks in enumerate(self.board)
            ),
            "    " + "".join(f"{column:>3}" for column in columns) + "   column",
        ]


def duel_question(
    ask: Literal["deploy", "fire"],
    rules: RuleSet,
    marks: str,
    sunk: Collection[int],
    match: str,
    time_left_ms: int,
) -> Question:
    """A question about a Battleship board. `sunk` holds indexes into the rule set's fleet."""
    afloat = [length for ship, length in enumerate(rules.lengths) if ship not in sunk]
    return Question(
        ask=ask,
        rules=rules.name,
        match=match,
        time_left_ms=time_left_ms,
        ships=afloat,
        board=_rows(marks, SIDE),
    )


def gomoku_question(marks: str, match: str, time_left_ms: int) -> Question:
    board = _rows(marks, SIZE)
    return Question(
        ask="stone", rules=GOMOKU, match=match, time_left_ms=time_left_ms, ships=[], board=board
    )


def _rows(marks: str, side: int) -> list[str]:
    return [marks[start : start + side] for start in range(0, len(marks), side)]


class _SquareAnswer(msgspec.Struct):
    row: int
    column: int


class _Placement(_SquareAnswer, forbid_unknown_fields=True):
    vertical: bool = False


class _FleetAnswer(msgspec.Struct, forbid_unknown_fields=True):
    """A row and column are allowed and ignored, so that a bot which only fires still works."""

    ships: list[_Placement] | None = None
    row: int = 0
    column: int = 0


def read_square(question: Question, line: str) -> Square:
    answer = _decode(line, _SquareAnswer, '{"row": 0, "column": 0}')
    square, side = Square(answer.row, answer.column), len(question.board)
    if not (0 <= square.row < side and 0 <= square.column < side):
        raise _bad_answer(f"chose {square.numbers}, but both run from 0 to {side - 1}.")
    if (mark := question.board[square.row][square.column]) != FREE:
        raise _bad_answer(f'chose {square.numbers} ({square.label}), which holds "{mark}" already.')
    return square


def read_fleet(question: Question, line: str) -> Fleet | None:
    """The fleet that the bot placed, or None if it wants a random one."""
    placements = _decode(line, _FleetAnswer, '{"ships": [...]} or {}').ships
    if placements is None:
        return None
    if len(placements) != len(question.ships):
        raise _bad_answer(f"placed {counted(len(placements), 'ship')} of {len(question.ships)}.")
    ships = [
        Ship.at(Square(each.row, each.column), length, vertical=each.vertical)
        for each, length in zip(placements, question.ships, strict=True)
    ]
    try:
        return checked_fleet(RULE_SETS[question.rules], ships, icebergs_in(question))
    except Refusal as refusal:
        raise _bad_answer(f"placed an illegal fleet. {refusal.message}") from None


def icebergs_in(deployment: Question) -> list[Square]:
    return [square for square in SQUARES if deployment.board[square.row][square.column] != FREE]


def _decode(line: str, shape: type[Answer], example: str) -> Answer:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = f"{error}." if line.startswith("{") else STDERR_HINT
        raise _bad_answer(f"printed {quoted(line)} where {example} was due. {hint}") from None


def _bad_answer(what: str) -> Refusal:
    return Refusal("bad_answer", what)
