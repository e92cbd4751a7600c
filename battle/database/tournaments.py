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
    # The game whose ratings apply, such as "battleship".
    game: str
    turn_seconds: int
    system: str
    open_to: str
    break_seconds: int
    # The most rounds that it will have. It is 0 until the start if it depends on the number of
    # entrants.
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
    # How many times its room has vanished without a result.
    failures: int = 0
    # 1 once it has been decided by playing. It stays 0 for a bye or a walkover, and for a match
    # that somebody lost by missing its first moves.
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
    # The latest round's break is counted from this date, which is moved to shorten or lengthen the
    # break.
    paired_at: float
    plan: Plan
    # The entrants, by number. Players removed before the start are in `barred` instead, which only
    # keeps them from joining again.
    entrants: list[Entrant]
    barred: list[str]
    # By round and board.
    games: list[SavedGame]
    # Best first, once it is finished.
    final_standings: list[Standing]


class OwnTournament(NamedTuple):
    """A tournament that a player has organised or entered."""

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
        """Read a tournament.

        If its organiser was deleted before the start, every method here treats it as cancelled.
        """

    def lock(self, tournament: str, date: float) -> SavedTournament | None:
        """Load it in order to change it. Others who would do so wait for this transaction's end."""

    def lock_player(self, player: str) -> None:
        """Lock a player before counting what they have entered or organised, to add one more."""

    def versions(self, tournaments: Sequence[str]) -> dict[str, int]: ...

    def in_phase(self, phases: Sequence[Phase]) -> dict[str, int]:
        """The version of each tournament in these phases, by id, oldest first."""

    def organised_by(self, player: str) -> list[str]:
        """The unfinished tournaments that the player has organised, newest first."""

    def entered_by(self, player: str) -> str | None:
        """The unfinished tournament that the player is still in, if any."""

    def of_player(self, player: str, count: int) -> list[OwnTournament]:
        """The player's tournaments: the unfinished ones first, and then the latest."""

    def fixtures(self, matches: Sequence[str]) -> dict[str, tuple[Fixture, str]]:
        """The fixture and the tournament's title for each match that was a tournament's game."""

    # The methods from here to `award` may be called only after `lock`, in the same transaction.

    def enter(self, tournament: str, player: str) -> None:
        """Somebody who has entered before keeps their number."""

    def set_status(self, tournament: str, number: int, status: Status) -> None:
        """Change an entrant's status. One who leaves before the start ceases to be an entrant."""

    def set_phase(self, tournament: str, phase: Phase, rounds: int) -> None: ...

    def set_title(self, tournament: str, title: str) -> None: ...

    def set_paired_at(self, tournament: str, date: float) -> None: ...

    def save_standings(self, tournament: str, standings: Sequence[Standing]) -> None: ...

    def drop_games(self, tournament: str, games: Sequence[SavedGame]) -> None:
        """Delete games as if never paired. The last round with a game left becomes the latest."""

    def add_round(self, tournament: str, games: Sequence[SavedGame], date: float) -> None: ...

    def award(self, tournament: str, game: SavedGame) -> None:
        """Give a game its reason and winner, unless it has begun or has been decided."""

    def record_game(
        self, fixture: Fixture, room: str, match: str, result: dict[str, Any] | None, date: float
    ) -> None:
        """Link a game to its match at the start, and record its result at the end.

        Seat 0 is the game's `first`. Raises Fenced if the game has another match, or has been
        decided without one.
        """

    def release_lost_games(self) -> None:
        """Reset each game whose room has vanished without a result, so that it can begin again."""

    def purge(self, open_before: float, ended_before: float) -> bool:
        """Delete one open or ended tournament unchanged since its date. False if there is none."""
