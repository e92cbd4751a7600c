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

# Longer than a frozen node can keep a lock, and far longer than any statement takes.
STUCK_SECONDS = 5
# A failed attempt to connect can take seconds. The reads that queued meanwhile must not each make
# their own, or commits would wait behind them long after the server is back.
REDIAL_SECONDS = 0.5
# The URL may override these.
_DEFAULTS = {"application_name": "battleship", "connect_timeout": 3, "tcp_user_timeout": 4000}
_SETTINGS = (
    # A node that is frozen in mid-commit holds locks that the others need.
    "SET idle_in_transaction_session_timeout = '3s';"
    # So does a machine that has lost its power. A running node is never silent for this long.
    "SET idle_session_timeout = '20s';"
    "SET default_transaction_isolation = 'read committed';"
    "SET client_encoding = 'UTF8';"
    "SET jit = off"
)


class Lock(IntEnum):
    """Keys of advisory locks."""

    SCHEMA = int.from_bytes(b"BTSH") << 8
    SERVING = SCHEMA + 1
    COOP = SCHEMA + 2
    WRITING = SCHEMA + 3


class Connection:
    """For one thread at a time, apart from the interrupts. `on_connect` may refuse, by raising."""

    def __init__(self, url: str, on_connect: Callable[[], None]) -> None:
        try:
            self._parameters: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        except psycopg.ProgrammingError:
            # The driver's own words would quote the URL.
            raise Refusal(
                "bad_option",
                f"The URL of {without_secrets(url)} has a bad escape or an unknown parameter.",
            ) from None
        self._on_connect = on_connect
        self._open: psycopg.Connection[Any] | None = None
        # A duplicate of the driver's, which another thread can safely shut down.
        self._socket = socket.socket()
        self._waiting_since = inf
        self._redial_at, self._dialling_fault = -inf, ""
        # Of nested transactions.
        self._depth = 0
        # Whether this transaction holds Lock.WRITING.
        self._has_turn = False

    def execute(self, statement: str, values: Sequence[Any] = (), /) -> Rows:
        in_use = self._open
        if in_use is None or (in_use.closed and not self._depth):
            in_use = self._connect()
        query = _numbered(statement) if values else statement
        self._waiting_since = time.monotonic()
        try:
            return in_use.execute(query, [_storable(value) for value in values])
        finally:
            self._waiting_since = inf

    def execute_in_turn(self, statement: str, values: Sequence[Any] = (), /) -> Rows:
        """For the statements shared with SQLite, which count on one writer at a time."""
        if self._depth and not self._has_turn:
            self.execute("SELECT pg_advisory_xact_lock(?)", (Lock.WRITING.value,))
            self._has_turn = True
        return self.execute(statement, values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        part, had_turn = f"SAVEPOINT part{self._depth}" if self._depth else "", self._has_turn
        self.execute(part or "BEGIN")
        self._depth += 1
        try:
            yield
            self.execute(f"RELEASE {part}" if part else "COMMIT")
        except BaseException:
            self._has_turn = had_turn
            with suppress(psycopg.OperationalError):
                self.execute(f"ROLLBACK TO {part}" if part else "ROLLBACK")
            raise
        finally:
            self._depth -= 1
            self._has_turn = self._has_turn and bool(part)

    def interrupt_if_stuck(self) -> None:
        """The driver would wait for ever for a server that has frozen."""
        if time.monotonic() - self._waiting_since > STUCK_SECONDS:
            self.interrupt()

    def interrupt(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        if self._open:
            self._open.close()
        self._socket.close()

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
    """The driver's first line, to go inside a sentence."""
    return str(error).partition("\n")[0].rstrip(".")


@lru_cache(maxsize=1024)
def _numbered(statement: str) -> str:
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", statement)


def _storable(value: object) -> object:
    if isinstance(value, str):
        # PostgreSQL's text has no NUL. We store none, but anybody can ask for an id with one.
        return value.replace("\0", "\ufffd")
    return int(value) if isinstance(value, bool) else value
