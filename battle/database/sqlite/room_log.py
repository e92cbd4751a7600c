"""Rooms in SQLite.

The moves of all matches are appended to one table. An index by match would make every move
rewrite a page of its own, and with thousands of matches each checkpoint would hold them all up.
So the table is read only at a start, and a sweep clears out the moves that no room holds.
"""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec

from battle.database.interfaces import FIRST_EPOCH, Fenced, SavedMatch, SavedMove, SavedRoom
from battle.database.sql.names import with_names
from battle.database.sql.saved_rooms import saved_room

MOVES_BETWEEN_SWEEPS = 500
# A sweep looks at more rows than were appended since the last one, so that it outruns play.
SWEPT_AT_ONCE = 3 * MOVES_BETWEEN_SWEEPS

_RUNNING_MATCHES = """SELECT match FROM rooms
    WHERE match IS NOT NULL AND NOT EXISTS (SELECT 1 FROM matches WHERE id = match)"""


class SqliteRoomLog:
    def __init__(self, connection: Connection) -> None:
        self._execute = connection.execute
        self._unswept = 0
        self._swept_up_to = 0

    def claim_rooms(self) -> list[SavedRoom]:
        self._execute("UPDATE rooms SET epoch = epoch + 1")
        # The inner grouping puts the moves in order, and drops any that were written twice.
        running = dict(
            self._execute(
                "SELECT match, '[' || group_concat(move) || ']' FROM (SELECT match, move FROM moves"
                f" WHERE match IN ({_RUNNING_MATCHES}) GROUP BY match, state ORDER BY match, state)"
                " GROUP BY match"
            )
        )
        rows = self._execute(
            "SELECT code, epoch, state, match, rooms.setup, moves, result, ended_at"
            " FROM rooms LEFT JOIN matches ON id = match ORDER BY rooms.rowid"
        )
        rooms = [
            saved_room((*room, match, setup, moves or running.get(match, "[]"), result, ended_at))
            for *room, match, setup, moves, result, ended_at in rows
        ]
        return with_names(self._execute, rooms)

    def create(self, code: str, state: str) -> None:
        self._execute(
            "INSERT OR IGNORE INTO rooms (code, epoch, state) VALUES (?, ?, ?)",
            (code, FIRST_EPOCH, state),
        )

    def save(self, code: str, epoch: int, state: str, match: SavedMatch | None) -> None:
        latest = (match.id, json.dumps(match.setup)) if match else (None, None)
        saved = self._execute(
            "UPDATE rooms SET state = ?, match = ?, setup = ? WHERE code = ? AND epoch = ?",
            (state, *latest, code, epoch),
        )
        if not saved.rowcount:
            raise Fenced

    def append(self, moves: Sequence[SavedMove]) -> None:
        # All the moves go in one statement, since each statement gives up the GIL and has to wait
        # to get it back.
        appended = self._execute(
            "INSERT INTO moves SELECT json_extract(value, '$[2]'), json_extract(value, '$[3]'),"
            " json_extract(value, '$[4]', '$[5]') FROM json_each(?) CROSS JOIN rooms"
            " WHERE code = json_extract(value, '$[0]') AND epoch = json_extract(value, '$[1]')",
            (msgspec.json.encode(moves).decode(),),
        )
        if appended.rowcount != len(moves):
            raise Fenced
        self._unswept += len(moves)
        if self._unswept >= MOVES_BETWEEN_SWEEPS:
            self._sweep(max(SWEPT_AT_ONCE, 3 * len(moves)))

    def delete(self, code: str, epoch: int) -> None:
        self._execute("DELETE FROM rooms WHERE code = ? AND epoch = ?", (code, epoch))
        if self._execute("SELECT 1 FROM rooms WHERE code = ?", (code,)).fetchone():
            raise Fenced

    def _sweep(self, rows: int) -> None:
        """Delete the unneeded moves among the next `rows` rows, and start over after the last."""
        last, found = self._execute(
            "SELECT max(rowid), count(*) FROM"
            " (SELECT rowid FROM moves WHERE rowid > ? ORDER BY rowid LIMIT ?)",
            (self._swept_up_to, rows),
        ).fetchone()
        self._execute(
            "DELETE FROM moves WHERE rowid > ? AND rowid <= ?"
            " AND NOT EXISTS (SELECT 1 FROM rooms WHERE match = moves.match)",
            (self._swept_up_to, last),
        )
        self._unswept, self._swept_up_to = 0, last if found == rows else 0
