"""A PostgreSQL that is reachable, but read-only, locked, newer or set up wrongly."""

import subprocess
import time
from contextlib import closing

import pytest
from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock

from battle.common.refusal import Refusal
from battle.database import store
from tests.cluster.nodes import Cluster, is_healthy
from tests.cluster.playing import duel, finish, join, take_turns
from tests.cluster.servers import Postgres, eventually
from tests.live.daemon import BATTLESHIP

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")

import psycopg

from battle.database.postgres import connection
from battle.database.postgres.database import PostgresDatabase, Role
from battle.database.postgres.reading import reading
from battle.database.postgres.schema import COMPATIBLE_FROM, MIGRATIONS


def status(node):
    command = [BATTLESHIP, "admin", f"--data-dir={node.data_dir}", "status"]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_health_fails_while_it_takes_no_writes_and_play_resumes(redis, start_daemon, tmp_path):
    with Postgres() as server:
        cluster = Cluster(start_daemon, tmp_path, server.new_database(), redis.url)
        node = cluster.add()
        ann, bob = duel(join(node, "ann"), join(node, "bob"))

        def set_read_only(value):
            cluster.query(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            cluster.query("SELECT pg_reload_conf()")

        set_read_only("on")
        eventually(lambda: not is_healthy(node))
        assert "read-only" in status(node)
        set_read_only("off")
        eventually(lambda: is_healthy(node))
        take_turns(ann, bob, 2)

        server.stop()
        (server.folder / "data" / "standby.signal").touch()
        server.start()
        eventually(lambda: "read-only" in status(node))
        assert not is_healthy(node)
        cluster.query("SELECT pg_promote()")
        eventually(lambda: is_healthy(node))
        finish(node, ann, bob)
        node.stop()


def test_a_session_that_began_read_only_is_not_kept(postgres, database_url, monkeypatch):
    """The URL here lets it in, as one that goes through a pooler might."""
    monkeypatch.setattr(connection, "REDIAL_SECONDS", 0)
    setting = f"ALTER DATABASE {database_url.rpartition('/')[2]} SET default_transaction_read_only"
    with closing(
        PostgresDatabase(f"{database_url}?target_session_attrs=any", Role.NODE)
    ) as database:
        postgres.query(postgres.url("postgres"), f"{setting} = on")
        database.connection.close()
        with pytest.raises(psycopg.OperationalError, match="read-only"), database.transaction():
            pass
        postgres.query(postgres.url("postgres"), f"{setting} = off")
        with database.transaction():
            database.rooms.create("A", "{}")


def test_a_locked_table_fails_writes_and_leaves_no_statement_waiting(
    postgres, database_url, monkeypatch
):
    monkeypatch.setattr(store, "CONFLICT_SECONDS", 0.3)
    database, outcomes = PostgresDatabase(database_url), []
    saving = store.Store(Clock(), database, execute, execute)
    sessions = "SELECT pid FROM pg_stat_activity WHERE application_name = 'battleship'"
    sessions += " AND datname = current_database()"
    before = postgres.query(database_url, sessions)
    with closing(database), psycopg.connect(database_url) as operator:
        # If the write waits for ever, this ends the wait and the test fails.
        operator.execute("SET idle_in_transaction_session_timeout = '20s'; LOCK TABLE rooms")
        began = time.monotonic()
        creating = saving.transact(database.rooms.create, "A", "{}")
        Deferred.fromCoroutine(creating).addBoth(outcomes.append)
        assert outcomes[0].value.code == "storage_failed"
        assert time.monotonic() - began >= 0.3
        assert postgres.query(database_url, sessions) == before


def test_a_read_gives_up_on_a_lock_before_its_connection_would_be_cut(database_url):
    with closing(connection.Connection(database_url)) as reader:
        query = "SELECT setting::int FROM pg_settings WHERE name = 'lock_timeout'"
        assert 0 < reader.execute(query).fetchone()[0] < connection.STUCK_SECONDS * 1000


def test_a_database_that_cannot_hold_every_name_is_refused(postgres):
    postgres.query(
        postgres.url("postgres"), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0"
    )
    with pytest.raises(Refusal, match=r"has the encoding LATIN1.*createdb"):
        PostgresDatabase(postgres.url("latin"))
    assert postgres.query(postgres.url("latin"), "SELECT to_regclass('players')") == [(None,)]
    postgres.drop_database(postgres.url("latin"))


def test_a_password_with_a_bracket_needs_no_escape(postgres, database_url):
    postgres.query(database_url, "CREATE ROLE bracket LOGIN SUPERUSER PASSWORD 'a[b'")
    url = f"postgresql://bracket:a[b@{database_url.rpartition('@')[2]}"
    with closing(PostgresDatabase(url)) as database:
        assert database.accounts.matches_played() == 0
        assert "a[b" not in database.name


@pytest.mark.parametrize("compatible", [True, False])
def test_older_code_starts_on_newer_tables_only_if_they_say_so(postgres, database_url, compatible):
    PostgresDatabase(database_url, Role.NODE).close()
    assert postgres.query(database_url, "SELECT max(compatible_from) FROM migrations") == [
        (COMPATIBLE_FROM,)
    ]
    later = len(MIGRATIONS) + 1
    postgres.query(database_url, "ALTER TABLE players ADD COLUMN new BIGINT NOT NULL DEFAULT 0")
    postgres.query(
        database_url, "INSERT INTO migrations VALUES (%s, %s)", later, later - compatible
    )
    if compatible:
        with closing(PostgresDatabase(database_url, Role.NODE)), reading(database_url) as reader:
            query = "SELECT version, compatible_from FROM migrations ORDER BY 1 DESC"
            assert reader.execute(query).fetchone() == (later, later - 1)
    else:
        with pytest.raises(Refusal, match="upgrade the server"):
            PostgresDatabase(database_url, Role.NODE)
        with pytest.raises(Refusal, match="another release"), reading(database_url):
            pass
