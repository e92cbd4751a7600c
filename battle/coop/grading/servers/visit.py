"""One game on a server, from NAME to QUIT. The player keeps to one connection if it can."""

from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from battle.common.refusal import Refusal
from battle.coop.client.dialling import UNANSWERED
from battle.coop.client.known_board import KnownBoard, Meaning, is_grid
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading.checks import Check
from battle.coop.grading.findings import Finding, dialect, failed, passed, skipped
from battle.coop.grading.patience import TRAILING
from battle.coop.grading.servers import verdicts
from battle.coop.grading.servers.caller import Caller, Hint, ServerUnderTest, of_kind
from battle.coop.grading.servers.departures import judge_quit
from battle.coop.grading.servers.sweep import Ending, GameInProgress, Sweep
from battle.coop.grading.servers.team import Teamwork
from battle.rules.coop.boards import SHIP_CELLS
from battle.wire.generated.response_pb2 import Response

# Failing one of these may leave a server unable to go on, so a later visit can avoid them.
HAZARDS = (Check.LEADER, Check.OFF_BOARD, Check.REPEAT, Check.SHARED_BOARD)

_CRASH_ON_WINNING = "The code that records a win throws, perhaps on a missing leaderboard file."


class Visit:
    def __init__(self, server: ServerUnderTest, avoiding: Collection[Check] = ()) -> None:
        self.team = Teamwork(server)
        self.sweep: Sweep | None = None
        self.found_a_game_in_progress = False
        self._leader_blocks_new = False
        self._server = server
        self._book = server.book
        self._player = self.team.player
        self._avoiding = avoiding

    async def log_in(self, hint: Hint) -> Reply | None:
        """Connect and log in, and return any greeting. `hint` says what is at a silent port."""
        player = self._player
        try:
            await player.call()
        except Refusal as refusal:
            clue = await hint() if refusal.code == UNANSWERED else ""
            self._book.record(Check.CONNECT, failed(f"{refusal.message} {clue}".strip()))
            return None
        self._book.record(Check.CONNECT, passed("accepted"))
        try:
            finding = verdicts.greeting(await player.log_in())
        except NoReply as instead:
            clue = "" if player.probe.fault else await hint()
            finding = failed(f"{instead}. {clue}" if clue else str(instead))
        if not self._book.record(Check.NAME, finding):
            player.probe.close()
        return player.greeting

    async def play(self) -> None:
        try:
            if task := await self._join():
                self.sweep = Sweep(self._server, self._player, task)
                await self._play(self.sweep)
        except GameInProgress:
            self.found_a_game_in_progress = True
        # If the server has fallen silent on this connection, QUIT is tried on a new one.
        player = self._player
        if (player.probe.is_open and not player.unanswered) or await player.is_admitted():
            self._book.record(Check.QUIT, await judge_quit(player))
        player.probe.close()
        await self.team.teammate.leave()

    async def _step(
        self, check: Check, asking: Awaitable[Reply], judge: Callable[[Reply], Finding]
    ) -> Reply | None:
        """Record the row's result, and return the reply if it was good."""
        try:
            reply = await asking
        except NoReply as instead:
            self._book.record(check, failed(str(instead)))
            return None
        return reply if self._book.record(check, judge(reply)) else None

    async def _join(self) -> Reply | None:
        player = self._player
        if Check.LEADER not in self._avoiding:
            leaders = await self._step(Check.LEADER, player.ask_leaderboard(), verdicts.leaderboard)
            if leaders:
                self.team.before[player] = leaders
            if player.probe.closed and not await player.is_admitted():
                return None
        task = await self._step(Check.NEW, player.join(), verdicts.new_game)
        if task or not self._book.has_failed(Check.NEW):
            return task
        if task := await player.join_afresh():
            finding = self._book.findings.pop(Check.NEW)
            if self._book.has_failed(Check.LEADER):
                # The failed LEADER had broken that connection, and NEW is not to blame.
                return task if self._book.record(Check.NEW, verdicts.new_game(task)) else None
            self._leader_blocks_new = True
            detail = f"after LEADER: {finding.detail}. NEW works on a fresh connection"
            self._book.record(Check.NEW, finding._replace(detail=detail))
        return task

    async def _play(self, sweep: Sweep) -> None:
        try:
            await self._fire(sweep)
        except NoReply as instead:
            if sweep.evidence.board.count(Meaning.HIT) == SHIP_CELLS - 1:
                detail = f"with one ship cell left: {instead}"
                self._book.record(Check.WON, failed(detail, _CRASH_ON_WINNING))
            else:
                self._book.record(Check.ROWCOL, failed(str(instead)))
        for check, finding in sweep.findings().items():
            self._book.record(check, finding)
        if sweep.ending:
            await self._after_win(sweep, sweep.ending)

    async def _fire(self, sweep: Sweep) -> None:
        await sweep.open_a_cell()
        if not sweep.ending and Check.OFF_BOARD not in self._avoiding:
            self._book.record(Check.OFF_BOARD, await sweep.fire_off_board())
            if not await self._recover(sweep):
                return
        if (
            sweep.evidence.open_cells
            and not sweep.ending
            and Check.SHARED_BOARD not in self._avoiding
        ):
            reading = self._player in self.team.before and not self._leader_blocks_new
            await self.team.form(sweep, reading_leaders=reading)
            if not await self._recover(sweep):
                return
        await sweep.play_out(repeating=Check.REPEAT not in self._avoiding)
        if not sweep.ending and self._player.unanswered and await self._recover(sweep):
            await sweep.play_out()

    async def _recover(self, sweep: Sweep) -> bool:
        """Rejoin on a new connection if this one has gone silent. Returns whether play can go on.

        Some servers never speak again on a connection that has met one of their faults.
        """
        if self._player.unanswered or self._player.probe.closed:
            if (task := await self._player.join_afresh()) is None:
                self._player.unanswered = True
                return False
            sweep.take(task)
            await sweep.open_a_cell()
        return True

    async def _after_win(self, sweep: Sweep, ending: Ending) -> None:
        team, book, shooter = self.team, self._book, ending.shooter
        other = team.other_than(shooter)
        # An ERROR after WON is a quirk only if we play alone. Otherwise it fairly answers a shot
        # that crossed somebody else's win.
        stray = await shooter.hear(of_kind(Response.ERROR), TRAILING) and sweep.evidence.alone
        book.record(Check.WON, verdicts.win(ending.won, ending.found, ending.repeats, bool(stray)))
        is_told = team.is_formed and book.record(Check.TEAM_WON, await team.tell(other, sweep))
        if shooter in team.before:
            book.record(Check.WIN_LISTED, await team.credit(shooter, shooter))
        if team.is_formed and other.name == shooter.name:
            untried = "only listed names may play: repeat --name to see a second player credited"
            book.record(Check.TEAM_LISTED, dialect(untried))
        elif team.is_formed and team.before:
            team.before.setdefault(other, team.before[self._player])
            book.record(Check.TEAM_LISTED, await team.credit(other, other if is_told else shooter))
        if self._leader_blocks_new or shooter.probe.closed:
            await other.leave()
            if not await shooter.is_admitted():
                return
        strays = team.is_formed and not is_told
        book.record(Check.SECOND_GAME, await self._second_game(shooter, sweep, strays))

    async def _second_game(self, caller: Caller, first: Sweep, strays: int) -> Finding:
        """Judge the game after a win.

        If its image is enough, nothing is fired, so that the next `check` finds no open cells.
        """

        def judge(task: Reply) -> Finding:
            return verdicts.second_game(KnownBoard.of(task.image), first.evidence, strays)

        def fits(reply: Reply) -> bool:
            is_echo = is_grid(reply.image) and first.evidence.is_shown_by(reply)
            return reply.kind == Response.TASK and not is_echo

        try:
            task = await caller.join(fits)
            if task.kind != Response.TASK:
                return verdicts.wrong_type(task, "TASK")
            if is_grid(task.image):
                return judge(task)
            second = Sweep(self._server, caller, task)
            with suppress(GameInProgress):
                await second.play_out()
        except NoReply as instead:
            return failed(str(instead))
        if second.ending and len(second.evidence.ours) + strays >= len(second.evidence.open_cells):
            return passed("NEW after WON starts a game that can be won")
        if first.evidence.alone:
            return failed("its first shot shows the old marks, or it cannot be won")
        return skipped("others have fired at it already")
