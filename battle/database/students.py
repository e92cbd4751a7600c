"""What a database must offer about a class. A student is a player with a row here and a code."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from battle.database.devices import SavedDevice

# A student's bot is a player of its own, since being declared a bot cannot be undone. Its id is
# the student's with this at the end, which no other id has.
BOT_SUFFIX = "-bot"


class SavedStudent(NamedTuple):
    player: str
    # The name that they play under, which is their player's.
    name: str
    # The name as the teacher's sheet has it. It may be too long to play under, or a classmate's.
    listed_name: str
    section: str
    # The cells of the sheet that identify them in a gradebook, such as a student id, by heading.
    cells: dict[str, str]
    code_hash: str
    # False once a later sheet has left them out. Their code and records are kept in case they
    # return.
    enrolled: bool = True


class SavedRoster(NamedTuple):
    closed: bool
    # In the order of the latest sheet.
    students: list[SavedStudent]
    # The ids of the teachers, whom a closed server lets in as well.
    teachers: frozenset[str] = frozenset()


class Students(Protocol):
    def roster(self) -> SavedRoster: ...

    def enrol(self, students: Sequence[SavedStudent], date: float) -> None:
        """Close the server to all but these. One who is known already keeps their name and code."""

    def add_bot_device(self, student: str, bot_name: str, device: SavedDevice) -> None:
        """Add a device to the student's bot, which is created if they have none yet."""

    def open(self) -> None:
        """Let anybody play again."""

    def replace_codes(self, code_hashes: dict[str, str], date: float) -> None:
        """Give each player a new code, and revoke their devices and their bot's.

        Those devices were let in by the old code, which somebody else may have known.
        """
