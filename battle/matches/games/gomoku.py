"""Gomoku. It needs no set-up, and its events are ["stone", row, column] and ["timeout"]."""

from dataclasses import dataclass
from random import Random

from twisted.internet import defer
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from battle.bots.gomoku.levels import THINKING_MS, choose_move
from battle.common.adjustable import adjustable
from battle.common.refusal import Refusal
from battle.matches.rooms.game import Json, Outcome, Tally, Turn
from battle.rules.gomoku.board import POINTS, RULES_NAME, SIZE, Colour, GomokuBoard
from battle.rules.squares import Square
from battle.wire.envelopes import Plain
from battle.wire.squares import read_square, square_message
from battle.workers.pool import Lane, WorkerPool
from battle.workers.process import WorkerLost

_MARKS = {None: ".", Colour.BLACK: "b", Colour.WHITE: "w"}
# A search uses only this share of the time left, so that it can be run again if its worker dies.
_SHARE_OF_THE_CLOCK = 0.4
# How late a worker may be, as when it has to start first, before it counts as hung.
WORKER_GRACE_SECONDS = 1.5


@dataclass(frozen=True)
class GomokuLimits:
    gomoku_think_ms: int = adjustable(THINKING_MS, "How long the hard Gomoku bot thinks.")


class GomokuGame:
    name = rules = RULES_NAME
    starts_when_full = True

    def __init__(
        self, pool: WorkerPool, rng: Random, clock: IReactorTime, limits: GomokuLimits
    ) -> None:
        self._clock = clock
        self._pool = pool
        self._rng = rng
        self._limits = limits

    def describe(self) -> dict[str, Json]:
        return {"size": SIZE}

    def set_up(self, rng: Random) -> Json:
        return None

    def begin(self, setup: Json, first: int) -> "GomokuPlay":
        return GomokuPlay(first)

    def bot_move(self, match: Plain, seat: int, level: str) -> Deferred[Plain]:
        return Deferred.fromCoroutine(self._think(match, seat, level))

    async def _think(self, match: Plain, seat: int, level: str) -> Plain:
        colour, board = _colour_of(seat, match["first"]), match["gomoku"]["board"]
        own, enemy = _stones(board, colour), _stones(board, colour.other)
        rng, seconds = Random(self._rng.getrandbits(64)), 0.0
        if level == "hard":
            seconds = (
                min(self._limits.gomoku_think_ms, match["timeLeftMs"] * _SHARE_OF_THE_CLOCK) / 1000
            )
            answer = self._pool.search(choose_move, level, own, enemy, rng, seconds=seconds)
        else:
            answer = self._pool.run(Lane.QUICK, choose_move, level, own, enemy, rng)
        try:
            point = await answer.addTimeout(seconds + WORKER_GRACE_SECONDS, self._clock)
        except (Refusal, WorkerLost, defer.TimeoutError):
            # No worker can help, and a move without a search is better than a wait.
            point = choose_move("medium" if level == "hard" else level, own, enemy, rng)
        return {"stone": square_message(point)}


class GomokuPlay:
    def __init__(self, first: int) -> None:
        self._first = first
        self._board = GomokuBoard()
        self._out_of_time: int | None = None

    def turn(self) -> Turn:
        return Turn((self._seat_of(self._board.to_move),), len(self._board.stones))

    def outcome(self) -> Outcome | None:
        if self._out_of_time is not None:
            return Outcome(1 - self._out_of_time, "timeout")
        if self._board.winner is not None:
            return Outcome(self._seat_of(self._board.winner), "five")
        return Outcome(None, "draw") if self._board.is_over else None

    def read_move(self, seat: int, move: Plain, rng: Random) -> Json:
        if "stone" not in move:
            raise Refusal("bad_move", "A move in Gomoku is a stone.")
        point = read_square(move["stone"])
        self._board.check(point)
        return ["stone", *point]

    def time_out(self, seat: int, draft: Plain | None, rng: Random) -> Json:
        return ["timeout"]

    def suggest(self, seat: int, rng: Random) -> Plain:
        free = [point for point in POINTS if point not in self._board.stones]
        return {"stone": square_message(rng.choice(free))}

    def apply(self, seat: int, event: Json) -> Plain | None:
        match event:
            case ["stone", row, column]:
                point = Square(row, column)
                self._board.place(point)
                return {"seat": seat, "stone": square_message(point)}
            case ["timeout"]:
                self._out_of_time = seat
                return None
            case _:
                raise ValueError(f"not an event of Gomoku: {event!r}")

    def end(self, winner: int | None) -> None:
        """There is no score to settle."""

    def view(self, seat: int | None, reveal: bool) -> Plain:
        stones = self._board.stones
        view = {
            "board": "".join([_MARKS[colour] for colour in map(stones.get, POINTS)]),
            "line": [*map(square_message, self._board.winning_line)],
        }
        return {
            "gomoku": view | ({"last": square_message(next(reversed(stones)))} if stones else {})
        }

    def tally(self, seat: int) -> Tally:
        return Tally(len(self._board.stones_of(_colour_of(seat, self._first))))

    def advice(self) -> Json:
        return None

    def _seat_of(self, colour: Colour) -> int:
        return self._first if colour is Colour.BLACK else 1 - self._first


def _colour_of(seat: int, first: int) -> Colour:
    return Colour.BLACK if seat == first else Colour.WHITE


def _stones(board: str, colour: Colour) -> list[Square]:
    return [point for point, mark in zip(POINTS, board, strict=True) if mark == _MARKS[colour]]
