"""Players, records and finished matches. A match's `number` never leaves the database."""

import json
from collections.abc import Sequence
from typing import Any

from battle.database.devices import SavedDevice
from battle.database.interfaces import (
    TOTALS,
    Appearance,
    Career,
    Expiry,
    Record,
    SavedMatch,
    SavedPlayer,
)
from battle.database.sql.devices import SqlDevices
from battle.database.sql.ratings import SqlRatings
from battle.database.sql.seasons import SEASON_TABLES
from battle.database.sql.statements import Execute, among, as_text
from battle.database.sql.students import SqlStudents

# Totals travel as uint32, which a tireless bot could outgrow.
MAX_TOTAL = 2**32 - 1
# Moves wait while old matches and players are deleted, and each dirties pages of the database.
PURGE_BATCH = 10

# Each table that loses its rows when a player expires or is erased, and its column of ids.
# Their row in `players` is dealt with apart, since a past season may need the name in it.
PLAYER_ROWS = (
    ("appearances", "player"),
    ("records", "player"),
    ("ratings", "player"),
    ("rating_history", "player"),
    ("codes", "player"),
    ("devices", "player"),
    ("students", "player"),
)

_NAMES = ", ".join(
    "(SELECT name FROM appearances AS seated JOIN players ON players.id = seated.player"
    f" WHERE seated.match = number AND seated.seat = {seat})"
    for seat in (0, 1)
)
_IN_A_SEASON = " OR ".join(
    f"EXISTS (SELECT 1 FROM {table} WHERE player = id)" for table in SEASON_TABLES
)
_RECORD = ", ".join(Record._fields)
_ADD_TO_RECORD = ", ".join(
    f"{total} = least(records.{total} + excluded.{total}, {MAX_TOTAL})" for total in TOTALS
)


class SqlAccounts:
    def __init__(self, execute: Execute) -> None:
        self.devices = SqlDevices(execute)
        self.ratings = SqlRatings(execute)
        self.students = SqlStudents(execute)
        self._execute = execute

    def add_player(self, player: SavedPlayer, token_hash: str, label: str = "") -> None:
        self._execute(
            "INSERT INTO players (id, name, seen_at, declared_bot) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO NOTHING",
            (*player[:3], int(player.declared_bot)),
        )
        self.devices.add(player.id, SavedDevice(token_hash, label, player.seen_at, player.seen_at))

    def find_player(self, token_hash: str) -> tuple[SavedPlayer, SavedDevice] | None:
        row = self._execute(
            "SELECT id, name, players.seen_at, declared_bot, label, added_at, devices.seen_at"
            " FROM devices JOIN players ON id = player WHERE token_hash = ?",
            (token_hash,),
        ).fetchone()
        if not row:
            return None
        player, name, seen_at, declared_bot, *device = row
        return SavedPlayer(player, name, seen_at, bool(declared_bot)), SavedDevice(
            token_hash, *device
        )

    def declare_bot(self, player: str) -> None:
        self._execute("UPDATE players SET declared_bot = 1 WHERE id = ?", (player,))

    def mark_seen(self, players: Sequence[str], date: float) -> None:
        self._execute(f"UPDATE players SET seen_at = ? WHERE id {among(players)}", (date, *players))

    def record_match(
        self, match: SavedMatch, appearances: Sequence[Appearance], rated_game: str = ""
    ) -> dict[str, Any]:
        assert match.result is not None
        result = match.result
        inserted = self._execute(
            "INSERT INTO matches (id, setup, moves, result, ended_at)"
            " VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (match.id, as_text(match.setup), match.moves, as_text(result), match.ended_at),
        )
        if not inserted.rowcount:
            kept = self._column("SELECT result FROM matches WHERE id = ?", (match.id,))
            return dict(json.loads(kept[0]))
        (number,) = self._column("SELECT number FROM matches WHERE id = ?", (match.id,))
        if rated_game:
            players = [each.player for each in appearances]
            rating = self.ratings.rate(rated_game, players, result["winner"], match.ended_at)
            result = result | {"rating": result["rating"] | rating}
            self._execute(
                "UPDATE matches SET result = ? WHERE number = ?", (as_text(result), number)
            )
        self._execute("UPDATE totals SET matches_played = matches_played + 1")
        for player, seat, record in appearances:
            self._execute("INSERT INTO appearances VALUES (?, ?, ?)", (player, number, seat))
            if record:
                self._execute(
                    "UPDATE players SET visitor = 0 WHERE id = ? AND visitor = 1", (player,)
                )
                self._execute(
                    f"INSERT INTO records (player, {_RECORD}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                    f" ON CONFLICT (player, game, against_bots) DO UPDATE SET {_ADD_TO_RECORD}",
                    (player, record.game, int(record.against_bots), *record[2:]),
                )
        return result

    def finished_match(self, match_id: str) -> SavedMatch | None:
        row = self._execute(
            f"SELECT id, setup, moves, result, ended_at, {_NAMES} FROM matches WHERE id = ?",
            (match_id,),
        ).fetchone()
        return _match(*row) if row else None

    def matches_played(self) -> int:
        return int(self._execute("SELECT matches_played FROM totals").fetchone()[0])

    def career(self, player: str, latest: int) -> Career:
        records = self._execute(f"SELECT {_RECORD} FROM records WHERE player = ?", (player,))
        matches = self._execute(
            f"SELECT seat, id, setup, '[]', result, ended_at, {_NAMES} FROM appearances"
            " JOIN matches ON number = match WHERE player = ? ORDER BY match DESC LIMIT ?",
            (player, latest),
        )
        return Career(
            [_record(*row) for row in records],
            [(seat, _match(*row)) for seat, *row in matches],
            self.ratings.histories(player),
        )

    def leaders(self, game: str, against_bots: bool, count: int) -> list[tuple[str, Record]]:
        rows = self._execute(
            f"SELECT name, {_RECORD} FROM records JOIN players ON id = player"
            " WHERE game = ? AND against_bots = ? AND declared_bot = 0"
            " ORDER BY wins DESC, score DESC LIMIT ?",
            (game, int(against_bots), count),
        )
        return [(name, _record(*record)) for name, *record in rows]

    def purge(self, expiry: Expiry) -> bool:
        matches = self._column(
            "SELECT number FROM matches WHERE ended_at < ?"
            " AND NOT EXISTS (SELECT 1 FROM rooms WHERE match = id) LIMIT ?",
            (expiry.matches, PURGE_BATCH),
        )
        players = self._column(
            "SELECT id FROM players WHERE expired = 0 AND visitor = 1 AND seen_at < ?"
            " UNION ALL SELECT id FROM players WHERE expired = 0 AND visitor = 0 AND seen_at < ?"
            " AND NOT EXISTS (SELECT 1 FROM students WHERE player = id AND enrolled = 1) LIMIT ?",
            (max(expiry.visitors, expiry.players), expiry.players, PURGE_BATCH),
        )
        for table, column, expired in (
            ("appearances", "match", matches),
            ("matches", "number", matches),
            *((table, column, players) for table, column in PLAYER_ROWS),
        ):
            self._execute(f"DELETE FROM {table} WHERE {column} {among(expired)}", expired)
        these = f"id {among(players)}"
        self._execute(f"DELETE FROM players WHERE {these} AND NOT ({_IN_A_SEASON})", players)
        self._execute(f"UPDATE players SET expired = 1 WHERE {these}", players)
        return bool(matches or players)

    def _column(self, query: str, values: Sequence[Any]) -> list[Any]:
        return [value for (value,) in self._execute(query, values)]


def _match(
    match_id: str, setup: str, moves: str, result: str, ended_at: float, *names: str | None
) -> SavedMatch:
    return SavedMatch(match_id, json.loads(setup), moves, json.loads(result), ended_at, names)


def _record(game: str, against_bots: int, *totals: Any) -> Record:
    return Record(game, bool(against_bots), *totals)
