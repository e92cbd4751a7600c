"""Each level's next shot."""

from collections.abc import Callable
from random import Random

from battle.rules.fleet.chart import Chart
from battle.rules.fleet.placements import placement_by_ship, squares_of
from battle.rules.squares import Square

_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def choose_shot(level: str, chart: Chart, rng: Random) -> Square:
    """Choose an unopened square. `hard` takes milliseconds, so the server runs it in a worker."""
    return _SHOT_OF_LEVEL[level](chart, rng)


def _easy(chart: Chart, rng: Random) -> Square:
    return rng.choice(chart.unopened)


def _medium(chart: Chart, rng: Random) -> Square:
    """Extend a line of hits, else try beside a hit, else hunt on a chequerboard."""
    possible = set(chart.unopened)
    for ship in chart.sunk:
        possible.difference_update(
            squares_of(placement_by_ship()[ship].claim(chart.rules.may_touch))
        )
    in_line, beside = [], []
    for row, column in sorted(chart.hits):
        for down, right in _STEPS:
            if (square := Square(row + down, column + right)) in possible:
                beside.append(square)
                if Square(row - down, column - right) in chart.hits:
                    in_line.append(square)
    anywhere = sorted(possible)
    chequered = [square for square in anywhere if (square.row + square.column) % 2]
    return rng.choice(in_line or beside or chequered or anywhere)


def _hard(chart: Chart, rng: Random) -> Square:
    # This is imported late, so that only the worker that plays this level loads NumPy.
    from battle.bots.fleet.hard import hard_shot

    return hard_shot(chart, rng)


_SHOT_OF_LEVEL: dict[str, Callable[[Chart, Random], Square]] = {
    "easy": _easy,
    "medium": _medium,
    "hard": _hard,
}
