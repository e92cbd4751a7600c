"""Finding the ships in a grid, which shows only the squares that they cover."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import islice
from operator import attrgetter, or_

from battle.rules.fleet.fleets import SQUARES, Fleet, RuleSet, Ship
from battle.rules.fleet.placements import Placement, placement_by_ship


def readings(rules: RuleSet, covered: int) -> list[Fleet]:
    """The fleets that the covered squares could be, with their ships by column and then row.

    Returns two if several legal fleets fit. Otherwise it returns one, which is legal if any is.
    """
    legal = []
    if rules.may_touch and covered.bit_count() == sum(rules.lengths):
        legal = list(islice(_tilings(covered, rules.lengths), 2))
    # If ships may not touch, the longest runs are the only reading. If they may, and no legal
    # reading exists, the longest runs explain best what is wrong.
    return [_by_column(ships) for ships in legal or [tuple(_longest_runs(covered))]]


def _by_column(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=attrgetter("first.column", "first.row")))


def _tilings(covered: int, lengths: tuple[int, ...]) -> Iterator[Fleet]:
    if not lengths:
        yield ()
        return
    for placement in _fits_at_first_square(covered):
        if placement.length in lengths:
            others = list(lengths)
            others.remove(placement.length)
            for rest in _tilings(covered ^ placement.hull, tuple(others)):
                yield (placement.ship, *rest)


def _longest_runs(covered: int) -> Iterator[Ship]:
    while covered:
        first = covered & -covered
        # A run depends only on its first square's row and column. Masking out the rest lets the
        # cache answer most calls.
        longest = _longest_run(covered & _across_and_down(first))
        yield longest.ship
        covered ^= longest.hull


@lru_cache(maxsize=8192)
def _longest_run(covered: int) -> Placement:
    return max(_fits_at_first_square(covered), key=attrgetter("length"))


@cache
def _across_and_down(first: int) -> int:
    lines = _placements_from(first.bit_length() - 1)
    return reduce(or_, (placement.hull for line in lines for placement in line))


def _fits_at_first_square(covered: int) -> list[Placement]:
    """The ships that fit at the first covered square, which can only be a ship's top or
    left end.
    """
    fitting = []
    for ever_longer in _placements_from((covered & -covered).bit_length() - 1):
        for placement in ever_longer:
            if placement.hull & covered != placement.hull:
                break
            fitting.append(placement)
    return fitting


@cache
def _placements_from(first: int) -> list[list[Placement]]:
    """The placements that begin at a square: a list running across, and a list running down."""
    starting = [
        placement for ship, placement in placement_by_ship().items() if ship.first == SQUARES[first]
    ]
    return [
        [placement for placement in starting if placement.ship.vertical is down]
        for down in (False, True)
    ]
