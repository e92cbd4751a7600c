"""A client's rows. Each is judged by what it sends, prints and does, and never by its wording."""

from collections.abc import Awaitable, Callable
from functools import partial

from battle.coop.grading.checks import Check, Side, checks_of
from battle.coop.grading.clients.client_under_test import CannotReach, ClientUnderTest, Where
from battle.coop.grading.clients.scripted_server import (
    ERROR_WORD,
    LISTED_NAMES,
    NAMES_IN_TEXT,
    ScriptedServer,
    ShotAnswer,
)
from battle.coop.grading.clients.shot_finding import find_spelling
from battle.coop.grading.clients.spellings import CELLS, Spelling
from battle.coop.grading.clients.typist import Typist
from battle.coop.grading.findings import (
    Finding,
    Findings,
    Stopped,
    dialect,
    failed,
    is_good,
    passed,
    skipped,
    unless,
)
from battle.coop.grading.patience import TRAILING
from battle.coop.grading.pictures import shows_board
from battle.wire.generated.request_pb2 import Request

_CHOICES = (("1", Request.LEADER), ("2", Request.NEW))
_NONSENSE = ("banana", "", "99")
_NEVER_PRINTS = skipped("nothing that it prints has reached us: does it flush its output?")


async def check_client(client: ClientUnderTest, given: Spelling | None) -> Findings:
    book = client.book
    trials: list[tuple[Check, Callable[[ClientUnderTest], Awaitable[Finding]]]] = [
        (Check.MENU, _menu),
        (Check.SENDS_SHOT, partial(find_spelling, given=given)),
        (Check.SHOWS_BOARD, _board),
        (Check.SHOWS_PUSH, _push),
        (Check.TAKES_ERROR, _error),
        (Check.TAKES_WON, _won),
        (Check.EXITS, _exit),
        (Check.QUITS, _quit),
        (Check.NONSENSE, partial(_nonsense, place=Where.MENU)),
        (Check.SERVER_GONE, partial(_server_gone, place=Where.MENU)),
        (Check.NONSENSE, partial(_nonsense, place=Where.GAME)),
        (Check.SERVER_GONE, partial(_server_gone, place=Where.GAME)),
    ]
    otherwise = skipped("its menu did not send LEADER")
    try:
        for check, trial in trials:
            try:
                book.record(check, await trial(client))
            except CannotReach as obstacle:
                book.record(check, skipped(str(obstacle)))
    except Stopped as stop:
        otherwise = book.with_last_lines(skipped(str(stop)))
    finally:
        await client.close()
    return book.complete(checks_of(Side.CLIENT), otherwise)


async def _menu(client: ClientUnderTest) -> Finding:
    book, faults = client.book, []
    client.play_key = None
    typist = await client.reach(Where.MENU)
    for key, operation in _CHOICES:
        is_fresh = len(typist.server.requests) == 1
        if not await typist.insist([key], operation):
            when = "" if is_fresh else " after the leaderboard"
            faults.append(book.with_last_lines(failed(f"for {key}{when}, {typist.outcome}")))
            if not is_fresh:
                typist = await client.reach(Where.MENU)
                await typist.insist([key], operation)
        # Note which key begins a game, so that the other rows can be tried even if the menu's
        # choices are in another order.
        if typist.request(Request.NEW):
            client.play_key = key
        if typist.request(Request.LEADER):
            book.record(Check.SHOWS_LEADERS, await _leaders(typist))
        if key == "1" and not book.is_good(Check.SHOWS_LEADERS):
            typist = await client.reach(Where.MENU)
    if client.play_key == "2":
        await typist.settle()
        client.place = Where.GAME
        if typist.trouble:
            book.record(Check.SHOWS_BOARD, failed(f"given the first board, {typist.trouble}"))
    return faults[0] if faults else passed("1 sends LEADER, and 2 sends NEW")


async def _leaders(typist: Typist) -> Finding:
    def missing(names: tuple[str, ...]) -> list[str]:
        return [name for name in names if name.lower() not in typist.printed.lower()]

    await typist.wait_for(lambda: not (missing(LISTED_NAMES) and missing(NAMES_IN_TEXT)))
    await typist.settle()
    if not missing(LISTED_NAMES):
        return passed("it prints every name")
    if not missing(NAMES_IN_TEXT):
        return dialect("it prints a leaderboard that comes as text, but not the entries")
    if not typist.run.printed:
        return _NEVER_PRINTS
    return failed(typist.trouble or f"it did not print {', '.join(missing(LISTED_NAMES))}")


async def _shot(client: ClientUnderTest, answer: ShotAnswer) -> Typist:
    """Have the client fire a shot, which the scripted server answers with `answer`."""
    typist = await client.reach(Where.GAME)
    typist.server.next_answer = answer
    if client.spelling is None:
        client.place = Where.GAME
    if not await client.fire(typist):
        raise CannotReach(f"it fired no shot: {typist.outcome}")
    return typist


async def _board(client: ClientUnderTest) -> Finding:
    typist = await _shot(client, ScriptedServer.hit)
    image, before = list(typist.server.image), typist.server.previous_image
    is_shown = await typist.wait_for(lambda: shows_board(typist.printed, image, before))
    client.place = Where.GAME
    if is_shown:
        return passed("it prints the new board")
    if not typist.run.printed:
        return _NEVER_PRINTS
    if shows_board(typist.printed, before, image):
        return failed("it printed the board as it was before the shot")
    if typist.trouble or len(typist.printed.strip().splitlines()) < len(image):
        return failed(typist.trouble or "it printed no board")
    return skipped("we cannot recognise the board in what it printed: see the transcript")


async def _push(client: ClientUnderTest) -> Finding:
    typist = await client.reach(Where.GAME)
    await typist.begin_step()
    typist.server.push()
    image, before = typist.server.image, typist.server.previous_image
    if await typist.wait_for(lambda: shows_board(typist.printed, image, before)):
        client.place = Where.GAME
        return passed("it prints a pushed board with no key pressed")
    if not typist.run.printed:
        return _NEVER_PRINTS
    if typist.trouble or not typist.printed.strip():
        return failed(typist.trouble or "it printed nothing")
    if client.book.is_good(Check.SHOWS_BOARD):
        return failed("it printed something, but not the new board")
    return skipped("it printed something, in which we cannot recognise the board")


async def _error(client: ClientUnderTest) -> Finding:
    typist = await _shot(client, ScriptedServer.error)
    is_shown = await typist.wait_for(lambda: ERROR_WORD in typist.printed.lower())
    await typist.settle()
    if typist.trouble:
        return failed(typist.trouble)
    if sum(each.operationType == Request.ROWCOL for each in typist.sent) > 1:
        return failed("it sent the refused shot again, without asking its player")
    quirks = {"it does not show an ERROR's message": not is_shown}
    if await client.fire(typist):
        client.place = Where.GAME
    else:
        typist = await _shot(client, ScriptedServer.error)
        if not await typist.insist([client.play_key or ""], Request.NEW):
            return failed(f"it then took neither a shot nor a choice: {typist.outcome}")
        quirks["an ERROR takes it back to its menu"] = True
    return unless(quirks, "it shows the message, and the game goes on")


async def _won(client: ClientUnderTest) -> Finding:
    typist = await _shot(client, ScriptedServer.won)
    if not client.book.is_good(Check.MENU):
        return skipped("its menu does not work before a game either")
    # If the client failed to show a leaderboard, it has lost that requirement already, so that
    # choice is skipped here.
    for key, operation in _CHOICES[client.book.has_failed(Check.SHOWS_LEADERS) :]:
        await typist.settle()
        if typist.trouble or not await typist.insist([key], operation):
            return failed(typist.trouble or f"for {key}, {typist.outcome}")
    client.place = Where.GAME
    return passed("the menu comes back after WON")


async def _quit(client: ClientUnderTest) -> Finding:
    return await _leave(client, Where.MENU, ["3"])


async def _exit(client: ClientUnderTest) -> Finding:
    lines = client.spelling.lines(CELLS[-1]) if client.spelling else [""]
    for typed in range(len(lines)):
        finding = await _leave(client, Where.GAME, [*lines[:typed], "exit"])
        where = "" if len(lines) == 1 else f"on line {typed + 1} of a shot, "
        if not client.book.record(Check.EXITS, finding._replace(detail=where + finding.detail)):
            break
    return client.book.findings[Check.EXITS]


async def _leave(client: ClientUnderTest, place: Where, lines: list[str]) -> Finding:
    typist = await client.reach(place)
    await typist.type(lines)
    await typist.wait_for(lambda: typist.trouble)
    if typist.trouble or typist.stack_trace:
        return _judge_ending(typist)
    failure = client.book.with_last_lines(failed(f"{typist.outcome}, and it is still running"))
    if typist.request(Request.ROWCOL):
        return failure
    if place is Where.GAME:
        if await typist.enter(["1"], Request.LEADER):
            return dialect("it returns to its menu")
        typist = await client.reach(place)
        await typist.type(lines)
    # The client may have asked whether we are sure, so say yes.
    await typist.type(["y"])
    await typist.wait_for(lambda: typist.trouble)
    return ending if is_good(ending := _judge_ending(typist)) else failure


def _judge_ending(typist: Typist) -> Finding:
    if typist.stack_trace or typist.run.status != 0:
        return failed(typist.trouble or "it printed a stack trace")
    said_quit = any(each.operationType == Request.QUIT for each in typist.server.requests)
    return unless({"it leaves without QUIT": not said_quit}, "it ends with status 0")


async def _nonsense(client: ClientUnderTest, place: Where) -> Finding:
    typist = await client.reach(place)
    where = "at the menu" if place is Where.MENU else "in a game"
    traces = []
    for line in _NONSENSE:
        await typist.type([line])
        await typist.settle()
        traces += typist.stack_trace
        if typist.trouble:
            return failed(f'for "{line}" {where}, {typist.trouble}')
    # Type something valid too. Only an answer to that shows that the client is not about to crash.
    if place is Where.MENU:
        await typist.insist(["1"], Request.LEADER)
    elif client.spelling:
        await client.fire(typist)
    else:
        await typist.wait_for(lambda: typist.trouble)
    had_to_answer = place is Where.MENU and client.book.is_good(Check.MENU)
    if not typist.sent and (typist.trouble or had_to_answer or (traces and client.spelling)):
        return failed(f"after nonsense {where}, {typist.trouble or 'it takes no more input'}")
    if client.book.is_good(Check.MENU) and client.book.is_good(Check.SHOWS_LEADERS):
        client.place = place
    return passed("nonsense does not crash it")


async def _server_gone(client: ClientUnderTest, place: Where) -> Finding:
    typist = await client.reach(place)
    where = "at the menu" if place is Where.MENU else "in a game"
    await typist.begin_step()
    typist.note("server", "closes the connection, and stops listening")
    typist.server.go_away()
    await typist.wait_for(lambda: typist.trouble, TRAILING)
    if not typist.trouble:
        in_game = place is Where.GAME and client.spelling
        await typist.type(in_game.lines(CELLS[-1]) if in_game else ["1"], goes_on=True)
    spins = await typist.spins()
    status = typist.run.status
    if typist.stack_trace or (typist.trouble and (status is None or status < 0)):
        return failed(f"{where}, {typist.trouble or 'it printed a stack trace'}")
    if spins:
        finding = client.book.with_last_lines(failed(f"{where}, it spins in an endless loop"))
        # A client that polls for input is always busy, which is no fault. So it fails only if it
        # does not spin with the server there too.
        if not await (await client.reach(place)).spins():
            return finding
    return passed("a lost server does not crash it")
