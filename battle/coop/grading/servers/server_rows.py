"""The order in which a server is tested. What may kill it comes last."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from battle.coop.client.replies import Reply
from battle.coop.grading.checks import Check, Side, checks_of
from battle.coop.grading.findings import Casebook, Finding, Findings, skipped
from battle.coop.grading.servers.caller import Hint, ServerUnderTest
from battle.coop.grading.servers.departures import after_disconnects, after_quit, still_serves
from battle.coop.grading.servers.visit import Visit

# One row's test. It returns None if the server let nobody in, so that nothing could be tried.
Trial = Callable[[], Awaitable[Finding | None]]

_IN_PROGRESS = skipped("the board has open cells: --finish goes ahead")
_NEEDED_BY_ALL = (Check.CONNECT, Check.NAME)
_TO_WIN = (Check.NEW, Check.ROWCOL, Check.WON)
_TO_SCORE = (Check.LEADER, *_TO_WIN, Check.WIN_LISTED)
_NEEDS = {
    Check.JOIN: (Check.SHARED_BOARD,),
    Check.PUSH: (Check.SHARED_BOARD,),
    Check.TEAM_WON: (Check.SHARED_BOARD, *_TO_WIN),
    Check.TEAM_LISTED: (Check.SHARED_BOARD, *_TO_SCORE),
    Check.SECOND_GAME: _TO_WIN,
    **dict.fromkeys((Check.WIN_LISTED, Check.SECOND_LOGIN, Check.CRASH), _TO_SCORE),
    **dict.fromkeys((Check.AFTER_EXIT, Check.DISCONNECT), (Check.AFTER_QUIT,)),
}


async def _at_once(greeting: Reply) -> None:
    pass


async def check_server(
    server: ServerUnderTest, hint: Hint, wait_turn: Callable[[Reply], Awaitable[None]] = _at_once
) -> Findings:
    """Try every row of `check`. `wait_turn` gets the greeting, and returns when we may play."""
    book, visit = server.book, Visit(server)
    if greeting := await visit.log_in(hint):
        await wait_turn(greeting)
        await visit.play()
        if visit.found_a_game_in_progress:
            return book.complete(checks_of(Side.SERVER), _IN_PROGRESS)
        await _after_the_game(server, visit)
    return complete(book, checks_of(Side.SERVER))


async def _after_the_game(server: ServerUnderTest, visit: Visit) -> None:
    book = server.book
    if Check.QUIT not in book.findings:
        return
    # The visit ended with a QUIT, so first check that the server outlived that one.
    if not book.record(Check.AFTER_QUIT, await still_serves(server)):
        return
    for check, trial in later_trials(server, visit, may_fire=False).items():
        if (finding := await trial()) is None:
            return
        book.record(check, finding)


def later_trials(server: ServerUnderTest, visit: Visit, *, may_fire: bool) -> dict[Check, Trial]:
    trials: dict[Check, Trial] = {}
    if visit.team.after:
        trials[Check.SECOND_LOGIN] = visit.team.second_login
    return trials | {
        Check.AFTER_QUIT: partial(after_quit, server, in_game=False),
        Check.AFTER_EXIT: partial(after_quit, server, in_game=True),
        Check.DISCONNECT: partial(after_disconnects, server, may_fire=may_fire),
    }


def complete(book: Casebook, checks: Iterable[Check]) -> Findings:
    """A finding for every check. One that was not tried names the earlier row that prevented it."""

    def not_reached(check: Check) -> Finding:
        needs = [*_NEEDED_BY_ALL, *_NEEDS.get(check, ()), *checks_of(Side.SERVER)]
        for need in needs:
            if book.has_failed(need):
                return skipped(f'not reached, since the server failed "{need.title}"')
            if need in book.findings and not book.is_good(need):
                return skipped(book.findings[need].detail)
        return skipped("the game ended first")

    return {check: book.findings.get(check) or not_reached(check) for check in checks}
