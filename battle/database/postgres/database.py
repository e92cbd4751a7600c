"""Opening a PostgreSQL database, and keeping out servers that must not share it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import Enum

import psycopg

from battle.common.refusal import Refusal
from battle.common.urls import without_secrets
from battle.database.interfaces import LOCK_WAIT_SECONDS
from battle.database.postgres.connection import Connection, Lock, cause_of
from battle.database.postgres.nodes import Nodes
from battle.database.postgres.room_log import PostgresRoomLog
from battle.database.postgres.schema import migrate
from battle.database.sql.accounts import SqlAccounts
from battle.database.sql.attendance import SqlAttendance
from battle.database.sql.moderation import SqlModeration
from battle.database.sql.seasons import SqlSeasons
from battle.database.sql.statements import Switch
from battle.database.sql.tournaments import SqlTournaments

# Classes of SQLSTATE that blame the server or the moment: the connection, the transaction's state
# (as on a standby), the login, a missing database, a deadlock, resources, a lock, an operator, the
# system, and damage.
_TRANSIENT = ("08", "25", "28", "3D", "40", "53", "55", "57", "58", "XX")


class Role(Enum):
    ALONE = "the only server"
    NODE = "one of several"
    COOP_NODE = "the one of several that has the co-op game"


class PostgresDatabase:
    """One thread may write while another is `reading`."""

    def __init__(self, url: str, role: Role = Role.ALONE) -> None:
        self.name = without_secrets(url)
        self._role = role
        self.connection = Connection(url, self._connected)
        self._reader = Connection(url)
        with self.opening():
            migrate(self.connection, self.name)
        execute = self._execute = Switch(self.connection.execute)
        self.rooms = PostgresRoomLog(execute)
        self.nodes = Nodes(execute, self.rooms)
        self.attendance = SqlAttendance(execute)
        self.accounts = SqlAccounts(execute)
        self.moderation = SqlModeration(execute)
        self.seasons = SqlSeasons(execute)
        self.tournaments = SqlTournaments(execute)

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Turns whatever goes wrong at a start into a Refusal."""
        try:
            yield
        except (psycopg.Error, Refusal) as error:
            self.close()
            if isinstance(error, Refusal):
                raise
            raise Refusal(
                "storage_failed", f"Cannot open {self.name}: {cause_of(error)}."
            ) from None

    def transaction(self) -> AbstractContextManager[None]:
        return self.connection.transaction()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._reader.snapshot(), self._execute.turned_to(self._reader.execute):
            yield

    def interrupt_if_stuck(self) -> None:
        """Called every few seconds, from any thread."""
        self.connection.interrupt_if_stuck()
        self._reader.interrupt_if_stuck()

    def scrub(self) -> None:
        """PostgreSQL has no file in the data directory. Its own vacuuming clears old rows."""

    def is_transient(self, error: Exception) -> bool:
        if isinstance(error, psycopg.Error) and error.sqlstate:
            return error.sqlstate.startswith(_TRANSIENT)
        return isinstance(error, psycopg.OperationalError | _Unusable)

    def is_conflict(self, error: Exception) -> bool:
        return isinstance(error, psycopg.errors.LockNotAvailable | psycopg.errors.DeadlockDetected)

    def close(self) -> None:
        self._reader.close()
        self.connection.close()

    def _connected(self) -> None:
        encoding = self.connection.execute("SHOW server_encoding").fetchone()[0]
        if encoding != "UTF8":
            raise _Unusable(
                "bad_encoding",
                f"{self.name} has the encoding {encoding}, and players' names need UTF8. Make a "
                "database with: createdb --encoding=UTF8 --template=template0 --locale=C NAME",
            )
        # PostgreSQL then ends the session of a machine that has lost its power, which frees its
        # role's locks. A running node is never silent for this long.
        self.connection.execute("SET idle_session_timeout = '20s'")
        # One commit holds many rooms' writes, so two nodes may lock rows in opposite orders. Each
        # soon lets go and tries again, where PostgreSQL would take a second to see the deadlock.
        self.connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")
        self._take_role()
        # After a failover the reader may still be on the old server.
        self._reader.outdated = True

    def _take_role(self) -> None:
        """Take this server's role by advisory locks.

        They end with the connection, so a killed server can start again at once.
        """
        if not self._lock(Lock.SERVING, shared=self._role is not Role.ALONE):
            raise _Unusable(
                "database_in_use",
                f"Another server is using {self.name}. To run several, give every one of them "
                "the same --bus redis://HOST.",
            )
        if self._role is Role.COOP_NODE and not self._lock(Lock.COOP, shared=False):
            raise _Unusable(
                "second_coop_node",
                "Another node already has the co-op game, and there is only one. Start this node "
                "with --web alone, and no --listen or --broadcast: its browsers join that game.",
            )

    def _lock(self, lock: Lock, shared: bool) -> bool:
        query = f"SELECT pg_try_advisory_lock{'_shared' * shared}(?)"
        return bool(self.connection.execute(query, (lock.value,)).fetchone()[0])


class _Unusable(Refusal):
    """This server may not use the database.

    At a start that is fatal. A running server retries instead, because the lock in its way may be
    held by its own lost connection.
    """
