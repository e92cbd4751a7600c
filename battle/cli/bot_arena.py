"""`battleship arena --bot` for the fleet rule sets: somebody's own bot beside our levels."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from battle.arena.bot import Bot
from battle.arena.contestants import Written
from battle.bots import LEVELS
from battle.bots.fleet.arena import random_waters, shots_to_sink
from battle.cli.fleet_arena import game_rng, histogram, level_shots, summary
from battle.cli.intervals import FEWEST_FOR_A_MARGIN, mean_with_margin
from battle.common.text import counted, printable
from battle.rules.fleet.duel import draw_icebergs
from battle.rules.fleet.fleets import RuleSet
from battle.rules.fleet.waters import Waters

# Our three levels play only this many fleets, since they take several times as long as a quick bot.
FLEETS_COMPARED = 200

Progress = Callable[[int, str], Iterable[int]]


def report(
    bot: Bot,
    rules: RuleSet,
    level: str | None,
    move_ms: int,
    games: int,
    seed: str,
    progress: Progress,
) -> Iterator[str]:
    """The lines of the report.

    If `level` is given, it plays all the same fleets. Otherwise every level plays the first
    FLEETS_COMPARED of them.
    """
    began = time.perf_counter()
    shots = [_play(bot, rules, move_ms, game, seed) for game in progress(games, "Playing")]
    milliseconds = (time.perf_counter() - began) * 1000 / sum(shots)
    yield f"{printable(bot.command)} on {rules.name}, {counted(games, 'game')}, seed {seed}"
    yield from summary(shots)
    if games >= FEWEST_FOR_A_MARGIN:
        mean, margin = mean_with_margin(shots)
        yield f"95%     {mean - margin:.2f} to {mean + margin:.2f} shots (interval of the mean)"
    yield f"time    {milliseconds:.2f} ms a move"
    yield ""
    yield from histogram(shots)
    compared = shots if level else shots[:FLEETS_COMPARED]
    yield ""
    which = "same" if compared == shots else "first"
    yield f"Mean shots on the {which} {counted(len(compared), 'fleet')}"
    yield f"yours   {statistics.mean(compared):.2f}"
    for each in [level] if level else LEVELS:
        theirs = level_shots(rules, each, progress(len(compared), f"Playing {each}"), seed)
        yield f"{each:<7} {statistics.mean(theirs):.2f}  {comparison(compared, theirs)}".rstrip()


def comparison(ours: Sequence[int], theirs: Sequence[int]) -> str:
    """Compare shot counts fleet by fleet, so that the luck of the deal counts for less."""
    if len(ours) < FEWEST_FOR_A_MARGIN:
        return ""
    lead, margin = mean_with_margin([b - a for a, b in zip(ours, theirs, strict=True)])
    verdict = "yours needs" if abs(lead) > margin else "too close to call:"
    return f"{verdict} {abs(lead):.2f} ± {margin:.2f} {'fewer' if lead > 0 else 'more'} (95%)"


def _play(bot: Bot, rules: RuleSet, move_ms: int, game: int, seed: str) -> int:
    rng, player = game_rng(seed, game), Written(bot, move_ms, game + 1)
    enemy = random_waters(rules, rng)
    # Nobody fires at the bot's own fleet here, but a server would refuse an illegal one.
    player.fleet(Waters(rules, draw_icebergs(rules, rng)))
    return shots_to_sink(enemy, lambda: player.shot(enemy))
