"""Reading a layout in any form, and the shots that may follow it.

`curl -d @file` takes out every line break, so nothing here relies on one.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from battle.common.refusal import Refusal
from battle.common.text import counted, filled_lines
from battle.layouts.grids import readings
from battle.layouts.json_input import read_list, read_object, read_squares
from battle.layouts.writing import HULL, WATER, point
from battle.rules.fleet.fleets import SIDE, SQUARES, Fleet, RuleSet, Ship, on_board
from battle.rules.fleet.legality import Reason
from battle.rules.squares import Square

_NUMBER = r"(-?[0-9]{1,30})"
_POINT = re.compile(rf"\{{\s*+{_NUMBER}[\s,]++{_NUMBER}\s*+\}}")
_SHIP = re.compile(rf"\{{\s*+{_POINT.pattern}[\s,]*+{_POINT.pattern}\s*+\}}")
_POINTS = re.compile(rf"(?:\s*+{_POINT.pattern})*+\s*")
_SHIPS = re.compile(rf"(?:\s*+{_SHIP.pattern})*+\s*")
_GRID = re.compile(rf"[{WATER}{HULL}\s]*", re.IGNORECASE)
_JSON = re.compile(r'\s*\{\s*"')
_BITS = str.maketrans({WATER: "0", WATER.upper(): "0", HULL: "1"})


class Layout(NamedTuple):
    """A layout as it was read.

    `readings` has a second fleet if a grid is ambiguous. `place_of` tells where in the input a
    fault is, such as "line 3".
    """

    readings: list[Fleet]
    place_of: Callable[[Reason], str]
    shots: frozenset[Square] = frozenset()


def read_layout(rules: RuleSet, text: str, *, with_shots: bool) -> Layout:
    if _JSON.match(text):
        return _read_json(rules, text, with_shots)
    ships, plus, _ = text.partition("+")
    if not ships.strip():
        raise _unreadable(text, 0, "there is no layout: give a list of ships or a grid")
    layout = _read_list(ships) if ships.lstrip()[0] == "{" else _read_grid(rules, ships)
    if not plus:
        return layout
    if not with_shots:
        raise _unreadable(text, len(ships), "shots belong in a replay, not in a layout")
    return layout._replace(shots=_read_shots(text, len(ships) + 1))


def _read_list(text: str) -> Layout:
    _expect(_SHIPS, text, 0, "a ship such as {{0 0} {0 3}}")
    # Reading more ships than the board has squares could not change the verdict.
    fleet = tuple(map(_ship, _SHIP.findall(text)[: len(SQUARES)]))

    def place_of(reason: Reason) -> str:
        return _line_of_match(
            _SHIP, text, 0, len(fleet) - 1 if reason.ship is None else reason.ship
        )

    return Layout([fleet], place_of)


def _read_grid(rules: RuleSet, text: str) -> Layout:
    _expect(_GRID, text, 0, f"{WATER} for water or {HULL} for a ship")
    rows = [
        (number, "".join(line.split())) for number, line in islice(filled_lines(text), SIDE + 1)
    ]
    if len(rows) == 1 and len(rows[0][1]) == len(SQUARES):
        number, joined = rows[0]
        rows = [(number, joined[start : start + SIDE]) for start in range(0, len(joined), SIDE)]
    for number, row in rows:
        if len(row) != SIDE:
            raise _bad(f"line {number}", f"a row needs {SIDE} squares, and this has {len(row)}")
    if len(rows) != SIDE:
        found = "more" if len(rows) > SIDE else counted(len(rows), "row")
        raise _bad(f"line {rows[-1][0]}", f"a grid needs {SIDE} rows, and this has {found}")
    covered = int("".join(row for _, row in rows).translate(_BITS)[::-1], 2)

    def place_of(reason: Reason) -> str:
        return f"line {rows[reason.square.row if reason.square else -1][0]}"

    return Layout(readings(rules, covered), place_of)


def _read_shots(text: str, start: int) -> frozenset[Square]:
    _expect(_POINTS, text, start, "a shot such as {3 7}")
    points = _POINT.findall(text, start)
    shots = []
    for numbers in dict.fromkeys(points):
        shots.append(_square(*numbers))
        if not on_board(shots[-1]):
            line = _line_of_match(_POINT, text, start, points.index(numbers))
            raise _bad(line, f"the shot {point(shots[-1])} is off the board")
    return frozenset(shots)


def _read_json(rules: RuleSet, text: str, with_shots: bool) -> Layout:
    given = read_object(text, ("ships", "grid", "shots") if with_shots else ("ships", "grid"))
    shots = read_squares(given.get("shots"), "shots")
    for place, shot in enumerate(shots):
        if not on_board(shot):
            raise _bad(f"shots[{place}]", "the shot is off the board")
    if ("ships" in given) == ("grid" in given):
        raise _bad("JSON", 'give either "ships" or "grid"')
    if "grid" in given:
        rows = "\n".join(map(str, read_list(given["grid"], "grid")))
        if not rows.strip():
            raise _bad("grid", "there are no rows")
        return _read_grid(rules, rows)._replace(shots=frozenset(shots))
    fleet = []
    for place, ship in enumerate(read_list(given["ships"], "ships")):
        if len(ends := read_squares(ship, f"ships[{place}]")) != 2:
            raise _bad(f"ships[{place}]", "a ship is given by its two ends")
        fleet.append(Ship.between(*ends))

    def place_of(reason: Reason) -> str:
        return "ships" if reason.ship is None else f"ships[{reason.ship}]"

    return Layout([tuple(fleet)], place_of, frozenset(shots))


@lru_cache(maxsize=2048)
def _ship(numbers: tuple[str, ...]) -> Ship:
    return Ship.between(_square(*numbers[:2]), _square(*numbers[2:]))


def _square(x: str, y: str) -> Square:
    return Square(int(y), int(x))


def _expect(pattern: re.Pattern[str], text: str, start: int, wanted: str) -> None:
    readable = pattern.match(text, start)
    end = readable.end() if readable else start
    if end < len(text):
        found = text[end : end + 20].splitlines()[0]
        raise _unreadable(text, end, f"expected {wanted}, but found {found!a}")


def _line_of_match(pattern: re.Pattern[str], text: str, start: int, place: int) -> str:
    return _line_at(text, next(islice(pattern.finditer(text, start), place, None)).start())


def _line_at(text: str, offset: int) -> str:
    before = text[:offset]
    breaks = before.count("\n") + before.count("\r") - before.count("\r\n")
    return f"line {breaks + 1}"


def _unreadable(text: str, offset: int, why: str) -> Refusal:
    return _bad(_line_at(text, offset), why)


def _bad(place: str, why: str) -> Refusal:
    return Refusal("bad_layout", f"{place}: {why}.")
