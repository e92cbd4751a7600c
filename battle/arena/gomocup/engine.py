"""The manager's end of the Gomocup protocol: another program as a player."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from battle.arena.gomocup.lines import point_text, read_point, split_command
from battle.arena.lines import quoted
from battle.arena.process import NoAnswer, Program, Silent, patience_for
from battle.common.refusal import Refusal
from battle.rules.gomoku.board import SIZE, GomokuBoard
from battle.rules.squares import Square


@contextmanager
def running_engine(command: str, move_ms: int) -> Iterator[Callable[[GomokuBoard], Square]]:
    """Start an engine for one game only, so that nothing carries over to the next."""
    with closing(_Engine(Program(command, _is_remark), move_ms)) as engine:
        engine.start()
        yield engine.move


def _is_remark(line: str) -> bool:
    return split_command(line)[0] in ("MESSAGE", "DEBUG")


class _Engine:
    def __init__(self, program: Program, move_ms: int) -> None:
        self._program = program
        self._move_ms = move_ms
        self._knows_the_board = False

    def start(self) -> None:
        answer = self._ask(f"START {SIZE}")
        if answer.upper() != "OK":
            raise _failure(f"answered START {SIZE} with {quoted(answer)}.")
        self._tell(f"INFO timeout_turn {self._move_ms}", "INFO timeout_match 0", "INFO rule 0")

    def move(self, board: GomokuBoard) -> Square:
        if self._knows_the_board:
            answer = self._ask(f"TURN {point_text(next(reversed(board.stones)))}")
        else:
            stones = (
                f"{point_text(point)},{1 if colour is board.to_move else 2}"
                for point, colour in board.stones.items()
            )
            answer = self._ask("BOARD", *stones, "DONE")
            self._knows_the_board = True
        word, suggested = split_command(answer)
        if word == "SUGGEST":
            answer = self._ask(f"PLAY {suggested}")
        try:
            point = read_point(answer)
        except Refusal:
            raise _failure(f"answered {quoted(answer)} when a move was due.") from None
        try:
            board.check(point)
        except Refusal as refusal:
            raise _failure(f"played {point_text(point)}. {refusal.message}") from None
        return point

    def close(self) -> None:
        self._tell("END")
        self._program.close()

    def _tell(self, *lines: str) -> None:
        self._program.tell("".join(f"{line}\r\n" for line in lines).encode())

    def _ask(self, *lines: str) -> str:
        self._tell(*lines)
        seconds = patience_for(self._move_ms)
        try:
            return self._program.next_line(seconds)
        except Silent:
            raise _failure(f"did not answer {lines[0]} within {seconds:g} s.") from None
        except NoAnswer as ending:
            raise _failure(f"{ending} before it answered {lines[0]}.") from None


def _failure(what: str) -> Refusal:
    return Refusal("engine_failed", f"The engine {what}")
