"""The `--data-dir` of the commands that read a server's files."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from battle.admin import requests
from battle.admin.client import calling
from battle.admin.data_files import NO_COOP_GAME
from battle.common.data_directory import find_data_dir
from battle.common.refusal import Refusal


def add_data_dir(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", metavar="DIR", help="the server's data directory (default: as the server's)"
    )


def existing_data_dir(arguments: Namespace) -> Path:
    directory = find_data_dir(arguments.data_dir, os.environ)
    try:
        os.listdir(directory)
    except OSError as error:
        raise Refusal(
            "bad_data_dir",
            f"Cannot read the data directory {directory}: {error.strerror}. "
            "Name the server's with --data-dir.",
        ) from None
    return directory


def coop_data_dir(arguments: Namespace) -> Path:
    """The data directory, if it has the co-op game's files. In a cluster, only one node's does."""
    directory = existing_data_dir(arguments)
    if not (directory / NO_COOP_GAME).exists():
        return directory
    where = "the node that is started with --listen or --broadcast"
    with suppress(Refusal), calling(directory, requests.Status(), lambda _: None) as status:
        for node in status["otherNodes"]:
            if node["hasCoop"]:
                where = f"{node['host']}, with --data-dir {node['storage']['dataDir']}"
    raise Refusal(
        "no_coop_game",
        f"The node of {directory} has no co-op game, nor its leaderboard and log. "
        f"Run this on {where}.",
    )
