"""Who may play while a roster closes the server. Each process has one copy, in memory."""

from battle.common.codes import clean_code, hash_of, resembles_student_code
from battle.common.names import MAX_NAME_LENGTH
from battle.common.refusal import Refusal
from battle.database.students import BOT_SUFFIX, SavedRoster, SavedStudent
from battle.wire.coop import FOR_ONE_CLASS


def closed_to_strangers() -> Refusal:
    """The refusal for anybody who is not on the roster.

    It never quotes what was typed, which may be a secret code with only one wrong letter.
    """
    return Refusal(
        "closed",
        f"{FOR_ONE_CLASS} In place of a name, type the code that your teacher gave "
        "you: 12 letters and digits, like XXXX-XXXX-XXXX. If you did, check it for a typo.",
    )


def name_of_bot(student_name: str) -> str:
    """A long name loses its middle, since two students' names may differ only at the end."""
    suffix = "'s bot"
    room = MAX_NAME_LENGTH - len(suffix)
    if len(student_name) > room:
        student_name = f"{student_name[: room - 9].rstrip()}…{student_name[-8:]}"
    return student_name + suffix


class Roster:
    def __init__(self) -> None:
        self.closed = False
        # Codes go on working once the server is open, so that none is ever taken for a name.
        self.has_codes = False
        # The ids of players who are let in without being students.
        self.teachers: frozenset[str] = frozenset()
        self._by_player: dict[str, SavedStudent] = {}
        self._by_code_hash: dict[str, SavedStudent] = {}

    def replace(self, saved: SavedRoster) -> set[str]:
        """Adopt the saved roster. Returns the ids of the students whose code has changed."""
        recoded = {
            each.player
            for each in saved.students
            if each.player in self._by_player and each.code_hash not in self._by_code_hash
        }
        self.closed, self.teachers = saved.closed, saved.teachers
        self.has_codes = saved.closed or bool(saved.students)
        self._by_player = {each.player: each for each in saved.students}
        self._by_code_hash = {each.code_hash: each for each in saved.students}
        return recoded

    @property
    def enrolled(self) -> list[SavedStudent]:
        return [each for each in self._by_player.values() if each.enrolled]

    def is_student(self, player: str) -> bool:
        """Whether the player is a student, past or present, or the bot of one."""
        return player.removesuffix(BOT_SUFFIX) in self._by_player

    def admits(self, player: str | None) -> bool:
        if not self.closed or player in self.teachers:
            return True
        student = self._by_player.get((player or "").removesuffix(BOT_SUFFIX))
        return student is not None and student.enrolled

    def check_player(self, player: str | None) -> None:
        if not self.admits(player):
            raise closed_to_strangers()

    def check_no_code_in(self, name: str | bytes) -> None:
        """Refuse a name that would show everybody a student's code, or all but a letter of one."""
        if self.has_codes and (self.owner_of(name) or resembles_student_code(name)):
            raise Refusal(
                "bad_name",
                "That looks like a student's code, so it cannot be a name. "
                "If you are signing in with it, check it for a typo.",
            )

    def owner_of(self, typed: str | bytes) -> SavedStudent | None:
        """The student whose code this is, in any case and with or without its dashes."""
        code = clean_code(typed) if isinstance(typed, str) else ""
        return self._by_code_hash.get(hash_of(code))
