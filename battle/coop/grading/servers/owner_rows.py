"""A server that we run ourselves: the rows of `check`, and those that only its owner can try."""

import secrets
from contextlib import suppress
from random import Random
from string import ascii_lowercase
from typing import Protocol

from battle.common.text import counted
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.probe import NoReply
from battle.coop.client.replies import Reply
from battle.coop.grading.checks import Check, Side, checks_of
from battle.coop.grading.findings import (
    Finding,
    Findings,
    Result,
    Stopped,
    failed,
    passed,
    skipped,
)
from battle.coop.grading.servers.caller import Caller, ServerUnderTest, of_kind
from battle.coop.grading.servers.scores import Score, score_of
from battle.coop.grading.servers.server_rows import Trial, complete, later_trials
from battle.coop.grading.servers.sweep import Sweep
from battle.coop.grading.servers.visit import HAZARDS, Visit
from battle.rules.squares import Square
from battle.wire.generated.response_pb2 import Response

# These rows only add evidence to a requirement, so one that cannot be tried is left out and not
# reported as skipped.
EXTRAS = (Check.WINS_ADD_UP, Check.RACE, Check.POINTS, Check.LOG)
# A slow win may be worth 0 points, so up to this many games are played before we conclude that a
# score does not rise.
_GAMES_TO_SCORE = 4
_WON = of_kind(Response.WON)


class DiedStarting(Stopped):
    """The server ended before it took a connection."""


class Owned(Protocol):
    async def restart(self) -> None:
        """Kill it as with kill -9, if it runs, and start it in the same folder."""

    def files_naming(self, name: str) -> list[str]: ...


async def check_own_server(server: ServerUnderTest, process: Owned) -> Findings:
    book = server.book
    stopped = None
    try:
        await _Owner(server, process).try_everything()
    except Stopped as stop:
        stopped = book.with_last_lines(skipped(str(stop)))
    if (push := book.findings.get(Check.PUSH)) and push.result is Result.DIALECT:
        # Clients can play without pushes, but the assignment asks for them.
        book.findings[Check.PUSH] = push._replace(result=Result.FAILED)
    rows = checks_of(Side.SERVER, Side.OWNER)
    rows = [row for row in rows if row in book.findings or row not in EXTRAS]
    return book.complete(rows, stopped) if stopped else complete(book, rows)


async def _no_hint() -> str:
    return ""


class _Owner:
    def __init__(self, server: ServerUnderTest, process: Owned) -> None:
        self._server = server
        self._book = server.book
        self._process = process
        self._gains: list[tuple[int, Sweep]] = []

    async def try_everything(self) -> None:
        book = self._book
        if (visit := await self._visit()) is None:
            return
        trials = later_trials(self._server, visit, may_fire=book.is_good(Check.SHARED_BOARD))
        if second_login := trials.pop(Check.SECOND_LOGIN, None):
            await self._try(Check.SECOND_LOGIN, second_login)
        await self._try(Check.LOG, self._log)
        can_win = book.is_good(Check.WIN_LISTED)
        if can_win and all(map(book.is_good, (Check.SHARED_BOARD, Check.REPEAT))):
            await self._ready_for_a_game()
            await self._try(Check.RACE, self._race)
        if book.has_failed(Check.SECOND_GAME):
            await self._process.restart()
        for check, trial in trials.items():
            await self._try(check, trial)
        if can_win:
            # This is last, since a server may not start again on the files that it has written.
            await self._ready_for_a_game()
            await self._try(Check.CRASH, self._crash)
            book.record(Check.POINTS, passed(self._points()))

    async def _visit(self) -> Visit | None:
        """Play a game. If a fault keeps other rows from being tried, restart and avoid
        that fault.
        """
        book, avoiding = self._book, set[Check]()
        while True:
            await self._process.restart()
            visit = Visit(self._server, avoiding)
            if not await visit.log_in(_no_hint):
                return None
            await visit.play()
            team, sweep = visit.team, visit.sweep
            if sweep and sweep.ending and (winner := sweep.ending.shooter) in team.after:
                then, now = (score_of(winner, at[winner]) for at in (team.before, team.after))
                self._gains.append((now.gain_since(then), sweep))
            faults = set(filter(book.has_failed, HAZARDS))
            untried = [
                row
                for row in (*HAZARDS, Check.WON)
                if not (book.is_good(row) or book.has_failed(row))
            ]
            if not untried or faults <= avoiding:
                return visit
            avoiding = faults

    async def _try(self, check: Check, trial: Trial) -> None:
        if (finding := await trial()) is None:
            await self._process.restart()
            finding = await trial()
        finding = finding or skipped("this could not be tried, even after a restart")
        if finding.result is not Result.SKIPPED or check not in EXTRAS:
            self._book.record(check, finding)

    async def _ready_for_a_game(self) -> None:
        needs = (Check.SECOND_GAME, Check.DISCONNECT, Check.RACE, Check.TEAM_WON)
        if any(map(self._book.has_failed, needs)):
            await self._process.restart()

    async def _log(self) -> Finding | None:
        # The name is random, so that no file that was handed in can hold it already.
        name = "guest" + "".join(secrets.choice(ascii_lowercase) for _ in range(4))
        caller = Caller(self._server, name)
        is_admitted = await caller.is_admitted()
        await caller.leave()
        if not is_admitted:
            return None
        await self._server.patience.pause()
        if not self._process.files_naming(name):
            await self._server.patience.pause(1 / 2)
        if files := self._process.files_naming(name):
            return passed(f"a new login is named in {', '.join(files[:5])}")
        return passed("no file that the server wrote in its folder names a new login")

    async def _score(self, name: str) -> Score | None:
        """Read a score on a separate connection, since some servers take no NEW after a LEADER."""
        caller = Caller(self._server, name)
        try:
            return await _score_now(caller) if await caller.is_admitted() else None
        finally:
            await caller.leave()

    async def _race(self) -> Finding | None:
        server = self._server
        pair = [Caller(server, f"racer{role}", role) for role in ("one", "two")]
        names = [*(caller.name for caller in pair), server.names[0]]
        before = [await self._score(name) for name in names]
        try:
            tasks = [await caller.join_afresh() for caller in pair]
            if not (tasks[0] and tasks[1] and all(before)):
                return None
            if not (
                cells := await _fire_in_step(pair, Sweep(server, pair[0], tasks[0]), server.rng)
            ):
                return skipped("the game was not won")
            await server.patience.pause(1 / 3)
            after = [await _score_now(caller) for caller in pair]
        except NoReply as instead:
            return self._book.with_last_lines(failed(f"while both fired: {instead}"))
        finally:
            for caller in pair:
                await caller.leave()
        after.append(await self._score(names[-1]))
        scores = [(then, now) for then, now in zip(before, after, strict=True) if then and now]
        if len(scores) < len(names):
            return skipped("LEADER was not answered")
        return await self._judge_race(scores[:2], *scores[2], cells)

    async def _judge_race(
        self, pair: list[tuple[Score, Score]], was: Score, now: Score, cells: int
    ) -> Finding:
        if now.has_fallen_since(was) and self._book.is_good(Check.SECOND_LOGIN):
            return failed(f"an earlier winner's score went from {was} to {now}")
        gains = [later.gain_since(earlier) for earlier, later in pair]
        if self._book.is_good(Check.TEAM_LISTED) and any(gains) and not all(gains):
            return failed("only one of the two was credited")
        if 2 in gains and await self._is_worth_1(cells):
            return failed("a win is worth 1, but this one was credited twice")
        return passed("two players who win at once overwrite nothing")

    async def _is_worth_1(self, cells_opened: int) -> bool:
        """Whether every win adds 1, even one so quick that points for speed would show."""
        caller = Caller(self._server, self._server.names[0])
        answer = False
        for _ in range(2 * _GAMES_TO_SCORE):
            if answer or any(gain != 1 for gain, _ in self._gains):
                break
            if not await self._win_again(caller):
                break
            gain, sweep = self._gains[-1]
            answer = gain == 1 and len(sweep.evidence.open_cells) + 1 <= cells_opened
        await caller.leave()
        return answer

    async def _win_again(self, caller: Caller) -> tuple[Score, Score] | None:
        """Win another game, and return the score before and after. The winner is left connected."""
        before = await self._score(caller.name) if self._book.has_failed(Check.NEW) else None
        if not await caller.is_admitted():
            return None
        with suppress(NoReply):
            before = before or await _score_now(caller)
            sweep = Sweep(self._server, caller, await caller.join())
            await sweep.play_out()
            await self._server.patience.pause(1 / 3)
            if before and sweep.ending and (after := await _score_now(caller)):
                self._gains.append((after.gain_since(before), sweep))
                return before, after
        await caller.leave()
        return None

    async def _crash(self) -> Finding | None:
        name = self._server.names[0]
        caller = Caller(self._server, name)
        plays_on = self._book.is_good(Check.SECOND_GAME)
        for _ in range(_GAMES_TO_SCORE):
            if (scores := await self._win_again(caller)) is None:
                return None
            before, after = scores
            if after.has_risen_since(before) or not (plays_on and after.entries):
                break
        else:
            self._book.record(Check.WINS_ADD_UP, failed(f"the score went from {before} to {after}"))
        # The winner stays connected, since a server may save only when a client leaves.
        await self._process.restart()
        caller.probe.close()
        try:
            now = await self._score(name)
        except DiedStarting as stop:
            return failed(f"started again, {stop}", "It cannot read the files that it has written.")
        if now is None:
            return failed("after the restart, LEADER is not answered")
        if now.has_fallen_since(after):
            return failed(f"the winner's score was {after}, and after the restart it is {now}")
        return passed("a win survives kill -9")

    def _points(self) -> str:
        return "; ".join(
            f"a win with {counted(len(sweep.evidence.open_cells) + 1, 'cell')} open on "
            f"{sweep.evidence.board.height} by {sweep.evidence.board.width} added {gain}"
            for gain, sweep in self._gains
        )


async def _score_now(caller: Caller) -> Score | None:
    with suppress(NoReply):
        if (leaders := await caller.ask_leaderboard()).kind == Response.LEADER:
            return score_of(caller, leaders)
    return None


async def _fire_in_step(pair: list[Caller], sweep: Sweep, rng: Random) -> int:
    """Have both players fire at each cell at the same moment, since any cell may be the last.

    Returns how many cells were open when they won, or 0 if they did not win.
    """
    await sweep.open_a_cell()
    if sweep.ending:
        return 0
    board = sweep.evidence.board
    hidden = [square for square in board.squares() if not board.is_open(square)]
    rng.shuffle(hidden)
    for opened, square in enumerate(hidden, start=len(sweep.evidence.open_cells) + 1):

        def fits(reply: Reply, square: Square = square) -> bool:
            mark = KnownBoard.of(reply.image).mark(square)
            return reply.kind != Response.TASK or mark != board.mark(square)

        for caller in pair:
            caller.send(sweep.request_for(square))
        replies = [await caller.answer(fits) for caller in pair]
        if any(map(_WON, replies)):
            return opened
    return 0
