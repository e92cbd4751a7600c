"""A name is stored only in `players`. Rooms, matches and seasons lose their copies of it.

Rooms and matches also gain the fields that the earliest releases did not write.
"""

import json
from typing import Any

from battle.database.sql.statements import Execute, as_text

SCRIPT = """
-- An expired player has no device and no record, and is kept only to be named in past seasons.
ALTER TABLE players ADD COLUMN expired INTEGER NOT NULL DEFAULT 0;
DROP INDEX players_by_expiry;
CREATE INDEX players_by_expiry ON players (visitor, seen_at) WHERE expired = 0;

INSERT INTO players (id, name, seen_at, visitor, declared_bot, expired)
    SELECT player, name, 0, 0, bot, 1 FROM (
        SELECT player, season, name, 0 AS bot FROM season_records
        UNION ALL SELECT player, season, name, bots FROM season_ratings
    ) AS named WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = player)
    ORDER BY season DESC, bot DESC ON CONFLICT DO NOTHING;

-- One row: the latest rename or erasure. `changes` is JSON until it is finished, and then null.
-- `needs_vacuum` is for sqlite/scrubbing.py.
CREATE TABLE renaming (number INTEGER NOT NULL, changes TEXT, needs_vacuum INTEGER NOT NULL);
INSERT INTO renaming VALUES (0, NULL, 1);
"""

_MATCHES_AT_ONCE = 500
_PLAIN_BADGE = {"declaredBot": False}
_NEWCOMERS_RATING = {"rating": {"value": 1500, "provisional": True}}
_SETUP_DEFAULTS = {"room": "", "turnSeconds": 30, "badges": [_PLAIN_BADGE, _PLAIN_BADGE]}


def convert(execute: Execute) -> None:
    for code, state, match, setup in list(execute("SELECT code, state, match, setup FROM rooms")):
        query = "SELECT seat, player FROM appearances JOIN matches ON number = match WHERE id = ?"
        played = dict(iter(execute(query, (match,))))
        execute(
            "UPDATE rooms SET state = ?, setup = ? WHERE code = ?",
            (_room(state, played), setup and _setup(setup), code),
        )
    query = "SELECT number, setup FROM matches WHERE number > ? ORDER BY number LIMIT ?"
    number = 0
    while matches := list(execute(query, (number, _MATCHES_AT_ONCE))):
        for number, setup in matches:
            execute("UPDATE matches SET setup = ? WHERE number = ?", (_setup(setup), number))


def _setup(text: str) -> str:
    setup = json.loads(text)
    seats = [{"bot": seat["bot"]} for seat in setup["seats"]]
    return as_text(_SETUP_DEFAULTS | setup | {"seats": seats})


def _room(text: str, played: dict[int, str]) -> str:
    """`played` has the player in each seat of its finished match."""
    room: dict[str, Any] = json.loads(text)
    # Version 1 kept no id for a player who had left a finished room, but their match has it.
    leaver = "gone"
    for index, seat in enumerate(room["seats"]):
        if seat["player"] == "gone":
            seat["player"] = leaver = played.get(index, "gone")
        del seat["name"]
        seat["capped_opponents"] = seat.pop("spent", [])
        if not seat["bot"]:
            seat["badge"] = _NEWCOMERS_RATING | seat.get("badge", _PLAIN_BADGE)
    for line in room["chat"]:
        del line["name"]
        line.update({key: leaver for key in ("author", "to") if line[key] == "gone"})
    room["mutes"] = [
        (seat["player"], leaver if each == "gone" else each)
        for seat in room["seats"]
        for each in seat.pop("muted")
    ]
    if fixture := room.get("fixture"):
        del fixture["title"]
    return as_text(room)
