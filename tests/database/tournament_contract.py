"""What every database must do for tournaments. It is mixed in like those of contracts.py."""

from battle.database.interfaces import FIRST_EPOCH, Fenced, SavedPlayer
from battle.database.ratings import SavedRating
from battle.database.tournaments import Fixture, Plan, SavedGame
from battle.rules.tournament.standings import Standing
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
            (
                "ann",
                "Ann",
                "running",
                1,
                2.0,
                PLAN._replace(title="Plate"),
                entrants,
                [],
                ROUND,
                [],
            ),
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
        for result in (None, None, won, None, won, {"winner": 1, "reason": "resigned"}):
            record(FIXTURE, "A", "in A", result, 3.0)
            self.assertRaises(Fenced, record, FIXTURE, "B", "in B", result, 3.0)
            self.tournaments.award("T", ROUND[0]._replace(reason="busy", winner=1))
        self.assertEqual(self.game, SavedGame(1, 1, 2, 1, "sunk", 2, "A", "in A", played=1))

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

    def test_a_match_that_was_missed_from_the_first_is_not_played(self):
        self.start_one()
        self.tournaments.add_round("T", [SavedGame(2, 1, 1, 3)], 2.0)
        for fixture, counted in ((FIXTURE, False), (Fixture("T", 2, 1), True)):
            for result in (None, {"winner": 0, "reason": "away", "counted": counted}):
                self.tournaments.record_game(fixture, "A", f"match {counted}", result, 3.0)
        self.assertEqual([game.played for game in self.tournaments.load("T").games], [0, 0, 1])
        fixtures = self.tournaments.fixtures(["match False", "another"])
        self.assertEqual(fixtures, {"match False": (FIXTURE, "Cup")})
        self.assertEqual(self.tournaments.fixtures([]), {})

    def test_a_round_goes_with_its_last_game(self):
        self.start_one()
        self.tournaments.set_paired_at("T", 7.0)
        for game, left in zip(ROUND, ((1, 7.0, ROUND[1:]), (0, 7.0, [])), strict=True):
            self.tournaments.drop_games("T", [game])
            saved = self.tournaments.load("T")
            self.assertEqual((saved.round, saved.paired_at, saved.games), left)

    def test_a_players_own_have_the_unfinished_first_and_the_final_rank(self):
        self.start_one()
        tournaments, final = self.tournaments, [Standing(2, 1, 1.5, 2.0, 0.75, 1, 1), Standing(1)]
        tournaments.lock("T", 9.0)
        tournaments.set_phase("T", "finished", 1)
        tournaments.save_standings("T", final)
        tournaments.create("U", "bob", PLAN._replace(title=""), 2.0)
        self.assertEqual(tournaments.load("T").final_standings, final)
        self.assertEqual(
            tournaments.of_player("bob", 5),
            [
                ("U", "Bob's tournament", "open", 0, 2.0, True, None, 0),
                ("T", "Cup", "finished", 1, 9.0, False, "in", 1),
            ],
        )
        tournaments.enter("U", "cat")
        tournaments.set_status("U", 1, "removed")
        self.assertEqual([each.id for each in tournaments.of_player("cat", 5)], ["T"])

    def test_one_that_nobody_can_start_is_cancelled(self):
        tournaments = self.tournaments
        tournaments.create("U", "deleted", PLAN, 1.0)
        tournaments.enter("U", "bob")
        phases = [tournaments.load("U").phase, tournaments.of_player("bob", 1)[0].phase]
        self.assertEqual(phases, ["cancelled"] * 2)
        self.assertEqual(
            (tournaments.entered_by("bob"), tournaments.in_phase(["open"])), (None, {})
        )

    def test_all_but_a_running_one_are_in_time_deleted(self):
        self.start_one()
        self.open_one("U")
        tournaments, purge = self.tournaments, self.tournaments.purge
        self.assertEqual([purge(1, 9), purge(9, 9), purge(9, 9)], [False, True, False])
        tournaments.set_phase("T", "finished", 1)
        tournaments.save_standings("T", [Standing(1)])
        self.assertEqual([purge(9, 1), purge(1, 9), purge(9, 9)], [False, True, False])
        tournaments.create("T", "ann", PLAN, 1.0)
        tournaments.add_round("T", ROUND[:1], 2.0)
        tournaments.set_phase("T", "finished", 1)
        saved = tournaments.load("T")
        self.assertEqual((saved.entrants, saved.games, saved.final_standings), ([], ROUND[:1], []))
