"""What the co-op server says.

A `lettered` reader is told of B3 and any other of row 1, column 2, so that nobody reads two
numberings at once. All of it is ASCII, which every console can show.
"""

from collections.abc import Sequence
from functools import lru_cache

from battle.common.text import counted
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.coop.game import CoopGame, CoopShot, Victory
from battle.rules.squares import ROW_LETTERS, Square
from battle.wire.coop import LIVE_UPDATES_ON, WELCOME, WON_WHILE_AWAY
from battle.wire.generated.request_pb2 import Request

# Listing no more names or shots than this keeps a reply short, however large the team.
MOST_LISTED = 5

NOT_FIRED = "Your shot was meant for the old board, so it was not fired.\n"


def greeting(name: str, pushes: bool, broadcast_port: int | None, news: Victory | None) -> str:
    if pushes:
        updates = LIVE_UPDATES_ON
    elif broadcast_port is not None:
        updates = f"Live updates are off here; port {broadcast_port} has them."
    else:
        updates = "Live updates are off; a client gets them on this port by asking in its NAME."
    between = " " if news is None else f"\n{won_while_away(news)}"
    return f"{WELCOME}{name}!{between}{updates}"


def won_while_away(victory: Victory) -> str:
    game = victory.game
    return (
        f"{WON_WHILE_AWAY}: {game.shots[-1].shooter} hit the last ship cell, "
        f"and you got a win and {game.points} points.\n"
    )


def joined(is_new: bool, players: int) -> str:
    if is_new:
        return "A new game has begun.\n"
    return f"You are in the running game, which has {counted(players, 'player')}.\n"


@lru_cache(maxsize=1024)
def outcome(square: Square, hit: bool | None, lettered: bool) -> str:
    where = _place(square, lettered)
    if hit is None:
        return (
            f"{where} is already open.\n" if lettered else f"The cell at {where} is already open.\n"
        )
    return f"Hit at {where}!\n" if hit else f"Miss at {where}.\n"


def fired(shot: CoopShot, lettered: bool) -> str:
    result = "hit" if shot.hit else "miss"
    return f"{shot.shooter} fired at {_place(shot.square, lettered)}: {result}.\n"


def meanwhile(shots: Sequence[CoopShot], lettered: bool) -> str:
    cut = f", the last {MOST_LISTED} of them" if len(shots) > MOST_LISTED else ""
    listed = "".join(fired(shot, lettered) for shot in shots[-MOST_LISTED:])
    return f"{counted(len(shots), 'shot')} since you last heard{cut}:\n{listed}"


@lru_cache(maxsize=64)
def prompt(hits: int, rows: int, columns: int, lettered: bool) -> str:
    return f"Found {hits} of {SHIP_CELLS} ship cells. Fire: {_ranges(rows, columns, lettered)}."


def won(victory: Victory, saved: bool, lettered: bool) -> str:
    game, winners = victory.game, victory.winners
    last = game.shots[-1]
    team = ", ".join(winners[:MOST_LISTED])
    if len(winners) > MOST_LISTED:
        team += f" and {len(winners) - MOST_LISTED:,} more"
    unsaved = "" if saved else "\nThe win is not saved yet: the server will keep trying."
    return (
        f"You won! {last.shooter} hit the last ship cell at {_place(last.square, lettered)}.\n"
        f"It took {len(game.shots)} shots: a win and {game.points} points for {team}.{unsaved}"
    )


def off_board(game: CoopGame, square: Square, lettered: bool) -> str:
    ranges = _ranges(game.rows, game.columns, lettered)
    return f"The shot at {_place(square, lettered)} is off the board: {ranges}."


def read_as_zero(fields: Sequence[str]) -> str:
    return f"This ROWCOL had no {' and no '.join(fields)}, which counts as 0.\n"


def unknown_operation(value: object) -> str:
    known = ", ".join(f"{name} ({number})" for name, number in Request.OperationType.items())
    which = f" {value}" if isinstance(value, int) else ""
    return f"Unknown operation{which}. The operations are {known}."


def _place(square: Square, lettered: bool) -> str:
    return square.label if lettered else square.numbers


def _ranges(rows: int, columns: int, lettered: bool) -> str:
    if lettered:
        return f"rows run A-{ROW_LETTERS[rows - 1]} and columns 1-{columns}"
    if rows == columns:
        return f"rows and columns run 0-{rows - 1}"
    return f"rows run 0-{rows - 1} and columns 0-{columns - 1}"
