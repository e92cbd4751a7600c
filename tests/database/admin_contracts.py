"""What every database must do for its operator. Mixed in as those of contracts.py are."""

from battle.database.interfaces import Appearance, Expiry, SavedMatch
from battle.database.moderation import Ban, Season, Table
from battle.database.sql import seasons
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

    def copy_spring(self):
        """Gives the number of steps that it took."""
        after, steps = "", 0
        while after is not None:
            after, steps = self.seasons.copy_players(SPRING.number, after), steps + 1
        return steps

    def end_spring(self):
        last_match = self.seasons.last_match()
        self.copy_spring()
        self.seasons.end(SPRING, last_match)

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

    def test_a_season_has_every_player_of_more_than_two_batches(self):
        players = [f"p{number}" for number in range(2 * seasons.COPIED_AT_ONCE + 2)]
        with self.database.transaction():
            for first, second in zip(players[::2], players[1::2], strict=True):
                self.add(first), self.add(second)
                self.duel(first, first, second)
            self.end_spring()
        self.assertEqual(len(self.seasons.entries(Table("battleship"), 1, 9999)), len(players))

    def test_a_season_ends_once_and_takes_records_and_ratings(self):
        for player in "ab":
            self.add(player)
            self.moderation.rename(player, player.upper())
        self.duel("old")
        for day in range(MATCHES_TO_RANK):
            self.accounts.ratings.rate("gomoku", "ab", 1, day * 86_400.0)
        self.end_spring()
        self.assertEqual(self.accounts.leaders("battleship", False, 9), [])
        self.assertEqual(self.accounts.ratings.histories("a"), [])
        self.duel("new")
        self.end_spring()
        self.assertEqual(len(self.accounts.leaders("battleship", False, 9)), 2)
        self.assertEqual(self.seasons.ended(), [SPRING])
        self.assertEqual(self.names(Table("battleship")), ["A", "B"])
        self.assertEqual(self.names(Table("gomoku", by_rating=True)), ["B", "A"])
        self.assertEqual(self.names(Table("battleship", bots=True)), [])

    def test_a_season_is_copied_in_steps_and_has_the_matches_that_end_meanwhile(self):
        self.patch(seasons, "COPIED_AT_ONCE", 2)
        for player in "abcde":
            self.add(player)
        self.duel("1", "a", "b"), self.duel("2", "c", "e")
        last_match = self.seasons.last_match()
        self.assertEqual(self.copy_spring(), 3)
        self.duel("3", "a", "d")
        self.assertEqual(self.seasons.ended(), [])
        self.assertEqual(len(self.accounts.leaders("battleship", False, 9)), 5)
        self.seasons.end(SPRING, last_match)
        entries = self.seasons.entries(Table("battleship"), 1, 9)
        self.assertEqual([each["score"] for each in entries], [14, 7, 3, 3, 3])

    def test_a_copy_that_was_cut_short_leaves_nothing_in_the_season(self):
        self.add("a"), self.add("b")
        self.duel("1")
        self.copy_spring()
        self.accounts.declare_bot("a")
        self.end_spring()
        self.assertEqual(len(self.names(Table("battleship"))), 1)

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
