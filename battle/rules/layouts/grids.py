"""Finding the ships in a grid, which shows only the squares that they cover."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import islice
from operator import attrgetter, or_

from battle.rules.berths import Berth, berth_by_ship
from battle.rules.fleets import SQUARES, Fleet, RuleSet, Ship


def readings(rules: RuleSet, covered: int) -> list[Fleet]:
    """One reading, legal if any is, or two if several are. Ships come by column and then row."""
    legal = []
    if rules.may_touch and covered.bit_count() == sum(rules.lengths):
        legal = list(islice(_tilings(covered, rules.lengths), 2))
    # Ships that may not touch can only be the longest runs. Elsewhere those make the best
    # account of what is wrong.
    return [_by_column(ships) for ships in legal or [tuple(_longest_runs(covered))]]


def _by_column(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=attrgetter("first.column", "first.row")))


def _tilings(covered: int, lengths: tuple[int, ...]) -> Iterator[Fleet]:
    if not lengths:
        yield ()
        return
    for berth in _fits_at_first_square(covered):
        if berth.length in lengths:
            others = list(lengths)
            others.remove(berth.length)
            for rest in _tilings(covered ^ berth.hull, tuple(others)):
                yield (berth.ship, *rest)


def _longest_runs(covered: int) -> Iterator[Ship]:
    while covered:
        first = covered & -covered
        # Only its row and column bear on a run, so the same few questions come up again and again.
        longest = _longest_run(covered & _across_and_down(first))
        yield longest.ship
        covered ^= longest.hull


@lru_cache(maxsize=8192)
def _longest_run(covered: int) -> Berth:
    return max(_fits_at_first_square(covered), key=attrgetter("length"))


@cache
def _across_and_down(first: int) -> int:
    lines = _berths_from(first.bit_length() - 1)
    return reduce(or_, (berth.hull for line in lines for berth in line))


def _fits_at_first_square(covered: int) -> list[Berth]:
    """In reading order, the first covered square can only be a ship's first end."""
    fitting = []
    for ever_longer in _berths_from((covered & -covered).bit_length() - 1):
        for berth in ever_longer:
            if berth.hull & covered != berth.hull:
                break
            fitting.append(berth)
    return fitting


@cache
def _berths_from(first: int) -> list[list[Berth]]:
    """Those that run across, and those that run down."""
    starting = [berth for ship, berth in berth_by_ship().items() if ship.first == SQUARES[first]]
    return [[berth for berth in starting if berth.ship.vertical is down] for down in (False, True)]
