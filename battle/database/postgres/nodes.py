"""Which nodes are alive, by the database's clock alone, and which rooms and seats are whose."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from battle.database.interfaces import SavedRoom
from battle.database.postgres.room_log import PostgresRoomLog, Tenancy
from battle.database.sql.statements import Execute

LEASE_SECONDS = 6
# After PostgreSQL or Redis has been away every lease is stale. So a node may end another's only
# when it has renewed its own for STEADY_SECONDS, with no break as long as BREAK_SECONDS.
STEADY_SECONDS, BREAK_SECONDS = 2.5, 2
# A node claims free rooms in small batches, because loading one takes a millisecond or two, and so
# that the other nodes get their share.
CLAIMED_AT_ONCE = 25
# A reserved seat is held for long enough to commit the reservation, and then the sitting down.
RESERVATION_SECONDS = 10


class Member(NamedTuple):
    id: int
    address: str
    # How many nodes it is in touch with, itself included. It is 0 until the node begins to serve.
    reach: int
    # Whether it has renewed its lease in the last few turns.
    fresh: bool


class Roll(NamedTuple):
    members: list[Member]
    matches_played: int
    # The codes, among those that the node asked about, of the rooms that no longer exist.
    closed: list[str]
    claimed: list[SavedRoom]


class HeldSeat(NamedTuple):
    room: str
    # True while the seat is only reserved, and the player has yet to sit down.
    reserved: bool


class Nodes:
    def __init__(self, execute: Execute, rooms: PostgresRoomLog) -> None:
        self._execute = execute
        self.rooms = rooms
        # Rooms claimed in a commit whose answer may be lost. The next roll claims them again.
        self._unconfirmed: list[str] = []
        self._renewals = 0
        self._date_offset = time.time() - time.monotonic()

    def date(self) -> float:
        """The database's date, on which all nodes agree even if their clocks differ.

        It never blocks.
        """
        return time.monotonic() + self._date_offset

    def set_date(self) -> None:
        """Synchronise `date` with the database.

        A stall here can leave it behind, but never ahead.
        """
        (date,) = self._execute("SELECT extract(epoch FROM clock_timestamp())::float8").fetchone()
        self._date_offset = date - time.monotonic()

    def join(self, address: str) -> int:
        """Take a new lease, and return its node id. Any earlier one ends, freeing its rooms."""
        self.leave()
        query = "INSERT INTO nodes (address) VALUES (?) RETURNING id"
        node: int = self._execute(query, (address,)).fetchone()[0]
        self.rooms.tenancy, self._renewals = Tenancy(node, address), 0
        return node

    def leave(self) -> None:
        self._execute("DELETE FROM nodes WHERE address = ?", (self.rooms.tenancy.address,))

    def _renew(self, node: int, reach: int) -> None:
        """Renew this node's lease, and end the stale leases of others, which frees their rooms."""
        renewed = self._execute(
            "UPDATE nodes SET reach = ?, renewed_at = now(), steady_since = CASE"
            f" WHEN renewed_at < {_ago(BREAK_SECONDS)} THEN now() ELSE steady_since END"
            f" WHERE id = ? RETURNING steady_since < {_ago(STEADY_SECONDS)}",
            (reach, node),
        ).fetchone()
        if renewed and renewed[0]:
            self._execute(
                "DELETE FROM nodes WHERE id IN (SELECT id FROM nodes"
                f" WHERE renewed_at < {_ago(LEASE_SECONDS)} FOR UPDATE SKIP LOCKED)"
            )

    def call_roll(self, reach: int | None, claiming: bool, in_doubt: list[str]) -> Roll | None:
        """Renew the lease, list the live nodes and, if `claiming`, claim some free rooms.

        Returns None if the lease has ended. If `reach` is None, the lease is not renewed. Call
        `confirm` once the transaction is known to have been committed.
        """
        self.set_date()
        held = self._execute(
            "UPDATE nodes SET renewals = renewals + 1 WHERE address = ? AND renewals >= ?"
            " RETURNING id, renewals",
            self.rooms.tenancy[1:],
        ).fetchone()
        if held is None:
            return None
        node, self._renewals = held
        if reach is not None:
            self._renew(node, reach)
        query = f"SELECT id, address, reach, renewed_at > {_ago(BREAK_SECONDS)} FROM nodes"
        members = [Member(*row) for row in self._execute(query)]
        (played,) = self._execute("SELECT sum(matches_played) FROM totals").fetchone()
        closed = []
        if in_doubt:
            query = "SELECT unnest(?::text[]) EXCEPT SELECT code FROM rooms WHERE code = ANY(?)"
            closed = [code for (code,) in self._execute(query, (in_doubt, in_doubt))]
        return Roll(members, played, closed, self._claim(node, CLAIMED_AT_ONCE * claiming))

    def confirm(self) -> None:
        self.rooms.tenancy = self.rooms.tenancy._replace(renewals=self._renewals)
        self._unconfirmed = []

    def release(self, code: str, epoch: int) -> None:
        self._execute(
            "UPDATE rooms SET node = NULL WHERE code = ? AND epoch = ? AND node = ?",
            (code, epoch, self.rooms.tenancy.node),
        )

    def room_of(self, player: str) -> str | None:
        query = "SELECT room FROM seats WHERE player = ? AND reserved_until IS NULL"
        row = self._execute(query, (player,)).fetchone()
        return row[0] if row else None

    def reserve_seats(self, code: str, players: Sequence[str]) -> HeldSeat | None:
        """Reserve a seat in the room for each of the players.

        If one has a seat elsewhere, that seat is returned, and the caller must call
        `free_reserved`.
        """
        for player in sorted(players):
            reserved = self._execute(
                f"INSERT INTO seats VALUES (?, ?, {_ago(-RESERVATION_SECONDS)})"
                " ON CONFLICT (player) DO UPDATE"
                " SET room = excluded.room, reserved_until = excluded.reserved_until"
                " WHERE seats.reserved_until < now()",
                (player, code),
            )
            if not reserved.rowcount:
                query = "SELECT room, reserved_until IS NOT NULL FROM seats WHERE player = ?"
                held = HeldSeat(*self._execute(query, (player,)).fetchone())
                if held.room != code:
                    return held
        return None

    def free_reserved(self, code: str, players: list[str]) -> None:
        self._execute(
            "DELETE FROM seats WHERE room = ? AND player = ANY(?) AND reserved_until IS NOT NULL",
            (code, players),
        )

    def set_seats(self, code: str, epoch: int, players: list[str]) -> None:
        self.rooms.hold(code, epoch)
        self._execute(
            "WITH freed AS (DELETE FROM seats"
            " WHERE room = ? AND player <> ALL(?) AND reserved_until IS NULL)"
            " INSERT INTO seats SELECT unnest(?::text[]), ?"
            " ON CONFLICT (player) DO UPDATE SET room = excluded.room, reserved_until = NULL",
            (code, players, players, code),
        )

    def _claim(self, node: int, most: int) -> list[SavedRoom]:
        claimed = self._execute(
            "WITH free AS (SELECT code FROM rooms WHERE node IS NULL"
            " ORDER BY number LIMIT ? FOR UPDATE SKIP LOCKED)"
            " UPDATE rooms SET node = ?, epoch = epoch + 1 WHERE code IN (SELECT code FROM free"
            " UNION SELECT code FROM rooms WHERE node = ? AND code = ANY(?)) RETURNING code",
            (most, node, node, self._unconfirmed),
        )
        self._unconfirmed = [code for (code,) in claimed]
        return self.rooms.load(self._unconfirmed) if self._unconfirmed else []


def _ago(seconds: float) -> str:
    return f"now() - interval '{seconds} seconds'"
