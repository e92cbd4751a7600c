"""The `--data-dir` of the commands that read a server's files."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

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
