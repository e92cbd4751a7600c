"""Why a fleet is not legal."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.rules.fleet.fleets import Fleet, RuleSet, Ship, longest_first, on_board
from battle.rules.fleet.placements import Placement, bits_of, placement_by_ship, squares_of
from battle.rules.squares import Square

Naming = Callable[[Square], str]


class Reason(NamedTuple):
    """One fault of a fleet. `ship` is an index into the fleet, or None if a ship is missing."""

    code: str
    message: str
    ship: int | None = None
    square: Square | None = None


def checked_fleet(rules: RuleSet, ships: Iterable[Ship], icebergs: Iterable[Square] = ()) -> Fleet:
    """The ships, longest first, or a Refusal with the first reason against them."""
    fleet = tuple(ships)
    for reason in reasons_against(rules, fleet, icebergs):
        raise Refusal(reason.code, reason.message)
    return longest_first(fleet)


def reasons_against(
    rules: RuleSet,
    ships: Iterable[Ship],
    icebergs: Iterable[Square] = (),
    name_square: Naming = attrgetter("label"),
) -> Iterator[Reason]:
    """At most one reason for each ship, in their order, and then one for each missing length."""
    fleet, ice = tuple(ships), bits_of(icebergs)
    if _is_legal(rules, fleet, ice):
        return
    unused = list(zip(rules.lengths, rules.ship_names, strict=True))
    placed: list[tuple[str, Placement]] = []
    claimed = 0
    for position, ship in enumerate(fleet):
        name = _take_name(unused, ship.length)
        placement = placement_by_ship().get(ship)
        if name and placement and not placement.hull & (claimed | ice):
            placed.append((name, placement))
            claimed |= placement.claim(rules.may_touch)
            continue
        code, square, fault = _fault(rules, ship, ice, placed, name_square)
        message = f"The {name or 'ship'} at {_span(ship, name_square)} {fault}."
        yield Reason(code, message, position, square)
    for length, count in Counter(length for length, _ in unused).items():
        names = " and ".join(dict.fromkeys(name for size, name in unused if size == length))
        missing = f"{counted(count, 'ship')} of length {length} ({names})"
        yield Reason("missing_ship", f"The fleet lacks {missing}.")


def _is_legal(rules: RuleSet, fleet: Fleet, claimed: int) -> bool:
    """A quick check for the common case, several times faster than working out the reasons."""
    lengths = []
    for placement in map(placement_by_ship().get, fleet):
        if placement is None or placement.hull & claimed:
            return False
        claimed |= placement.claim(rules.may_touch)
        lengths.append(placement.length)
    return sorted(lengths) == sorted(rules.lengths)


def _take_name(unused: list[tuple[int, str]], wanted: int) -> str | None:
    for position, (length, name) in enumerate(unused):
        if length == wanted:
            del unused[position]
            return name
    return None


def _span(ship: Ship, name_square: Naming) -> str:
    return " to ".join(map(name_square, dict.fromkeys(ship)))


def _fault(
    rules: RuleSet, ship: Ship, ice: int, placed: list[tuple[str, Placement]], name_square: Naming
) -> tuple[str, Square, str]:
    if not ship.straight:
        return "diagonal", ship.last, "is diagonal"
    for end in ship:
        if not on_board(end):
            return "off_board", end, f"leaves the board at {name_square(end)}"
    placement = placement_by_ship()[ship]
    for square in squares_of(placement.hull & ice):
        return "on_iceberg", square, f"runs into the iceberg at {name_square(square)}"
    for name, other in placed:
        if other.ship == ship:
            return "overlap", ship.first, "is listed twice"
        for square in squares_of(other.hull & placement.hull):
            return "overlap", square, f"overlaps the {name} at {name_square(square)}"
    for name, other in placed:
        for square in squares_of(other.hull & placement.claim(rules.may_touch)):
            return "touching", square, f"touches the {name} at {name_square(square)}"
    allowed = counted(rules.lengths.count(ship.length), "ship")
    fault = f"is one too many: {rules.name} has {allowed} of length {ship.length}"
    return "extra_ship", ship.first, fault
