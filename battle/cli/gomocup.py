"""`battleship gomocup`: a Gomoku bot as an engine for tournament managers."""

import argparse
import sys
import time
from io import BufferedIOBase
from random import Random
from typing import cast

from battle.arena.gomocup.brain import Brain
from battle.arena.lines import read_lines
from battle.bots import LEVELS
from battle.cli.main import main as run_command


def main() -> int:
    """The `pbrain-battleship` command. Managers use this protocol only with a "pbrain-" program."""
    return run_command(["gomocup", *sys.argv[1:]])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level", type=str.lower, choices=LEVELS, default="hard", help="default: %(default)s"
    )


def run(arguments: argparse.Namespace) -> int:
    brain = Brain(arguments.level, Random(), time.monotonic)
    for answer in brain.converse(read_lines(cast(BufferedIOBase, sys.stdin.buffer))):
        # The protocol is ASCII, and a refusal may quote anything.
        print(answer.encode("ascii", "replace").decode(), flush=True)
    return 0
