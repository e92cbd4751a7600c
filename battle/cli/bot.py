"""`battleship bot`: a program of one's own as a player on a server."""

import argparse
import ssl
import sys
from contextlib import closing
from pathlib import Path
from random import Random

from battle.arena.bot import Bot, BotFault
from battle.arena.connection import read_url, stay_connected
from battle.arena.naming import default_token_file, name_in, own_name
from battle.arena.online import BotPlan, OnlineBot
from battle.arena.tokens import TokenFile
from battle.bots import LEVELS
from battle.cli.whole_numbers import MAX_GAMES, up_to
from battle.common.codes import clean_code, could_be_student_code, hash_of
from battle.common.names import clean_name
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.rules.fleet.fleets import RULE_SETS
from battle.rules.gomoku.board import RULES_NAME as GOMOKU


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", metavar="COMMAND", help='such as "python my_bot.py"')
    parser.add_argument(
        "url",
        metavar="URL",
        help="the server, such as http://localhost:8080, or a tournament's link",
    )
    player = parser.add_mutually_exclusive_group()
    player.add_argument("--code", help="a student's code, on the server of a class")
    player.add_argument("--name", help="default: the last word of COMMAND, such as my_bot")
    parser.add_argument(
        "--token-file",
        type=Path,
        metavar="FILE",
        help="default: one for each name, in your settings",
    )
    parser.add_argument(
        "--ca", type=Path, metavar="FILE", help="trust the certificates in this PEM file alone"
    )
    games = parser.add_argument_group("outside a tournament")
    games.add_argument(
        "--rules", type=str.lower, choices=[*RULE_SETS, GOMOKU], help="default: classic"
    )
    games.add_argument("--games", type=up_to(MAX_GAMES), metavar="N", help="default: until Ctrl-C")
    opponents = games.add_mutually_exclusive_group()
    opponents.add_argument(
        "--against", type=str.lower, choices=LEVELS, help="play this built-in bot, unrated"
    )
    opponents.add_argument(
        "--mixed", action="store_true", help="also meet people who choose to play bots, unrated"
    )


def run(arguments: argparse.Namespace) -> int:
    url, tournament = read_url(arguments.url)
    plan = _plan(arguments, tournament)
    # A code is a secret, which a file's name must not show, even if it was given as the name.
    is_code = arguments.code or ("-" in plan.name and could_be_student_code(plan.name))
    known_as = hash_of(plan.name)[:8] if is_code else plan.name
    tokens = TokenFile(arguments.token_file or default_token_file(known_as), url)
    tls = _tls(url, arguments.ca)
    try:
        with closing(Bot(arguments.command)) as bot:
            stay_connected(OnlineBot(bot, plan, tokens, Random(), _say), url, tls, _say)
    except BotFault as fault:
        print(f"battleship: {fault}", file=sys.stderr)
        return 1
    return 0


def _plan(arguments: argparse.Namespace, tournament: str | None) -> BotPlan:
    if tournament and (arguments.rules or arguments.games or arguments.against or arguments.mixed):
        raise Refusal("bad_option", "A tournament takes no --rules, --games, --against or --mixed.")
    rules = {"rules": arguments.rules or "classic"}
    if arguments.against:
        next_game = {"playBot": rules | {"level": arguments.against}}
    else:
        next_game = {"quickMatch": rules | {"mixed": arguments.mixed}}
    name, is_chosen = _name(arguments), arguments.name is not None
    return BotPlan(name, next_game, tournament, arguments.games, renames=is_chosen)


def _name(arguments: argparse.Namespace) -> str:
    if arguments.code is not None:
        if not could_be_student_code(arguments.code):
            raise Refusal("bad_option", "That is not a student's code: check it for a typo.")
        # The server takes a student's code in place of a name.
        return clean_code(arguments.code)
    if arguments.name is not None:
        return clean_name(arguments.name)
    return name_in(arguments.command) if arguments.token_file else own_name(arguments.command, _say)


def _tls(url: str, ca_file: Path | None) -> ssl.SSLContext | None:
    if not url.startswith("wss:"):
        if ca_file:
            raise Refusal("bad_option", "--ca needs a URL that begins with https://.")
        return None
    # This is imported late, so that a plain connection does not wait for Twisted and OpenSSL to
    # load.
    from battle.coop.client.tls import standard_context

    return standard_context(ca_file)


def _say(text: str) -> None:
    print(printable(text), flush=True)
