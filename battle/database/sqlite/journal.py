"""Telling whether the write-ahead journal beside matches.db belongs to it.

A crash leaves the journal behind. If a backup is then copied over matches.db, SQLite applies the
journal to it without a word. The file's header shows that this would be wrong, thanks to two rules
that SqliteDatabase keeps: only a file that a server has open is in WAL mode, and a migration is
made outside that mode.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

# See "The Database Header" in SQLite's description of its file format.
_HEADER_BYTES = 100
_MODE_AT = 18
_WITHOUT_WAL = b"\x01"
_VERSION = slice(60, 64)
# Earlier releases migrated in WAL mode, so their journals may be ahead of their own files.
_FIRST_MIGRATED_OUTSIDE_WAL = 6


def journal_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def has_foreign_journal(path: Path) -> bool:
    """Never call this while the process has the file open: closing it here would drop its locks."""
    try:
        if not journal_of(path).stat().st_size:
            return False
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
    except OSError:
        return False
    if header[_MODE_AT : _MODE_AT + 1] == _WITHOUT_WAL:
        return True
    # A copy of an earlier release's stopped server is in WAL mode, but has an older version.
    with suppress(sqlite3.Error), closing(read_only(path)) as both:
        (version,) = both.execute("PRAGMA user_version").fetchone()
        return bool(_FIRST_MIGRATED_OUTSIDE_WAL <= version != int.from_bytes(header[_VERSION]))
    return False


def read_only(path: Path, *, without_journal: bool = False) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode=ro&immutable={int(without_journal)}"
    return sqlite3.connect(address, uri=True, check_same_thread=False)


def undo_interrupted_migration(path: Path) -> None:
    """Roll back a migration that a crash cut short.

    SQLite does that at the first read, but only on a connection that may write.
    """
    if Path(f"{path}-journal").exists():
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version")
