"""What a database must offer its operator. As in interfaces.py, every method blocks."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

BanKind = Literal["player", "name", "address"]


class Ban(NamedTuple):
    kind: BanKind
    # A player's id, a `name_key`, or a network in its standard form.
    target: str
    # What the operator knows it by.
    label: str
    reason: str = ""
    until: float | None = None

    def holds(self, date: float) -> bool:
        return self.until is None or date < self.until


class NameChange(NamedTuple):
    """One person's rename or, with no `new` name, their erasure."""

    player: str | None
    coop_names: tuple[str, ...]
    new: str | None


class Moderation(Protocol):
    def bans(self) -> list[Ban]: ...

    def add_ban(self, ban: Ban) -> None:
        """It replaces any other on the same target."""

    def lift_ban(self, ban: Ban) -> None: ...

    def players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        """The id, name and date last seen of each player who has this id or name today."""

    def names(self) -> list[tuple[str, str]]:
        """The id and name of every player who can still come back."""

    def rename(self, player: str, name: str | None) -> None:
        """None erases the player, with the titles that they gave to tournaments.

        Their matches stay, for their opponents.
        """

    def shown_names(self, player: str) -> dict[str, str]:
        """Their name, unless they are erased, and the titles of their tournaments, by id."""

    # These three keep the note that people/renaming.py describes.

    def latest_renaming(self) -> tuple[int, list[NameChange] | None]:
        """Its number, and the changes that it has yet to finish, or None once it is done."""

    def begin_renaming(self, number: int, changes: Sequence[NameChange]) -> bool:
        """Rename or erase the players. False, with nothing done, if the number has been taken."""

    def note_renaming(self, number: int, left: Sequence[NameChange] | None) -> None:
        """Has no effect on one that is done."""


class Season(NamedTuple):
    # Counted from 1.
    number: int
    name: str
    ended_at: float


class Table(NamedTuple):
    """One of a game's leaderboards."""

    game: str
    by_rating: bool = False
    # By wins, those against the built-in bots. By rating, the ladder of declared bots.
    bots: bool = False


class Seasons(Protocol):
    def ended(self) -> list[Season]:
        """Oldest first."""

    def end(self, season: Season) -> bool:
        """Every table starts afresh. False if a season with this number has already ended."""

    def entries(self, table: Table, season: int, count: int) -> list[dict[str, Any]]:
        """Names and figures, best first."""
