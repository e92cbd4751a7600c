"""Opens the database that the operator chose."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from battle.common.refusal import Refusal
from battle.database.sql.statements import Execute
from battle.database.sqlite.database import FILE_NAME, SqliteDatabase, reading
from battle.service.settings import Settings

if TYPE_CHECKING:
    from battle.database.postgres.database import PostgresDatabase

# An empty file. Without it, the matches.db that `migrate` leaves behind would pass for current.
MARKER = "uses-postgresql"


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
    database = _open(settings)
    marker = settings.data_dir / MARKER
    # A full disk is reported by whatever is saved first.
    with suppress(OSError):
        if settings.database:
            marker.touch()
        else:
            marker.unlink(missing_ok=True)
    return database


def _open(settings: Settings) -> "SqliteDatabase | PostgresDatabase":
    if not settings.database:
        return SqliteDatabase(settings.data_dir / FILE_NAME)
    with importing_drivers():
        from battle.database.postgres.database import PostgresDatabase, Role
    role = Role.COOP_NODE if settings.serves_coop else Role.NODE
    return PostgresDatabase(settings.database, role if settings.bus else Role.ALONE)


@contextmanager
def reading_database(directory: Path, url: str) -> Iterator[Execute]:
    """For a command beside the server, or without one."""
    if url:
        with importing_drivers():
            from battle.database.postgres.reading import reading as reading_postgres
        with reading_postgres(url) as connection:
            yield connection.execute
    elif (directory / MARKER).exists():
        raise Refusal(
            "bad_option",
            f"The server of {directory} keeps its matches and seasons in PostgreSQL. "
            "Give its URL with --database, or in BATTLESHIP_DATABASE.",
        )
    else:
        with reading(directory / FILE_NAME) as file:
            yield file.execute
