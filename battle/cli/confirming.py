"""Asking the operator before a step that cannot be undone."""

import sys

from battle.common.refusal import Refusal
from battle.common.text import printable


def confirm(*question: str, otherwise: str = "Nothing was changed.") -> None:
    """Print the question's lines, and raise a Refusal unless the answer is yes."""
    print(*map(printable, question), sep="\n", end=" [y/N] ", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refusal("not_confirmed", f"{otherwise} Answer y, or give --yes.")
