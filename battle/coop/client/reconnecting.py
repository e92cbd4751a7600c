"""Brings a player who was cut off back to where they were."""

from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.common.names import name_key
from battle.common.refusal import Refusal
from battle.coop.client import game_fate
from battle.coop.client.known_board import KnownBoard
from battle.coop.client.link import REPLY_SECONDS, Connect, Link, name_request
from battle.coop.client.probe import NoReply, Probe
from battle.coop.client.replies import LeaderEntry, Reply
from battle.people.bans import BANNED
from battle.wire.coop import FOR_ONE_CLASS, WELCOME, WON_WHILE_AWAY
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

# This is time enough for a server to reboot, or for a laptop to find the next access point.
RECONNECT_SECONDS = 300
# The pause before each try doubles, so that a whole class does not hammer a server that is down.
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 4


class GameLeft(NamedTuple):
    """`standings` is the leaderboard as it stood during that game, if we have it."""

    board: KnownBoard
    standings: tuple[LeaderEntry, ...] | None


class Comeback(NamedTuple):
    """With a `task`, the reply to NEW, the player is in a game, and otherwise at the menu."""

    link: Link
    news: str
    won: bool = False
    task: Reply | None = None


async def reconnect(
    clock: IReactorTime, connect: Connect, name: str, game: GameLeft | None
) -> Comeback:
    give_up_at, pause = clock.seconds() + RECONNECT_SECONDS, _FIRST_PAUSE_SECONDS
    while True:
        await deferLater(clock, pause)
        probe = Probe(clock)
        try:
            await connect(probe)
            return await _come_back(probe, name, game)
        except (Refusal, NoReply) as setback:
            probe.close()
            if str(setback).startswith((BANNED, FOR_ONE_CLASS)):
                raise Refusal("gone", str(setback)) from None
            if clock.seconds() >= give_up_at:
                why = f"Gave up reconnecting after {RECONNECT_SECONDS // 60} minutes: {setback}"
                raise Refusal("gone", why) from None
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


async def _come_back(probe: Probe, name: str, game: GameLeft | None) -> Comeback:
    greeting = await _ask(probe, name_request(name), Response.GREETING)
    link = probe.link
    assert link is not None
    if game is None:
        return Comeback(link, "Reconnected.")
    for line in greeting.text:
        if line.startswith(WON_WHILE_AWAY):
            return Comeback(link, line, won=True)
    # Check for a win before sending NEW, which would start another game that nobody asked for.
    if game.standings is not None:
        leaders = await _ask(probe, Request(operationType=Request.LEADER), Response.LEADER)
        winners = game_fate.new_winners(game.standings, leaders.standings)
        if name_key(_greeted_as(greeting) or name) in winners:
            return Comeback(link, game_fate.WON_AND_COUNTED, won=True)
        if winners:
            return Comeback(link, game_fate.WON_WITHOUT_YOU)
    task = await _ask(probe, Request(operationType=Request.NEW), Response.TASK)
    return Comeback(link, game_fate.compare_boards(game.board, task.image), task=task)


def _greeted_as(greeting: Reply) -> str | None:
    first = next(iter(greeting.text), "")
    return first.removeprefix(WELCOME).rpartition("!")[0] if first.startswith(WELCOME) else None


async def _ask(probe: Probe, request: Request, expected: Response.ResponseType) -> Reply:
    reply = await probe.ask(request, seconds=REPLY_SECONDS)
    if reply.kind != expected:
        raise NoReply(reply.sentence or "the server refused")
    return reply
