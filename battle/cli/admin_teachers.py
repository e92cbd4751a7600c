"""The commands of `battleship admin` about teachers, and what they print."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from battle.admin import requests as r
from battle.cli.columns import columns, local_time
from battle.common.refusal import Refusal

Result = dict[str, Any]


def add_commands(command: Callable[[str, str, Any], ArgumentParser]) -> None:
    link = command("teacher-link", "Print a link that makes a browser a teacher's.", None)
    link.add_argument("name", metavar="NAME", nargs="*", help="a known one gets another device")
    link.add_argument("--address", metavar="URL", help="the server's (default: this machine's)")
    link.set_defaults(perform=_link)
    command("teachers", "List the teachers.", lambda a: r.ListTeachers())
    revoke = command(
        "revoke-teacher", "Sign a teacher out for good.", lambda a: r.RevokeTeacher(" ".join(a.who))
    )
    revoke.add_argument("who", metavar="WHO", nargs="+", help="a name, or an id from `teachers`")


def _link(arguments: Namespace, ask: Callable[[r.Request], Result]) -> Result:
    page = _home_page(ask(r.Status())["listeners"], arguments.address)
    invited = ask(r.InviteTeacher(" ".join(arguments.name) if arguments.name else None))
    return invited | {"url": f"{page}teacher#link={invited['code']}"}


def _home_page(listeners: list[Result], address: str | None) -> str:
    # This is imported late, since its libraries would slow the start of every other command.
    from battle.cli.cards import directions_to

    web = next((each for each in listeners if each["kind"] == "web"), None)
    if web is None and not address:
        raise Refusal("not_found", "This server has no web listener: start it with --web.")
    try:
        return directions_to(listeners, address).page
    except Refusal as refusal:
        # Unlike a student's card, this link is of use even if it works only on this machine.
        if refusal.code != "no_address" or not web or web["certificateExpires"] or not web["port"]:
            raise
        host = "127.0.0.1" if "127.0.0.1" in web["address"] else "localhost"
        return f"http://{host}:{web['port']}/"


def _link_report(link: Result) -> Iterator[str]:
    yield link["url"]
    yield (
        f"The first browser to open this becomes {link['name']}'s. "
        f"It works once, until {local_time(link['expiresAt'])}."
    )
    yield "If the server is reached at another address, put that in front of /teacher."


def _list_report(result: Result) -> list[str]:
    rows = [
        (
            each["player"],
            each["name"],
            each["devices"],
            local_time(each["seenAt"]),
            local_time(each["linkExpiresAt"]),
        )
        for each in result["teachers"]
    ]
    header = ("Id", "Name", "Devices", "Last seen", "Unused link until")
    return columns(header, rows) if rows else ["There is no teacher. Make one with teacher-link."]


REPORTS: dict[str, Callable[[Result], Iterable[str]]] = {
    "teacher-link": _link_report,
    "teachers": _list_report,
    "revoke-teacher": lambda teacher: f"{teacher['name']} is no teacher now, and is signed out.",
}
