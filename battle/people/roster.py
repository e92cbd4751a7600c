"""Who may play while a roster closes the server. Each process has one copy, in memory."""

from battle.common.codes import clean_code
from battle.common.refusal import Refusal
from battle.database.students import SavedRoster, SavedStudent
from battle.people.devices import hash_of

# 55 bits. In a class of 5,000, one guess in seven million million is right.
STUDENT_CODE_LENGTH = 12


def closed_to_strangers() -> Refusal:
    return Refusal("closed", "This server is closed to all but a class: sign in with your code.")


class Roster:
    def __init__(self) -> None:
        self.closed = False
        # The ids of players who are let in without being students.
        self.teachers: set[str] = set()
        self._by_player: dict[str, SavedStudent] = {}
        self._by_code_hash: dict[str, SavedStudent] = {}

    def replace(self, saved: SavedRoster) -> set[str]:
        """Gives the students whose code has been replaced meanwhile."""
        recoded = {
            each.player
            for each in saved.students
            if each.player in self._by_player and each.code_hash not in self._by_code_hash
        }
        self.closed = saved.closed
        self._by_player = {each.player: each for each in saved.students}
        self._by_code_hash = {each.code_hash: each for each in saved.students}
        return recoded

    @property
    def has_codes(self) -> bool:
        """Codes go on working once the server is open, so that none is ever taken for a name."""
        return self.closed or bool(self._by_code_hash)

    def is_student(self, player: str) -> bool:
        return player in self._by_player

    def admits(self, player: str | None) -> bool:
        if not self.closed or player in self.teachers:
            return True
        student = self._by_player.get(player or "")
        return student is not None and student.enrolled

    def check_player(self, player: str | None) -> None:
        if not self.admits(player):
            raise closed_to_strangers()

    def owner_of(self, typed: str | bytes) -> SavedStudent | None:
        """The student whose code this is, in any case and with or without its dashes."""
        code = clean_code(typed) if isinstance(typed, str) else ""
        return self._by_code_hash.get(hash_of(code))
