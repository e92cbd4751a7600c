"""Copies an SQLite database into an empty PostgreSQL one: all of it, or nothing.

The tables and their columns are read from the file, so one that is added later comes too.
"""

import sqlite3
from collections.abc import Callable

import msgspec
import psycopg

from battle.common.refusal import Refusal
from battle.database.postgres.connection import cause_of
from battle.database.postgres.database import PostgresDatabase
from battle.database.sql.statements import Execute

# A finished match is some 10 KB, so a statement stays within a few megabytes.
ROWS_AT_ONCE = 500

# These tables need a particular order or a filter. All others are copied as they are.
_ROWS = {
    "rooms": "SELECT * FROM rooms ORDER BY rowid",
    # SQLite may hold a move twice, and those of finished matches until its next sweep.
    "moves": "SELECT * FROM moves WHERE match IN (SELECT match FROM rooms)"
    " AND match NOT IN (SELECT id FROM matches) GROUP BY match, state",
}


def move_in(
    source: sqlite3.Connection, target: PostgresDatabase, copied: Callable[[str, int], None]
) -> None:
    """Copy every table, and call `copied` with its name and row count once both sides agree."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    tables = sorted(name for (name,) in source.execute(query))
    execute = target.connection.execute
    try:
        with target.transaction():
            # Reading a large file takes longer than a server may ever pause.
            execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            # A new database has one row in each of these.
            execute("DELETE FROM renaming WHERE number = 0")
            execute("DELETE FROM totals WHERE matches_played = 0")
            for table in tables:
                if execute(f"SELECT 1 FROM {table} LIMIT 1").rowcount:
                    raise Refusal(
                        "database_not_empty",
                        f"{target.name} already has rows in its table {table}, and two sets of "
                        "players cannot be merged. Name an empty database.",
                    )
            for table in tables:
                copied(table, _copy(source, execute, table))
            _continue_numbering(execute)
            execute(f"ANALYZE {', '.join(tables)}")
    except psycopg.Error as error:
        raise Refusal(
            "storage_failed",
            f"Cannot copy to {target.name}: {cause_of(error)}. Mend that, and try again.",
        ) from None


def _copy(source: sqlite3.Connection, execute: Execute, table: str) -> int:
    query = _ROWS.get(table, f"SELECT * FROM {table}")
    rows = source.execute(query)
    names = [column[0] for column in rows.description]
    columns = ", ".join(names)
    while batch := rows.fetchmany(ROWS_AT_ONCE):
        execute(
            f"INSERT INTO {table} ({columns})"
            f" SELECT {columns} FROM json_populate_recordset(NULL::{table}, ?::json)",
            (msgspec.json.encode([dict(zip(names, row, strict=True)) for row in batch]).decode(),),
        )
    (expected,) = source.execute(f"SELECT count(*) FROM ({query})").fetchone()
    (found,) = execute(f"SELECT count(*) FROM {table}").fetchone()
    if found != expected:
        raise Refusal(
            "counts_differ",
            f"The table {table} has {expected} rows, but {found} arrived. Nothing has been kept.",
        )
    return int(found)


def _continue_numbering(execute: Execute) -> None:
    """Advance the identity counters past the copied rows, which brought their own numbers."""
    for table, column in execute(
        "SELECT table_name, column_name FROM information_schema.columns"
        " WHERE identity_generation = 'BY DEFAULT' AND table_schema = current_schema()"
    ):
        execute(
            f"SELECT setval(pg_get_serial_sequence(?, ?), max({column})) FROM {table}",
            (table, column),
        )
