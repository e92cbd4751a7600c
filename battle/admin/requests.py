"""What `battleship admin` can ask, as it crosses the socket: one line of JSON each way.

Before the answer, `{"result": …}` or `{"error": …}`, may come lines of `{"progress": …}`.
"""

from datetime import date
from typing import Any

from msgspec import Struct

from battle.people.classes.listed import ListedStudent


class Request(Struct, frozen=True, tag_field="command", tag=True, forbid_unknown_fields=True):
    pass


class TeacherRequest(Request, frozen=True):
    """A request that the teacher's page may send too. All others need the operator's socket."""


class Who(Request, frozen=True):
    pass


class Status(Request, frozen=True):
    pass


class Announce(TeacherRequest, frozen=True):
    text: str


class Kick(TeacherRequest, frozen=True):
    who: str
    reason: str = ""


class AddBan(Request, frozen=True):
    """Ban a person or, if `address` is set, a network."""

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
    """Answered with the people whom a `Remove` of the same names would erase."""

    who: list[str]


class Remove(Request, frozen=True):
    """Erase all of these people, or none of them.

    `confirmed` is the answer to `Identify` that the operator was shown and agreed to.
    """

    who: list[str]
    confirmed: list[dict[str, Any]] | None = None


class NewGame(TeacherRequest, frozen=True):
    """Start a co-op game on the named board, or on a drawing, or else on the next board in turn."""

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


class NewCodes(TeacherRequest, frozen=True):
    """Replace the codes of students, given by name or id, or of the whole class if
    `who` is None.
    """

    who: list[str] | None


class OpenServer(Request, frozen=True):
    pass


class InviteTeacher(Request, frozen=True):
    """Answered with the code of a link, for the teacher of this name or else for a new one."""

    name: str | None = None


class ListTeachers(Request, frozen=True):
    pass


class RevokeTeacher(Request, frozen=True):
    who: str


class Lesson(TeacherRequest, frozen=True):
    """Answered with the teacher's table."""


class ReadChat(TeacherRequest, frozen=True):
    pass


class ExportMarks(TeacherRequest, frozen=True):
    """Answered with a sheet's header and rows. Both days count."""

    since: date | None = None
    until: date | None = None
    section: str | None = None
