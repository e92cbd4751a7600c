import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

from battle.common.refusal import Refusal
from battle.database.sqlite import database as sqlite_database
from battle.database.sqlite.database import SqliteDatabase
from battle.database.sqlite.migrations import SCHEMA_VERSION, v2_player_ids
from battle.matches.rooms.views import snapshot
from tests import SAMPLES
from tests.coop.server.rig import scratch_directory
from tests.matches.rooms.harness import RoomsTestCase
from tests.web.rooms_rig import Web

SAMPLE = SAMPLES / "matches-v1.db"


class DatabaseTests(RoomsTestCase):
    def setUp(self):
        self.path = scratch_directory(self) / "a folder?" / "matches.db"
        self.path.parent.mkdir()
        shutil.copy(SAMPLE, self.path)

    def assert_refused_and_kept(self, phrase):
        before = self.path.read_bytes()
        refusal = self.assertRaises(Refusal, SqliteDatabase, self.path)
        self.assertIn(str(self.path), refusal.message)
        self.assertIn(phrase, refusal.message)
        self.assertEqual(self.path.read_bytes(), before)

    def test_version_1_is_read_and_played_on(self):
        world = self.make_world(path=self.path)
        ann, dan, guest = world.connect(), world.connect(), world.player()
        ann.send(hello={"token": "KG-23snQ2A8hEFa2Xrm461Fejq8o6ENs"})
        self.assertEqual((ann.room["chat"][0]["text"], len(ann.match["log"])), ("good luck", 3))
        self.assertIn("room", ann.fire(0, 0)[0])
        (record,) = ann.send(getProfile={})[0]["profile"]["records"]
        self.assertEqual((record["wins"], record["score"], record["captures"]), (1, 3500, 5))
        self.assertEqual(
            world.sql("SELECT count(*) FROM players WHERE length(id) = 16").fetchone(), (5,)
        )
        dan.send(hello={"token": "cfbu5HXPz9Ej52ffzNkFjtuZKSs5aEcw"})
        self.assertEqual(dan.match["gomoku"]["last"], {"row": 9, "column": 2})
        guest.send(joinRoom={"code": "DMMC3D", "password": "swordfish"})
        self.assertEqual((guest.opponent["name"], guest.opponent["ready"]), ("cat", True))
        replay = Web(self, world).get("/api/matches/Hae2GvO_pmwxEz5JFUAbEw").json()
        self.assertEqual(replay["positions"][-1]["duel"]["scores"], [3500, 150])

    def test_version_2_is_read_and_played_on(self):
        shutil.copy(SAMPLE.with_name("matches-v2.db"), self.path)
        self.test_version_1_is_read_and_played_on()

    def test_a_mute_and_a_seat_that_was_left_come_through_the_migration(self):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute(
                "UPDATE rooms SET match = 1, state = json_set(state, '$.seats[0].player', NULL,"
                " '$.seats[0].label', 'ann') WHERE match = 2"
            )
        world = self.make_world(path=self.path)
        room = world.lobby.rooms.hosts["JYXTW3"].room
        bob = snapshot(room, 1, 0)["room"]
        self.assertEqual((bob["phase"], bob["muted"], bob["chat"]), ("FINISHED", True, []))
        self.assertEqual(
            [(seat["name"], seat["left"]) for seat in bob["seats"]], [("ann", True), ("bob", False)]
        )

    def test_a_kill_at_any_point_of_a_migration_loses_nothing(self):
        """A copy of the files between two statements is what a kill there would leave."""
        copies = []

        def copy_files(*_):
            copies.append(folder := self.path.parent.with_name(f"killed {len(copies)}"))
            shutil.copytree(self.path.parent, folder)

        script = v2_player_ids.SCRIPT.replace(";\n", "; SELECT copy_files();\n")
        # So small a cache that unfinished work spills into the journal.
        self.patch(v2_player_ids, "SCRIPT", "PRAGMA cache_size = 1;" + script)
        self.patch(v2_player_ids, "FUNCTIONS", (*v2_player_ids.FUNCTIONS, copy_files))
        SqliteDatabase(self.path).close()
        self.assertGreater(len(copies), 10)
        with closing(sqlite3.connect(f"{SAMPLE.as_uri()}?immutable=1", uri=True)) as sample:
            for folder in copies:
                with closing(sqlite3.connect(folder / self.path.name)) as killed:
                    self.assertEqual(list(killed.iterdump()), list(sample.iterdump()))

    def test_damage_to_a_large_file_is_found_after_the_start_and_stops_all_writes(self):
        SqliteDatabase(self.path).close()
        with closing(sqlite3.connect(self.path)) as database:
            query = "SELECT rootpage FROM sqlite_master WHERE name = 'season_records_by_rank'"
            (page,) = database.execute(query).fetchone()
        with self.path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))
        self.patch(sqlite_database, "CHECKED_AT_START_BYTES", 0)
        world = self.make_world(path=self.path)
        world.database.check()
        self.assertEqual(world.player().latest("error")["code"], "storage_failed")

    def test_a_start_on_a_full_disk_says_so(self):
        def refuse(*_, **__):
            raise sqlite3.OperationalError("disk I/O error")

        self.patch(sqlite3, "connect", refuse)
        self.patch(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        self.assert_refused_and_kept("the disk is full")

    def test_a_newer_version_is_refused(self):
        with closing(sqlite3.connect(self.path)) as database:
            database.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
        self.assert_refused_and_kept("upgrade the server")

    def test_damage_is_refused(self):
        whole = SAMPLE.read_bytes()
        for damaged in (
            b"",
            b"junk" * 500,
            whole[:5000],
            whole[:3000] + bytes(4000) + whole[7000:],
        ):
            self.path.write_bytes(damaged)
            self.assert_refused_and_kept("is damaged")

    def test_a_journal_without_its_database_is_refused(self):
        self.path.rename(f"{self.path}-wal")
        self.assertIn("missing", self.assertRaises(Refusal, SqliteDatabase, self.path).message)

    def test_a_new_database_is_private_and_syncs_every_commit(self):
        self.path.unlink()
        with closing(SqliteDatabase(self.path)) as database:
            self.assertEqual(database.connection.execute("PRAGMA synchronous").fetchone(), (2,))
        self.assertEqual(self.path.stat().st_mode & 0o077, 0)
