"""The statements that are run on the match database. They block, so see `MatchStore`."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from battle.store import match_events

# Totals travel as uint32, which a tireless bot could outgrow.
MAX_TOTAL = 2**32 - 1
# Moves wait while old matches are deleted, so that is done a little at a time.
PURGE_BATCH = 200

RECORD_COLUMNS = ("wins", "losses", "draws", "score", "captures")
_RECORD = ", ".join(RECORD_COLUMNS)


class SavedPlayer(NamedTuple):
    name: str
    seen_at: float


class SavedMatch(NamedTuple):
    number: int
    id: str
    setup: Any
    events: Sequence[tuple[int, Any]] = ()
    result: Any = None
    ended_at: float = 0.0


class SavedRoom(NamedTuple):
    code: str
    state: Any
    match: SavedMatch | None


class Credit(NamedTuple):
    """What one match adds to one player's record."""

    player: str
    game: str
    against_bots: bool
    wins: int
    losses: int
    draws: int
    score: int
    captures: int


def _dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _dicts(database: Connection, query: str, *arguments: object) -> list[dict[str, Any]]:
    cursor = database.execute(query, arguments)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def save_player(database: Connection, key: str, name: str, now: float) -> None:
    database.execute("INSERT OR REPLACE INTO players VALUES (?, ?, ?)", (key, name, now))


def mark_seen(database: Connection, keys: list[str], now: float) -> None:
    database.execute(
        "UPDATE players SET seen_at = ? WHERE key IN (SELECT value FROM json_each(?))",
        (now, _dump(keys)),
    )


def find_player(database: Connection, key: str) -> SavedPlayer | None:
    row = database.execute("SELECT name, seen_at FROM players WHERE key = ?", (key,)).fetchone()
    return SavedPlayer(*row) if row else None


def save_room(database: Connection, code: str, match: int | None, state: object) -> None:
    database.execute(
        "INSERT INTO rooms VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET match = ?2, state = ?3",
        (code, match, _dump(state)),
    )


def delete_room(database: Connection, code: str) -> None:
    database.execute("DELETE FROM rooms WHERE code = ?", (code,))


def all_rooms(database: Connection) -> list[SavedRoom]:
    rows = database.execute("SELECT code, state, match FROM rooms ORDER BY rowid").fetchall()
    return [
        SavedRoom(code, json.loads(state), None if match is None else _load_match(database, match))
        for code, state, match in rows
    ]


def begin_match(database: Connection, match: SavedMatch) -> None:
    database.execute(
        "INSERT OR IGNORE INTO matches (number, id, setup) VALUES (?, ?, ?)",
        (match.number, match.id, _dump(match.setup)),
    )


def end_match(
    database: Connection,
    number: int,
    result: object,
    now: float,
    players: list[str | None],
    credits: list[Credit],
) -> None:
    ended = database.execute(
        "UPDATE matches SET result = ?, ended_at = ?, events = ?"
        " WHERE number = ? AND result IS NULL",
        (_dump(result), now, match_events.so_far(database, number), number),
    )
    match_events.release(database, number)
    # A commit that was reported as failed may have reached the disk, and is now being retried.
    if not ended.rowcount:
        return
    database.execute("UPDATE totals SET matches_played = matches_played + 1")
    database.executemany(
        "INSERT INTO appearances VALUES (?, ?, ?)",
        [(player, number, seat) for seat, player in enumerate(players) if player],
    )
    sums = ", ".join(f"{c} = min({c} + excluded.{c}, {MAX_TOTAL})" for c in RECORD_COLUMNS)
    database.executemany(
        f"INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET {sums}",
        credits,
    )


def _load_match(database: Connection, number: int) -> SavedMatch:
    match_id, setup, result, ended_at, events = database.execute(
        "SELECT id, setup, result, ended_at, events FROM matches WHERE number = ?", (number,)
    ).fetchone()
    ending = (json.loads(result), ended_at) if result else ()
    events = events if result else match_events.so_far(database, number)
    return SavedMatch(number, match_id, json.loads(setup), json.loads(events), *ending)


def finished_match(database: Connection, match_id: str) -> SavedMatch | None:
    row = database.execute(
        "SELECT number FROM matches WHERE id = ? AND result IS NOT NULL", (match_id,)
    ).fetchone()
    return _load_match(database, row[0]) if row else None


def last_match_number(database: Connection) -> int:
    """Untrimmed events may outlast their match, and must never pass for a later one's."""
    (number,) = database.execute(
        "SELECT max((SELECT coalesce(max(number), 0) FROM matches),"
        " (SELECT coalesce(max(match), 0) FROM recent_events))"
    ).fetchone()
    return int(number)


def matches_played(database: Connection) -> int:
    return int(database.execute("SELECT matches_played FROM totals").fetchone()[0])


def career(
    database: Connection, player: str, latest: int
) -> tuple[list[dict[str, Any]], list[tuple[int, SavedMatch]]]:
    """A player's records, and their seat in each of their latest matches, without the events."""
    records = _dicts(
        database, f"SELECT game, against_bots, {_RECORD} FROM records WHERE player = ?", player
    )
    rows = database.execute(
        "SELECT seat, number, id, setup, result, ended_at FROM appearances"
        " JOIN matches ON number = match WHERE player = ? ORDER BY match DESC LIMIT ?",
        (player, latest),
    )
    return records, [
        (seat, SavedMatch(number, match_id, json.loads(setup), (), json.loads(result), ended_at))
        for seat, number, match_id, setup, result, ended_at in rows
    ]


def leaders(
    database: Connection, game: str, against_bots: bool, count: int
) -> list[dict[str, Any]]:
    return _dicts(
        database,
        f"SELECT name, {_RECORD} FROM records JOIN players ON key = player"
        " WHERE game = ? AND against_bots = ? ORDER BY wins DESC, score DESC LIMIT ?",
        game,
        against_bots,
        count,
    )


def purge(
    database: Connection, matches_before: float, players_before: float, visitors_before: float
) -> bool:
    """Delete some of what has expired, and say whether there was any. A visitor has no record."""
    matches = database.execute(
        "SELECT number FROM matches WHERE ended_at < ?"
        " AND number NOT IN (SELECT match FROM rooms WHERE match IS NOT NULL) LIMIT ?",
        (matches_before, PURGE_BATCH),
    ).fetchall()
    players = database.execute(
        "SELECT key FROM players WHERE seen_at < max(?1, ?2) AND (seen_at < ?1"
        " OR NOT EXISTS (SELECT 1 FROM records WHERE player = key)) LIMIT ?3",
        (players_before, visitors_before, PURGE_BATCH),
    ).fetchall()
    with database:
        for table, column, doomed in (
            ("appearances", "match", matches),
            ("matches", "number", matches),
            ("appearances", "player", players),
            ("records", "player", players),
            ("players", "key", players),
        ):
            database.execute(
                f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))",
                (_dump([key for (key,) in doomed]),),
            )
    return bool(matches or players)
