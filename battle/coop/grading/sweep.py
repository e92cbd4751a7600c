"""The checker's shots: at each hidden cell once, off the board, and at open cells again."""

from collections import Counter
from random import Random
from typing import NamedTuple

from battle.coop.client.known_board import KnownBoard, is_grid
from battle.coop.client.link import shot_request
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading import verdicts
from battle.coop.grading.caller import Caller
from battle.coop.grading.evidence import Evidence, OpenedCell
from battle.coop.grading.findings import Check, Finding, Findings, Result, failed, skipped
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.squares import Square
from battle.wire.generated.response_pb2 import Response

# A server that counts a repeated hit must answer one of this many with WON, which tells that
# fault from a WON that is merely early.
REPEATS = SHIP_CELLS - 1
# One for a hit and one for a miss: without `hit`, there is no telling which is which.
_MARKS_REPEATED = 2
# The checker's own two further NEWs may each wipe the board. After more, it stops starting over.
_MOST_WIPES = 2


class GameInProgress(Exception):
    """The board has open cells, and the game is not ours to finish."""


class Ending(NamedTuple):
    """`found` is the most ship cells that can be open; `repeats` counts up to a winning repeat."""

    won: Reply
    found: int | None
    repeats: int


class Sweep:
    def __init__(self, caller: Caller, board: KnownBoard, rng: Random, finish: bool) -> None:
        if len(board.marks) > 1 and not finish:
            raise GameInProgress
        self.evidence = Evidence(board)
        self.ending: Ending | None = None
        self._caller = caller
        self._board = board
        self._rng = rng
        self._finish = finish
        self._origin: int | None = None
        self._targets = self._plan()
        self._tasks: list[Reply] = []
        self._refusal: Reply | None = None
        self._repeats: dict[str, Finding] = {}

    async def open_a_cell(self) -> None:
        """Which shows how the server numbers them."""
        while self._targets and not self.ending:
            if self._origin is not None and self.evidence.open_cells:
                return
            await self.fire_at_next()

    async def fire_off_board(self) -> Finding:
        judged = []
        for square in self._off_board():
            row, column = (number + (self._origin or 0) for number in square)
            try:
                reply = await self._fire(square)
            except NoReply as instead:
                return failed(f"at row {row}, column {column}: {instead}")
            if self.ending:
                return skipped("the game ended at that moment")
            judged.append(verdicts.off_board(reply))
            if judged[-1].result is Result.FAILED:
                return failed(f"at row {row}, column {column}: {judged[-1].detail}")
        return verdicts.worst(judged)

    async def play_out(self) -> None:
        while not self.ending:
            if cell := self._worth_repeating():
                self._repeats[cell.mark] = await self._repeat(cell)
            elif self._targets:
                await self.fire_at_next()
            else:
                return

    def findings(self) -> Findings:
        changed = bool(self.evidence.open_cells)
        findings = {
            Check.ROWCOL: verdicts.shots(self._tasks, changed),
            Check.NUMBERING: verdicts.numbering(self._origin),
            Check.HIT: verdicts.hit_field(self.evidence.ours, self.evidence.alone),
            Check.MARKS: verdicts.marks(self._board, self.evidence.marks_seen),
        }
        if self._repeats:
            findings[Check.REPEAT] = verdicts.worst(list(self._repeats.values()))
        elif self.ending:
            findings[Check.REPEAT] = skipped("the game ended first")
        if self._refusal is not None and not self.ending:
            findings[Check.ROWCOL] = verdicts.wrong_type(self._refusal, "TASK")
        elif changed and not (self.ending or self._targets or self._caller.probe.unanswered):
            findings[Check.WON] = failed("never sent, though every cell is open")
        return findings

    def _plan(self) -> list[Square]:
        """Every square, to be taken from the end.

        In a game that others began, the commonest mark is the likeliest to mean hidden. Squares
        with a 0 go last until we know whether the server has one. The rest is chance, or two
        checkers at once would fire in step, and one would never be first to a cell.
        """
        board = self._board
        frequency = Counter(map(board.mark, board.squares()))
        squares = list(board.squares())
        self._rng.shuffle(squares)
        if self._origin is None:
            squares.sort(key=lambda square: (frequency[board.mark(square)], 0 not in square))
        return squares

    def _off_board(self) -> list[Square]:
        """Far off, at -1, and one past each edge once we know where the edges are."""
        origin = self._origin or 0
        squares = [Square(99 - origin, 99 - origin), Square(-1 - origin, 0), Square(0, -1 - origin)]
        if self._origin is not None:
            squares += [Square(-1, 0), Square(0, -1)]
            squares += [Square(0, self._board.width), Square(self._board.height, 0)]
        return list(dict.fromkeys(squares))

    def _worth_repeating(self) -> OpenedCell | None:
        if len(self._repeats) < _MARKS_REPEATED:
            for cell in self.evidence.ours:
                still_open = self.evidence.open_cells.get(cell.square) == cell.mark
                if still_open and cell.mark not in self._repeats:
                    return cell
        return None

    async def _repeat(self, cell: OpenedCell) -> Finding:
        for repeats in range(1, REPEATS + 1):
            try:
                reply = await self._fire(cell.square, repeats)
            except NoReply as instead:
                self._repeats[cell.mark] = failed(str(instead))
                raise
            if self.ending:
                return verdicts.winning_repeat(self.ending.found)
            finding = verdicts.repeat(reply, self._board.mark(cell.square) != cell.mark)
            # A claim of a hit may be all that is wrong, or the hit may be counted too.
            if finding.result is not Result.PASSED and not reply.hit:
                break
        return finding

    async def fire_at_next(self) -> None:
        while self._targets and self._board.is_open(self._targets[-1]):
            self._targets.pop()
        if not self._targets:
            return
        square = self._targets.pop()
        reply = await self._fire(square)
        if reply.kind == Response.TASK:
            self._tasks.append(reply)
        elif reply.kind != Response.WON and not self._board.is_open(square):
            self._refusal = self._refusal or reply

    async def _fire(self, square: Square, repeats: int = 0) -> Reply:
        request = shot_request(square, self._origin or 0)
        reply = await self._caller.probe.ask(request, self._take_push)
        if reply.kind == Response.WON:
            self.ending = Ending(reply, self.evidence.most_found(reply, square), repeats)
        else:
            self.take(reply, square)
        return reply

    def take(self, reply: Reply, shot: Square | None = None) -> None:
        if not self._board.rows and is_grid(reply.image):
            self._begin_late(reply)
        wipes, origin = self.evidence.wipes, self._origin
        opened = self.evidence.take(reply, shot)
        if shot is not None and reply.kind == Response.TASK:
            if origin is None and opened == [Square(shot.row - 1, shot.column - 1)]:
                self._origin, shot = 1, opened[0]
            if shot in opened:
                self._origin = self._origin or 0
                self.evidence.ours.append(OpenedCell(shot, self._board.mark(shot) or "", reply.hit))
        if origin != self._origin or wipes < self.evidence.wipes <= _MOST_WIPES:
            self._targets = self._plan()

    def _begin_late(self, reply: Reply) -> None:
        """NEW brought no image, so only our first shot shows the size, and whether others play."""
        self._board.begin(reply.image)
        board = self._board
        [(commonest, count)] = Counter("".join(board.rows)).most_common(1)
        if board.height * board.width - count <= 1:
            board.begin((commonest * board.width,) * board.height)
        elif not self._finish:
            raise GameInProgress
        self._targets = self._plan()

    def _take_push(self, reply: Reply) -> bool:
        if pushed := self._caller.is_push(reply):
            self.evidence.alone = False
            self.take(reply)
        return pushed
