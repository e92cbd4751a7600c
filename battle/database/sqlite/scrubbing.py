"""Making deleted text leave the database's files, and not only its tables.

SQLite leaves it in three places. Freed cells and pages keep it unless `secure_delete` is on. The
journal keeps it until a checkpoint empties that. And when rows move between pages, about one in a
thousand leaves a copy in unused space, which goes only when its table is written afresh.
"""

from sqlite3 import Connection

from battle.common.refusal import Refusal

# These tables hold names, or text that may contain one.
TABLES = ("players", "students", "attendance", "bans", "rooms", "tournaments")
# This is short because moves wait for as long as the checkpoint waits for readers.
WAIT_FOR_READERS_MS = 500


def scrub(connection: Connection) -> None:
    # If a long read is in the way, this fails before the costly part is done.
    _empty_journal(connection)
    vacuum_once(connection)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for table in TABLES:
            connection.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            connection.execute(f"DELETE FROM {table}")
            connection.execute(f"INSERT INTO {table} SELECT * FROM kept")
            connection.execute("DROP TABLE kept")
    _empty_journal(connection)


def vacuum_once(connection: Connection) -> None:
    """Rewrite the file once, since versions before 6 left copies of names all over it."""
    if not connection.execute("SELECT needs_vacuum FROM renaming").fetchone()[0]:
        return
    # The copy is as large as the database, which may be more than the machine's memory.
    connection.execute("PRAGMA temp_store = FILE")
    try:
        connection.execute("VACUUM")
    finally:
        connection.execute("PRAGMA temp_store = MEMORY")
    connection.execute("UPDATE renaming SET needs_vacuum = 0")


def _empty_journal(connection: Connection) -> None:
    (usual_ms,) = connection.execute("PRAGMA busy_timeout").fetchone()
    connection.execute(f"PRAGMA busy_timeout = {WAIT_FOR_READERS_MS}")
    try:
        blocked, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        connection.execute(f"PRAGMA busy_timeout = {usual_ms}")
    if blocked:
        raise Refusal("busy", "A long read of matches.db keeps the old name in its journal.")
