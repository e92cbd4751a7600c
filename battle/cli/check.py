"""`battleship check`: tests servers against the co-op protocol."""

import argparse
import ipaddress
import socket
from collections import defaultdict
from contextlib import AsyncExitStack
from functools import partial
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.threads import deferToThread

from battle.cli.patience import add_patience_argument
from battle.cli.server_options import add_tls_arguments, chosen_trust
from battle.common.refusal import Refusal
from battle.coop.client.address import Address, parse_address
from battle.coop.client.dialling import dial
from battle.coop.client.port_hint import port_hint
from battle.coop.client.replies import Reply
from battle.coop.client.running import run_on_reactor
from battle.coop.client.tls import Trust
from battle.coop.client.transcript import open_console
from battle.coop.client.typed import typed_name
from battle.coop.grading.findings import Findings
from battle.coop.grading.patience import Patience
from battle.coop.grading.report import as_json, is_ok, print_table
from battle.coop.grading.servers.caller import USUAL_NAMES, ServerUnderTest
from battle.coop.grading.servers.server_rows import check_server
from battle.wire.coop import LIVE_UPDATES_ON

# Every greeting of our own server has these words. It alone has several ports for one game.
_OUR_GREETING = LIVE_UPDATES_ON.removesuffix("on.")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("servers", nargs="+", metavar="HOST[:PORT]", help="the servers to test")
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        help="log in under this name, or with this code; a second is the teammate's",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument(
        "--finish",
        action="store_true",
        help="play out a game that already has open cells, though others may be in it",
    )
    add_patience_argument(parser)
    add_tls_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return run_on_reactor(lambda reactor: _check_all(reactor, arguments))


async def _check_all(reactor: Any, arguments: argparse.Namespace) -> int:
    if len(arguments.name) > len(USUAL_NAMES):
        raise Refusal("bad_option", "Give --name at most twice: for a player and a teammate.")
    addresses = [parse_address(server) for server in arguments.servers]
    names = [typed_name(name) for name in arguments.name]
    trust, console = chosen_trust(arguments), open_console()
    turns: dict[object, DeferredLock] = defaultdict(DeferredLock)
    checks = [
        Deferred.fromCoroutine(_check(reactor, address, trust, names, turns, arguments))
        for address in addresses
    ]
    reports = []
    for address, check in zip(addresses, checks, strict=True):
        reports.append((str(address), await check))
        if not arguments.json:
            if len(reports) > 1:
                console.line()
            print_table(console, *reports[-1])
    if arguments.json:
        console.out(as_json(reports))
    console.raise_any_fault()
    return 0 if all(is_ok(findings) for _, findings in reports) else 1


async def _check(
    reactor: Any,
    address: Address,
    trust: Trust | None,
    names: list[str],
    turns: dict[object, DeferredLock],
    arguments: argparse.Namespace,
) -> Findings:
    """Servers are checked at once, but two addresses that may lead to one game take turns."""
    machine = await deferToThread(_machine, address.host)
    connect = partial(
        dial, reactor, address, trust=trust, seconds=max(3, round(arguments.patience))
    )
    hint = partial(port_hint, reactor, address, used_tls=trust is not None)
    patience = Patience(reactor, arguments.patience)
    server = ServerUnderTest(reactor, connect, patience, Random(), names, arguments.finish)
    async with turns[machine, address.port], AsyncExitStack() as held:

        async def wait_turn(greeting: Reply) -> None:
            if _OUR_GREETING in " ".join(greeting.text):
                await turns[machine].acquire()
                held.callback(turns[machine].release)

        return await check_server(server, hint, wait_turn)


def _machine(host: str) -> str:
    try:
        address = socket.gethostbyname(host)
    except (OSError, UnicodeError):
        return "localhost" if host == "::1" else host
    return "localhost" if ipaddress.ip_address(address).is_loopback else address
