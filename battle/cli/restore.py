"""`battleship restore`: put a backup in the place of a stopped server's data."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from battle.admin.data_files import USES_POSTGRESQL
from battle.admin.restore import restore
from battle.cli.data_dir import add_data_dir
from battle.common.data_directory import find_data_dir
from battle.common.refusal import Refusal
from battle.common.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("backup", metavar="BACKUP", help="a folder that `admin backup` filled")
    add_data_dir(parser)
    parser.add_argument(
        "--postgresql", action="store_true", help="its server used PostgreSQL (for old backups)"
    )


def run(arguments: Namespace) -> int:
    if sys.platform == "win32":
        raise Refusal("no_server", "Run this where the server runs: in WSL, or in its container.")
    backup = Path(arguments.backup).expanduser().absolute()
    directory = find_data_dir(arguments.data_dir, os.environ)
    aside = restore(backup, directory, postgresql=arguments.postgresql)
    lines = [f"Restored {backup} into {directory}."]
    if aside:
        lines.append(f"What was there is now in {aside}. Delete it when you no longer need it.")
    if (directory / USES_POSTGRESQL).exists():
        lines.append("Players, matches and marks are in PostgreSQL: restore its dump too.")
    print(*map(printable, lines), sep="\n")
    return 0
