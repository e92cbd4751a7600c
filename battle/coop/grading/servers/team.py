"""The rows that need two players in one game, and the leaderboard before and after their win."""

from contextlib import suppress

from battle.coop.client.known_board import is_grid
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading.checks import Check
from battle.coop.grading.describing import describe
from battle.coop.grading.findings import Finding, dialect, failed, passed, skipped
from battle.coop.grading.patience import TRAILING
from battle.coop.grading.servers import verdicts
from battle.coop.grading.servers.caller import Caller, ServerUnderTest, of_kind
from battle.coop.grading.servers.scores import SHORTEST_TOP_LIST, is_named, score_of
from battle.coop.grading.servers.sweep import Sweep
from battle.rules.squares import Square
from battle.wire.generated.response_pb2 import Response

_ONE_AT_A_TIME = (
    "The server serves a client in the loop that calls accept(). Start a thread for each client."
)
_SEPARATE = "each connection has a separate board: a second does not see the first's shots"
_WIPED = "NEW from a second connection wiped the board of the first"


class Teamwork:
    def __init__(self, server: ServerUnderTest) -> None:
        self.player = Caller(server, server.names[0])
        self.teammate = Caller(server, server.names[1], "teammate")
        self.is_formed = False
        self._hears_pushes = False
        # The leaderboard as each of them last saw it before the win, and after it.
        self.before: dict[Caller, Reply] = {}
        self.after: dict[Caller, Reply] = {}
        self._server = server
        self._book = server.book

    async def form(self, sweep: Sweep, *, reading_leaders: bool) -> None:
        """The teammate joins the player's game, and each fires once."""
        try:
            task = await self._join(reading_leaders)
        except NoReply as instead:
            detail = f"a second client is not served while the first plays: {instead}"
            self._book.record(Check.SHARED_BOARD, failed(detail, _ONE_AT_A_TIME))
            return
        if task.kind != Response.TASK:
            for check in (Check.JOIN, Check.SHARED_BOARD):
                self._book.record(check, verdicts.wrong_type(task, "TASK"))
            return
        finding = await self._compare_boards(sweep, task)
        self._book.record(Check.JOIN, finding)
        if finding.detail == _WIPED:
            finding = finding._replace(cause=Check.JOIN.cause)
        self.is_formed = self._book.record(Check.SHARED_BOARD, finding)

    async def _join(self, reading_leaders: bool) -> Reply:
        teammate = self.teammate
        reply = await teammate.enter()
        if reply.kind == Response.ERROR and len(self._server.given_names) == 1:
            # A closed server admits only its students, so the one given code plays on both
            # connections.
            teammate.name = self.player.name
            reply = await teammate.enter()
        if reply.kind != Response.GREETING:
            raise NoReply(f"its NAME got {describe(reply)}")
        if reading_leaders:
            # A login may itself change the leaderboard, so later ones are compared with this one.
            self.before = dict.fromkeys((self.player, teammate), await teammate.ask_leaderboard())
        return await teammate.join()

    async def _compare_boards(self, sweep: Sweep, task: Reply) -> Finding:
        evidence, wipes = sweep.evidence, sweep.evidence.wipes
        joined = evidence.is_shown_by(task) or not is_grid(task.image)
        await sweep.fire_at_next()
        if evidence.wipes > wipes:
            return failed(_WIPED)
        if sweep.ending and not (joined and is_grid(task.image)):
            return skipped("the game ended at that moment")
        if not joined:
            return failed(_SEPARATE, Check.SHARED_BOARD.cause)
        if not sweep.ending:
            self._book.record(Check.PUSH, await self._await_push(sweep))
            try:
                await sweep.fire_at_next(self.teammate)
            except NoReply as instead:
                return failed(f"the second client's shot: {instead}", _ONE_AT_A_TIME)
            if evidence.wipes > wipes:
                del self._book.findings[Check.PUSH]
                return failed(_SEPARATE, Check.SHARED_BOARD.cause)
            if self._hears_pushes and not sweep.ending:
                # Consume the player's push, so that it is not taken for the answer to their next
                # shot.
                await self.player.hear(evidence.is_shown_by, 1 / 3)
        return passed("a second connection joins the game, and sees the shots of the first")

    async def _await_push(self, sweep: Sweep) -> Finding:
        if await self.teammate.hear(sweep.evidence.is_shown_by):
            self._hears_pushes = True
            return passed("a teammate is sent the new board at once")
        return dialect("none: a teammate sees a shot only in the answer to their own next one")

    def other_than(self, caller: Caller) -> Caller:
        return self.teammate if caller is self.player else self.player

    async def tell(self, other: Caller, sweep: Sweep) -> Finding:
        """Whether the one who did not fire the last shot hears of the win."""
        won = of_kind(Response.WON)
        if await other.hear(won, 1 if self._hears_pushes else TRAILING):
            return passed("the teammate is sent WON at once")
        try:
            reply = await other.ask(sweep.request_for(sweep.next_target() or Square(0, 0)), won)
        except NoReply as instead:
            return failed(f"no WON came, and for the teammate's next shot: {instead}")
        if won(reply):
            return passed("the teammate's next shot is answered with WON")
        return failed(f"no WON came, and the teammate's next shot got {describe(reply)}")

    async def credit(self, winner: Caller, reader: Caller) -> Finding:
        """Whether `winner` has been credited, on the leaderboard that `reader` is sent."""
        before = self.before[winner]
        for is_last_try in (False, True):
            try:
                after = await reader.ask_leaderboard()
            except NoReply as instead:
                return failed(f"LEADER after the win: {instead}")
            if after.kind != Response.LEADER:
                return verdicts.wrong_type(after, "LEADER")
            then, now = score_of(winner, before), score_of(winner, after)
            if now.has_risen_since(then):
                self.after[winner] = after
                return passed(f"the score went from {then} to {now}")
            if not is_last_try:
                # The server may record a win just after it has announced it.
                await self._server.patience.pause(1 / 3)
        if not now.is_listed and is_named(winner, after):
            return skipped("the leaderboard is text in which we cannot find the score")
        if not now.is_listed and len(after.standings) == len(before.standings) >= SHORTEST_TOP_LIST:
            return skipped("the name is not listed, but the list may be only the top of the board")
        return failed(f"the leaderboard shows no win for {winner.shown_name}: {now}")

    async def second_login(self) -> Finding | None:
        """Log in again after the team has left, and check its scores. None means we got
        no login.
        """
        again = Caller(self._server, self.player.name)
        try:
            if not await again.is_admitted():
                return None
            with suppress(NoReply):
                if (now := await again.ask_leaderboard()).kind == Response.LEADER:
                    return self._book.with_last_lines(self._kept(now))
            return failed("LEADER is not answered after a second login")
        finally:
            await again.leave()

    def _kept(self, leaders: Reply) -> Finding:
        for winner, earlier in self.after.items():
            then, now = score_of(winner, earlier), score_of(winner, leaders)
            if now.entries > then.entries:
                return failed(f"{winner.shown_name} is now listed {now.entries} times")
            is_cut_off = winner is self.teammate and len(leaders.standings) >= SHORTEST_TOP_LIST
            if now.has_fallen_since(then) and (now.is_listed or not is_cut_off):
                return failed(f"the score of {winner.shown_name} went from {then} to {now}")
        return passed("the same name keeps its score")
