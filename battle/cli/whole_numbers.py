"""A type for options that count something."""

import argparse
from collections.abc import Callable

# This many games take days to play, and their results still fit in memory.
MAX_GAMES = 10_000_000


def up_to(most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not 0 < int(text) <= most:
            raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {most:,}")
        return int(text)

    return whole_number
