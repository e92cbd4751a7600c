"""Players get ids and devices, rooms get epochs, and a match has a row only once it has ended."""

import json


def room_state(code: str, state: str, players: str, phase: str) -> str:
    """`players` maps each seated token's hash to its player's id and name."""
    old, known = json.loads(state), json.loads(players)
    seats = []
    for seat in old["seats"]:
        nobody = "bot" if seat["bot"] else "gone"
        player, name = known.get(seat["player"], (nobody, seat["label"]))
        left = player == "gone"
        seats.append({"player": player, "name": name, "bot": seat["bot"], "left": left})
    ids = [seat["player"] for seat in seats] + [""]
    for index, seat in enumerate(old["seats"]):
        seats[index] |= {"ready": seat["ready"], "muted": [ids[1 - index]] * seat["muting"]}
    chat = [
        {"author": ids[seat], "to": ids[1 - seat], "name": name, "text": text}
        for seat, name, text in old["chat"]
    ]
    return json.dumps(old | {"code": code, "phase": phase, "seats": seats, "chat": chat})


FUNCTIONS = (room_state,)

SCRIPT = """
CREATE TABLE devices (token_hash TEXT PRIMARY KEY, player TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO devices SELECT key, lower(hex(randomblob(8))) FROM players;
CREATE INDEX devices_by_player ON devices (player);

-- A visitor has no record, and expires sooner.
ALTER TABLE players RENAME TO old_players;
CREATE TABLE players (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, seen_at REAL NOT NULL,
    visitor INTEGER NOT NULL DEFAULT 1
) WITHOUT ROWID;
INSERT INTO players
    SELECT player, name, seen_at, NOT EXISTS (SELECT 1 FROM records WHERE records.player = key)
    FROM old_players JOIN devices ON token_hash = key ORDER BY player;
DROP TABLE old_players;
CREATE INDEX players_by_expiry ON players (visitor, seen_at);

UPDATE records SET player = devices.player FROM devices WHERE token_hash = records.player;
UPDATE appearances SET player = devices.player FROM devices WHERE token_hash = appearances.player;

-- `match` is the id of the room's latest match, and `setup` is that match's.
ALTER TABLE rooms RENAME TO old_rooms;
CREATE TABLE rooms (
    code TEXT PRIMARY KEY, epoch INTEGER NOT NULL, state TEXT NOT NULL, match TEXT, setup TEXT
);
INSERT INTO rooms SELECT
    code, 1,
    room_state(
        code, state,
        (SELECT json_group_object(token_hash, json_array(player, name))
            FROM json_each(state, '$.seats')
            JOIN devices ON token_hash = json_extract(value, '$.player')
            JOIN players ON players.id = player),
        CASE WHEN match IS NULL THEN 'WAITING' WHEN result IS NULL THEN 'PLAYING'
            ELSE 'FINISHED' END),
    id, setup
    FROM old_rooms LEFT JOIN matches ON number = match ORDER BY old_rooms.rowid;
DROP TABLE old_rooms;
CREATE INDEX rooms_by_match ON rooms (match);

-- In the order played, with no index: see room_log.py. `move` is the JSON of [seat, event].
CREATE TABLE moves (match TEXT NOT NULL, state INTEGER NOT NULL, move TEXT NOT NULL);
INSERT INTO moves SELECT id, state, json_array(seat, json(event))
    FROM recent_events JOIN matches ON number = match WHERE ended_at IS NULL
    ORDER BY recent_events.rowid;
DROP TABLE recent_events;
DELETE FROM matches WHERE ended_at IS NULL;
ALTER TABLE matches RENAME COLUMN events TO moves;
"""
