"""What is kept of a tournament over months, and what its games do to a day's rated matches."""

import shutil
import sqlite3
from contextlib import closing

from battle.common.clock import DAY, HOUR
from tests import SAMPLES
from tests.coop.server.rig import NEW_YEAR_2026, scratch_directory
from tests.database.test_samples import TOURNAMENT
from tests.matches.lobby.test_ratings import beat, rated
from tests.matches.tournaments.rig import MOMENT, TournamentTestCase, ask, refused

TABLES = ("tournaments", "entrants", "tournament_games", "final_standings")


class PurgeTests(TournamentTestCase):
    def rows_after(self, seconds):
        self.world.clock.advance(seconds)
        self.world.wait(MOMENT)
        return [self.world.sql(f"SELECT count(*) FROM {table}").fetchone()[0] for table in TABLES]

    def test_a_finished_one_goes_whole_with_its_replays(self):
        one, _ = self.begin(2)
        self.finish_round()
        self.assertEqual(self.rows_after(90 * DAY - HOUR), [1, 2, 1, 2])
        self.assertEqual(len(one.send(getProfile={})[0]["profile"]["tournaments"]), 1)
        self.assertEqual(self.rows_after(2 * HOUR), [0, 0, 0, 0])
        self.assertEqual(refused(one, self.code, watch={}), "not_found")
        profile = one.send(getProfile={})[0]["profile"]
        self.assertEqual((profile["tournaments"], profile["matches"]), ([], []))

    def test_an_unstarted_one_lasts_a_week_from_its_last_entry(self):
        self.open(1)
        self.assertEqual(self.rows_after(6 * DAY), [1, 1, 0, 0])
        self.enter("2")
        self.assertEqual(self.rows_after(7 * DAY - HOUR), [1, 2, 0, 0])
        self.assertEqual(self.rows_after(2 * HOUR), [0, 0, 0, 0])

    def test_an_abandoned_one_is_finished_and_then_kept_like_any_other(self):
        self.begin(4, breakSeconds=5)
        self.world.wait(5)
        self.finish_round()
        self.leave(1, 2, 3, 4)
        self.world.wait(MOMENT)
        self.assertEqual(self.rows_after(8 * DAY), [1, 4, 2, 4])
        self.assertEqual(self.rows_after(89 * DAY), [1, 4, 2, 4])
        self.assertEqual(self.rows_after(2 * DAY), [0, 0, 0, 0])


class PairLimitTests(TournamentTestCase):
    def play_one(self, pair):
        """A tournament of these two alone. Gives why its game was not rated."""
        self.open(0)
        for client in pair:
            ask(client, self.code, join={})
        self.start()
        announced = pair[0].room["terms"]["rated"]
        beat(*pair)
        self.world.wait(MOMENT)
        self.assertEqual(self.column("points"), [1, 0])
        return announced, rated(pair[0])["unrated"]

    def test_a_fourth_game_of_the_day_scores_unrated_and_midnight_ends_the_limit(self):
        pair = self.world.player("ann"), self.world.player("bob")
        self.world.clock.advance(NEW_YEAR_2026 + DAY - 60 - self.world.clock.seconds())
        before = [self.play_one(pair) for _ in range(4)]
        self.assertEqual(before, [(True, "")] * 3 + [(False, "pair_limit")])
        self.world.wait(60)
        after = [self.play_one(pair) for _ in range(4)]
        self.assertEqual(after, before)


class UpgradeTests(TournamentTestCase):
    def test_one_that_finished_under_version_5_keeps_its_standings(self):
        """By today's rules 1 would have no rank, and the dropout 4 would count for more."""
        path = shutil.copy(SAMPLES / "matches-v5.db", scratch_directory(self) / "matches.db")
        games = [
            (1, 1, 1, 3, "five", 1),
            (1, 2, 2, 4, "away", 2),
            (2, 1, 1, 2, "draw", None),
            (2, 2, 3, None, "bye", 3),
        ]
        with closing(sqlite3.connect(path)) as old, old:
            old.execute("DELETE FROM rooms")
            old.execute("DELETE FROM tournament_games")
            old.execute("UPDATE tournaments SET phase = 'finished', system = 'swiss', round = 2")
            old.execute("UPDATE entrants SET status = 'removed' WHERE number = 1")
            for number in (3, 4):
                row = (TOURNAMENT, f"player {number}", number)
                old.execute("INSERT INTO entrants VALUES (?, ?, ?, 'in')", row)
            for game in games:
                query = "INSERT INTO tournament_games VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL, 0)"
                old.execute(query, (TOURNAMENT, *game))
        shown = ask(self.make_world(path=path).player(), TOURNAMENT, watch={})
        columns = ("rank", "number", "points", "buchholz", "sonnebornBerger", "wins", "losses")
        self.assertEqual(
            [tuple(row[column] for column in columns) for row in shown["standings"]],
            [
                (1, 1, 1.5, 2.5, 1.75, 1, 0),
                (2, 2, 1.5, 1.5, 0.75, 1, 0),
                (3, 3, 1, 2.5, 1, 0, 1),
                (4, 4, 0, 1.5, 0, 0, 1),
            ],
        )
