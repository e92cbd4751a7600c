"""Finding the ships in a grid, which shows only the squares that they cover."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from battle.rules.berths import Berth, berth_by_ship
from battle.rules.fleets import SIDE, SQUARES, Fleet, RuleSet, Ship


def readings(rules: RuleSet, covered: int) -> list[Fleet]:
    """One reading, legal if any is, or two if several are. Ships come by column and then row."""
    legal = []
    if rules.may_touch and covered.bit_count() == sum(rules.lengths):
        legal = list(islice(_tilings(covered, rules.lengths), 2))
    # Ships that may not touch can only be the longest runs. Elsewhere those make the best
    # account of what is wrong.
    return [_by_column(ships) for ships in legal or [tuple(_longest_runs(covered))]]


def _by_column(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=lambda ship: (ship.first.column, ship.first.row)))


def _tilings(covered: int, lengths: tuple[int, ...]) -> Iterator[Fleet]:
    if not lengths:
        yield ()
        return
    for berth in _fits_at_first_square(covered):
        if berth.ship.length in lengths:
            others = list(lengths)
            others.remove(berth.ship.length)
            for rest in _tilings(covered ^ berth.hull, tuple(others)):
                yield (berth.ship, *rest)


def _longest_runs(covered: int) -> Iterator[Ship]:
    while covered:
        longest = _fits_at_first_square(covered)[-1]
        yield longest.ship
        covered ^= longest.hull


def _fits_at_first_square(covered: int) -> list[Berth]:
    """In reading order, the first covered square can only be a ship's first end. Shortest first."""
    starting = _berths_by_first_square()[(covered & -covered).bit_length() - 1]
    return [berth for berth in starting if berth.hull & covered == berth.hull]


@cache
def _berths_by_first_square() -> list[list[Berth]]:
    starting: list[list[Berth]] = [[] for _ in SQUARES]
    for ship, berth in berth_by_ship().items():
        starting[ship.first.row * SIDE + ship.first.column].append(berth)
    return starting
