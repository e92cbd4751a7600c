"""`battleship arena` for the fleet rule sets: how many shots a level needs."""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from battle.bots.fleet.arena import shots_to_win
from battle.cli.intervals import standard_error
from battle.common.text import counted
from battle.rules.fleet.fleets import RuleSet

_SHOTS_PER_BAR = 5
_LONGEST_BAR = 50


def report(rules: RuleSet, level: str, games: Iterable[int], seed: str) -> Iterator[str]:
    began = time.process_time()
    shots = level_shots(rules, level, games, seed)
    milliseconds = (time.process_time() - began) * 1000 / sum(shots)
    yield f"{level} on {rules.name}, {counted(len(shots), 'game')}, seed {seed}"
    yield from summary(shots)
    yield f"time    {milliseconds:.2f} ms of CPU a move"
    yield ""
    yield from histogram(shots)


def level_shots(rules: RuleSet, level: str, games: Iterable[int], seed: str) -> list[int]:
    return [shots_to_win(rules, level, game_rng(seed, game)) for game in games]


def game_rng(seed: str, game: int) -> Random:
    """A generator for each game, so that every player meets the same boards."""
    return Random(f"{seed} {game}")


def summary(shots: list[int]) -> Iterator[str]:
    mean = f"mean    {statistics.mean(shots):.2f}"
    if len(shots) > 1:
        yield f"{mean} ± {standard_error(shots):.2f} shots (standard error)"
    else:
        yield f"{mean} shots"
    yield f"median  {statistics.median(shots):g}"
    yield f"range   {min(shots)} to {max(shots)}"


def histogram(shots: list[int]) -> Iterator[str]:
    bars = Counter((count - 1) // _SHOTS_PER_BAR for count in shots)
    for bar in range(min(bars), max(bars) + 1):
        span = f"{bar * _SHOTS_PER_BAR + 1}-{(bar + 1) * _SHOTS_PER_BAR}"
        length = round(_LONGEST_BAR * bars[bar] / max(bars.values()))
        yield f"{span:>6} {bars[bar]:>7,} {'#' * length}".rstrip()
