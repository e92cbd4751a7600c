"""The engine's end of the Gomocup protocol: a manager's lines in, our answers out."""

from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from random import Random

from battle.arena.gomocup.lines import point_text, read_numbers, read_point, split_command
from battle.arena.lines import quoted
from battle.bots.gomoku.levels import ASSURED_POSITIONS, THINKING_MS, choose_move
from battle.bots.gomoku.position import LARGEST_SIZE
from battle.common.refusal import Refusal
from battle.rules.gomoku.board import WINNING_LENGTH, check_free
from battle.rules.squares import Square

# A dead stone, as in a line that has already scored, fills its point and counts for neither side.
_OWN, _ENEMY, _DEAD = 1, 2, 3
# The bit of `INFO rule` for a game that goes on after a five, whose stones then come as dead.
_CONTINUOUS = 2
# Kept back from each move's time for the pipes, the scheduler and the garbage collector.
_SPARE_SHARE = 0.1
_SPARE_MS = 50
# A move may take at most the time left for the match divided by this.
_MOVES_TO_PLAN_FOR = 20
# The bot searches some positions without looking at the clock. These set how many, low enough to
# fit in the move's time on a slow machine too.
_POSITIONS_PER_MS = 5
_FEWEST_POSITIONS = 100


class Brain:
    def __init__(self, level: str, rng: Random, clock: Callable[[], float]) -> None:
        self._level = level
        self._rng = rng
        self._clock = clock
        self._stones: dict[Square, int] = {}
        self._size: int | None = None
        self._turn_ms = THINKING_MS
        self._match_ms: int | None = None
        self._left_ms: float | None = None
        self._other_rule = False

    def converse(self, lines: Iterable[str]) -> Iterator[str]:
        commands = _until_end(lines)
        for line in commands:
            try:
                yield from self._answer(*split_command(line), commands)
            except Refusal as refusal:
                yield f"ERROR {refusal.message}"

    def _answer(self, command: str, rest: str, following: Iterator[str]) -> Iterator[str]:
        match command:
            case "START" | "RECTSTART":
                self._start(read_numbers(rest, "SIZE" if command == "START" else "WIDTH,HEIGHT"))
                yield "OK"
            case "RESTART":
                self._start([self._started_size()])
                yield "OK"
            case "BEGIN":
                yield from self._move(self._stones)
            case "TURN":
                point = read_point(rest)
                _check_free(point, self._stones, self._started_size())
                yield from self._move({**self._stones, point: _ENEMY})
            case "BOARD":
                if (listed := _until_done(following)) is not None:
                    yield from self._move(_read_board(listed, self._started_size()))
            case "TAKEBACK":
                if self._stones.pop(read_point(rest), None) is None:
                    raise Refusal("no_stone", f"There is no stone on {rest}.")
                yield "OK"
            case "INFO":
                self._note(*split_command(rest))
            case "ABOUT":
                yield f'name="battleship-{self._level}", version="{version("battleship-server")}"'
            case _:
                yield f"UNKNOWN {quoted(command)} is not a command of this engine."

    def _start(self, sides: list[int]) -> None:
        self._size = None
        if len(set(sides)) > 1 or not WINNING_LENGTH <= sides[0] <= LARGEST_SIZE:
            raise Refusal(
                "bad_size", f"The board must be square, of size {WINNING_LENGTH} to {LARGEST_SIZE}."
            )
        self._size = sides[0]
        self._stones = {}
        self._left_ms = self._match_ms

    def _started_size(self) -> int:
        if self._size is None:
            raise Refusal("not_started", "Send START and the board's size first.")
        return self._size

    def _note(self, key: str, text: str) -> None:
        """A manager expects no answer to INFO, so what cannot be read is passed over."""
        try:
            value = max(0, *read_numbers(text, "VALUE"))
        except Refusal:
            return
        match key:
            case "TIMEOUT_TURN":
                self._turn_ms = value
            case "TIMEOUT_MATCH":
                self._left_ms = self._match_ms = value or None
            case "TIME_LEFT":
                self._left_ms = value
            case "RULE":
                self._other_rule = value not in (0, _CONTINUOUS)

    def _move(self, stones: dict[Square, int]) -> Iterator[str]:
        began = self._clock()
        size = self._started_size()
        if len(stones) == size * size:
            raise Refusal("board_full", "The board is full.")
        if self._other_rule:
            self._other_rule = False
            yield "MESSAGE This engine knows one rule only: five or more in a row win."
        point = self._think(stones, size, began)
        self._stones = {**stones, point: _OWN}
        if self._left_ms is not None:
            self._left_ms -= (self._clock() - began) * 1000
        yield point_text(point)

    def _think(self, stones: dict[Square, int], size: int, began: float) -> Square:
        allowed: float = self._turn_ms
        if self._left_ms is not None:
            allowed = min(allowed, self._left_ms / _MOVES_TO_PLAN_FOR)
        deadline = began + (allowed * (1 - _SPARE_SHARE) - _SPARE_MS) / 1000
        assured = min(max(int(allowed * _POSITIONS_PER_MS), _FEWEST_POSITIONS), ASSURED_POSITIONS)
        own = [point for point, owner in stones.items() if owner in (_OWN, _DEAD)]
        enemy = [point for point, owner in stones.items() if owner in (_ENEMY, _DEAD)]
        return choose_move(
            self._level, own, enemy, self._rng, lambda: self._clock() >= deadline, assured, size
        )


def _until_end(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if split_command(line)[0] == "END":
            return
        yield line


def _check_free(point: Square, stones: dict[Square, int], size: int) -> None:
    try:
        check_free(point, stones, size)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{point_text(point)}: {refusal.message}") from None


def _until_done(lines: Iterator[str]) -> list[str] | None:
    """The lines up to DONE, or None if the input ends first.

    All of them are read before any is checked, so that a bad board gets one answer and not many.
    """
    listed: list[str] = []
    for line in lines:
        if line.upper() == "DONE":
            return listed
        # Keeping one line more than the largest board has points is enough to get the board
        # refused.
        if len(listed) <= LARGEST_SIZE**2:
            listed.append(line)
    return None


def _read_board(lines: list[str], size: int) -> dict[Square, int]:
    stones: dict[Square, int] = {}
    for line in lines:
        column, row, owner = read_numbers(line, "X,Y,OWNER")
        if owner not in (_OWN, _ENEMY, _DEAD):
            raise Refusal("bad_owner", f"The owner in {quoted(line)} must be 1, 2 or 3.")
        _check_free(Square(row, column), stones, size)
        stones[Square(row, column)] = owner
    return stones
