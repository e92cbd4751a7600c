"""What a database must offer its operator. As in interfaces.py, every method blocks."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

BanKind = Literal["player", "name", "address"]


class Ban(NamedTuple):
    kind: BanKind
    # A player's id, a `name_key`, or a network in its standard form.
    target: str
    # The name or address that the operator is shown for this ban.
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
        """Save the ban, in place of any other on the same target."""

    def lift_ban(self, ban: Ban) -> None: ...

    def players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        """The id, name and date last seen of each player who has this id or name today."""

    def names(self) -> list[tuple[str, str]]:
        """The id and name of every player who has not expired."""

    def rename(self, player: str, name: str | None) -> None:
        """Rename the player or, with None, erase them and the titles of their tournaments.

        An erased player's matches stay, because their opponents can still replay them.
        """

    def shown_names(self, player: str) -> dict[str, str]:
        """The player's name, unless erased, and the titles of the tournaments they made, by id."""

    # The next three methods keep the note of an unfinished rename: see people/renaming.py.

    def latest_renaming(self) -> tuple[int, list[NameChange] | None]:
        """The latest note's number, and its unfinished changes, or None once it is finished."""

    def begin_renaming(self, number: int, changes: Sequence[NameChange]) -> bool:
        """Write note `number`, and rename or erase its players.

        Returns False, and changes nothing, if another node took that number first.
        """

    def note_renaming(self, number: int, left: Sequence[NameChange] | None) -> None:
        """Record what is left of a note, or None to finish it. A finished note stays finished."""


class Season(NamedTuple):
    # Counted from 1.
    number: int
    name: str
    ended_at: float


class Table(NamedTuple):
    """One of a game's leaderboards."""

    game: str
    by_rating: bool = False
    # In a table by wins, this selects the matches against bots. In a table by rating, it selects
    # the ladder of declared bots.
    bots: bool = False


class Seasons(Protocol):
    def ended(self) -> list[Season]:
        """Oldest first."""

    def end(self, season: Season) -> bool:
        """End the season, so that every leaderboard starts empty. False if it has already ended."""

    def entries(self, table: Table, season: int, count: int) -> list[dict[str, Any]]:
        """The names and figures of one leaderboard of an ended season, best first."""
