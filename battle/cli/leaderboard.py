"""`battleship leaderboard`: everyone's record in one game, best first."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from battle.cli.columns import columns
from battle.cli.data_dir import add_data_dir, coop_data_dir, existing_data_dir
from battle.cli.database_url import add_database, database_url
from battle.cli.formats import add_formats, print_records, wants_records
from battle.common.refusal import Refusal
from battle.coop.files.season_files import read_standings
from battle.database.interfaces import TOTALS
from battle.database.moderation import Season, Table
from battle.database.sql.accounts import SqlAccounts
from battle.database.sql.seasons import SqlSeasons
from battle.people.leaderboards import coop_entry, find_season, ranked, read_table
from battle.service.database import reading_database
from battle.service.games import GAME_NAMES
from battle.wire.envelopes import Plain

_EVERYONE = 2**31


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_database(parser, "the server's database, if it has one")
    add_formats(parser)
    games = ("coop", *GAME_NAMES)
    parser.add_argument("--game", type=_word, choices=games, default="coop", help="default: coop")
    parser.add_argument("--season", metavar="NAME", help="a past season")
    duels = parser.add_argument_group("for any game but coop")
    duels.add_argument("--by", type=_word, choices=("wins", "rating"), help="default: wins")
    duels.add_argument(
        "--bots", action="store_true", help="wins against the built-in bots, or the bots' ratings"
    )


def _word(given: str) -> str:
    return given.strip().lower().replace("-", "")


def run(arguments: Namespace) -> int:
    directory, url = existing_data_dir(arguments), database_url(arguments, required=False)
    if arguments.game != "coop":
        _print_duels(arguments, directory, url)
    elif arguments.by or arguments.bots:
        raise Refusal("bad_option", f"--by and --bots need --game {' or '.join(GAME_NAMES)}.")
    else:
        _print_coop(arguments, coop_data_dir(arguments), url)
    return 0


def _print_coop(arguments: Namespace, directory: Path, url: str) -> None:
    try:
        with reading_database(directory, url) as execute:
            ended = SqlSeasons(execute).ended()
    except Refusal:
        # The present standings need no database, unless a crash cut a season's end short.
        if arguments.season is not None:
            raise
        ended = []
    season = _season(arguments, ended)
    standings = read_standings(
        directory, season and season.number, ended[-1].number if ended else 0
    )
    if wants_records(arguments):
        entries = [coop_entry(record) | {"seen": record.seen} for record in standings]
        _print_ranked(arguments, ("points", "wins", "logins", "seen"), entries)
    else:
        print(standings.table(len(standings)), end="")


def _print_duels(arguments: Namespace, directory: Path, url: str) -> None:
    table = Table(arguments.game, arguments.by == "rating", arguments.bots)
    with reading_database(directory, url) as execute:
        accounts, seasons = SqlAccounts(execute), SqlSeasons(execute)
        season = _season(arguments, seasons.ended())
        entries = read_table(accounts, seasons, table, season, _EVERYONE, time.time())
    figures = ("rating", "deviation", "matches") if table.by_rating else TOTALS
    _print_ranked(arguments, figures, entries)


def _season(arguments: Namespace, ended: list[Season]) -> Season | None:
    return None if arguments.season is None else find_season(ended, arguments.season)


def _print_ranked(arguments: Namespace, figures: tuple[str, ...], entries: list[Plain]) -> None:
    if wants_records(arguments):
        print_records(arguments, ("rank", "name", *figures), ranked(entries))
    else:
        fields = ("rank", *figures, "name")
        rows = ([entry[field] for field in fields] for entry in ranked(entries))
        print(*columns([field.capitalize() for field in fields], rows), sep="\n")
