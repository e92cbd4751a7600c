"""The commands of `battleship admin` about a class, and what they print."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from battle.admin import requests as r
from battle.admin.client import Declined
from battle.cli.columns import columns
from battle.cli.confirming import confirm
from battle.common.refusal import Refusal
from battle.common.text import counted

Result = dict[str, Any]
Ask = Callable[[r.Request], Result]


def add_commands(command: Callable[[str, str, None], ArgumentParser]) -> None:
    roster = command("roster", "Close the server to all but a class, or list the class.", None)
    roster.add_argument("file", metavar="FILE", nargs="?", help="CSV, .xlsx or one name a line")
    reading = roster.add_argument_group("if the file is not clear (COLUMN: a heading or a number)")
    column: dict[str, Any] = {"metavar": "COLUMN", "type": str.strip}
    several = column | {"action": "append", "default": []}
    reading.add_argument("--name-column", **several, help="twice for first and last names")
    reading.add_argument("--id-column", **several, help="what a gradebook knows students by")
    reading.add_argument("--section-column", **column)
    reading.add_argument("--sheet", metavar="TITLE", help="of a workbook")
    reading.add_argument("--encoding", metavar="NAME", help="such as cp1250")
    new_code = command("new-code", "Replace a student's code, and sign them out.", None)
    new_code.add_argument("who", metavar="NAME", nargs="*")
    new_code.add_argument("--all", action="store_true", help="the whole class")
    for each in (roster, new_code):
        each.add_argument("--cards", metavar="FILE", type=Path, help="write a page to print")
        each.add_argument(
            "--address", metavar="URL", help="for the cards (default: this machine's)"
        )
    opening = command("open", "Let anybody play again, as without a roster.", None)
    for each, perform in ((roster, _roster), (new_code, _new_code), (opening, _open)):
        each.add_argument("--yes", "-y", action="store_true", help="do not ask first")
        each.set_defaults(perform=perform)


def _roster(arguments: Namespace, ask: Ask) -> Result:
    if arguments.file is None:
        if arguments.cards:
            raise Refusal("bad_option", "Codes are not kept: print new ones with new-code --all.")
        return ask(r.ListStudents())
    # These are imported late, since their libraries would triple every other command's start-up
    # time.
    from battle.people.classes.class_list import Hints, read_class_list
    from battle.people.classes.sheets import MAX_FILE_BYTES

    hints = Hints(
        arguments.name_column,
        arguments.id_column,
        arguments.section_column,
        arguments.sheet,
        arguments.encoding,
    )
    try:
        with Path(arguments.file).expanduser().open("rb") as file:
            students, skipped = read_class_list(file.read(MAX_FILE_BYTES + 1), hints)
    except OSError as error:
        raise Refusal("bad_roster", f"Cannot read {arguments.file}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Refusal("bad_roster", f"{arguments.file}: {refusal.message}") from None

    def load() -> Result:
        try:
            return ask(r.LoadRoster(students, arguments.yes))
        except Declined as refusal:
            if refusal.code != "would_shut_out":
                raise
            confirm(f"{refusal.message} Their records are kept. Go on?")
        return ask(r.LoadRoster(students, may_shut_out=True))

    return _with_cards(arguments, ask, load) | {"skipped": skipped}


def _new_code(arguments: Namespace, ask: Ask) -> Result:
    if arguments.all == bool(arguments.who):
        raise Refusal("bad_option", "Name the students, or else give --all.")

    def replace() -> Result:
        if arguments.all and not arguments.yes:
            confirm("Every student's card stops working. Go on?")
        return ask(r.NewCodes(arguments.who or None))

    return _with_cards(arguments, ask, replace)


def _open(arguments: Namespace, ask: Ask) -> Result:
    if ask(r.ListStudents())["closed"] and not arguments.yes:
        confirm("Anybody will be able to play, and to see the students' names. Go on?")
    return ask(r.OpenServer())


def _with_cards(arguments: Namespace, ask: Ask, make_codes: Callable[[], Result]) -> Result:
    """Call `make_codes`, and write cards if they were asked for.

    Everything that can be checked is checked first, since the server cannot show a code a second
    time.
    """
    if arguments.cards is None:
        return make_codes()
    from battle.cli import cards

    path = arguments.cards.expanduser()
    cards.check_writable(path)
    directions = cards.directions_to(ask(r.Status())["listeners"], arguments.address)
    result = make_codes()
    if not (coded := [each for each in result["students"] if each["code"]]):
        return result | {"cards": None}
    try:
        earlier = cards.write_cards(path, coded, directions)
    except OSError as error:
        print(*_table(coded), sep="\n", file=sys.stderr)
        raise Refusal(
            "cards_failed", f"The codes above are in use, but {path} failed: {error.strerror}."
        ) from None
    address = directions.page or directions.coop
    written = {"file": str(path), "address": address, "earlierFile": earlier and str(earlier)}
    return result | {"cards": written}


def _table(students: list[Result]) -> list[str]:
    fields = [f for f in ("code", "name", "section") if any(each[f] for each in students)]
    rows = ([each[field] for field in fields] for each in students)
    return columns([field.capitalize() for field in fields], rows) if students else []


def _roster_report(result: Result) -> Iterator[str]:
    students = result["students"]
    if "closed" in result:
        yield from _table(students)
        yield _standing(students) if result["closed"] else "There is no roster: anybody may play."
        return
    new = [each for each in students if each["code"]]
    yield from _table(new)
    for each in students:
        if each["name"] != each["listedName"]:
            known_as = ", ".join(filter(None, (*each["ids"], each["section"])))
            about = f" ({known_as})" if known_as else ""
            yield f"{each['listedName']}{about} plays as {each['name']}."
    yield from (f"Renamed {each['name']} to {each['newName']}." for each in result["renamed"])
    if result["skipped"]:
        yield f"Not students, so left out: {', '.join(result['skipped'])}."
    if result["shutOut"]:
        yield f"Shut out: {', '.join(result['shutOut'])}."
    yield f"{_standing(students)} New codes: {len(new):,}."
    yield from _codes_report(result)


def _standing(students: list[Result]) -> str:
    return f"The server is closed to all but {counted(len(students), 'student')}."


def _new_code_report(result: Result) -> Iterator[str]:
    yield from _table(result["students"])
    yield from _codes_report(result)


def _codes_report(result: Result) -> Iterator[str]:
    if result["disconnected"]:
        yield f"Closed {counted(result['disconnected'], 'connection')}."
    if cards := result.get("cards"):
        yield f"Open {cards['file']} in a browser, and print it."
        yield f"The cards send students to {cards['address']} (choose another with --address)."
        if cards["earlierFile"]:
            yield f"The file that was there is now {cards['earlierFile']}."
    elif "cards" in result:
        yield "Nobody is new, so no cards were written. To replace lost ones, use new-code."
    elif any(each["code"] for each in result["students"]):
        yield "A code is shown only this once. For cards to print, use new-code with --cards FILE."


REPORTS: dict[str, Callable[[Result], Iterator[str] | str]] = {
    "roster": _roster_report,
    "new-code": _new_code_report,
    "open": lambda _: "Anybody may play. Loading the roster again closes it, with the same codes.",
}
