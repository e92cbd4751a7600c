"""One connection to PostgreSQL, made again whenever it has been lost."""

import re
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import lru_cache
from itertools import count
from math import inf
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import IntLoader

from battle.common.refusal import Refusal
from battle.common.urls import without_secrets
from battle.database.sql.statements import Rows

# A statement that takes this long is given up. It is longer than a frozen node can keep a lock, and
# far longer than any statement needs.
STUCK_SECONDS = 5
# A failed attempt to connect can take seconds. The reads that queued meanwhile must not each make
# their own, or commits would wait behind them long after the server is back.
REDIAL_SECONDS = 0.5
# The URL may override these.
_DEFAULTS = {"application_name": "battleship", "connect_timeout": 3, "tcp_user_timeout": 4000}
_SETTINGS = (
    # A node that is frozen in mid-commit holds locks that the others need.
    "SET idle_in_transaction_session_timeout = '3s';"
    # PostgreSQL must give up before we do. A statement that waits for a lock does not notice that
    # its client has hung up, and keeps its connection for as long as the lock is held.
    f"SET lock_timeout = '{STUCK_SECONDS - 1}s';"
    "SET default_transaction_isolation = 'read committed';"
    "SET client_encoding = 'UTF8';"
    "SET jit = off"
)


class Lock(IntEnum):
    """Keys of advisory locks."""

    SCHEMA = int.from_bytes(b"BTSH") << 8
    # Every server of the release with version 1 of the tables holds this for as long as it runs.
    SERVING_VERSION_1 = SCHEMA + 1
    SERVING = SCHEMA + 4
    COOP = SCHEMA + 2


class Connection:
    """A connection for one thread at a time, though any thread may interrupt it.

    `on_connect` runs after each new connection, and may reject it by raising. Unless `standby` is
    true, it connects to whichever of the URL's hosts takes writes.
    """

    def __init__(
        self, url: str, on_connect: Callable[[], None] = lambda: None, *, standby: bool = False
    ) -> None:
        wanted = {"target_session_attrs": "any" if standby else "read-write"}
        try:
            self._parameters: dict[str, Any] = _DEFAULTS | wanted | conninfo_to_dict(url)
        except psycopg.ProgrammingError:
            # The driver's message would quote the URL, with its password.
            raise Refusal(
                "bad_option",
                f"The URL of {without_secrets(url)} has a bad escape or an unknown parameter.",
            ) from None
        # Any thread may set this, to make the next snapshot use a new connection.
        self.outdated = False
        self._on_connect = on_connect
        self._open: psycopg.Connection[Any] | None = None
        # This duplicates the driver's socket, so that another thread can safely shut it down.
        self._socket = socket.socket()
        self._waiting_since = inf
        self._redial_at, self._dialling_fault = -inf, ""
        # How many transactions are open, counting nested ones.
        self._depth = 0

    def execute(self, statement: str, values: Sequence[Any] = (), /) -> Rows:
        in_use = self._open
        if in_use is None or (in_use.closed and not self._depth):
            in_use = self._connect()
        query = _translated(statement)
        self._waiting_since = time.monotonic()
        try:
            return in_use.execute(query, [_storable(value) for value in values])
        finally:
            self._waiting_since = inf

    @contextmanager
    def transaction(self) -> Iterator[None]:
        part = f"SAVEPOINT part{self._depth}" if self._depth else ""
        self.execute(part or "BEGIN")
        self._depth += 1
        try:
            if not part:
                self._check_writable()
            yield
            self.execute(f"RELEASE {part}" if part else "COMMIT")
        except BaseException:
            with suppress(psycopg.OperationalError):
                self.execute(f"ROLLBACK TO {part}" if part else "ROLLBACK")
            raise
        finally:
            self._depth -= 1

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The statements inside it see the database as it was at one moment."""
        if self.outdated:
            self.outdated = False
            self.close()
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        try:
            self.execute(begin)
        except psycopg.OperationalError:
            # The connection may have been lost long ago, while nobody was reading.
            self.execute(begin)
        self._depth += 1
        try:
            yield
        finally:
            with suppress(psycopg.OperationalError):
                self.execute("ROLLBACK")
            self._depth -= 1

    def interrupt_if_stuck(self) -> None:
        """Break a connection whose server has frozen, since the driver would wait for ever."""
        if time.monotonic() - self._waiting_since > STUCK_SECONDS:
            self.interrupt()

    def interrupt(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        if self._open:
            self._open.close()
        self._socket.close()

    def _check_writable(self) -> None:
        """Fail on a read-only server, which would commit an empty probe and so seem healthy."""
        assert self._open
        reported = self._open.info.parameter_status
        if "on" in (reported("default_transaction_read_only"), reported("in_hot_standby")):
            # Reconnect next time: a session stays read-only even after its server takes writes
            # again, and another host may have become the primary.
            self.close()
            raise psycopg.OperationalError("the database is read-only")

    def _connect(self) -> psycopg.Connection[Any]:
        self.close()
        if time.monotonic() < self._redial_at:
            raise psycopg.OperationalError(self._dialling_fault)
        try:
            made = self._open = psycopg.connect(
                autocommit=True, cursor_factory=psycopg.RawCursor, **self._parameters
            )
        except psycopg.OperationalError as error:
            self._redial_at, self._dialling_fault = time.monotonic() + REDIAL_SECONDS, str(error)
            raise
        self._socket = socket.socket(fileno=socket.dup(made.fileno()))
        # A sum of integers has this type, and would otherwise be read as a Decimal.
        made.adapters.register_loader("numeric", IntLoader)
        try:
            made.execute(_SETTINGS)
            self._on_connect()
        except BaseException:
            self.close()
            raise
        return made


def cause_of(error: Exception) -> str:
    """The first line of the driver's message, in a form that fits inside a sentence."""
    return str(error).partition("\n")[0].rstrip(".")


@lru_cache(maxsize=1024)
def _translated(statement: str) -> str:
    """Convert a statement from the form that sql/statements.py describes to PostgreSQL's."""
    numbers = count(1)
    statement = re.sub(r"/\*!(.*?)\*/", r"\1", statement)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", statement)


def _storable(value: object) -> object:
    if isinstance(value, str):
        # PostgreSQL's text has no NUL. We store none, but anybody can ask for an id with one.
        return value.replace("\0", "\ufffd")
    return int(value) if isinstance(value, bool) else value
