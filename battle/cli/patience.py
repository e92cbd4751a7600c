"""The option that `check` and `grade` share."""

import argparse
from contextlib import suppress

from battle.coop.grading.patience import USUAL_SECONDS

_LEAST_SECONDS, _MOST_SECONDS = 0.1, 600


def add_patience_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--patience",
        type=_seconds,
        default=USUAL_SECONDS,
        metavar="SECONDS",
        help="how long a program may be silent when an answer is due (default: %(default)g)",
    )


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if _LEAST_SECONDS <= float(text) <= _MOST_SECONDS:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected seconds, from {_LEAST_SECONDS} to {_MOST_SECONDS}")
