"""Opens matches.db. A file that is damaged, newer or another program's is left untouched."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.database.sql.accounts import SqlAccounts
from battle.database.sql.attendance import SqlAttendance
from battle.database.sql.moderation import SqlModeration
from battle.database.sql.seasons import SqlSeasons
from battle.database.sql.statements import Switch
from battle.database.sql.tournaments import SqlTournaments
from battle.database.sqlite import scrubbing
from battle.database.sqlite.journal import (
    has_foreign_journal,
    journal_of,
    read_only,
    undo_interrupted_migration,
)
from battle.database.sqlite.migrations import SCHEMA_VERSION, migrate
from battle.database.sqlite.room_log import SqliteRoomLog

FILE_NAME = "matches.db"
APPLICATION_ID = int.from_bytes(b"BTSH")
# Checking this much takes under a tenth of a second. A larger file is checked after the start.
CHECKED_AT_START_BYTES = 16 * 1024 * 1024
# With less free than this, SQLite's "disk I/O error" means that the disk is full.
FULL_DISK_BYTES = 1024 * 1024

_log = Logger()


class SqliteDatabase:
    """One thread may write while another is `reading`, and a third may `check`."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        self._damage: Refusal | None = None
        self._checking = True
        with self.opening():
            if not path.exists():
                _create(path)
            undo_interrupted_migration(path)
            version = _version_if_ours(path)
            self._checked = (
                version < SCHEMA_VERSION or path.stat().st_size <= CHECKED_AT_START_BYTES
            )
            if self._checked:
                _check_pages(path)
            self.connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self.connection.execute("PRAGMA synchronous = FULL")
            # On macOS a plain fsync leaves the data in the drive's cache. Others ignore this.
            self.connection.execute("PRAGMA fullfsync = ON")
            self.connection.execute("PRAGMA temp_store = MEMORY")
            self.connection.create_function("least", 2, min, deterministic=True)
            self.connection.execute("PRAGMA secure_delete = ON")
            if version < SCHEMA_VERSION:
                self._migrate(version)
            self.connection.execute("PRAGMA journal_mode = WAL")
            # If the disk has no room for this now, the first erasure tries again.
            with suppress(sqlite3.OperationalError):
                scrubbing.vacuum_once(self.connection)
            self._reader = read_only(path)
            self._opened = path.stat()
        execute = self._execute = Switch(self.connection.execute)
        self.rooms = SqliteRoomLog(self.connection)
        self.accounts = SqlAccounts(execute)
        self.tournaments = SqlTournaments(execute)
        self.moderation = SqlModeration(execute)
        self.seasons = SqlSeasons(execute)
        self.attendance = SqlAttendance(execute)

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Turns whatever goes wrong at a start into a Refusal that says what to do."""
        path = self._path
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            full = shutil.disk_usage(path.parent).free < FULL_DISK_BYTES
            cause = "the disk is full. Free some space, and start again" if full else error
            raise Refusal("storage_failed", f"Cannot open {path}: {cause}.") from None
        except (sqlite3.DatabaseError, LookupError, ValueError) as error:
            raise _damaged(path, str(error)) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        connection = self.connection
        if connection.in_transaction:
            connection.execute("SAVEPOINT part")
            try:
                yield
            except Exception:
                # After a fault of the disk, SQLite may have undone everything already.
                if connection.in_transaction:
                    connection.execute("ROLLBACK TO part")
                raise
            finally:
                # A part that is left open would be taken for the one around it, if that fails.
                if connection.in_transaction:
                    connection.execute("RELEASE part")
            return
        if self._damage:
            raise OSError(self._damage.message)
        # A deleted file goes on taking writes, which nobody will ever read.
        if not os.path.samestat(self._opened, os.stat(self.name)):
            raise OSError("it has been replaced by another file")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        # The snapshot ends with the block, since an open one would keep the journal from emptying.
        with self._reader, self._execute.turned_to(self._reader.execute):
            self._reader.execute("BEGIN")
            yield

    def scrub(self) -> None:
        scrubbing.scrub(self.connection)

    def is_transient(self, error: Exception) -> bool:
        # SQLITE_ERROR means that the statement is at fault. Other operational errors come from the
        # storage, as does a plain DatabaseError, which means damage.
        if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            return getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_ERROR
        return isinstance(error, OSError)

    def is_conflict(self, error: Exception) -> bool:
        return False

    def check(self) -> None:
        """Check a file that was too large to check at the start. Damage stops all writes."""
        if self._checked:
            return
        try:
            with self.opening():
                _check_pages(self._path, should_stop=lambda: not self._checking)
        except Refusal as refusal:
            if refusal.code == "damaged_database":
                self._damage = refusal

    def stop_checking(self) -> None:
        self._checking = False

    def close(self) -> None:
        # Only the last connection to close removes the journal, and only if it may write.
        self._reader.close()
        # journal.py relies on a closed file not being in WAL mode. Leaving that mode fails,
        # harmlessly, if a command is reading the file just now.
        with suppress(sqlite3.Error):
            self.connection.execute("PRAGMA journal_mode = DELETE")
        self.connection.close()

    def _migrate(self, version: int) -> None:
        if version:
            _log.info(
                "Migrating {name} from version {old} to {new}, which earlier releases cannot read.",
                name=self.name,
                old=version,
                new=SCHEMA_VERSION,
            )
        # journal.py relies on migrations being made outside WAL mode.
        self.connection.execute("PRAGMA journal_mode = DELETE")
        migrate(self.connection)


def _version_if_ours(path: Path) -> int:
    """Refuse a file that is not ours to write to."""
    with closing(read_only(path)) as reader:
        if reader.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise _damaged(path, "it is empty, or some other program's")
        (version,) = reader.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise Refusal(
            "newer_database",
            f"{path} has version {version}, and this server reads up to {SCHEMA_VERSION}. "
            "It has been left as it is: upgrade the server, or restore an older backup.",
        )
    return int(version)


def _check_pages(path: Path, should_stop: Callable[[], bool] = lambda: False) -> None:
    with closing(read_only(path)) as reader:
        reader.set_progress_handler(should_stop, 100_000)
        (verdict,) = reader.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise _damaged(path, " ".join(verdict.split()))


def check_file(path: Path) -> None:
    """Refuse a file on which a server would not start."""
    try:
        _version_if_ours(path)
        _check_pages(path)
    except sqlite3.Error as error:
        raise _damaged(path, str(error)) from None


def copy_file(path: Path, copy: Path) -> None:
    """Copy the database as it is at one moment, even while a server writes to it."""
    try:
        with closing(read_only(path)) as reader:
            # SQLite's online backup would start again after every write.
            reader.execute("VACUUM INTO ?", (str(copy),))
    except sqlite3.Error as error:
        raise OSError(str(error)) from None


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file for a command, whether or not a server is running.

    The file never changes: an older version is migrated in a copy in memory.
    """
    if not path.exists():
        raise Refusal("not_found", f"There is no {path}, in which matches and seasons are kept.")
    try:
        file = read_only(path, without_journal=has_foreign_journal(path))
        with closing(file), closing(sqlite3.connect(":memory:")) as copy:
            (version,) = file.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise Refusal("newer_database", f"{path} is from a newer release: upgrade.")
            if version < SCHEMA_VERSION:
                file.backup(copy)
                migrate(copy)
            yield file if version == SCHEMA_VERSION else copy
    except sqlite3.Error as error:
        raise Refusal("storage_failed", f"Cannot read {path}: {error}.") from None


def _damaged(path: Path, fault: str) -> Refusal:
    return Refusal(
        "damaged_database",
        f"{path} is damaged ({fault}) and has been left as it is. Restore it from a backup, or "
        f"move {path.name}* elsewhere to start with no players and no matches.",
    )


def _create(path: Path) -> None:
    journal = journal_of(path)
    if journal.exists() and journal.stat().st_size:
        raise _damaged(path, f"it is missing, but {journal.name} is there")
    # The file is built under another name, so that a crash here cannot leave an empty matches.db,
    # which would be taken for a damaged one.
    fresh = path.with_suffix(".new")
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    with closing(sqlite3.connect(fresh)) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    os.replace(fresh, path)
