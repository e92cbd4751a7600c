"""What the layout service answers, over HTTP and on the command line alike."""

from itertools import islice
from random import Random
from typing import Any, NamedTuple

from battle.common.refusal import Refusal
from battle.common.text import decode_text
from battle.layouts.reading import read_layout
from battle.layouts.writing import grid_rows, point, ship_lines
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.fleets import Fleet, RuleSet, Ship
from battle.rules.fleet.legality import reasons_against

DEFAULT_RULES = "russian"
# This allows a reason for each ship of the largest fleet, and one for each ship that is missing.
MAX_REASONS = 20


class Answer(NamedTuple):
    text: str
    # A Square is a tuple and a Ship a pair of them, so JSON gets [row, column] by itself.
    json: dict[str, Any]


def generate(rules: RuleSet, seed: str | None) -> Fleet:
    """Deal a fleet, smallest ship first. The same seed always gives the same fleet."""
    return deal(rules, Random((seed or "").strip() or None))[::-1]


def as_list(fleet: Fleet) -> Answer:
    return Answer(ship_lines(fleet), {"ships": fleet})


def as_grid(fleet: Fleet) -> Answer:
    rows = grid_rows(fleet)
    return Answer("\n".join(rows) + "\n\n", {"grid": rows})


def validate(rules: RuleSet, body: bytes) -> Answer:
    layout = read_layout(rules, decode_text(body), with_shots=False)
    found = reasons_against(rules, layout.readings[0], name_square=point)
    reasons = [f"{layout.place_of(each)}: {each.message}" for each in islice(found, MAX_REASONS)]
    return Answer("false\n" if reasons else "true\n", {"valid": not reasons, "reasons": reasons})


def replay(rules: RuleSet, body: bytes) -> Answer:
    layout = read_layout(rules, decode_text(body), with_shots=True)
    fleet, *other_readings = layout.readings
    for reason in reasons_against(rules, fleet, name_square=point):
        raise Refusal("illegal_layout", f"{layout.place_of(reason)}: {reason.message}")
    if other_readings:
        raise Refusal(
            "ambiguous_grid",
            "Ships touch in this grid, and it can be read in several ways: "
            "give the layout in list form.",
        )
    groups: dict[str, list[Ship]] = {"untouched": [], "damaged": [], "destroyed": []}
    for ship in fleet:
        hits = len(layout.shots.intersection(ship.squares))
        state = "destroyed" if hits == ship.length else "damaged" if hits else "untouched"
        groups[state].append(ship)
    text = "".join(f"{state.title()}:\n{ship_lines(ships)}" for state, ships in groups.items())
    return Answer(text, groups)
