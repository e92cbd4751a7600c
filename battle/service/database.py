"""Opens the database that the operator chose."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from twisted.logger import Logger

from battle.admin.data_files import NO_COOP_GAME, USES_POSTGRESQL, make_private
from battle.admin.restore import settle_copied_backup
from battle.common.refusal import Refusal
from battle.database.sql.statements import Execute
from battle.database.sqlite.database import FILE_NAME, SqliteDatabase, reading
from battle.service.settings import Settings

if TYPE_CHECKING:
    from battle.database.postgres.database import PostgresDatabase

_log = Logger()


@contextmanager
def importing_drivers() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise Refusal(
            "no_drivers",
            f"PostgreSQL and Redis need their drivers ({error}): "
            "install them with pip install '.[cluster]' in a clone of the project.",
        ) from None


def open_database(settings: Settings) -> "SqliteDatabase | PostgresDatabase":
    """Open the database. The caller holds the data directory's lock, and has read nothing yet."""
    directory = settings.data_dir
    _prepare(directory)
    if not settings.database:
        _refuse_stale_file(directory)
    database = _open(settings)
    # These marker files tell commands where the data is. If the disk is too full for them, the
    # first real save reports that.
    with suppress(OSError):
        if settings.database:
            (directory / USES_POSTGRESQL).touch()
        if settings.serves_coop:
            (directory / NO_COOP_GAME).unlink(missing_ok=True)
        else:
            (directory / NO_COOP_GAME).touch()
    if settings.database and (directory / FILE_NAME).exists():
        _log.warn(
            "{path} is an old copy, which no erasure reaches. Delete it.",
            path=str(directory / FILE_NAME),
        )
    return database


def _prepare(directory: Path) -> None:
    try:
        if aside := settle_copied_backup(directory):
            _log.warn(
                "A backup was copied over {path}. What was left of the later data is in {aside}.",
                path=str(directory),
                aside=str(aside),
            )
    except OSError as error:
        raise Refusal("bad_backup", f"Cannot start on the backup in {directory}: {error}") from None
    make_private(directory)


def _refuse_stale_file(directory: Path) -> None:
    if not (marker := directory / USES_POSTGRESQL).exists():
        return
    if (old := directory / FILE_NAME).exists():
        otherwise = (
            f"{old} is an old copy, which may hold players who were removed since: delete it with "
            f"`rm {old}*`. To go back to it on purpose, delete {marker} instead."
        )
    else:
        otherwise = f"To start with no players and no matches, delete {marker}."
    raise Refusal(
        "bad_option",
        f"The server of {directory} keeps its players and matches in PostgreSQL, so start it "
        f"with --database. {otherwise}",
    )


def _open(settings: Settings) -> "SqliteDatabase | PostgresDatabase":
    if not settings.database:
        return SqliteDatabase(settings.data_dir / FILE_NAME)
    with importing_drivers():
        from battle.database.postgres.database import PostgresDatabase, Role
    role = Role.COOP_NODE if settings.serves_coop else Role.NODE
    return PostgresDatabase(settings.database, role if settings.bus else Role.ALONE)


@contextmanager
def reading_database(directory: Path, url: str) -> Iterator[Execute]:
    """Open the database for a command to read, whether or not a server is running."""
    if url:
        with importing_drivers():
            from battle.database.postgres.reading import reading as reading_postgres
        with reading_postgres(url) as connection:
            yield connection.execute
    elif (directory / USES_POSTGRESQL).exists():
        raise Refusal(
            "bad_option",
            f"The server of {directory} keeps its matches and seasons in PostgreSQL. "
            "Give its URL with --database, or in BATTLESHIP_DATABASE.",
        )
    else:
        with reading(directory / FILE_NAME) as file:
            yield file.execute
