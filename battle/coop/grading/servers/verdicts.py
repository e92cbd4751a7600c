"""Judges replies. A dialect is a difference that a tolerant client can play through."""

from collections import Counter
from collections.abc import Sequence

from battle.common.text import counted
from battle.coop.client.known_board import OUR_MARKS, KnownBoard, Meaning, is_grid
from battle.coop.client.replies import Reply
from battle.coop.grading.describing import describe
from battle.coop.grading.findings import Finding, dialect, failed, passed, skipped, unless
from battle.coop.grading.servers.evidence import Evidence, OpenedCell
from battle.rules.coop.boards import SHIP_CELLS
from battle.wire.generated.response_pb2 import Response


def wrong_type(reply: Reply, expected: str) -> Finding:
    return failed(f"expected {expected}, got {describe(reply)}")


def greeting(reply: Reply) -> Finding:
    if reply.kind != Response.GREETING:
        return wrong_type(reply, "GREETING")
    return unless({"GREETING has no message": not reply.message}, "GREETING with a message")


def leaderboard(reply: Reply) -> Finding:
    if reply.kind != Response.LEADER:
        return wrong_type(reply, "LEADER")
    names = [standing.name for standing in reply.standings]
    quirks = {
        "the table comes as text, without entries": not names and bool(reply.text or reply.image),
        "a name is listed twice": len(set(names)) < len(names),
    }
    return unless(quirks, f"{counted(len(names), 'name')} listed")


def new_game(reply: Reply) -> Finding:
    if reply.kind != Response.TASK:
        return wrong_type(reply, "TASK")
    if reply.image and not is_grid(reply.image):
        return skipped("the image cannot be read: it is not a grid of up to 26 by 26 marks")
    board = KnownBoard.of(reply.image)
    if len(board.marks) > len(OUR_MARKS):
        return skipped("the image cannot be read: it has more marks than hidden, hit and miss")
    return unless(_task_quirks([reply]), f"TASK with a board of {board.height} by {board.width}")


def off_board(reply: Reply) -> Finding:
    if reply.kind != Response.ERROR:
        return wrong_type(reply, "ERROR")
    return unless({"ERROR has no message": not reply.message}, "ERROR, and the game goes on")


def shots(tasks: Sequence[Reply], changed_the_board: bool) -> Finding:
    if not tasks:
        return skipped("the first shot ended the game")
    if not changed_the_board:
        return failed("no shot changed the image")
    return unless(_task_quirks(tasks), f"{counted(len(tasks), 'shot')} answered with TASK")


def numbering(origin: int | None) -> Finding:
    if origin is None:
        return skipped("no shot showed which cell it had opened")
    if origin:
        return dialect("rows and columns count from 1: play with --origin 1")
    return passed("rows and columns count from 0")


def hit_field(openings: Sequence[OpenedCell], alone: bool) -> Finding:
    if not openings:
        return skipped("no shot was seen to open a cell")
    unset = sum(opening.hit is None for opening in openings)
    if unset:
        return dialect("never set" if unset == len(openings) else "unset on some shots")
    hit_marks = {opening.mark for opening in openings if opening.hit}
    if len(hit_marks) > 1:
        return failed("true for a miss as well as for a hit")
    # If others are playing, a teammate who gets to a ship cell first rightly makes the field false.
    if alone and not hit_marks and len({opening.mark for opening in openings}) > 1:
        return failed("false for a hit as well as for a miss")
    return passed("set on every shot, and agrees with the image")


def marks(board: KnownBoard, seen: set[str]) -> Finding:
    if not seen:
        return skipped("no image came")
    known = [f"'{mark}' {meaning.value}" for mark, meaning in board.meanings.items()]
    unknown = [f"'{mark}' unexplained" for mark in sorted(seen - board.meanings.keys())]
    usual = seen <= OUR_MARKS.keys() and board.meanings.items() <= OUR_MARKS.items()
    return passed("X hidden, x hit, space miss") if usual else dialect(", ".join(known + unknown))


def repeat(reply: Reply, redrawn: bool) -> Finding:
    if reply.kind == Response.ERROR:
        return dialect("answered with ERROR, not TASK")
    if reply.kind != Response.TASK:
        return wrong_type(reply, "TASK")
    if reply.hit:
        return failed("hit is true again for a cell that is already open")
    if redrawn:
        return failed("a cell that is already open changes its mark")
    return passed("TASK that claims no hit, and nothing is counted")


def winning_repeat(found: int | None) -> Finding:
    if found is None or found >= SHIP_CELLS:
        return skipped("others ended the game at that moment")
    return failed(f"a repeated hit counts again: it won with {_found(found)}")


def win(reply: Reply, found: int | None, repeats: int, stray_error: bool) -> Finding:
    if found is not None and found + repeats < SHIP_CELLS:
        return failed(f"too early: sent with at most {_found(found)}")
    if found is not None and found < SHIP_CELLS:
        return skipped("repeated hits ended the game")
    quirks = {"WON has no image": not reply.image, "a stray ERROR follows it": stray_error}
    return unless(quirks, "sent when the ships were found, with the image")


def second_game(board: KnownBoard, first: Evidence, strays: int) -> Finding:
    """Judge the board after a win. `strays` counts our later shots that may have landed on it."""
    hidden = Counter("".join(board.rows)).most_common(1)[0]
    was_hidden = first.board.mark_for(Meaning.HIDDEN) in (hidden[0], None)
    if len(board.marks) == 1 or (was_hidden and board.height * board.width - hidden[1] <= strays):
        return passed("NEW after WON starts on a hidden board")
    kept = [board.mark(square) == mark for square, mark in first.open_cells.items()]
    if first.alone or all(kept):
        return failed("it starts with the old marks on the board")
    return skipped("others have fired at it already")


def _found(count: int) -> str:
    return f"{count} of the {SHIP_CELLS} ship cells found"


def _task_quirks(tasks: Sequence[Reply]) -> dict[str, bool]:
    return {
        "TASK has no image": any(not each.image for each in tasks),
        "the prompt is in message, not task": any(each.message and not each.task for each in tasks),
        "TASK has no prompt": any(not each.text for each in tasks),
    }
