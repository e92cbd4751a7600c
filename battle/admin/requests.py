"""What `battleship admin` can ask, as it crosses the socket: one line of JSON each way.

Before the answer, `{"result": …}` or `{"error": …}`, may come lines of `{"progress": …}`.
"""

from typing import Any

from msgspec import Struct

from battle.people.classes.listed import ListedStudent


class Request(Struct, frozen=True, tag_field="command", tag=True, forbid_unknown_fields=True):
    pass


class Who(Request, frozen=True):
    pass


class Status(Request, frozen=True):
    pass


class Announce(Request, frozen=True):
    text: str


class Kick(Request, frozen=True):
    who: str
    reason: str = ""


class AddBan(Request, frozen=True):
    """Of a person, or else with `address` of a network."""

    who: str
    address: bool = False
    seconds: int | None = None
    reason: str = ""


class Unban(Request, frozen=True):
    who: str


class ListBans(Request, frozen=True):
    pass


class RenamePerson(Request, frozen=True):
    who: str
    name: str


class Identify(Request, frozen=True):
    """Whom a `Remove` would erase."""

    who: list[str]


class Remove(Request, frozen=True):
    """All of them or none. `confirmed` is the answer to `Identify` that the operator was shown."""

    who: list[str]
    confirmed: list[dict[str, Any]] | None = None


class NewGame(Request, frozen=True):
    """On one of the server's boards, or on a drawing, or else on whichever comes next."""

    board: str = ""
    drawing: str = ""


class Reload(Request, frozen=True):
    pass


class EndSeason(Request, frozen=True):
    name: str


class Backup(Request, frozen=True):
    """The server saves, answers, and rewrites no history until the caller hangs up.

    The caller does the copying, since the server may not be allowed to write anywhere else.
    """


class ListTournaments(Request, frozen=True):
    pass


class FinishTournament(Request, frozen=True):
    id: str


class CancelTournament(Request, frozen=True):
    id: str
    erase_title: bool = False


class LoadRoster(Request, frozen=True):
    """Refused with "would_shut_out" if it leaves out a student, unless that is allowed."""

    students: list[ListedStudent]
    may_shut_out: bool = False


class ListStudents(Request, frozen=True):
    pass


class NewCodes(Request, frozen=True):
    """For students by their names or ids, or with None for the whole class."""

    who: list[str] | None


class OpenServer(Request, frozen=True):
    pass
