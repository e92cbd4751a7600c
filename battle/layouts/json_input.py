"""Reading JSON from outside, in which a square is `[row, column]`."""

import json
from collections.abc import Collection
from typing import Any

from battle.common.refusal import Refusal
from battle.rules.squares import Square

# This is enough to list every square of the board twice.
MAX_LIST_LENGTH = 200


def read_object(text: str, known_keys: Collection[str]) -> dict[str, Any]:
    try:
        value = json.loads(text, parse_float=_whole_if_it_is)
    except json.JSONDecodeError as error:
        raise _bad(f"line {error.lineno}: this is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise _bad("The JSON is nested too deeply, or holds too long a number.") from None
    if not isinstance(value, dict):
        raise _bad("The JSON must be an object.")
    # A misspelt key would otherwise read as an empty list, and give a wrong answer in silence.
    for key in value.keys() - known_keys:
        raise _bad(f"The key {key[:20]!a} is not one of: {', '.join(known_keys)}.")
    return value


def read_list(value: object, what: str) -> list[Any]:
    """An absent list is an empty one."""
    if value is None:
        return []
    if not isinstance(value, list) or len(value) > MAX_LIST_LENGTH:
        raise _bad(f"{what} must be a list of at most {MAX_LIST_LENGTH} items.")
    return value


def read_squares(value: object, what: str) -> list[Square]:
    pairs = read_list(value, what)
    for place, pair in enumerate(pairs):
        if not isinstance(pair, list) or [type(number) for number in pair] != [int, int]:
            raise _bad(f"{what}[{place}] must be [row, column], in whole numbers.")
    return [Square(*pair) for pair in pairs]


def _whole_if_it_is(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _bad(message: str) -> Refusal:
    return Refusal("bad_json", message)
