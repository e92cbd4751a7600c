"""How a game plugs into the rooms.

A match is stored as its set-up and its events, and a restart or a replay folds them through
`Game.begin` and `Play.apply`. So whatever is random is drawn beforehand and written into the
set-up or the event, and both must stay readable for ever. Moves, views and entries of the log are
plain data in the shape of rooms.proto, and are never changed once handed over.
"""

from random import Random
from typing import Any, NamedTuple, Protocol

from msgspec import Struct
from twisted.internet.defer import Deferred

from battle.wire.envelopes import Plain

# Whatever `json.dumps` takes. A tuple comes back from the store as a list.
Json = Any


class Turn(Struct, frozen=True, gc=False):
    seats: tuple[int, ...]
    # The clock starts afresh whenever this changes.
    number: int
    # The time allowed, or None for the match's usual turn time.
    seconds: int | None = None


class Outcome(NamedTuple):
    winner: int | None
    reason: str


class Tally(NamedTuple):
    moves: int
    score: int = 0
    captures: int = 0


class Play(Protocol):
    """One match between seats 0 and 1. Only `apply` and `end` change it.

    The rooms deal with resigning and absence, and never pass on a move that is out of turn.
    """

    def turn(self) -> Turn:
        """Who may act, asked only while there is no outcome."""

    def outcome(self) -> Outcome | None: ...

    def read_move(self, seat: int, move: Plain, rng: Random) -> Json:
        """The event that the move amounts to, or a Refusal."""

    def time_out(self, seat: int, draft: Plain | None, rng: Random) -> Json:
        """The event for a seat whose clock has run out, given the legal move that it drafted."""

    def suggest(self, seat: int, rng: Random) -> Plain:
        """A random legal move. It also stands in for a bot that has not answered in time."""

    def apply(self, seat: int, event: Json) -> Plain | None:
        """Make the event happen, and give the entry for everybody's log, if it deserves one."""

    def end(self, winner: int | None) -> None:
        """The match is over, by its own outcome or otherwise."""

    def view(self, seat: int | None, reveal: bool) -> Plain:
        """The message Match with only its `view`, for a seat or spectators.

        `reveal` hides nothing.
        """

    def tally(self, seat: int) -> Tally: ...

    def advice(self) -> Json:
        """A body for POST /api/advice about this position, or None."""


class Game(Protocol):
    """One rule set."""

    @property
    def rules(self) -> str:
        """The name that a room asks for."""

    @property
    def name(self) -> str:
        """Rule sets with the same name share their records and their leaderboard."""

    @property
    def starts_when_full(self) -> bool:
        """Whether a room starts without waiting for `ready`."""

    def describe(self) -> dict[str, Json]:
        """What /api/config says of this rule set, besides `rules` and `name`."""

    def set_up(self, rng: Random) -> Json: ...

    def begin(self, setup: Json, first: int) -> Play: ...

    def bot_move(self, match: Plain, seat: int, level: str) -> Deferred[Plain]:
        """Choose a bot's move from the view that a person in that seat gets, without its log.

        The rooms fill in `state`, cancel the Deferred if the position changes, and ask again if it
        fails.
        """
