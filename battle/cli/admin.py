"""`battleship admin`: look after a running server."""

import json
import os
import re
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

from battle.admin import requests as r
from battle.admin.client import Declined, calling
from battle.cli import admin_reports, admin_roster, admin_teachers
from battle.cli.confirming import confirm
from battle.cli.data_dir import add_data_dir, coop_data_dir, existing_data_dir
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.rules.coop.boards import MAX_BOARD_BYTES, read_board

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_BACKUP_NICENESS = 10
_WHO = "a name, or an id from `who`"


def add_arguments(parser: ArgumentParser) -> None:
    _add_shared(parser)
    parser.set_defaults(data_dir=None, json=False, perform=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, summary: str, request: Any) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=name, request=request)
        _add_shared(added)
        return added

    command("who", "List every connection.", lambda a: r.Who())
    command("status", "Show how the server is doing.", lambda a: r.Status())
    announce = command("announce", "Tell everybody.", lambda a: r.Announce(" ".join(a.text)))
    announce.add_argument("text", metavar="TEXT", nargs="+")
    kick = command("kick", "Disconnect somebody.", lambda a: r.Kick(a.who, a.reason))
    kick.add_argument("who", metavar="WHO", help=_WHO)
    ban = command("ban", "Disconnect somebody, and keep them out.", _ban)
    unban = command("unban", "Lift a ban.", lambda a: r.Unban(a.who or a.address or ""))
    for each in (ban, unban):
        target = each.add_mutually_exclusive_group(required=True)
        target.add_argument("who", metavar="WHO", nargs="?", help=_WHO)
        target.add_argument("--address", metavar="NETWORK", help="such as 203.0.113.0/24")
    ban.add_argument("--for", dest="time", help="such as 45m, 2h or 7d (default: until unban)")
    for each in (kick, ban):
        each.add_argument("--reason", default="", metavar="TEXT", help="what they are told")
    command("bans", "List the bans in force.", lambda a: r.ListBans())
    rename = command("rename", "Change a name everywhere.", lambda a: r.RenamePerson(a.who, a.name))
    rename.add_argument("who", metavar="OLD", help=_WHO)
    rename.add_argument("name", metavar="NEW", help="a co-op entry of this name is added to")
    remove = command("remove", "Erase players for good.", _remove)
    remove.add_argument("who", metavar="WHO", nargs="+", help=_WHO)
    remove.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    new_game = command("new-game", "End the co-op game with no winner, and begin one.", _new_game)
    new_game.add_argument("board", metavar="BOARD", nargs="?", help="a board's name, or a file")
    command("reload", "Read the boards and certificates again.", lambda a: r.Reload())
    season = command(
        "season", "Archive and reset every leaderboard.", lambda a: r.EndSeason(a.name)
    )
    season.add_argument("name", metavar="NAME", help="for the season that ends")
    backup = command("backup", "Copy all the data.", lambda a: r.Backup())
    backup.add_argument("target", metavar="DIR", help="a new or empty folder")
    command("tournaments", "List the unfinished tournaments.", lambda a: r.ListTournaments())
    finish = command(
        "finish-tournament",
        "End a tournament on its standings.",
        lambda a: r.FinishTournament(a.id),
    )
    finish.add_argument("id", metavar="ID")
    cancel = command(
        "cancel-tournament", "Cancel a tournament.", lambda a: r.CancelTournament(a.id, a.erase)
    )
    cancel.add_argument("id", metavar="ID")
    cancel.add_argument("--erase-title", dest="erase", action="store_true", help="if it is rude")
    admin_roster.add_commands(command)
    admin_teachers.add_commands(command)


def _add_shared(parser: ArgumentParser) -> None:
    """Add the options that may stand before or after the command's name.

    They have no default here, or the subparser's default would overwrite a value given earlier.
    """
    parser.argument_default, before = SUPPRESS, parser.argument_default
    add_data_dir(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.argument_default = before


def run(arguments: Namespace) -> int:
    try:
        if arguments.command == "backup":
            result = _back_up(arguments)
        elif arguments.perform:
            result = arguments.perform(arguments, partial(_ask, arguments))
        else:
            result = _ask(arguments, arguments.request(arguments))
    except Refusal as refusal:
        candidates = refusal.candidates if isinstance(refusal, Declined) else []
        if arguments.json:
            error = {"code": refusal.code, "message": refusal.message, "candidates": candidates}
            print(json.dumps({"error": error}))
        elif candidates:
            print(*admin_reports.candidates(candidates), sep="\n", file=sys.stderr)
        raise
    if arguments.json:
        # `remove` prints one line of JSON for each person.
        for each in result["people"] if arguments.command == "remove" else [result]:
            print(json.dumps(each))
    else:
        print(*map(printable, admin_reports.report(arguments.command, result)), sep="\n")
    return 0


def _ask(arguments: Namespace, request: r.Request) -> dict[str, Any]:
    with calling(existing_data_dir(arguments), request, _show_progress) as result:
        return result


def _show_progress(text: str) -> None:
    print(f"{text}...", file=sys.stderr, flush=True)


def _ban(arguments: Namespace) -> r.AddBan:
    seconds = None if arguments.time is None else _seconds(arguments.time)
    by_address = arguments.address is not None
    target = arguments.address if by_address else arguments.who
    return r.AddBan(target, by_address, seconds, arguments.reason)


def _seconds(time: str) -> int:
    text = "".join(time.lower().split())
    # With at most four digits, even a ban in weeks ends on a date that can be written.
    if re.fullmatch(r"(\d{1,4}[smhdw]){1,5}", text):
        parts = re.findall(r"(\d+)(.)", text)
        if seconds := sum(int(number) * _UNITS[unit] for number, unit in parts):
            return seconds
    raise Refusal("bad_option", f"--for takes a time such as 45m, 2h, 1h30m or 7d, not {time}.")


def _remove(arguments: Namespace) -> r.Remove:
    if arguments.yes:
        return r.Remove(arguments.who)
    people = _ask(arguments, r.Identify(arguments.who))["people"]
    confirm(*admin_reports.removal_question(people), otherwise="Nothing was removed.")
    return r.Remove(arguments.who, people)


def _new_game(arguments: Namespace) -> r.NewGame:
    """A board file is read here and sent as a drawing, since the server may not be able
    to read it.
    """
    board = arguments.board or ""
    if not Path(board).is_file():
        return r.NewGame(board)
    with open(board, "rb") as file:
        try:
            return r.NewGame(drawing="\n".join(read_board(file.read(MAX_BOARD_BYTES + 1)).drawing))
        except Refusal as refusal:
            raise Refusal("bad_board", f"Bad board {board}: {refusal.message}") from None


def _back_up(arguments: Namespace) -> dict[str, Any]:
    # This is imported late, since the database's libraries would triple every other command's
    # start-up time.
    from battle.admin import backup

    source, target = coop_data_dir(arguments), Path(arguments.target).expanduser().absolute()
    backup.check_target(target)
    if sys.platform != "win32":
        # Copy at a low priority, or on a small machine it would take a core from the players.
        os.nice(_BACKUP_NICENESS)
    with calling(source, r.Backup(), _show_progress) as held:
        elsewhere = held["database"] if "://" in held["database"] else None
        files = backup.copy_data(source, target, not elsewhere, _show_progress)
    return {
        "directory": str(target),
        "files": [file.name for file in files],
        "bytes": sum(file.stat().st_size for file in files),
        "notCopied": elsewhere,
    }
