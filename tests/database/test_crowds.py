"""No table, profile or season's end costs more among many players than among few."""

from itertools import product

from twisted.trial.unittest import SynchronousTestCase

from battle.database.moderation import Season, Table
from battle.database.tournaments import Plan
from battle.people.leaderboards import read_table
from tests.database.test_sqlite_contracts import InSqlite

WINTER = Season(1, "Winter", 0)


class CrowdTests(InSqlite, SynchronousTestCase):
    def add_players(self, numbers):
        """People who are ranked at Battleship, and bots who are not yet ranked at Gomoku."""
        with self.database.transaction():
            for number in numbers:
                bot = number % 2
                game = "gomoku" if bot else "battleship"
                query = "INSERT INTO players (id, name, seen_at, declared_bot) VALUES (?, '', 0, ?)"
                self.sql(query, (number, bot))
                for follows in (0, 1):
                    key = number, follows, game, bot
                    self.sql(
                        "INSERT INTO season_records VALUES (?, ?, ?, 0, ?, 1, 0, 0, 0, 0)", key
                    )
                    self.sql(
                        "INSERT INTO season_ratings VALUES (?, ?, ?, ?, ?, 1500, 80, 0.06, 9, 0)",
                        (*key, not bot),
                    )

    def read_everything(self):
        database = self.database
        for game, by_rating, bots, season in product(
            ("battleship", "gomoku"), (False, True), (False, True), (None, WINTER)
        ):
            read_table(
                database.accounts, database.seasons, Table(game, by_rating, bots), season, 5, 0
            )
        database.accounts.career("2", 5)
        database.accounts.ratings.rated_player("2", "battleship", 0)
        database.tournaments.load("CODE")

    def test_reading_and_ending_a_season(self):
        self.database.seasons.end(WINTER)
        self.add_players(range(20))
        plan = Plan("", "classic", "battleship", 30, "swiss", "people", 0, 0)
        self.database.tournaments.create("CODE", "2", plan, 0)
        self.database.tournaments.enter("CODE", "2")
        among_few = self.steps(self.read_everything)
        self.add_players(range(20, 2000))
        self.assertLess(self.steps(self.read_everything), 1.2 * among_few)
        self.assertLess(self.steps(lambda: self.database.seasons.end(Season(2, "Spring", 0))), 10)
