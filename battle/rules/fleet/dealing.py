"""Random fleets, uniform over all legal layouts.

Each ship is drawn independently and the whole draw is thrown away at the first clash. Retrying only
the ship that clashed would favour some layouts, and can reach a dead end.
"""

from collections.abc import Iterable
from random import Random

from battle.common.refusal import Refusal
from battle.rules.fleet.fleets import Fleet, RuleSet
from battle.rules.fleet.placements import bits_of, free_placements
from battle.rules.squares import Square

# Where ships may touch, one draw in three is legal, so this many fail only if there is no room.
MAX_DRAWS = 10_000


def deal(rules: RuleSet, rng: Random, blocked: Iterable[Square] = ()) -> Fleet:
    """A fleet that avoids `blocked`, in the order of `rules.lengths`."""
    if rules.may_touch:
        fleet = _deal_touching(rules.lengths, rng, bits_of(blocked))
    else:
        # NumPy is slow to load, so commands that deal no such fleet start without it.
        from battle.rules.fleet.dealing_apart import deal_apart

        fleet = deal_apart(rules.lengths, rng, bits_of(blocked))
    if fleet is None:
        raise Refusal("no_room", f"The blocked squares leave no room for a {rules.name} fleet.")
    return fleet


def _deal_touching(lengths: tuple[int, ...], rng: Random, blocked: int) -> Fleet | None:
    choices = [free_placements(length, blocked) for length in lengths]
    if not all(choices):
        return None
    for _ in range(MAX_DRAWS):
        drawn = [rng.choice(free) for free in choices]
        # Adding bit sets that overlap causes a carry, so the sum then has too few bits set.
        if sum(placement.hull for placement in drawn).bit_count() == sum(lengths):
            return tuple(placement.ship for placement in drawn)
    return None
