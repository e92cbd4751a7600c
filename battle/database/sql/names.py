"""Looking up the names that rooms show, since a saved room holds only ids.

A tournament's title counts as its name here, because by default it holds its organiser's.
"""

from collections.abc import Collection, Sequence

import msgspec

from battle.database.interfaces import SavedRoom
from battle.database.sql.statements import Execute, among
from battle.database.tournaments import Fixture, shown_title

_IDS_AT_ONCE = 500


class _SavedSeat(msgspec.Struct):
    player: str


class _SavedLine(msgspec.Struct):
    author: str


class _SavedState(msgspec.Struct):
    seats: list[_SavedSeat] = []
    chat: list[_SavedLine] = []
    fixture: Fixture | None = None


def names_of(execute: Execute, ids: Collection[str]) -> dict[str, str]:
    """The name of each of these players and tournaments that exists."""
    names: dict[str, str] = {}
    wanted = list(ids)
    for start in range(0, len(wanted), _IDS_AT_ONCE):
        some = wanted[start : start + _IDS_AT_ONCE]
        names.update(iter(execute(f"SELECT id, name FROM players WHERE id {among(some)}", some)))
        for tournament, title, organiser in execute(
            "SELECT tournaments.id, title, name FROM tournaments"
            f" LEFT JOIN players ON players.id = organiser WHERE tournaments.id {among(some)}",
            some,
        ):
            names[tournament] = shown_title(title, organiser)
    return names


def with_names(execute: Execute, rooms: Sequence[SavedRoom]) -> list[SavedRoom]:
    ids = [_ids_in(room.state) for room in rooms]
    names = names_of(execute, set().union(*ids))
    return [
        room._replace(names={each: names[each] for each in own if each in names})
        for room, own in zip(rooms, ids, strict=True)
    ]


def _ids_in(text: str) -> set[str]:
    try:
        state = msgspec.json.decode(text, type=_SavedState)
    except msgspec.DecodeError:
        # Whoever hosts the room reports the damage, and the other rooms must still be loaded.
        return set()
    ids = {seat.player for seat in state.seats} | {line.author for line in state.chat}
    return ids | {state.fixture.tournament} if state.fixture else ids
