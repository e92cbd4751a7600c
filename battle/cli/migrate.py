"""`battleship migrate`: from a stopped server's matches.db to PostgreSQL."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from battle.admin.data_files import USES_POSTGRESQL, give_to_owner
from battle.admin.manifest import check_whole
from battle.cli.data_dir import add_data_dir, existing_data_dir
from battle.cli.database_url import add_database, database_url
from battle.common.data_directory import LOCK, claim_data_dir
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.common.urls import without_secrets
from battle.database.sqlite.database import FILE_NAME, check_file, reading
from battle.service.database import importing_drivers


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)
    add_database(parser, "an empty database")


def run(arguments: Namespace) -> int:
    url = database_url(arguments, required=True)
    with importing_drivers():
        from battle.database.postgres.database import PostgresDatabase
        from battle.database.postgres.moving_in import move_in
    directory, name = existing_data_dir(arguments), without_secrets(url)
    path = directory / FILE_NAME
    with ExitStack() as held:
        # Only a server's own directory is locked. A backup has no lock file, and may be on a
        # read-only disk.
        if is_a_servers := (directory / LOCK).exists():
            with _needing_no_server_on(str(directory)):
                held.enter_context(claim_data_dir(directory))
        check_whole(directory)
        source = held.enter_context(reading(path))
        check_file(path)
        with _needing_no_server_on(name):
            target = held.enter_context(closing(PostgresDatabase(url)))
        move_in(source, target, lambda table, rows: print(f"{rows:>11,}  {table}", flush=True))
        if is_a_servers:
            (directory / USES_POSTGRESQL).touch()
            give_to_owner(directory / USES_POSTGRESQL, directory)
        query = "SELECT count(*) FROM rooms WHERE match NOT IN (SELECT id FROM matches)"
        (running,) = source.execute(f"{query} AND match IS NOT NULL").fetchone()
    for line in (
        f"Copied to {name}, and the counts agree. Matches that will go on: {running:,}.",
        "From now on, start the server with --database.",
        "Keep its --data-dir too: the co-op game and its leaderboard stay there.",
        f"{path} is as it was, and no erasure will reach it. Once all is well: rm {path}*",
    ):
        print(printable(line))
    return 0


@contextmanager
def _needing_no_server_on(place: str) -> Iterator[None]:
    """Reword an "in use" refusal, whose usual message is advice on how to run a second server."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in ("data_dir_in_use", "database_in_use"):
            raise
        raise Refusal(refusal.code, f"A server is using {place}. Stop it first.") from None
