"""The ways in which a client can leave, after each of which the server must go on."""

from contextlib import suppress
from itertools import product

from battle.coop.client.probe import NoReply
from battle.coop.grading.checks import Check
from battle.coop.grading.findings import Finding, dialect, failed, passed
from battle.coop.grading.servers import verdicts
from battle.coop.grading.servers.caller import Caller, ServerUnderTest
from battle.coop.grading.servers.sweep import Sweep
from battle.wire.generated.response_pb2 import Response

_WRITING_TO_THE_DEAD = (
    "Writing to the client that left throws, in the thread of the one who fired. Catch that for "
    "each client, and take it off the game's list."
)


async def judge_quit(caller: Caller) -> Finding:
    try:
        reply = await caller.quit()
    except NoReply as instead:
        return failed(str(instead)) if caller.probe.fault else dialect(f"no BYE: {instead}")
    finally:
        caller.probe.close()
    return passed("BYE") if reply.kind == Response.BYE else verdicts.wrong_type(reply, "BYE")


async def after_quit(server: ServerUnderTest, *, in_game: bool) -> Finding | None:
    """Whether the server goes on after a QUIT, or None if it was not serving to begin with."""
    leaver = Caller(server, server.names[0])
    if not await leaver.is_admitted():
        leaver.probe.close()
        return None
    if in_game:
        await _join(server, leaver)
    if Check.QUIT not in server.book.findings:
        server.book.record(Check.QUIT, await judge_quit(leaver))
    await leaver.leave()
    return await still_serves(server)


async def still_serves(server: ServerUnderTest) -> Finding:
    caller = Caller(server, server.names[0])
    failure = await _admit_next(server, caller, "after QUIT")
    await caller.leave()
    return failure or passed("the server greets the next client")


async def after_disconnects(server: ServerUnderTest, *, may_fire: bool) -> Finding | None:
    """Whether the server outlives closes and resets, or None if it was not serving.

    The client whose login shows the server to be alive is the next to vanish, so no QUIT is sent in
    between.
    """
    # The leaver has the role of teammate, since that role asks our own server for pushes.
    leaver, stayer = Caller(server, server.names[1], "teammate"), Caller(server, server.names[0])
    if server.given_names:
        leaver.name = stayer.name
    if not await leaver.is_admitted():
        leaver.probe.close()
        return None
    task = await stayer.join_afresh() if may_fire else None
    sweep = Sweep(server, stayer, task) if task else None
    failure = None
    for reset, in_game in product((False, True), repeat=2):
        when = (
            f"after a {'reset' if reset else 'close'} {'in a game' if in_game else 'at the menu'}"
        )
        if in_game:
            await _join(server, leaver)
        leaver.vanish(reset=reset)
        failure = await _admit_next(server, leaver, when)
        if sweep and in_game and not failure:
            failure = await _fire_on(server, sweep, when)
        if failure:
            break
    for caller in (leaver, stayer):
        await caller.leave()
    return failure or passed("it goes on after a close and a reset, at the menu and in a game")


async def _admit_next(server: ServerUnderTest, caller: Caller, when: str) -> Finding | None:
    """Log the caller in again. Returns a failure if it is not greeted, and otherwise None."""
    # A server takes a moment to die, and some take another to listen again.
    for _ in range(2):
        await server.patience.pause()
        try:
            if (await caller.enter()).kind == Response.GREETING:
                return None
            trouble = "its NAME was refused"
        except NoReply as instead:
            trouble = str(instead)
        if caller.probe.is_open:
            break
    caller.probe.close()
    return server.book.with_last_lines(failed(f"{when}, the next client: {trouble}"))


async def _join(server: ServerUnderTest, caller: Caller) -> None:
    if not server.book.has_failed(Check.NEW):
        with suppress(NoReply):
            await caller.join()


async def _fire_on(server: ServerUnderTest, sweep: Sweep, when: str) -> Finding | None:
    """Only a second write to a closed connection fails, so the player who stays fires twice."""
    try:
        for _ in range(2):
            if not sweep.ending:
                await sweep.fire_at_next()
                await server.patience.one_slice()
    except NoReply as instead:
        failure = failed(f"{when}, a teammate's shot: {instead}", _WRITING_TO_THE_DEAD)
        return server.book.with_last_lines(failure)
    return None
