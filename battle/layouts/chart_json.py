"""Reading a chart that somebody else drew."""

from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.layouts.json_input import read_list, read_object, read_squares
from battle.rules.fleet.chart import Chart
from battle.rules.fleet.fleets import RuleSet, Ship, on_board, rule_set
from battle.rules.fleet.legality import reasons_against
from battle.rules.squares import Square

_MARKS = ("misses", "hits", "icebergs", "mines")


def read_chart(text: str) -> Chart:
    """Read a chart and check what is easy to check. Only a search can tell whether a fleet fits."""
    given = read_object(text, ("rules", "sunk", *_MARKS))
    if not isinstance(given.get("rules"), str):
        raise _bad('Name the rule set, as in "rules": "classic".')
    rules = rule_set(given["rules"])
    marks = {name: read_squares(given.get(name), name) for name in _MARKS}
    wrecks = {
        f"sunk[{place}]": read_squares(squares, f"sunk[{place}]")
        for place, squares in enumerate(read_list(given.get("sunk"), "sunk"))
    }
    _check_squares(marks | wrecks)
    for name, most in (("icebergs", rules.icebergs), ("mines", rules.mines)):
        if len(set(marks[name])) > most:
            raise _bad(f"A board in {rules.name} has {counted(most, name[:-1])}.")
    sunk = _sunk_ships(rules, wrecks)
    chart = Chart(rules, sunk=sunk, **{name: frozenset(marks[name]) for name in _MARKS})
    if len(chart.hits) > sum(length - 1 for length in chart.afloat.elements()):
        raise _bad(f"No {rules.name} fleet fits: the ships afloat cannot hold so many hits.")
    if not chart.afloat:
        raise Refusal("game_over", "Every ship is sunk: there is nothing left to fire at.")
    return chart


def _check_squares(lists: dict[str, list[Square]]) -> None:
    listed_in: dict[Square, str] = {}
    for name, squares in lists.items():
        for square in squares:
            if not on_board(square):
                raise _bad(f"{_pair(square)} in {name} is off the board.")
            if listed_in.setdefault(square, name) != name:
                raise _bad(f"{_pair(square)} is in both {listed_in[square]} and {name}.")


def _sunk_ships(rules: RuleSet, wrecks: dict[str, list[Square]]) -> frozenset[Ship]:
    ships = []
    for name, squares in wrecks.items():
        ship = Ship(min(squares), max(squares)) if squares else None
        if not (ship and ship.straight and set(ship.squares) == set(squares)):
            raise _bad(f"{name} must list every square of one straight ship.")
        ships.append(ship)
    for reason in reasons_against(rules, ships, name_square=_pair):
        if reason.ship is not None:
            raise _bad(f"sunk[{reason.ship}]: {reason.message}")
    return frozenset(ships)


def _pair(square: Square) -> str:
    return str(list(square))


def _bad(message: str) -> Refusal:
    return Refusal("bad_position", message)
