"""`battleship arena`: the options and the progress bar that every game's arena shares."""

import argparse
import os
import sys
from collections.abc import Iterable
from contextlib import closing, nullcontext
from random import randrange

from rich.console import Console
from rich.progress import track

from battle.arena.bot import Bot, BotFault
from battle.arena.contestants import BASELINE
from battle.arena.league import League, play
from battle.bots import LEVELS
from battle.bots.gomoku.levels import THINKING_MS
from battle.cli import bot_arena, fleet_arena, gomoku_arena
from battle.cli.formats import add_formats, prepare_workbook, wants_records
from battle.cli.league_report import LeagueReport
from battle.cli.whole_numbers import MAX_GAMES, up_to
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.rules.fleet.fleets import RULE_SETS
from battle.rules.gomoku.board import RULES_NAME as GOMOKU

# This is an hour, far more than the bot can make use of.
MAX_MOVE_MS = 3_600_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = "default: %(default)s"
    parser.add_argument(
        "--rules", type=str.lower, choices=[*RULE_SETS, GOMOKU], default="classic", help=default
    )
    parser.add_argument(
        "--bot",
        action="append",
        default=[],
        metavar="COMMAND",
        help='measure your own program, such as "python my_bot.py". '
        "Give several, or a level's name among them, and they play each other",
    )
    parser.add_argument(
        "--level",
        action="append",
        default=[],
        type=str.lower,
        choices=LEVELS,
        help="default: hard; with one --bot, the level to compare it with; else an entrant",
    )
    parser.add_argument(
        "--games", type=up_to(MAX_GAMES), default=200, metavar="N", help=f"for each pair; {default}"
    )
    add_formats(parser)
    parser.add_argument(
        "--seed", type=printable, help="any text; repeats a run's fleets or openings"
    )
    parser.add_argument(
        "--move-ms",
        type=up_to(MAX_MOVE_MS),
        metavar="MS",
        help=f"the time for a move, in Gomoku or with --bot; default: {THINKING_MS}",
    )
    gomoku = parser.add_argument_group(f"with --rules {GOMOKU}")
    opponent = gomoku.add_mutually_exclusive_group()
    opponent.add_argument(
        "--against",
        type=str.lower,
        choices=[BASELINE, *LEVELS],
        help=f"default: {BASELINE}",
    )
    opponent.add_argument("--engine", metavar="COMMAND", help="play this Gomocup engine instead")


def run(arguments: argparse.Namespace) -> int:
    seed = arguments.seed or str(randrange(1_000_000))
    # NumPy's threads gain nothing on such small arrays, and their spinning would be counted in the
    # bot's CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if len(arguments.bot) > 1 or len(arguments.level) > 1 or wants_records(arguments):
        _run_league(arguments, seed)
        return 0
    command, level = next(iter(arguments.bot), None), next(iter(arguments.level), None)
    _check_options(arguments)
    try:
        with nullcontext() if command is None else closing(Bot(command)) as bot:
            for line in _report(arguments, bot, level, seed):
                print(line)
    except BotFault as fault:
        sys.stdout.flush()
        print(f"battleship: {fault}", file=sys.stderr)
        return 1
    return 0


def _run_league(arguments: argparse.Namespace, seed: str) -> None:
    entrants = [*arguments.bot, *arguments.level]
    if len(entrants) < 2:
        raise Refusal("bad_option", "--csv, --xlsx and --json need two entrants or more.")
    if arguments.against or arguments.engine is not None:
        raise Refusal("bad_option", "--against and --engine cannot go with several entrants.")
    if arguments.rules != GOMOKU and BASELINE in map(str.lower, entrants):
        raise Refusal("bad_option", f"The {BASELINE} plays only --rules {GOMOKU}.")
    prepare_workbook(arguments)
    move_ms = arguments.move_ms or THINKING_MS
    league = League(entrants, arguments.rules, arguments.games, move_ms, seed)
    with closing(play(league)) as games:
        outcomes = [game for _, game in zip(_with_progress(league.games), games, strict=True)]
    LeagueReport(league, outcomes).show(arguments)


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.rules == GOMOKU:
        if arguments.level and arguments.bot:
            raise Refusal("bad_option", "In Gomoku, choose your bot's opponent with --against.")
    elif arguments.against or arguments.engine is not None:
        raise Refusal("bad_option", f"--against and --engine need --rules {GOMOKU}.")
    elif arguments.move_ms and not arguments.bot:
        raise Refusal("bad_option", f"--move-ms needs --rules {GOMOKU} or --bot.")


def _report(
    arguments: argparse.Namespace, bot: Bot | None, level: str | None, seed: str
) -> Iterable[str]:
    move_ms, ours = arguments.move_ms or THINKING_MS, level or "hard"
    if arguments.rules == GOMOKU:
        opponent, games = arguments.against or BASELINE, _with_progress(arguments.games)
        return gomoku_arena.report(bot or ours, opponent, arguments.engine, move_ms, games, seed)
    rules = RULE_SETS[arguments.rules]
    if bot:
        return bot_arena.report(bot, rules, level, move_ms, arguments.games, seed, _with_progress)
    return fleet_arena.report(rules, ours, _with_progress(arguments.games), seed)


def _with_progress(games: int, label: str = "Playing") -> Iterable[int]:
    console = Console(stderr=True)
    if not console.is_terminal:
        # Even when disabled, Rich 14.0 would print a blank line.
        return range(games)
    return track(range(games), label, console=console, transient=True, refresh_per_second=2)
