"""Read-only access for commands that run beside the servers. It takes none of their locks."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import psycopg

from battle.common.refusal import Refusal
from battle.common.urls import without_secrets
from battle.database.postgres.connection import Connection, cause_of
from battle.database.postgres.schema import MIGRATIONS, is_too_new, version_of


@contextmanager
def reading(url: str) -> Iterator[Connection]:
    name = without_secrets(url)
    try:
        with closing(Connection(url, standby=True)) as connection:
            if version_of(connection) < len(MIGRATIONS) or is_too_new(connection):
                raise Refusal(
                    "other_release", f"{name} is from another release: use its server's command."
                )
            yield connection
    except psycopg.errors.UndefinedTable:
        raise Refusal("not_found", f"No server has used {name}.") from None
    except psycopg.Error as error:
        raise Refusal("storage_failed", f"Cannot read {name}: {cause_of(error)}.") from None
