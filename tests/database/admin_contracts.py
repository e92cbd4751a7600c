"""What every database must do for its operator. Mixed in as those of contracts.py are."""

from battle.database.interfaces import Appearance, Expiry, SavedMatch
from battle.database.moderation import Ban, Season, Table
from battle.rules.rating import MATCHES_TO_RANK
from tests.database.contracts import RESULT, AccountsContract, DatabaseContract, won

SPRING = Season(1, "Spring", 100.5)


class AdminContract(DatabaseContract):
    add = AccountsContract.add

    @property
    def moderation(self):
        return self.database.moderation

    @property
    def seasons(self):
        return self.database.seasons

    def duel(self, match_id, first="a", second="b"):
        setup = {"seats": [{"bot": ""}, {"bot": ""}]}
        self.accounts.record_match(
            SavedMatch(match_id, setup, "[]", RESULT, 10.0),
            [Appearance(first, 0, won(7)), Appearance(second, 1, won(3))],
        )

    def end_spring(self):
        return self.seasons.end(SPRING)

    def names(self, table, season=1):
        return [entry["name"] for entry in self.seasons.entries(table, season, 9)]

    def test_a_ban_lasts_until_it_is_replaced_or_lifted(self):
        ban = Ban("name", "Rude", "Rude", "why", 1.5)
        for each in (ban._replace(until=None), ban, ban, Ban("player", "Rude", "Zed")):
            self.moderation.add_ban(each)
        self.restart()
        self.assertEqual(self.moderation.bans(), [ban, Ban("player", "Rude", "Zed")])
        self.moderation.lift_ban(ban)
        self.assertEqual(len(self.moderation.bans()), 1)

    def test_a_rename_and_an_erasure_show_in_every_match(self):
        self.add("a"), self.add("b")
        matches = [str(number) for number in range(60)]
        for match in matches:
            self.duel(match)
        self.moderation.rename("a", "Ann")
        self.moderation.rename("b", None)
        shown = {self.accounts.finished_match(match).names for match in matches}
        shown |= {match.names for _, match in self.accounts.career("a", 60).matches}
        self.assertEqual(shown, {("Ann", None)})

    def test_an_expired_player_whom_no_season_shows_is_named_in_no_match(self):
        self.add("a"), self.add("b")
        self.duel("1")
        self.accounts.purge(Expiry(0, 1e12, 1e12))
        self.assertEqual(self.accounts.finished_match("1").names, (None, None))
        self.assertEqual(self.moderation.players("a"), [])

    def test_a_name_that_somebody_had_in_a_past_season_no_longer_means_them(self):
        self.add("a"), self.add("b")
        self.moderation.rename("a", "Sam")
        self.duel("1")
        self.end_spring()
        self.moderation.rename("a", "Samantha")
        self.assertEqual(self.moderation.players("Sam"), [])
        self.assertEqual(self.names(Table("battleship"))[0], "Samantha")

    def test_a_season_keeps_every_one_of_hundreds_of_players(self):
        players = [f"p{number}" for number in range(502)]
        with self.database.transaction():
            for first, second in zip(players[::2], players[1::2], strict=True):
                self.add(first, second)
                self.duel(first, first, second)
            self.end_spring()
        self.assertEqual(len(self.seasons.entries(Table("battleship"), 1, 9999)), len(players))

    def test_a_season_ends_once_and_takes_records_and_ratings(self):
        for player in "ab":
            self.add(player)
            self.moderation.rename(player, player.upper())
        self.duel("old")
        for day in range(MATCHES_TO_RANK):
            self.accounts.ratings.rate("gomoku", "ab", 1, day * 86_400.0, 0)
        self.assertTrue(self.end_spring())
        self.assertEqual(self.accounts.leaders("battleship", False, 9), [])
        self.assertEqual(self.accounts.ratings.histories("a"), [])
        self.duel("new")
        self.assertFalse(self.end_spring())
        self.assertEqual(len(self.accounts.leaders("battleship", False, 9)), 2)
        self.assertEqual(self.seasons.ended(), [SPRING])
        self.assertEqual(self.names(Table("battleship")), ["A", "B"])
        self.assertEqual(self.names(Table("gomoku", by_rating=True)), ["B", "A"])
        self.assertEqual(self.names(Table("battleship", bots=True)), [])

    def test_each_season_keeps_its_own_figures_and_who_was_a_bot_then(self):
        self.add("a"), self.add("b")
        self.duel("1")
        self.end_spring()
        self.duel("2"), self.duel("3")
        self.accounts.declare_bot("a")
        self.seasons.end(Season(7, "Autumn", 200))
        self.duel("4")
        tables = [self.seasons.entries(Table("battleship"), number, 9) for number in (1, 7)]
        self.assertEqual([[each["score"] for each in table] for table in tables], [[7, 3], [6]])

    def test_a_new_seasons_history_has_no_point_of_the_last(self):
        self.add("a"), self.add("b")
        for day in range(3):
            self.accounts.ratings.rate("gomoku", "ab", 1, day * 86_400.0, 0)
        self.end_spring()
        self.accounts.ratings.rate("gomoku", "ab", 0, 9 * 86_400.0, SPRING.number)
        (history,) = self.accounts.ratings.histories("a")
        self.assertEqual(history.points, [(9 * 86_400.0, 1662)])

    def test_an_expired_player_whom_no_past_table_shows_is_not_kept(self):
        self.add("a"), self.add("b")
        self.accounts.ratings.rate("gomoku", "ab", 1, 0.0, 0)
        self.end_spring()
        self.duel("this season")
        self.accounts.purge(Expiry(0, 1e12, 1e12))
        self.assertEqual(self.accounts.finished_match("this season").names, (None, None))

    def test_a_season_outlasts_its_players_who_can_still_be_renamed_and_erased(self):
        self.add("a"), self.add("b")
        self.duel("old")
        self.end_spring()
        self.accounts.purge(Expiry(0, 1e12, 1e12))
        self.assertFalse(self.accounts.purge(Expiry(0, 1e12, 1e12)))
        self.assertEqual(len(self.names(Table("battleship"))), 2)
        self.moderation.rename("a", "Ann")
        self.moderation.rename("b", None)
        self.assertEqual([each[0] for each in self.moderation.players("Ann")], ["a"])
        self.assertEqual(self.names(Table("battleship")), ["Ann"])
