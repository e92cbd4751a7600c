"""`make bench`, or `make bench ARGS="coop duels"` for some of the suites."""

import sys
from importlib import import_module

from battle.service.open_files import raise_open_file_limit

SUITES = (
    "coop",
    "leaderboard",
    "layouts",
    "duels",
    "strain",
    "admin",
    "teacher",
    "population",
    "gomoku",
    "cluster",
)
# These need more than the rest, and run only when they are named.
OPTIONAL = ("beside_colyseus", "grading")

if __name__ == "__main__":
    chosen, sys.argv[1:] = sys.argv[1:] or SUITES, []
    if unknown := set(chosen) - {*SUITES, *OPTIONAL}:
        sys.exit(
            f"No such benchmark: {', '.join(unknown)}. There are: {', '.join(SUITES + OPTIONAL)}."
        )
    raise_open_file_limit()
    for suite in chosen:
        print(f"\n== {suite}", flush=True)
        import_module(f"tests.bench.{suite}").main()
