"""What a database must offer for tournaments. The rules of interfaces.py hold here too."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from battle.database.ratings import SavedRating
from battle.rules.tournament.standings import Standing

Phase = Literal["open", "running", "finished", "cancelled"]
Status = Literal["in", "withdrawn", "removed"]
UNFINISHED: tuple[Phase, ...] = ("open", "running")
# The reasons for which a game's loser was not there, or did not move.
MISSED = ("away", "timeout", "abandoned", "absent")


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
    # The most that it will have. 0 until the start, if that depends on how many there are.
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
    # 1 once it is decided, unless by a bye or a walkover. Missing a match's first moves is one too.
    played: int = 0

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
    # That round's break is counted from here, so this moves when the break is cut or lengthened.
    paired_at: float
    plan: Plan
    # By number. Those removed before the start are apart: they are only kept from returning.
    entrants: list[Entrant]
    barred: list[str]
    # By round and board.
    games: list[SavedGame]
    # Best first, once it is finished.
    final_standings: list[Standing]


class OwnTournament(NamedTuple):
    """One that a player has organised or entered."""

    id: str
    title: str
    phase: Phase
    round: int
    changed_at: float
    organised: bool
    status: Status | None
    # 0 unless it is finished, and they are ranked.
    rank: int


class Tournaments(Protocol):
    def create(self, tournament: str, organiser: str, plan: Plan, date: float) -> bool:
        """False if the id is taken."""

    def load(self, tournament: str) -> SavedTournament | None:
        """One whose organiser was deleted before its start counts as cancelled, here and below."""

    def lock(self, tournament: str, date: float) -> SavedTournament | None:
        """Load it in order to change it. Others who would do so wait for this transaction's end."""

    def lock_player(self, player: str) -> None:
        """Before counting what they have entered or organised, in order to add to it."""

    def versions(self, tournaments: Sequence[str]) -> dict[str, int]: ...

    def in_phase(self, phases: Sequence[Phase]) -> dict[str, int]:
        """Ids, oldest first, with their versions."""

    def organised_by(self, player: str) -> list[str]:
        """Those that are unfinished, newest first."""

    def entered_by(self, player: str) -> str | None:
        """The unfinished one that they are in."""

    def of_player(self, player: str, count: int) -> list[OwnTournament]:
        """The unfinished first, and then the latest."""

    def fixtures(self, matches: Sequence[str]) -> dict[str, tuple[Fixture, str]]:
        """For those of the matches that were a tournament's games, each with its title."""

    # From here to `award`: only after `lock`, in the same transaction.

    def enter(self, tournament: str, player: str) -> None:
        """Somebody who has entered before keeps their number."""

    def set_status(self, tournament: str, number: int, status: Status) -> None:
        """Whoever leaves before the start is not among its entrants any more."""

    def set_phase(self, tournament: str, phase: Phase, rounds: int) -> None: ...

    def set_title(self, tournament: str, title: str) -> None: ...

    def set_paired_at(self, tournament: str, date: float) -> None: ...

    def save_standings(self, tournament: str, standings: Sequence[Standing]) -> None: ...

    def drop_games(self, tournament: str, games: Sequence[SavedGame]) -> None:
        """As if they had never been paired. The last round with a game left becomes the latest."""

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

    def purge(self, open_before: float, ended_before: float) -> bool:
        """Delete one that is unchanged since such a date, and say if there was any."""
