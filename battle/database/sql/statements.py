"""How statements are written: with `?` for each value, integers for booleans and text for JSON.

The oldest SQLite that we run on is 3.34, as in RHEL 9. It has no RETURNING and no DROP COLUMN.

SQLite has one writer, but PostgreSQL has one for each node. So a transaction that writes what it
has worked out from a read must first lock the row that stands for those facts: the player's, or
the tournament's.
"""

import json
import threading
from collections.abc import Collection, Iterator, Sequence, Sized
from contextlib import contextmanager
from typing import Any, Protocol

# These end a SELECT. SQLite takes them for comments, and PostgreSQL is sent what is inside.
LOCKING = "/*! FOR UPDATE */"
LOCKING_IF_FREE = "/*! FOR UPDATE SKIP LOCKED */"


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...

    def fetchone(self) -> Any: ...


class Execute(Protocol):
    def __call__(self, statement: str, values: Sequence[Any] = ..., /) -> Rows: ...


class Switch(threading.local):
    """An `Execute` that each thread can point at another connection for a while.

    It lets one set of tables serve both the thread that writes and the thread that reads.
    """

    def __init__(self, usual: Execute) -> None:
        self._usual = self._current = usual

    def __call__(self, statement: str, values: Sequence[Any] = (), /) -> Rows:
        return self._current(statement, values)

    @contextmanager
    def turned_to(self, other: Execute) -> Iterator[None]:
        self._current = other
        try:
            yield
        finally:
            self._current = self._usual


def among(values: Sized) -> str:
    """`IN (?, ?, …)`, for up to a few hundred values. An empty list matches nothing."""
    return f"IN ({', '.join('?' * len(values)) or 'NULL'})"


def lock_players(execute: Execute, players: Collection[str]) -> dict[str, int]:
    """Lock the players until the transaction ends. Returns `declared_bot` for each that exists."""
    query = f"SELECT id, declared_bot FROM players WHERE id {among(players)} ORDER BY id {LOCKING}"
    return dict(iter(execute(query, list(players))))


def as_text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
