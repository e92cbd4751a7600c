"""What every database must do for tournaments. It is mixed in like those of contracts.py."""

from battle.database.interfaces import FIRST_EPOCH, Fenced, SavedPlayer
from battle.database.ratings import SavedRating
from battle.database.tournaments import Fixture, Plan, SavedGame
from tests.database.contracts import DatabaseContract

PLAN = Plan("Cup", "classic", "battleship", 30, "swiss", "both", 10, 3)
ROUND = [SavedGame(1, 1, 2, 1), SavedGame(1, 2, 3, None, "bye", 3)]
FIXTURE = Fixture("T", 1, 1)


class TournamentsContract(DatabaseContract):
    @property
    def tournaments(self):
        return self.database.tournaments

    def open_one(self, code="T"):
        self.assertTrue(self.tournaments.create(code, "ann", PLAN, 1.0))
        for player in ("ann", "bob", "cat"):
            self.accounts.add_player(SavedPlayer(player, player.title(), 0.0), player)
            self.tournaments.enter(code, player)

    def start_one(self):
        self.open_one()
        self.tournaments.set_phase("T", "running", 3)
        self.tournaments.add_round("T", ROUND, 2.0)

    @property
    def game(self):
        return self.tournaments.load("T").games[0]

    def test_it_comes_back_whole(self):
        self.start_one()
        self.tournaments.set_title("T", "Plate")
        self.restart()
        entrants = [
            (number, player, player.title(), False, SavedRating(), "in")
            for number, player in enumerate(("ann", "bob", "cat"), start=1)
        ]
        self.assertEqual(
            self.tournaments.load("T")[2:],
            ("ann", "Ann", "running", 1, 2.0, PLAN._replace(title="Plate"), entrants, [], ROUND),
        )
        self.assertIsNone(self.tournaments.lock("U", 0.0))
        self.assertFalse(self.tournaments.create("T", "bob", PLAN, 1.0))

    def test_locking_and_results_raise_the_version(self):
        self.start_one()
        self.assertEqual(self.tournaments.lock("T", 3.0).version, 2)
        self.tournaments.record_game(FIXTURE, "A", "in A", None, 4.0)
        self.assertEqual(self.tournaments.versions(["T", "U"]), {"T": 3})
        self.assertEqual(self.tournaments.in_phase(["running"]), {"T": 3})
        self.assertEqual(self.tournaments.in_phase(["open", "finished"]), {})

    def test_a_player_has_only_unfinished_ones(self):
        self.start_one()
        tournaments = self.tournaments
        tournaments.set_status("T", 2, "withdrawn")
        self.assertEqual([tournaments.entered_by(each) for each in ("ann", "bob")], ["T", None])
        self.assertEqual(tournaments.organised_by("ann"), ["T"])
        tournaments.set_phase("T", "finished", 3)
        self.assertEqual(
            (tournaments.entered_by("ann"), tournaments.organised_by("ann")), (None, [])
        )

    def test_those_who_go_before_the_start_leave_no_row_and_free_no_number(self):
        self.open_one()
        self.tournaments.set_status("T", 2, "removed")
        self.tournaments.set_status("T", 3, "withdrawn")
        for player in ("ann", "dan"):
            self.tournaments.enter("T", player)
        saved = self.tournaments.load("T")
        first, (number, *unknown) = saved.entrants
        self.assertEqual((saved.barred, first.number), (["bob"], 1))
        self.assertGreater(number, 3)
        self.assertEqual(unknown, ["dan", None, False, SavedRating(), "withdrawn"])

    def test_a_round_is_added_once(self):
        self.start_one()
        self.tournaments.add_round("T", [SavedGame(1, 1, 1, 3), SavedGame(1, 3, 2, None)], 3.0)
        self.assertEqual(self.tournaments.load("T").games, ROUND)

    def test_a_game_has_one_match_and_one_result(self):
        self.start_one()
        record, won = self.tournaments.record_game, {"winner": 0, "reason": "sunk"}
        for result in (None, None, won, None, won, {"winner": 1, "reason": "away"}):
            record(FIXTURE, "A", "in A", result, 3.0)
            self.assertRaises(Fenced, record, FIXTURE, "B", "in B", result, 3.0)
            self.tournaments.award("T", ROUND[0]._replace(reason="busy", winner=1))
        self.assertEqual(self.game, SavedGame(1, 1, 2, 1, "sunk", 2, "A", "in A"))

    def test_an_awarded_game_cannot_begin(self):
        self.start_one()
        self.tournaments.award("T", awarded := ROUND[0]._replace(reason="busy", winner=1))
        self.assertRaises(Fenced, self.tournaments.record_game, FIXTURE, "A", "in A", None, 3.0)
        self.assertEqual(self.game, awarded)

    def test_a_game_is_released_only_once_its_room_has_gone(self):
        self.start_one()
        self.begin("A")
        self.tournaments.record_game(FIXTURE, "A", "in A", None, 3.0)
        self.tournaments.release_lost_games()
        self.assertEqual(self.game.match, "in A")
        self.rooms.delete("A", FIRST_EPOCH)
        for _ in range(2):
            self.tournaments.release_lost_games()
        self.assertEqual(self.game, ROUND[0]._replace(failures=1))

    def test_a_stalled_one_is_cancelled_and_in_time_deleted(self):
        self.start_one()
        self.open_one("U")
        purge = self.tournaments.purge
        self.assertFalse(purge(1, 1, 9))
        self.assertEqual([purge(1, 9, 1), purge(1, 9, 1)], [True, False])
        self.assertEqual(self.tournaments.load("T").phase, "cancelled")
        self.assertEqual([purge(9, 9, 9) for _ in range(3)], [True, True, False])
        self.tournaments.create("T", "ann", PLAN, 1.0)
        self.tournaments.add_round("T", ROUND[:1], 2.0)
        saved = self.tournaments.load("T")
        self.assertEqual((saved.entrants, saved.games), ([], ROUND[:1]))
