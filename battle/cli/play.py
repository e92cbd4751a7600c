"""`battleship play`: joins the session to a server, a screen and a keyboard."""

import argparse
import asyncio
import os
import signal
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred

from battle.cli.server_options import add_tls_arguments, chosen_trust
from battle.common.refusal import Refusal
from battle.coop.client.address import DEFAULT_HOST, Address, parse_address
from battle.coop.client.dialling import UNANSWERED, dial
from battle.coop.client.link import REPLY_SECONDS
from battle.coop.client.play_session import PlaySession
from battle.coop.client.port_hint import port_hint
from battle.coop.client.running import run_on_reactor
from battle.coop.client.script import feed, read_chunks, split_lines
from battle.coop.client.tls import Trust
from battle.coop.client.transcript import Transcript, open_console
from battle.wire.coop import DEFAULT_PORT

STDIN = 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "server",
        nargs="?",
        default=DEFAULT_HOST,
        metavar="HOST[:PORT]",
        help=f"the server (default: {DEFAULT_HOST}:{DEFAULT_PORT})",
    )
    parser.add_argument("--name", help="play under this name, without being asked")
    parser.add_argument(
        "--origin",
        type=int,
        choices=(0, 1),
        default=0,
        help="the number that the server gives its first row and column (default: 0)",
    )
    add_tls_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt):
        run_on_reactor(lambda reactor: _play(reactor, arguments))
    return 0


async def _play(reactor: Any, arguments: argparse.Namespace) -> None:
    address, trust = parse_address(arguments.server), chosen_trust(arguments)
    try:
        await _visit(reactor, address, trust, arguments)
    except Refusal as refusal:
        if refusal.code == UNANSWERED and (hint := await port_hint(reactor, address, bool(trust))):
            raise Refusal(refusal.code, f"{refusal.message} {hint}") from None
        raise


async def _visit(
    reactor: Any, address: Address, trust: Trust | None, arguments: argparse.Namespace
) -> None:
    connect = partial(dial, reactor, address, trust=trust, seconds=REPLY_SECONDS)
    console, attended = open_console(), os.isatty(STDIN)
    terminal = None
    if attended and console.is_terminal and not console.is_dumb_terminal:
        # This is imported late, so that scripts do not wait for prompt_toolkit to load.
        from battle.coop.client.terminal import Terminal

        terminal = Terminal(console)
    screen = terminal or Transcript(console, typed_visibly=attended and console.is_terminal)
    session = PlaySession(
        reactor,
        screen,
        connect,
        server=str(address),
        name=arguments.name,
        origin=arguments.origin,
        attended=attended,
    )

    def leave_soon(*_: object) -> None:
        reactor.callFromThread(session.leave)

    console.gone_quiet = leave_soon
    await connect(session)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave_soon)
    keys = None
    if terminal:
        reading = terminal.read_keys(session.line_typed, session.leave)
        keys = asyncio.get_event_loop().create_task(reading)
        keys.add_done_callback(lambda _: session.leave())
    else:
        feed(reactor, split_lines(read_chunks(STDIN)), session)
    try:
        await session.finished
    finally:
        if keys:
            # The terminal gets its modes back before the last line is printed.
            keys.cancel()
            await Deferred.fromFuture(asyncio.gather(keys, return_exceptions=True))
        screen.close()
    console.raise_any_fault()
