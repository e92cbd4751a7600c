"""The checker's shots: at each hidden cell once, off the board, and at open cells again."""

from collections import Counter
from math import dist
from typing import NamedTuple

from battle.coop.client.known_board import KnownBoard, is_grid
from battle.coop.client.link import shot_request
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading.checks import Check
from battle.coop.grading.findings import Finding, Findings, Result, failed, skipped, worst
from battle.coop.grading.servers import verdicts
from battle.coop.grading.servers.caller import Caller, ServerUnderTest, of_kind
from battle.coop.grading.servers.evidence import Evidence, OpenedCell
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.squares import Square
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

# A server that counts a repeated hit must answer one of this many with WON, which tells that
# fault from a WON that is merely early.
REPEATS = SHIP_CELLS - 1
# A cell of each of two marks is repeated, to try both a hit and a miss: without the `hit` field we
# cannot tell which is which.
_MARKS_REPEATED = 2
# A faulty server may wipe the board at each of our own two further NEWs. After more wipes than
# that, we stop starting over.
_MOST_WIPES = 2
_TAKEN = "a shot off the board is taken"


class GameInProgress(Exception):
    """The board has open cells, and the game is not ours to finish."""


class Ending(NamedTuple):
    """How a game ended.

    `found` is the most ship cells that can have been open. If firing at an open cell won it,
    `repeats` is how often that cell had been repeated.
    """

    won: Reply
    shooter: Caller
    found: int | None
    repeats: int


class Sweep:
    def __init__(self, server: ServerUnderTest, caller: Caller, task: Reply) -> None:
        """`task` is the answer to the caller's NEW."""
        self._board = KnownBoard.of(task.image)
        if len(self._board.marks) > 1 and not server.finish:
            raise GameInProgress
        self.evidence = Evidence(self._board)
        self.ending: Ending | None = None
        self._server = server
        self._caller = caller
        self._origin: int | None = None
        self._targets = self._plan()
        self._tasks: list[Reply] = []
        self._refusal: Finding | None = None
        self._repeats: dict[str, Finding] = {}
        self._habits: set[str | None] = {None}
        self._heard_at_first = caller.probe.tasks_heard
        # Whether the server sends the shooter a second TASK, keyed by whether the shot was a
        # repeat.
        self._echoes = {False: False, True: False}

    async def open_a_cell(self) -> None:
        """Fire until a cell opens and shows whether the server counts from 0 or from 1."""
        while self._targets and not self.ending:
            if self._origin is not None and self.evidence.open_cells:
                return
            await self.fire_at_next()

    async def fire_off_board(self) -> Finding:
        finding = await self._judge_off_board()
        # By now any echoes of the first shots have arrived, so more TASKs than answers means that
        # the server echoes.
        answers = len(self._tasks) + (_TAKEN in self._habits)
        has_surplus = self._caller.probe.tasks_heard - self._heard_at_first > answers
        self._echoes = dict.fromkeys(self._echoes, has_surplus)
        return finding

    async def _judge_off_board(self) -> Finding:
        judged = []
        for square in self._off_board():
            request = self.request_for(square)
            where = f"at row {request.row}, column {request.column}"
            try:
                reply = await self._fire(square, self._caller, off_board=True)
            except NoReply as instead:
                return failed(f"{where}: {instead}")
            if self.ending:
                return skipped("the game ended at that moment")
            judged.append(verdicts.off_board(reply))
            if judged[-1].result is Result.FAILED:
                return failed(f"{where}: {judged[-1].detail}")
        return worst(judged)

    async def play_out(self, *, repeating: bool = False) -> None:
        while not self.ending:
            if repeating and (cell := self._worth_repeating()):
                self._repeats[cell.mark] = finding = await self._repeat(cell)
                self._server.book.record(Check.REPEAT, finding)
                if self._caller.unanswered:
                    return
            elif self._targets:
                await self.fire_at_next()
            else:
                # A server may answer the last hit with TASK, and then send WON to all.
                if won := await self._caller.hear(of_kind(Response.WON)):
                    self.ending = Ending(won, self._caller, None, 0)
                return

    def findings(self) -> Findings:
        changed = bool(self.evidence.open_cells)
        findings = {
            Check.ROWCOL: verdicts.shots(self._tasks, changed),
            Check.NUMBERING: verdicts.numbering(self._origin),
            Check.HIT: verdicts.hit_field(self.evidence.ours, self.evidence.alone),
            Check.MARKS: verdicts.marks(self._board, self.evidence.marks_seen),
        }
        if self._refusal is not None and not self.ending:
            findings[Check.ROWCOL] = self._refusal
        elif changed and not (self.ending or self._targets or self._caller.unanswered):
            findings[Check.WON] = failed("never sent, though every cell is open")
        return findings

    def next_target(self) -> Square | None:
        while self._targets and self._board.is_open(self._targets[-1]):
            self._targets.pop()
        return self._targets[-1] if self._targets else None

    def request_for(self, square: Square) -> Request:
        return shot_request(square, self._origin or 0)

    async def fire_at_next(self, shooter: Caller | None = None) -> None:
        if self.next_target() is None:
            return
        square = self._targets.pop()
        reply = await self._fire(square, shooter or self._caller)
        if reply.kind == Response.TASK:
            self._tasks.append(reply)
            if reply.hit and self._origin is not None:
                # Fire at its neighbours next. That wins sooner, and a slow win may be worth 0
                # points.
                self._targets.sort(key=lambda each: dist(each, square) == 1)
        elif reply.kind != Response.WON and not self._board.is_open(square):
            refusal = self._server.book.with_last_lines(verdicts.wrong_type(reply, "TASK"))
            self._refusal = self._refusal or refusal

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

    def _plan(self) -> list[Square]:
        """Every square, in the order to fire, with the first target last.

        In a game that others began, the commonest mark is the likeliest to mean hidden. Squares in
        row or column 0 wait until we know whether the server counts from 0. The rest is shuffled,
        or two checkers at once would fire in step, and one would never be first to a cell.
        """
        board = self._board
        frequency = Counter(map(board.mark, board.squares()))
        squares = list(board.squares())
        self._server.rng.shuffle(squares)
        if self._origin is None:
            squares.sort(key=lambda square: (frequency[board.mark(square)], 0 not in square))
        return squares

    def _off_board(self) -> list[Square]:
        """Squares off the board: far away, at -1, and just past each edge if we know the edges."""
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
                reply = await self._fire(cell.square, self._caller, repeats=repeats)
            except NoReply as instead:
                return failed(str(instead), "No branch writes a response for an open cell.")
            if self.ending:
                return verdicts.winning_repeat(self.ending.found)
            finding = verdicts.repeat(reply, self._board.mark(cell.square) != cell.mark)
            # If the reply wrongly claims a hit, keep repeating, to see whether it is also counted.
            if finding.result is not Result.PASSED and not reply.hit:
                break
        return finding

    async def _fire(
        self, square: Square, shooter: Caller, *, repeats: int = 0, off_board: bool = False
    ) -> Reply:
        def oddity(reply: Reply) -> str | None:
            if reply.kind != Response.TASK:
                return None
            return _TAKEN if off_board else self._oddity(reply, square, repeats)

        def fits(reply: Reply) -> bool:
            if self._board.rows and self._origin is not None and reply.kind == Response.TASK:
                self.evidence.alone &= self.evidence.news_in(reply) <= {square}
            return oddity(reply) in self._habits

        heard = shooter.probe.tasks_heard
        reply = await shooter.ask(self.request_for(square), fits)
        # Nothing better came, so this is how the server answers, and we need not wait again.
        self._habits.add(oddity(reply))
        if reply.kind == Response.TASK and not off_board:
            await self._await_echo(shooter, heard, bool(repeats))
        if reply.kind == Response.WON:
            self.ending = Ending(reply, shooter, self.evidence.most_found(reply, square), repeats)
        else:
            self.take(reply, square)
        return reply

    async def _await_echo(self, shooter: Caller, heard_before: int, is_repeat: bool) -> None:
        """Consume the second TASK that some servers send the shooter.

        Otherwise we would take it for the next shot's answer, and fall further and further behind.
        """
        if self._echoes[is_repeat] and shooter.probe.tasks_heard - heard_before < 2:
            self._echoes[is_repeat] = bool(await shooter.hear(of_kind(Response.TASK)))

    def _oddity(self, task: Reply, square: Square, repeats: int) -> str | None:
        """What makes this TASK look like a push, or like the echo of an earlier shot."""
        if self._board.rows:
            news = self.evidence.news_in(task)
            if not self.evidence.is_shown_by(task):
                return "an older board"
            if not repeats and (not news if self._origin is None else square not in news):
                return "the cell is not opened"
        if repeats and task.hit:
            return "a hit again"
        return "no hit field" if task.hit is None else None

    def _begin_late(self, reply: Reply) -> None:
        """Take the first image from a shot's reply, because the reply to NEW had none.

        Only now do we learn the board's size, and whether others are playing.
        """
        self._board.begin(reply.image)
        board = self._board
        [(commonest, count)] = Counter("".join(board.rows)).most_common(1)
        if board.height * board.width - count <= 1:
            board.begin((commonest * board.width,) * board.height)
        elif not self._server.finish:
            raise GameInProgress
        self._targets = self._plan()
