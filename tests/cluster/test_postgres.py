"""The PostgreSQL database, under the suites that SQLite passes and in what is its own."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.database.interfaces import FIRST_EPOCH, Fenced
from battle.database.sqlite.database import SqliteDatabase
from tests.cluster.servers import eventually
from tests.database.account_contracts import DevicesContract, RatingsContract
from tests.database.admin_contracts import AdminContract
from tests.database.attendance_contract import AttendanceContract
from tests.database.contracts import AccountsContract, RoomLogContract
from tests.database.reading_contract import ReadingContract
from tests.database.tournament_contract import TournamentsContract

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")

import psycopg

from battle.database.postgres.database import PostgresDatabase, Role
from battle.database.postgres.schema import MIGRATIONS


class InPostgres:
    @pytest.fixture(autouse=True)
    def _database(self, database_url):
        self.url = database_url
        self.open()
        yield
        self.database.close()

    def open(self):
        self.database = PostgresDatabase(self.url, Role.NODE)

    def restart(self):
        self.database.close()
        self.open()


class TournamentsTests(InPostgres, TournamentsContract, SynchronousTestCase):
    pass


class ReadingTests(InPostgres, ReadingContract, SynchronousTestCase):
    def test_a_connection_that_was_lost_while_idle_costs_no_read(self):
        self.add("ann")
        self.read_name("ann")
        self.database.connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        self.assertEqual(self.read_name("ann"), "ann")


class RoomLogTests(InPostgres, RoomLogContract, SynchronousTestCase):
    def test_moves_go_with_their_room_or_with_the_next_match(self):
        self.begin("A", "B", "C")
        self.play("ABC", [1, 2])
        self.rooms.delete("A", FIRST_EPOCH)
        self.rooms.save("B", FIRST_EPOCH, "{}", None)
        kept = self.database.connection.execute("SELECT DISTINCT match FROM moves")
        self.assertEqual(list(kept), [("in C",)])

    def test_two_nodes_cannot_open_one_code(self):
        self.begin("A")
        self.database.nodes.join("another node")
        self.assertRaises(Fenced, self.rooms.create, "A", "{}")
        self.assertRaises(Fenced, self.play, "A", [1])

    def test_a_lost_connection_is_transient_and_undoes_the_whole_transaction(self):
        def lose_it_half_way():
            with self.database.transaction():
                self.begin("A")
                self.database.connection.interrupt()
                with pytest.raises(psycopg.Error), self.database.transaction():
                    pass
                self.begin("B")

        error = self.assertRaises(psycopg.Error, lose_it_half_way)
        self.assertTrue(self.database.is_transient(error))
        self.begin("C")
        self.assertEqual(list(self.moves()), ["C"])

    def test_a_bad_write_is_not_transient(self):
        error = self.assertRaises(psycopg.Error, self.rooms.create, "A", None)
        self.assertFalse(self.database.is_transient(error))


class RatingsTests(InPostgres, RatingsContract, SynchronousTestCase):
    pass


class DevicesTests(InPostgres, DevicesContract, SynchronousTestCase):
    pass


class AccountsTests(InPostgres, AccountsContract, SynchronousTestCase):
    def test_an_id_with_a_nul_is_just_not_found(self):
        self.assertIsNone(self.accounts.finished_match("a\0b"))


def test_it_has_every_column_that_sqlite_has(postgres, database_url, tmp_path):
    PostgresDatabase(database_url).close()
    SqliteDatabase(tmp_path / "matches.db").close()
    with closing(sqlite3.connect(tmp_path / "matches.db")) as sqlite:
        expected = sqlite.execute(
            "SELECT tables.name, columns.name FROM sqlite_schema AS tables,"
            " pragma_table_info(tables.name) AS columns"
            " WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%'"
        ).fetchall()
    query = "SELECT table_name, column_name FROM information_schema.columns"
    assert set(expected) - set(postgres.query(database_url, query)) == set()


def test_nodes_that_start_together_migrate_once(postgres, database_url):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda _: PostgresDatabase(database_url, Role.NODE).close(), range(6)))
    assert postgres.query(database_url, "SELECT count(*) FROM totals") == [(1,)]


def test_reads_that_queued_in_an_outage_do_not_each_dial(line_to, postgres, database_url):
    line, dialled = line_to(postgres), []
    database = PostgresDatabase(line.into(database_url) + "?sslmode=disable&gssencmode=disable")
    line.meddle = lambda data, _: dialled.append(data)
    for _ in range(50):
        with pytest.raises(psycopg.OperationalError):
            database.accounts.matches_played()
    assert len(dialled) < 10


def test_a_newer_database_is_left_alone(postgres, database_url):
    PostgresDatabase(database_url, Role.NODE).close()
    postgres.query(database_url, "INSERT INTO migrations VALUES (%s)", len(MIGRATIONS) + 1)
    with pytest.raises(Refusal, match="upgrade the server"):
        PostgresDatabase(database_url, Role.NODE)


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        (Role.ALONE, Role.ALONE, "database_in_use"),
        (Role.ALONE, Role.NODE, "database_in_use"),
        (Role.NODE, Role.ALONE, "database_in_use"),
        (Role.COOP_NODE, Role.COOP_NODE, "second_coop_node"),
    ],
)
def test_a_role_is_refused_until_its_holder_goes(postgres, database_url, first, second, code):
    with closing(PostgresDatabase(database_url, first)), pytest.raises(Refusal) as refused:
        PostgresDatabase(database_url, second)
    assert refused.value.code == code
    locks = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"
    eventually(lambda: not postgres.query(database_url, locks))
    PostgresDatabase(database_url, second).close()


class AdminTests(InPostgres, AdminContract, SynchronousTestCase):
    pass


class AttendanceTests(InPostgres, AttendanceContract, SynchronousTestCase):
    pass
