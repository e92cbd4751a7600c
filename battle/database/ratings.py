"""What a database must offer about ratings. `Accounts.record_match` is what changes them."""

from typing import Any, NamedTuple, Protocol

from battle.common.clock import DAY
from battle.rules.rating import MATCHES_TO_RANK, NEWCOMER, Rating, rested

# This many points of a rating's history fill a chart, and keep a tireless bot's history small.
KEPT_POINTS = 100


class SavedRating(NamedTuple):
    value: float = NEWCOMER.value
    deviation: float = NEWCOMER.deviation
    volatility: float = NEWCOMER.volatility
    matches: int = 0
    rated_at: float = 0.0

    def on(self, date: float) -> Rating:
        """The rating on that date. It grows less certain with each whole day without a match."""
        return rested(Rating(*self[:3]), int(max(0, date - self.rated_at) // DAY))

    def entry(self, date: float) -> dict[str, Any]:
        """The figures that a leaderboard shows on that date."""
        deviation = round(self.on(date).deviation)
        return {"rating": round(self.value), "deviation": deviation, "matches": self.matches}

    @property
    def shown(self) -> dict[str, Any]:
        """The rating as views and stored results hold it: the message Rating of rooms.proto."""
        return {"value": round(self.value), "provisional": self.matches < MATCHES_TO_RANK}


class RatedPlayer(NamedTuple):
    name: str
    declared_bot: bool
    rating: SavedRating
    # The opponents with whom they have no rated match left that day.
    capped_opponents: tuple[str, ...]


class RatingHistory(NamedTuple):
    game: str
    rating: SavedRating
    # The date and the value after each of the latest matches, oldest first.
    points: list[tuple[float, int]]


class Ratings(Protocol):
    def rated_player(self, player: str, game: str, date: float) -> RatedPlayer | None:
        """None if there is no such player."""

    def histories(self, player: str) -> list[RatingHistory]: ...

    def leaders(self, game: str, declared_bots: bool, count: int) -> list[tuple[str, SavedRating]]:
        """Names and ratings, highest first, without the provisional ones."""
