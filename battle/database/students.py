"""What a database must offer about a class. A student is a player with a row here and a code."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class SavedStudent(NamedTuple):
    player: str
    # The name that they play under, which is their player's.
    name: str
    # The name as the teacher's sheet has it. It may be too long to play under, or a classmate's.
    listed_name: str
    section: str
    # The sheet's cells that a gradebook knows them by, under their headings.
    cells: dict[str, str]
    code_hash: str
    # False once a later sheet has left them out. Their code and records wait for their return.
    enrolled: bool = True


class SavedRoster(NamedTuple):
    closed: bool
    # In the order of the latest sheet.
    students: list[SavedStudent]


class Students(Protocol):
    def roster(self) -> SavedRoster: ...

    def enrol(self, students: Sequence[SavedStudent], date: float) -> None:
        """Close the server to all but these. One who is known already keeps their name and code."""

    def open(self) -> None:
        """Let anybody play again."""

    def replace_codes(self, code_hashes: dict[str, str], date: float) -> None:
        """By player. Their devices and other codes go too: whoever had the old code made them."""
