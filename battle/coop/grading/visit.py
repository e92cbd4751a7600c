"""The checker's steps, in order. One connection serves if it can: some servers accept no more."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random

from twisted.internet.interfaces import IReactorTime

from battle.common.refusal import Refusal
from battle.coop.client.dialling import UNANSWERED
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.link import Connect
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading import verdicts
from battle.coop.grading.caller import Caller
from battle.coop.grading.findings import (
    Check,
    Finding,
    Findings,
    Result,
    dialect,
    failed,
    passed,
    skipped,
)
from battle.coop.grading.sweep import Ending, GameInProgress, Sweep
from battle.wire.generated.response_pb2 import Response

# One word each, since some servers store their leaderboard split at spaces or commas.
CHECKER_NAME = "battleship-check"
TEAMMATE_NAME = "battleship-mate"
# How long a stray reply may trail the one that it follows.
TRAILING_SECONDS = 0.3

_IN_PROGRESS = skipped("the board has open cells: --finish goes ahead")

Hint = Callable[[], Awaitable[str]]


async def check_server(
    clock: IReactorTime, connect: Connect, hint: Hint, rng: Random, *, finish: bool = False
) -> Findings:
    """`hint` says what is at a port that does not answer. `finish` plays out others' game."""
    visit = _Visit(clock, connect, hint, rng, finish)
    await visit.run()
    return {check: visit.findings.get(check, visit.not_reached) for check in Check}


class _Visit:
    def __init__(
        self, clock: IReactorTime, connect: Connect, hint: Hint, rng: Random, finish: bool
    ) -> None:
        self.findings: Findings = {}
        self.not_reached = skipped("an earlier step failed")
        self._caller = Caller(clock, connect, CHECKER_NAME)
        self._teammate = Caller(clock, connect, TEAMMATE_NAME)
        self._hint = hint
        self._rng = rng
        self._finish = finish
        self._leader_blocks_new = False

    async def run(self) -> None:
        caller = self._caller
        try:
            await caller.call()
        except Refusal as refusal:
            hint = await self._hint() if refusal.code == UNANSWERED else ""
            self.findings[Check.CONNECT] = failed(f"{refusal.message} {hint}".strip())
            return
        self.findings[Check.CONNECT] = passed("accepted")
        if await self._step(Check.NAME, caller.log_in(), verdicts.greeting):
            await self._after_greeting()
        elif caller.probe.unanswered and not caller.probe.fault and (hint := await self._hint()):
            self.findings[Check.NAME] = failed(f"{self.findings[Check.NAME].detail}. {hint}")
        caller.probe.close()

    async def _after_greeting(self) -> None:
        caller = self._caller
        # A server that ignores LEADER is none the worse for it; one that hangs up needs a new call.
        await self._step(Check.LEADER, caller.ask_leaderboard(), verdicts.leaderboard)
        if caller.probe.closed and not await caller.call_and_log_in():
            return
        if (board := await self._join()) is not None:
            try:
                await self._play(Sweep(caller, board, self._rng, self._finish))
            except GameInProgress:
                self.not_reached = _IN_PROGRESS
        if caller.probe.is_open:
            self.findings[Check.QUIT] = await self._quit()

    async def _step(
        self, check: Check, asking: Awaitable[Reply], judge: Callable[[Reply], Finding]
    ) -> Reply | None:
        """The reply, unless the step failed."""
        try:
            reply = await asking
        except NoReply as instead:
            self.findings[check] = failed(str(instead))
            return None
        self.findings[check] = judge(reply)
        return None if self._has_failed(check) else reply

    def _has_failed(self, check: Check) -> bool:
        return self.findings[check].result is Result.FAILED

    async def _join(self) -> KnownBoard | None:
        task = await self._step(Check.NEW, self._caller.join(), verdicts.new_game)
        if task is None:
            task = await self._caller.join_afresh()
            if task is None or verdicts.new_game(task).result is Result.FAILED:
                return None
            self._leader_blocks_new = True
            self.findings[Check.NEW] = failed(
                f"after LEADER: {self.findings[Check.NEW].detail}. "
                "NEW works on a fresh connection, and the check went on there"
            )
        return KnownBoard.of(task.image)

    async def _play(self, sweep: Sweep) -> None:
        try:
            await self._fire(sweep)
        except NoReply as instead:
            self.findings |= sweep.findings()
            if self.findings.get(Check.REPEAT) != failed(str(instead)):
                self.findings[Check.ROWCOL] = failed(str(instead))
            return
        self.findings |= sweep.findings()
        if sweep.ending:
            self.not_reached = skipped("the game ended first")
            await self._after_win(sweep, sweep.ending)

    async def _fire(self, sweep: Sweep) -> None:
        await sweep.open_a_cell()
        if sweep.ending:
            return
        self.findings[Check.OFF_BOARD] = await sweep.fire_off_board()
        if self._caller.probe.unanswered:
            # Some servers never speak again on a connection that has fired off the board.
            if (task := await self._caller.join_afresh()) is None:
                return
            sweep.take(task)
            await sweep.open_a_cell()
        if sweep.evidence.open_cells and not sweep.ending:
            self.findings[Check.SHARED_BOARD] = await self._compare_boards(sweep)
        await sweep.play_out()

    async def _compare_boards(self, sweep: Sweep) -> Finding:
        evidence, wipes = sweep.evidence, sweep.evidence.wipes
        finding = verdicts.shared_board(await self._look_as_teammate(), evidence.open_cells)
        if finding.result is Result.FAILED:
            # Our next shot shows what became of our own board.
            await sweep.fire_at_next()
            if evidence.wipes > wipes:
                return failed("NEW from a second connection wiped the board of the first")
            if sweep.ending and not sweep.ending.won.hit and not evidence.alone:
                return skipped("others ended the game at that moment")
        return finding

    async def _look_as_teammate(self) -> Reply | None:
        if task := await self._teammate.join_afresh():
            with suppress(NoReply):
                await self._teammate.quit(TRAILING_SECONDS)
        self._teammate.probe.close()
        return task

    async def _after_win(self, sweep: Sweep, ending: Ending) -> None:
        caller = self._caller
        # With pushes, it is the fair answer to a shot that crossed a teammate's win.
        stray = await self._trailing_error() and not caller.pushes
        self.findings[Check.WON] = verdicts.win(ending.won, ending.found, ending.repeats, stray)
        if self._has_failed(Check.LEADER):
            self.findings[Check.WIN_LISTED] = skipped("LEADER failed")
        else:
            await self._step(
                Check.WIN_LISTED,
                caller.ask_leaderboard(),
                lambda reply: verdicts.win_listed(reply, CHECKER_NAME),
            )
        needs_new_call = self._leader_blocks_new or caller.probe.closed
        if needs_new_call and not await caller.call_and_log_in():
            self.findings[Check.SECOND_GAME] = skipped("the server took no further connection")
            return
        # Nothing is fired at it, so the next check finds a board with no open cells.
        await self._step(
            Check.SECOND_GAME,
            caller.join(),
            lambda task: verdicts.second_game(task, sweep.evidence),
        )

    async def _trailing_error(self) -> bool:
        try:
            return (await self._caller.probe.hear(seconds=TRAILING_SECONDS)).kind == Response.ERROR
        except NoReply:
            return False

    async def _quit(self) -> Finding:
        try:
            reply = await self._caller.quit()
        except NoReply as instead:
            fault = self._caller.probe.fault
            return failed(str(instead)) if fault else dialect(f"no BYE: {instead}")
        return passed("BYE") if reply.kind == Response.BYE else verdicts.wrong_type(reply, "BYE")
