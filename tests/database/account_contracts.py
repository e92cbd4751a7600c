"""What every database must do about ratings and devices. They are mixed in like contracts.py's."""

from battle.common.clock import DAY
from battle.database.devices import MAX_DEVICES, SavedCode, SavedDevice
from battle.database.interfaces import Appearance, Expiry, SavedPlayer
from battle.database.ratings import KEPT_POINTS, SavedRating
from tests.database.contracts import DatabaseContract, finished, won

PENDING = {"changes": [], "unrated": "", "lastToday": False}


def device(name, date=10.0):
    return SavedDevice(name, "a phone", date, date)


class WithPlayers(DatabaseContract):
    def add(self, players):
        for player in players:
            self.accounts.add_player(SavedPlayer(player, player.upper(), 5.0), f"{player}'s")


class RatingsContract(WithPlayers):
    def rate(self, match_id, players="ab", winner=0, day=0, game="gomoku"):
        result = {"winner": winner, "rating": PENDING}
        match = finished(match_id, day * DAY + 10.0)._replace(result=result)
        seats = [Appearance(player, seat, won(1, game)) for seat, player in enumerate(players)]
        return self.accounts.record_match(match, seats, game)["rating"]

    def rated_player(self, player, game="gomoku", day=0):
        return self.accounts.ratings.rated_player(player, game, day * DAY)

    def test_a_match_is_rated_once_however_often_it_is_recorded(self):
        self.add("ab")
        first = self.rate("m")
        self.restart()
        self.assertEqual(self.rate("m"), first)
        self.assertEqual([each["change"] for each in first["changes"]], [162, -162])
        self.assertEqual(self.accounts.finished_match("m").result["rating"], first)
        (history,) = self.accounts.career("b", 0).ratings
        self.assertEqual((history.rating.matches, history.points), (1, [(10.0, 1338)]))
        self.assertEqual(self.rated_player("a", "battleship"), ("A", False, SavedRating(), ()))
        self.assertIsNone(self.rated_player("nobody"))

    def test_a_draw_between_equals_only_makes_them_surer(self):
        self.add("ab")
        self.rate("m", winner=None)
        rating = self.rated_player("a").rating
        self.assertEqual((rating.value, round(rating.deviation)), (1500, 290))

    def test_a_pair_has_three_rated_matches_a_day_in_any_seats_and_games(self):
        self.add("abc")
        rated = [self.rate("1"), self.rate("2", "ba"), self.rate("3", game="battleship")]
        self.assertEqual([each["lastToday"] for each in rated], [False, False, True])
        self.assertEqual(
            [self.rated_player(each).capped_opponents for each in "abc"], [("b",), ("a",), ()]
        )
        fourth = self.rate("4", "ba")
        self.assertEqual(fourth, {"changes": [], "unrated": "pair_limit", "lastToday": True})
        self.assertEqual(self.rated_player("a").rating.matches, 2)
        self.assertTrue(self.rate("5", "ac")["changes"])
        self.assertTrue(self.rate("6", day=1)["changes"])

    def test_each_kind_has_its_ladder_without_its_provisional_players(self):
        self.add("abcxy")
        for bot in "xy":
            self.accounts.declare_bot(bot)
        for day in range(5):
            self.rate(f"people {day}", "ba" if day else "ca", day=day)
            self.rate(f"bots {day}", "yx", day=day)
        self.assertEqual(self.rate("mixed", "ax")["unrated"], "mixed")
        ladders = [self.accounts.ratings.leaders("gomoku", bots, 9) for bots in (False, True)]
        self.assertEqual([[name for name, _ in each] for each in ladders], [["A"], ["Y", "X"]])
        by_wins = self.accounts.leaders("gomoku", False, 9)
        self.assertEqual([name for name, _ in by_wins], ["A", "B", "C"])

    def test_only_the_latest_history_is_kept_and_it_expires_with_its_player(self):
        self.add("ab")
        for day in range(KEPT_POINTS + 2):
            self.rate(str(day), winner=day % 2, day=day)
        (history,) = self.accounts.ratings.histories("a")
        self.assertEqual([at // DAY for at, _ in history.points], [*range(2, KEPT_POINTS + 2)])
        self.accounts.purge(Expiry(0, 9, 9))
        self.add("ab")
        self.rate("anew")
        self.assertEqual(self.accounts.ratings.histories("a")[0].points, [(10.0, 1662)])


class DevicesContract(WithPlayers):
    @property
    def devices(self):
        return self.accounts.devices

    def test_a_link_code_is_good_once_and_until_it_expires(self):
        self.add("a")
        self.devices.save_code(SavedCode("link", "a", 5.0, 20.0))
        self.restart()
        owners = [self.devices.code_owner("link", date) for date in (19.0, 20.0)]
        self.assertEqual(owners, [("a", "A"), None])
        tries = [device("late", 20.0), device("first"), device("second")]
        self.assertEqual(
            [self.devices.redeem("link", each) for each in tries], [False, True, False]
        )
        self.assertEqual(self.accounts.find_player("first"), (("a", "A", 5, False), tries[1]))

    def test_a_recovery_code_lasts_until_it_is_replaced_and_keeps_a_visitor(self):
        self.add("a")
        for code in (("old", "a", 6.0, None), ("new", "a", 7.0, None), ("link", "a", 8.0, 20.0)):
            self.devices.save_code(SavedCode(*code))
        self.assertFalse(self.accounts.purge(Expiry(0, 0, 9)))
        codes = ("old", "new", "new")
        good = [self.devices.redeem(code, device(str(n), 1e9 + n)) for n, code in enumerate(codes)]
        self.assertEqual(good, [False, True, True])
        devices, made_at = self.devices.of("a")
        self.assertEqual(([each.token_hash for each in devices], made_at), (["2", "1", "a's"], 7))

    def test_revoking_takes_one_own_device_and_any_link_code(self):
        self.add("ab")
        self.devices.save_code(SavedCode("link", "a", 5.0, 20.0))
        for token_hash in ("a's", "b's"):
            self.devices.revoke("a", token_hash)
        self.assertEqual([len(self.devices.of(each).devices) for each in "ab"], [0, 1])
        self.assertIsNone(self.devices.code_owner("link", 6.0))

    def test_the_longest_unused_device_gives_way(self):
        self.add("a")
        self.devices.mark_seen("a's", "a laptop", 99.0)
        for number in (*range(MAX_DEVICES), MAX_DEVICES - 1):
            self.devices.add("a", device(str(number), 10.0 + number))
        kept = [each.token_hash for each in self.devices.of("a").devices]
        self.assertEqual(kept, ["a's", *map(str, range(MAX_DEVICES - 1, 0, -1))])
