"""`battleship arena`: the options and the progress bar that every game's arena shares."""

import argparse
from collections.abc import Iterable
from random import randrange

from rich.console import Console
from rich.progress import track

from battle.bots import LEVELS
from battle.cli import fleet_arena
from battle.rules.fleets import RULE_SETS
from battle.rules.text import printable

# Days of play, and the results still fit in memory.
MAX_GAMES = 10_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = "default: %(default)s"
    parser.add_argument(
        "--rules", type=str.lower, choices=RULE_SETS, default="classic", help=default
    )
    parser.add_argument("--level", type=str.lower, choices=LEVELS, default="hard", help=default)
    parser.add_argument("--games", type=_game_count, default=200, metavar="N", help=default)
    parser.add_argument("--seed", type=printable, help="any text; repeats a run")


def run(arguments: argparse.Namespace) -> int:
    seed = arguments.seed or str(randrange(1_000_000))
    games = _with_progress(arguments.games)
    for line in fleet_arena.report(RULE_SETS[arguments.rules], arguments.level, games, seed):
        print(line)
    return 0


def _with_progress(games: int) -> Iterable[int]:
    console = Console(stderr=True)
    return track(
        range(games),
        "Playing",
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal,
    )


def _game_count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MAX_GAMES:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {MAX_GAMES:,}")
    return int(text)
