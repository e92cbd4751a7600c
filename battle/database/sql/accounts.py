"""Players, records and finished matches. A match's `number` never leaves the database."""

import json
from collections import Counter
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
    Span,
)
from battle.database.sql.devices import SqlDevices
from battle.database.sql.ratings import SqlRatings
from battle.database.sql.seasons import LATEST_ENDED, SEASON_TABLES
from battle.database.sql.statements import LOCKING_IF_FREE, Execute, among, as_text, lock_players
from battle.database.sql.students import SqlStudents
from battle.database.sql.teachers import SqlTeachers

# Totals travel as uint32, which a tireless bot could outgrow.
MAX_TOTAL = 2**32 - 1
# A purge deletes few rows at a time, because moves wait for it, and each row dirties several pages.
PURGE_BATCH = 10

# These tables lose a player's rows, found by the given column, when the player expires or is
# erased. `players` and the seasons' tables are handled separately, since past seasons still show an
# expired player.
PLAYER_ROWS = (
    ("appearances", "player"),
    ("rating_history", "player"),
    ("codes", "player"),
    ("devices", "player"),
    ("students", "player"),
    ("teachers", "player"),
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
    f"{total} = least(season_records.{total} + excluded.{total}, {MAX_TOTAL})" for total in TOTALS
)


class SqlAccounts:
    def __init__(self, execute: Execute) -> None:
        self.devices = SqlDevices(execute)
        self.ratings = SqlRatings(execute)
        self.students = SqlStudents(execute)
        self.teachers = SqlTeachers(execute)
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
        for table in SEASON_TABLES:
            self._execute(
                f"UPDATE {table} SET declared_bot = 1"
                f" WHERE player = ? AND follows = {LATEST_ENDED}",
                (player,),
            )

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
        players = [each.player for each in appearances]
        declared_bot = lock_players(self._execute, players)
        # The season is read once, so all of a match counts in one even if another node ends it now.
        query = f"SELECT number, {LATEST_ENDED} FROM matches WHERE id = ?"
        number, follows = self._execute(query, (match.id,)).fetchone()
        if rated_game:
            winner = result["winner"]
            rating = self.ratings.rate(rated_game, players, winner, match.ended_at, follows)
            result = result | {"rating": result["rating"] | rating}
            self._execute(
                "UPDATE matches SET result = ? WHERE number = ?", (as_text(result), number)
            )
        self._count_match(number)
        for player, seat, record in appearances:
            if player not in declared_bot:
                # This player was erased between the end of the match and this commit.
                continue
            self._execute("INSERT INTO appearances VALUES (?, ?, ?)", (player, number, seat))
            if record:
                self._execute(
                    "UPDATE players SET visitor = 0 WHERE id = ? AND visitor = 1", (player,)
                )
                self._execute(
                    f"INSERT INTO season_records (player, follows, declared_bot, {_RECORD})"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT (player, follows, game, against_bots)"
                    f" DO UPDATE SET {_ADD_TO_RECORD}",
                    (player, follows, declared_bot[player], *record),
                )
        return result

    def finished_match(self, match_id: str) -> SavedMatch | None:
        row = self._execute(
            f"SELECT id, setup, moves, result, ended_at, {_NAMES} FROM matches WHERE id = ?",
            (match_id,),
        ).fetchone()
        return _match(*row) if row else None

    def matches_played(self) -> int:
        return int(self._execute("SELECT sum(matches_played) FROM totals").fetchone()[0])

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
            " WHERE game = ? AND against_bots = ? AND records.declared_bot = 0"
            " ORDER BY wins DESC, score DESC LIMIT ?",
            (game, int(against_bots), count),
        )
        return [(name, _record(*record)) for name, *record in rows]

    def note_uptime(self, span: Span) -> None:
        self._execute(
            "INSERT INTO uptime VALUES (?, ?)"
            " ON CONFLICT (began_at) DO UPDATE SET ended_at = excluded.ended_at",
            span,
        )

    def uptime(self) -> list[Span]:
        query = "SELECT began_at, ended_at FROM uptime ORDER BY ended_at DESC"
        return [Span(*row) for row in self._execute(query)]

    def purge(self, expiry: Expiry) -> Counter[str]:
        matches = self._column(
            "SELECT number FROM matches WHERE ended_at < ?"
            " AND NOT EXISTS (SELECT 1 FROM rooms WHERE match = id)"
            f" LIMIT ? {LOCKING_IF_FREE}",
            (expiry.matches, PURGE_BATCH),
        )
        players: list[str] = []
        for visitor, before in ((1, max(expiry.visitors, expiry.players)), (0, expiry.players)):
            players += self._column(
                "SELECT id FROM players WHERE expired = 0 AND visitor = ? AND seen_at < ?"
                " AND NOT EXISTS (SELECT 1 FROM students WHERE player = id AND enrolled = 1)"
                f" LIMIT ? {LOCKING_IF_FREE}",
                (visitor, before, PURGE_BATCH - len(players)),
            )
        for table, column, expired in (
            ("appearances", "match", matches),
            ("matches", "number", matches),
            *((table, column, players) for table, column in PLAYER_ROWS),
        ):
            self._execute(f"DELETE FROM {table} WHERE {column} {among(expired)}", expired)
        for table, shown in SEASON_TABLES.items():
            self._execute(
                f"DELETE FROM {table} WHERE player {among(players)}"
                f" AND NOT (follows < {LATEST_ENDED} AND {shown})",
                players,
            )
        these = f"id {among(players)}"
        self._execute(f"DELETE FROM players WHERE {these} AND NOT ({_IN_A_SEASON})", players)
        self._execute(f"UPDATE players SET expired = 1 WHERE {these}", players)
        return +Counter(matches=len(matches), players=len(players))

    def _count_match(self, number: int) -> None:
        """Add one to a row of `totals` that no other node has locked, or else to a new row."""
        if not self._execute(
            "UPDATE totals SET matches_played = matches_played + 1"
            f" WHERE slot = (SELECT slot FROM totals LIMIT 1 {LOCKING_IF_FREE})"
        ).rowcount:
            self._execute("INSERT INTO totals (matches_played, slot) VALUES (1, ?)", (number,))

    def _column(self, query: str, values: Sequence[Any]) -> list[Any]:
        return [value for (value,) in self._execute(query, values)]


def _match(
    match_id: str, setup: str, moves: str, result: str, ended_at: float, *names: str | None
) -> SavedMatch:
    return SavedMatch(match_id, json.loads(setup), moves, json.loads(result), ended_at, names)


def _record(game: str, against_bots: int, *totals: Any) -> Record:
    return Record(game, bool(against_bots), *totals)
