"""Backups, `battleship restore`, and a start on a backup's files."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from twisted.logger import capturedLogs, formatEvent

from battle.admin import backup as backups
from battle.admin import restore as restoring
from battle.admin.data_files import USES_POSTGRESQL
from battle.cli.main import main
from battle.common.clock import DAY
from battle.common.data_directory import claim_data_dir
from battle.common.refusal import Refusal
from battle.coop.files.log_file import may_have_dropped_parts
from battle.database.interfaces import SavedPlayer
from battle.database.sqlite.database import SqliteDatabase, reading
from battle.service.database import open_database
from battle.service.settings import Settings
from tests import SAMPLES
from tests.matches.rooms.harness import World


def start(directory):
    return closing(open_database(Settings(directory, next_board=None)))


def names_in(directory):
    with start(directory) as database:
        return {name for (name,) in database.connection.execute("SELECT name FROM players")}


def add_player(database, name):
    with database.transaction():
        database.accounts.add_player(SavedPlayer(name, name, 1.0), name)


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


def copy_over(source, directory):
    for path in source.iterdir():
        shutil.copyfile(path, directory / path.name)


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup"


@pytest.fixture
def data(tmp_path, backup):
    """As kill -9 left it. Ann came before the backup, and bob and a season's end after it."""
    (running := tmp_path / "running").mkdir()
    shutil.copy(SAMPLES / "leaderboard-v1.json", running / "leaderboard.json")
    with closing(SqliteDatabase(running / "matches.db")) as database:
        add_player(database, "ann")
        backups.copy_data(running, backup, True, lambda _: None)
        for number in range(100):
            add_player(database, f"bob {number}" if number else "bob")
        shutil.copy(running / "leaderboard.json", running / "leaderboard.season-1.json")
        (running / "my-board.txt").write_text("the operator's own")
        return shutil.copytree(running, tmp_path / "data")


@pytest.fixture
def restore(data, backup, capsys):
    def run(*options, source=backup, into=data, status=0):
        before = contents(data)
        assert main(["restore", str(source), f"--data-dir={into}", *options]) == status
        if status:
            assert contents(data) | {"lock": b""} == before | {"lock": b""}
        return "".join(capsys.readouterr())

    return run


def test_a_crash_alone_loses_nothing(data):
    assert {"ann", "bob"} < names_in(data)


@pytest.mark.parametrize("made_by", ["this release", "an earlier release"])
def test_a_backup_copied_over_a_crash_is_not_mixed_with_it(data, backup, made_by):
    if made_by == "an earlier release":
        (backup / "backup.json").unlink()
    journal = (data / "matches.db-wal").read_bytes()
    copy_over(backup, data)
    with reading(data / "matches.db") as file:
        assert file.execute("SELECT name FROM players").fetchall() == [("ann",)]
    assert names_in(data) == {"ann"}
    assert set(contents(data)) == {"matches.db", "leaderboard.json", "my-board.txt"}
    [aside] = data.parent.glob("data.replaced-*")
    assert (aside / "matches.db-wal").read_bytes() == journal


def test_nor_is_a_copy_of_a_stopped_server(data, tmp_path):
    (stopped := tmp_path / "stopped").mkdir()
    with start(stopped) as database:
        add_player(database, "cy")
    copy_over(stopped, data)
    assert names_in(data) == {"cy"}


def test_nor_is_a_copy_of_an_earlier_release_s_stopped_server(data, tmp_path):
    (stopped := tmp_path / "stopped").mkdir()
    shutil.copy(SAMPLES / "matches-v5.db", stopped / "matches.db")
    with closing(sqlite3.connect(stopped / "matches.db")) as old:
        old.execute("PRAGMA journal_mode = WAL")
        names = {name for (name,) in old.execute("SELECT name FROM players")}
    with closing(SqliteDatabase(data / "matches.db")) as database:
        # Like any growth of the file, this puts its first page into the journal.
        database.connection.execute("CREATE TABLE more (text)")
        crashed = shutil.copytree(data, tmp_path / "crashed")
    copy_over(stopped, crashed)
    assert names <= names_in(crashed)


def test_an_earlier_release_s_own_journal_is_kept(tmp_path):
    """It migrated in WAL mode, so the file's header may be behind its journal."""
    (running := tmp_path / "running").mkdir()
    path = shutil.copy(SAMPLES / "matches-v5.db", running / "matches.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        old.executescript(
            "PRAGMA journal_mode = DELETE; PRAGMA user_version = 0; PRAGMA journal_mode = WAL;"
            " PRAGMA user_version = 5; UPDATE players SET name = 'latest'"
        )
        crashed = shutil.copytree(running, tmp_path / "crashed")
    assert "latest" in names_in(crashed)


def test_a_backup_remembers_that_the_log_has_dropped_parts(data, tmp_path):
    (data / "logs.txt.dropped").touch()
    backups.copy_data(data, tmp_path / "second", True, lambda _: None)
    assert may_have_dropped_parts(tmp_path / "second" / "logs.txt")


def test_a_crash_in_a_migration_is_undone_at_the_next_start(tmp_path):
    (running := tmp_path / "running").mkdir()
    with closing(
        sqlite3.connect(shutil.copy(SAMPLES / "matches-v5.db", running / "matches.db"))
    ) as old:
        old.executescript("PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN")
        names = {name for (name,) in old.execute("SELECT name FROM players")}
        old.execute("UPDATE players SET name = zeroblob(100000)")
        crashed = shutil.copytree(running, tmp_path / "crashed")
    assert (crashed / "matches.db-journal").exists()
    assert names <= names_in(crashed)


def test_restore_moves_the_old_files_aside_and_leaves_the_backup_alone(data, backup, restore):
    old, kept = contents(data), contents(backup)
    said = restore()
    [aside] = data.parent.glob("data.replaced-*")
    assert str(aside) in said
    assert contents(aside) | {"my-board.txt": (data / "my-board.txt").read_bytes()} == old
    assert {path.stat().st_mode & 0o077 for path in data.glob("[lm][eoa]*")} == {0}
    assert (names_in(data), contents(backup)) == ({"ann"}, kept)


def test_restore_takes_a_copy_of_a_crashed_server_into_a_new_directory(data, restore, tmp_path):
    assert "What was there" not in restore(source=data, into=tmp_path / "new")
    assert "bob" in names_in(tmp_path / "new")


def test_root_gives_every_file_to_the_directory_s_owner(data, restore, monkeypatch):
    owners = {}
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "chown", lambda path, *ids, **_: owners.update({path.name: ids}))
    restore()
    for name in ("lock", "matches.db", "leaderboard.json"):
        assert owners[name] == (data.stat().st_uid, data.stat().st_gid)


def test_restore_refuses_beside_a_server(data, backup, restore):
    with claim_data_dir(data):
        assert "Stop it first" in restore(status=1)
    with claim_data_dir(backup):
        assert "A server is running on" in restore(status=1)


def test_restore_names_what_is_wrong_with_the_path(data, backup, restore, tmp_path):
    assert "Unpack it first" in restore(source=backup / "matches.db", status=1)
    assert "itself" in restore(source=data, status=1)
    (outer := tmp_path / "outer").mkdir()
    assert "holds no backup" in restore(source=outer, status=1)
    assert f"Did you mean {backup.rename(outer / 'may')}?" in restore(source=outer, status=1)


@pytest.mark.parametrize("name", ["matches.db", "leaderboard.json", "backup.json"])
def test_a_backup_that_was_copied_in_part_is_refused(backup, restore, name):
    os.truncate(backup / name, 30)
    assert f"{name} was cut short" in restore(status=1)
    with pytest.raises(Refusal, match="cut short"):
        start(backup)
    (backup / name).unlink()
    if name != "backup.json":
        assert f"{name} is missing" in restore(status=1)


@pytest.mark.parametrize("name", ["matches.db", "leaderboard.json"])
def test_an_earlier_release_s_backup_is_checked_by_reading_it(backup, restore, name):
    (backup / "backup.json").unlink()
    os.truncate(backup / name, (backup / name).stat().st_size // 2)
    assert f"{backup / name} is damaged" in restore(status=1)


def test_one_with_no_database_must_be_known_to_be_of_postgresql(data, backup, restore):
    for name in ("backup.json", "matches.db"):
        (backup / name).unlink()
    assert "give --postgresql" in restore(status=1)
    assert "restore its dump too" in restore("--postgresql")
    with pytest.raises(Refusal, match="start it with --database"):
        start(data)


def test_a_backup_that_was_interrupted_is_refused_and_can_be_made_again(data, restore, tmp_path):
    def interrupt(text):
        if "matches.db" in text:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backups.copy_data(data, target := tmp_path / "second", True, interrupt)
    with pytest.raises(Refusal, match="cut short"):
        start(target)
    assert "cut short" in restore(source=target, status=1)
    backups.check_target(target)
    backups.copy_data(data, target, True, lambda _: None)
    assert "bob" in names_in(target)


def test_a_restore_that_was_interrupted_is_refused_and_can_be_repeated(data, backup, monkeypatch):
    def move_one_and_die(files, directory):
        files[0].unlink()
        raise KeyboardInterrupt

    (own := data / "unfinished-homework").mkdir()
    (own / "essay.txt").touch()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(restoring, "move_aside", move_one_and_die)
        restoring.restore(backup, data, postgresql=False)
    with pytest.raises(Refusal, match="cut short"):
        start(data)
    restoring.restore(backup, data, postgresql=False)
    assert names_in(data) == {"ann"}
    assert (own / "essay.txt").exists()


def test_the_sample_of_a_backup_restores(data, restore):
    restore(source=SAMPLES / "backup-v1")
    assert set(contents(data)) == {"leaderboard.json", USES_POSTGRESQL, "lock", "my-board.txt"}


def test_the_copy_that_migrate_leaves_behind_is_served_only_on_purpose(data):
    (data / USES_POSTGRESQL).touch()
    with pytest.raises(
        Refusal, match=r"rm \S+matches.db\*.* on purpose, delete \S+uses-postgresql"
    ):
        start(data)
    (data / USES_POSTGRESQL).unlink()
    assert "bob" in names_in(data)


def test_an_earlier_release_s_old_backup_is_migrated_aloud_and_loses_nothing(tmp_path):
    path = shutil.copy(SAMPLES / "matches-v5.db", tmp_path / "matches.db")
    query = "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM matches)"
    with closing(sqlite3.connect(path)) as file:
        before = file.execute(query).fetchone()
        for table, column in (("players", "seen_at"), ("matches", "ended_at")):
            file.execute(f"UPDATE {table} SET {column} = {column} - ?", (400 * DAY,))
        file.execute("UPDATE tournaments SET changed_at = changed_at - ?", (400 * DAY,))
        file.commit()
    with capturedLogs() as events, closing(World(path)) as world:
        world.wait(1)
        assert world.sql(query).fetchone() == before
    assert "from version 5 to" in formatEvent(events[0])
