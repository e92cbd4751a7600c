"""Version 6 takes the copies of names out of a database of release 03c977c."""

import sqlite3
import subprocess
from contextlib import closing

from battle.database.moderation import Table
from battle.database.sqlite.database import SqliteDatabase
from tests import SAMPLES


def test_a_purged_player_stays_in_their_season_and_can_be_found_and_no_copy_is_left(tmp_path):
    subprocess.run(["tar", "-xf", SAMPLES / "data-03c977c.tar.xz", "-C", tmp_path], check=True)
    path = tmp_path / "data" / "matches.db"
    with closing(sqlite3.connect(path)) as old, old:
        ((player,),) = old.execute("SELECT id FROM players WHERE name = 'Bob'")
        for table in ("appearances", "records", "ratings", "rating_history", "devices"):
            old.execute(f"DELETE FROM {table} WHERE player = ?", (player,))
        old.execute("DELETE FROM players WHERE id = ?", (player,))

    with closing(SqliteDatabase(path)) as database:
        names = {entry["name"] for entry in database.seasons.entries(Table("gomoku"), 1, 9)}
        assert names == {"Ann", "Bob", "Quimby", "Samantha"}
        assert database.moderation.players("Bob") == [(player, "Bob", 0)]
        dump = "\n".join(database.connection.iterdump())
        assert [dump.count(name) for name in ("Ann", "Bob", "Sam")] == [1, 1, 1]
