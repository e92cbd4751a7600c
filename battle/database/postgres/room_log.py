"""Rooms in PostgreSQL.

Every write locks its room's row. So it either commits before another node takes the room over, or
finds the new epoch and raises Fenced.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from battle.database.interfaces import FIRST_EPOCH, Fenced, SavedMatch, SavedMove, SavedRoom
from battle.database.sql.names import with_names
from battle.database.sql.saved_rooms import saved_room
from battle.database.sql.statements import Execute, as_text


class Tenancy(NamedTuple):
    """This process's lease, as it last saw it committed. A server that runs alone has none."""

    node: int | None = None
    address: str = ""
    renewals: int = 0


# This checks that the writer's lease still exists. Counting renewals also fences the writer off
# from a database restored from a backup, which has fewer of them, and older states of its rooms.
_LEASED = "SELECT FROM nodes WHERE address = ? AND renewals >= ?"


def _owned(code: str = "?", epoch: str = "?") -> str:
    """The SQL condition that the writer still owns a room. It takes code, epoch and Tenancy."""
    return (
        f"code = {code} AND epoch = {epoch} AND node IS NOT DISTINCT FROM ?"
        f" AND (node IS NULL OR EXISTS ({_LEASED}))"
    )


class PostgresRoomLog:
    def __init__(self, execute: Execute) -> None:
        self.tenancy = Tenancy()
        self._execute = execute

    def claim_rooms(self) -> list[SavedRoom]:
        claimed = self._execute("UPDATE rooms SET epoch = epoch + 1, node = NULL RETURNING code")
        return self.load([code for (code,) in claimed])

    def load(self, codes: list[str]) -> list[SavedRoom]:
        rows = self._execute(
            "SELECT code, epoch, state, match, rooms.setup, coalesce(matches.moves,"
            " (SELECT '[' || string_agg(move, ',' ORDER BY moves.state) || ']' FROM moves"
            " WHERE moves.match = rooms.match), '[]'), result, ended_at"
            " FROM rooms LEFT JOIN matches ON id = match WHERE code = ANY(?) ORDER BY rooms.number",
            (codes,),
        )
        return with_names(self._execute, [saved_room(row) for row in rows])

    def create(self, code: str, state: str) -> None:
        created = self._execute(
            "INSERT INTO rooms (code, epoch, node, state) SELECT ?, ?, ?, ? WHERE ?::bigint IS NULL"
            f" OR EXISTS ({_LEASED} FOR KEY SHARE) ON CONFLICT DO NOTHING",
            (code, FIRST_EPOCH, self.tenancy.node, state, *self.tenancy),
        )
        if not created.rowcount:
            # The room exists already. That is no error if this node made it, in a commit whose
            # answer was lost.
            self.hold(code, FIRST_EPOCH)

    def hold(self, code: str, epoch: int) -> None:
        """Raises Fenced, or else keeps the room from a takeover until the transaction ends."""
        query = f"SELECT 1 FROM rooms WHERE {_owned()} FOR SHARE"
        if not self._execute(query, (code, epoch, *self.tenancy)).rowcount:
            raise Fenced

    def save(self, code: str, epoch: int, state: str, match: SavedMatch | None) -> None:
        match_id, setup = (match.id, as_text(match.setup)) if match else (None, None)
        saved = self._execute(
            "UPDATE rooms SET state = ?, match = ?, setup = ?"
            f" FROM (SELECT match AS earlier FROM rooms WHERE code = ?) AS was WHERE {_owned()}"
            " RETURNING earlier",
            (state, match_id, setup, code, code, epoch, *self.tenancy),
        ).fetchone()
        if not saved:
            raise Fenced
        if saved[0] not in (None, match_id):
            self._execute("DELETE FROM moves WHERE match = ?", saved)

    def append(self, moves: Sequence[SavedMove]) -> None:
        """Append all the moves in one statement. Each is sent as a JSON array of its fields."""
        (held,) = self._execute(
            "WITH held AS (SELECT given FROM jsonb_array_elements(?::jsonb) AS given"
            f" JOIN rooms ON {_owned('given->>0', '(given->1)::bigint')} FOR SHARE OF rooms),"
            " added AS (INSERT INTO moves SELECT given->>2, (given->3)::bigint,"
            " jsonb_build_array(given->4, given->5) FROM held ON CONFLICT DO NOTHING)"
            " SELECT count(*) FROM held",
            (msgspec.json.encode(moves).decode(), *self.tenancy),
        ).fetchone()
        if held != len(moves):
            raise Fenced

    def delete(self, code: str, epoch: int) -> None:
        deleted = self._execute(
            f"WITH room AS (DELETE FROM rooms WHERE {_owned()} RETURNING code, match),"
            " freed AS (DELETE FROM seats USING room WHERE seats.room = room.code),"
            " dropped AS (DELETE FROM moves USING room WHERE moves.match = room.match)"
            " SELECT 1 FROM room",
            (code, epoch, *self.tenancy),
        )
        if not deleted.rowcount and self.exists(code):
            raise Fenced

    def exists(self, code: str) -> bool:
        return bool(self._execute("SELECT 1 FROM rooms WHERE code = ?", (code,)).rowcount)
