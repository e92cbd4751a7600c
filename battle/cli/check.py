"""`battleship check`: tests servers against the co-op protocol."""

import argparse
from functools import partial
from random import Random
from typing import Any

from battle.cli.server_options import add_tls_arguments, chosen_trust
from battle.coop.client.address import parse_address
from battle.coop.client.dialling import dial
from battle.coop.client.port_hint import port_hint
from battle.coop.client.probe import STEP_SECONDS
from battle.coop.client.running import run_on_reactor
from battle.coop.client.transcript import open_console
from battle.coop.grading.findings import is_sound
from battle.coop.grading.report import as_json, print_table
from battle.coop.grading.visit import check_server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("servers", nargs="+", metavar="HOST[:PORT]", help="the servers to test")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument(
        "--finish",
        action="store_true",
        help="play out a game that already has open cells, though others may be in it",
    )
    add_tls_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return run_on_reactor(lambda reactor: _check(reactor, arguments))


async def _check(reactor: Any, arguments: argparse.Namespace) -> int:
    addresses = [parse_address(server) for server in arguments.servers]
    trust, console = chosen_trust(arguments), open_console()
    reports = []
    # One at a time, since two addresses may lead to the same game.
    for address in addresses:
        connect = partial(dial, reactor, address, trust=trust, seconds=STEP_SECONDS)
        hint = partial(port_hint, reactor, address, used_tls=trust is not None)
        findings = await check_server(reactor, connect, hint, Random(), finish=arguments.finish)
        reports.append((str(address), findings))
        if not arguments.json:
            if len(reports) > 1:
                console.line()
            print_table(console, *reports[-1])
    if arguments.json:
        console.out(as_json(reports))
    console.raise_any_fault()
    return 0 if all(is_sound(findings) for _, findings in reports) else 1
