"""A row of `rooms`, joined with its match, as either database gives it."""

from collections.abc import Sequence
from typing import Any

import msgspec

from battle.database.interfaces import SavedMatch, SavedRoom


def saved_room(row: Sequence[Any]) -> SavedRoom:
    code, epoch, state, match_id, setup, moves, result, ended_at = row
    read = msgspec.json.decode
    try:
        match = match_id and SavedMatch(
            match_id, read(setup), moves, result and read(result), ended_at or 0.0
        )
    except (msgspec.DecodeError, TypeError):
        # The row is damaged. An empty set-up makes this room's host close it, while the other rooms
        # in the batch are still loaded.
        match = SavedMatch(match_id, {})
    return SavedRoom(code, epoch, state, match)
