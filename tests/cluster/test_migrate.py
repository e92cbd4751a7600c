"""`battleship migrate`, from real files to a real PostgreSQL."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battle.cli.main import main
from battle.database.sqlite.database import SqliteDatabase, reading
from tests import SAMPLES
from tests.cluster.playing import come_back, finish, level
from tests.cluster.servers import PASSWORD_IN_URL, Postgres
from tests.database.test_samples import TOKENS
from tests.live.websocket import WebSocket, begin_battle, get_json, player
from tests.matches.rooms.harness import play_out, trade_misses

DATABASES = sorted(SAMPLES.glob("matches-v*.db"))
# A whole number past 32 bits, a date to its last digit, and text that needs escaping.
AWKWARD = {"INTEGER": 2**40, "REAL": 1798233246.1234567, "TEXT": 'O\'Neil "?" \\ \t 海 🚢'}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(DATABASES[0], tmp_path / "data" / "matches.db"))


@pytest.fixture
def migrate(tmp_path, database_url, capsys):
    """Gives the status and the output."""

    def run(url=database_url):
        status = main(["migrate", f"--data-dir={tmp_path / 'data'}", f"--database={url}"])
        output = "".join(capsys.readouterr())
        assert "hunter" not in output
        return status, output

    return run


def assert_refused(result, words):
    assert result[0] == 1
    assert words in result[1]


def test_a_killed_servers_players_and_matches_go_on_in_a_cluster(start_daemon, cluster, migrate):
    old = start_daemon()
    port = old.ports["web"]
    ann, bob = begin_battle(player(port, "ann"), player(port, "bob"))
    play_out(ann, bob)
    replay = f"/api/matches/{ann.match['id']}"
    kept = {route: get_json(old.url + route) for route in (replay, "/api/leaderboards/battleship")}
    ann, bob = begin_battle(ann, bob)
    trade_misses(ann, bob, 2)
    level(ann, bob)
    seen = ann.match["log"]
    assert_refused(migrate(), "Stop it first")
    old.kill()
    files = {old.data_dir / name for name in ("matches.db", "matches.db-wal")}
    before = {file: file.read_bytes() for file in files}

    status, output = migrate()
    assert status == 0
    assert "Matches that will go on: 1." in output
    assert {file: file.read_bytes() for file in files} == before
    one, other = cluster.add(), cluster.add()
    assert {route: get_json(other.url + route) for route in kept} == kept
    ann, bob = come_back(one, ann), come_back(other, bob)
    assert ann.match["log"] == seen
    finish(other, ann, bob)
    assert cluster.query("SELECT number FROM matches ORDER BY 1") == [(1,), (2,)]
    assert cluster.query("SELECT matches FROM ratings") == [(2,), (2,)]
    assert_refused(migrate(), "Stop it first")


@pytest.mark.parametrize("sample", DATABASES, ids=lambda sample: sample.stem)
def test_every_version_comes_across_and_its_file_stays(
    sample, path, migrate, start_daemon, database_url
):
    shutil.copy(sample, path)
    assert migrate()[0] == 0
    assert_refused(migrate(), "Name an empty database")
    daemon = start_daemon("--database", database_url)
    ann = WebSocket(daemon.ports["web"])
    if sample.stem in ("matches-v1", "matches-v2"):
        ann.send(hello={"token": "KG-23snQ2A8hEFa2Xrm461Fejq8o6ENs"})
        assert (ann.room["chat"][0]["text"], len(ann.match["log"])) == ("good luck", 3)
        assert "room" in ann.fire(0, 0)[0]
    else:
        if sample.stem not in ("matches-v3", "matches-v4", "matches-v5"):
            assert ann.refusal(hello={"token": TOKENS["ann"]}) == "closed"
            assert main(["admin", "open", "--yes", f"--data-dir={daemon.data_dir}"]) == 0
        bob = WebSocket(daemon.ports["web"])
        ann.send(hello={"token": TOKENS["ann"]})
        bob.send(hello={"token": TOKENS["bob"]})
        finish(daemon, bob, ann)
    assert path.read_bytes() == sample.read_bytes()


def test_every_column_of_every_table_arrives_unchanged(path, migrate, database_url):
    path.unlink()
    with closing(SqliteDatabase(path)) as database:
        sql = database.connection.execute
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
        tables = {name: sql(f"PRAGMA table_info({name})").fetchall() for (name,) in sql(query)}
        for table, columns in tables.items():
            values = [AWKWARD[kind] for _, _, kind, *_ in columns]
            sql(f"DELETE FROM {table}")
            sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
        sql("UPDATE matches SET id = 'finished'")
        sql("INSERT INTO moves SELECT * FROM moves")
        sql("INSERT INTO moves VALUES ('finished', 1, '[]'), ('called off', 1, '[]')")
    assert migrate()[0] == 0
    with reading(path) as source:
        for table, columns in tables.items():
            query = f"SELECT {', '.join(name for _, name, *_ in columns)} FROM {table}"
            assert Postgres.query(database_url, query) == [source.execute(query).fetchone()]


def test_a_table_that_postgresql_lacks_stops_it(path, migrate):
    with closing(sqlite3.connect(path)) as file:
        file.execute("CREATE TABLE trophies (player TEXT)")
    assert_refused(migrate(), "trophies")


def test_rows_that_do_not_arrive_undo_everything(path, migrate, database_url):
    from battle.database.postgres.database import PostgresDatabase

    PostgresDatabase(database_url).close()
    Postgres.query(database_url, "CREATE RULE lossy AS ON INSERT TO rooms DO INSTEAD NOTHING")
    assert_refused(migrate(), "but 0 arrived")
    assert Postgres.query(database_url, "SELECT count(*) FROM players") == [(0,)]
    Postgres.query(database_url, "DROP RULE lossy ON rooms")
    assert migrate()[0] == 0


def test_bad_urls_and_files_are_refused(path, migrate, database_url):
    for password, words in (
        ("hunter3", "authentication"),
        ("hunter@2", "%40"),
        ("hunter%z", "bad"),
    ):
        assert_refused(migrate(database_url.replace(PASSWORD_IN_URL, password)), words)
    whole = path.read_bytes()
    for content in (b"", b"junk" * 500, whole[:5000], whole[:8192] + bytes(4096) + whole[12288:]):
        path.write_bytes(content)
        assert_refused(migrate(), str(path))
    path.unlink()
    assert_refused(migrate(), "There is no")
