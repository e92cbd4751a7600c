"""Brings a database of any earlier version up to date. A new one starts from version 0.

A released migration never changes. To add one, write the next module and list it here.
From the third on, PostgreSQL runs them too: see database/postgres/schema.py.
"""

from sqlite3 import Connection
from types import ModuleType

from battle.database.sql.statements import Execute
from battle.database.sqlite.migrations import (
    v1_first_tables,
    v2_player_ids,
    v3_admin,
    v4_ratings,
    v5_tournaments,
    v6,
)

# Each has `SCRIPT`, and `FUNCTIONS` that the script may call.
MIGRATIONS = (v1_first_tables, v2_player_ids, v3_admin, v4_ratings, v5_tournaments, v6)
SCHEMA_VERSION = len(MIGRATIONS)


def migrate(connection: Connection) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for number, migration in enumerate(MIGRATIONS[version:], start=version + 1):
        for function in migration.FUNCTIONS:
            connection.create_function(function.__name__, -1, function)
        with connection:
            connection.executescript(f"BEGIN IMMEDIATE; {migration.SCRIPT}")
            convert_rows(migration, connection.execute)
            connection.execute(f"PRAGMA user_version = {number}")


def convert_rows(migration: ModuleType, execute: Execute) -> None:
    """Run the `convert` function of each of a migration's `PARTS`, for changes that need Python."""
    for part in getattr(migration, "PARTS", ()):
        if hasattr(part, "convert"):
            part.convert(execute)
