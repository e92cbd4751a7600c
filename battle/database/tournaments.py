"""What a database must offer for tournaments. The rules of interfaces.py hold here too."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from battle.database.ratings import SavedRating

Phase = Literal["open", "running", "finished", "cancelled"]
Status = Literal["in", "withdrawn", "removed"]
UNFINISHED: tuple[Phase, ...] = ("open", "running")


class Fixture(Struct, frozen=True):
    """Which game of which tournament a room is for."""

    tournament: str
    round: int
    board: int


def shown_title(title: str, organiser_name: str | None) -> str:
    return title or (f"{organiser_name}'s tournament" if organiser_name else "Tournament")


class Plan(NamedTuple):
    """What its organiser chose."""

    title: str
    rules: str
    # Whose ratings apply.
    game: str
    turn_seconds: int
    system: str
    open_to: str
    break_seconds: int
    # 0 until the start, if it depends on how many there are.
    rounds: int


class Entrant(NamedTuple):
    number: int
    player: str
    # None for a player who has been deleted, and so has withdrawn.
    name: str | None
    bot: bool
    rating: SavedRating
    status: Status


class SavedGame(NamedTuple):
    """`first` and `second` are entrants' numbers. A bye has no second."""

    round: int
    board: int
    first: int
    second: int | None
    # None until it is decided.
    reason: str | None = None
    winner: int | None = None
    room: str | None = None
    match: str | None = None
    # How often its room has gone with no result.
    failures: int = 0

    @property
    def players(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)


class SavedTournament(NamedTuple):
    id: str
    # Rises with every change.
    version: int
    organiser: str
    organiser_name: str | None
    phase: Phase
    round: int
    paired_at: float
    plan: Plan
    # By number. Those removed before the start are apart: they are only kept from returning.
    entrants: list[Entrant]
    barred: list[str]
    # By round and board.
    games: list[SavedGame]


class Tournaments(Protocol):
    def create(self, tournament: str, organiser: str, plan: Plan, date: float) -> bool:
        """False if the id is taken."""

    def load(self, tournament: str) -> SavedTournament | None: ...

    def lock(self, tournament: str, date: float) -> SavedTournament | None:
        """Load it in order to change it. Others who would do so wait for this transaction's end."""

    def versions(self, tournaments: Sequence[str]) -> dict[str, int]: ...

    def in_phase(self, phases: Sequence[Phase]) -> dict[str, int]:
        """Ids, oldest first, with their versions."""

    def organised_by(self, player: str) -> list[str]:
        """Those that are unfinished, newest first."""

    def entered_by(self, player: str) -> str | None:
        """The unfinished one that they are in."""

    # From here to `award`: only after `lock`, in the same transaction.

    def enter(self, tournament: str, player: str) -> None:
        """Somebody who has entered before keeps their number."""

    def set_status(self, tournament: str, number: int, status: Status) -> None:
        """Whoever leaves before the start is not among its entrants any more."""

    def set_phase(self, tournament: str, phase: Phase, rounds: int) -> None: ...

    def set_title(self, tournament: str, title: str) -> None: ...

    def add_round(self, tournament: str, games: Sequence[SavedGame], date: float) -> None: ...

    def award(self, tournament: str, game: SavedGame) -> None:
        """Give a game its reason and winner, unless it has begun or has been decided."""

    def record_game(
        self, fixture: Fixture, room: str, match: str, result: dict[str, Any] | None, date: float
    ) -> None:
        """Goes with a match's beginning, and again with its end. Seat 0 is the game's `first`.

        Raises Fenced if the game has another match, or has been decided without one.
        """

    def release_lost_games(self) -> None:
        """A game whose room has gone with no result becomes one that has not begun."""

    def purge(self, open_before: float, running_before: float, ended_before: float) -> bool:
        """Cancel or delete one that is unchanged since such a date, and say if there was any."""
