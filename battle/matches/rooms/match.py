"""A match as the fold of its moves. A restart and a replay both play them through here."""

from random import Random

import msgspec

from battle.common.refusal import Refusal
from battle.database.interfaces import Record, SavedMatch
from battle.matches.rooms.commands import Played
from battle.matches.rooms.game import Game, Json, Outcome, Turn
from battle.rules.clock import TurnClock
from battle.wire.envelopes import Plain

# A match that is given up counts in records only after this many moves each. Two friends could
# otherwise fill a record by resigning at once.
MOVES_TO_COUNT = 5
# A rated match that ends sooner is aborted, and changes no rating.
MOVES_TO_RATE = 2
GIVEN_UP = ("resigned", "away", "timeout")
ABANDONED = Outcome(None, "abandoned")
_NOBODY = Turn((), -1)

read_moves = msgspec.json.Decoder(list[Played]).decode


class Match:
    """`began_at` is a time on the server's own clock, not a date."""

    def __init__(self, game: Game, saved: SavedMatch, began_at: float = 0.0) -> None:
        self.game = game
        self.id = saved.id
        self.setup = saved.setup
        self.first: int = saved.setup["first"]
        self.state: int = saved.setup["state"]
        self.play = game.begin(saved.setup["game"], self.first)
        self.turn = self.play.turn()
        self.result: Plain | None = None
        self.moves: list[Played] = []
        # The public log of moves, which hides what the players may not know.
        self.log: list[Plain] = []
        self._turn_seconds: int = saved.setup["turnSeconds"]
        self._began_at = began_at
        # The oldest state that each seat's move may answer. While both are to move, as in
        # deployment, one seat's move does not make the other's stale.
        self._asked_at = [self.state, self.state]
        self.wind_clock()
        for played in read_moves(saved.moves):
            self.apply(played)
        if saved.result:
            self.end(saved.result)

    def wind_clock(self) -> None:
        allowed = self.turn.seconds or self._turn_seconds
        self.clock = TurnClock(allowed, allowed)

    def check_turn(self, seat: int) -> None:
        if seat not in self.turn.seats:
            raise Refusal("not_your_turn", "It is not your turn.")

    def read_move(self, seat: int, move: Plain, rng: Random) -> Json:
        state = move.get("state", 0)
        if not self._asked_at[seat] <= state <= self.state:
            raise Refusal(
                "stale_move",
                f"That move answers state {state}, but the match is at state {self.state}.",
            )
        self.check_turn(seat)
        return self.play.read_move(seat, move, rng)

    def apply(self, played: Played) -> None:
        seat, before = played.seat, self.turn
        self.moves.append(played)
        if (entry := self.play.apply(seat, played.event)) is not None:
            self.log.append(entry)
        self.state += 1
        if (1 - seat) not in before.seats:
            self._asked_at[1 - seat] = self.state
        self._asked_at[seat] = self.state
        self.turn = _NOBODY if self.play.outcome() else self.play.turn()
        if self.turn.number != before.number:
            self.wind_clock()

    def judge(self, outcome: Outcome, now: float) -> Plain:
        """Turn an outcome into the result that is stored."""
        moves = [self.play.tally(seat).moves for seat in (0, 1)]
        too_short = min(moves) < MOVES_TO_COUNT
        result: Plain = {
            "winner": outcome.winner,
            "reason": outcome.reason,
            # A server may be down for longer than a uint32 of milliseconds, or its date set back.
            "duration_ms": min(max(0, round((now - self._began_at) * 1000)), 2**32 - 1),
            "counted": outcome != ABANDONED and not (too_short and outcome.reason in GIVEN_UP),
        }
        # Only a rated room's set-up has "unrated", which is empty unless there is a reason not to
        # rate.
        if (unrated := self.setup.get("unrated")) is not None:
            if outcome == ABANDONED or sum(moves) < MOVES_TO_RATE:
                unrated = unrated or "aborted"
            result["rating"] = {
                "changes": [],
                "unrated": unrated,
                "lastToday": unrated == "pair_limit",
            }
        return result

    @property
    def rated(self) -> Plain | None:
        """What the result did to the ratings. The host fills this in once it has been saved."""
        return self.result.get("rating") if self.result else None

    def end(self, result: Plain) -> None:
        self.result = result
        self.state += 1
        self.turn = _NOBODY
        self.play.end(result["winner"])

    def as_saved(self, date: float) -> SavedMatch:
        moves = msgspec.json.encode(self.moves).decode()
        return SavedMatch(self.id, self.setup, moves, self.result, date)

    def record(self, seat: int) -> Record | None:
        """What it adds to the record of whoever sits there."""
        if not (self.result and self.result["counted"]):
            return None
        winner, tally = self.result["winner"], self.play.tally(seat)
        declared_bot = self.setup["badges"][1 - seat]["declaredBot"]
        return Record(
            self.game.name,
            against_bots=bool(self.setup["seats"][1 - seat]["bot"] or declared_bot),
            wins=int(winner == seat),
            losses=int(winner == 1 - seat),
            draws=int(winner is None),
            score=tally.score,
            captures=tally.captures,
        )
