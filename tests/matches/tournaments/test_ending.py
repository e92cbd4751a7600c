"""Tournaments that do not run their course with everybody there."""

from random import Random

from battle.common.clock import DAY, HOUR
from battle.matches.tournaments import director, limits
from tests.matches.tournaments.rig import AWAY, MOMENT, TournamentTestCase, ask, playing, refused

BREAK = 4


class EndingTestCase(TournamentTestCase):
    def play_rounds(self, count, rounds, **plan):
        """Ends in the break before the next round."""
        self.begin(count, breakSeconds=BREAK, **plan)
        for _ in range(rounds):
            self.world.wait(BREAK)
            self.finish_round()

    def press(self, kind):
        return ask(self.organiser, self.code, **{kind: {}})

    @property
    def winners(self):
        return [each["number"] for each in self.shown["standings"] if each["rank"] == 1]


class FinishTests(EndingTestCase):
    def test_in_a_break_the_next_round_and_its_bye_count_for_nothing(self):
        self.play_rounds(5, 1)
        self.assertEqual(self.column("points"), [1, 1, 0, 0, 1])
        for _ in range(2):
            shown = self.press("finish")
        self.assertEqual((shown["phase"], shown["round"], shown["rounds"]), ("finished", 1, 1))
        self.assertEqual(self.column("results"), [*"1100b"])
        self.world.wait(2 * BREAK)
        self.assertFalse(any(map(playing, self.players)))

    def test_games_under_way_are_played_out_and_no_more_begin(self):
        one, two, _, four = self.open(4)
        for client in (two, self.world.player("friend")):
            client.send(quickMatch={"rules": "classic"})
        self.start()
        shown = self.press("finish")
        self.assertEqual((shown["phase"], shown["rounds"]), ("running", 1))
        two.send(resign={})
        self.world.wait(MOMENT)
        self.assertFalse(playing(four))
        one.send(resign={})
        self.world.wait(MOMENT)
        self.assertEqual((self.shown["phase"], self.winners), ("finished", [3]))

    def test_with_no_game_played_nobody_wins(self):
        self.open(3, breakSeconds=BREAK)
        self.assertEqual(refused(self.organiser, self.code, finish={}), "wrong_phase")
        self.start()
        self.assertEqual((self.press("finish")["phase"], self.winners), ("finished", []))

    def test_a_break_can_be_skipped(self):
        self.begin(2, breakSeconds=600)
        self.assertEqual(self.press("skipBreak")["breakLeftMs"], 0)
        self.assertTrue(all(map(playing, self.players)))

    def test_later_rules_cannot_change_final_standings(self):
        self.play_rounds(4, 2)
        before = self.press("finish")["standings"]
        self.world.sql("UPDATE tournament_games SET winner = first")
        self.crash()
        self.assertEqual(self.column("points"), [2, 1, 1, 0])
        self.assertEqual(self.shown["standings"][0]["buchholz"], before[0]["buchholz"])


class LeavingTests(EndingTestCase):
    def test_no_round_begins_for_the_last_placed_alone(self):
        self.play_rounds(6, 2, system="round-robin")
        points = self.column("points")
        self.leave(*range(1, 7))
        self.come_back(6)
        self.world.wait(5 * AWAY)
        self.assertEqual((self.shown["waitsFor"], self.shown["round"]), ("players", 3))
        self.assertEqual(self.column("away"), [True] * 5 + [False])
        self.press("skipBreak")
        self.world.wait(MOMENT)
        self.assertFalse(playing(self.players[5]))
        self.press("finish")
        self.assertEqual((self.column("points"), self.winners), (points, [1, 3]))

    def test_nor_for_two_who_stay_when_the_rest_withdraw(self):
        self.play_rounds(6, 2, system="round-robin")
        for client in self.players[:4]:
            ask(client, self.code, withdraw={})
        self.world.wait(2 * BREAK)
        self.assertEqual((self.shown["waitsFor"], self.column("points")[5]), ("players", 0))

    def test_those_who_withdraw_without_playing_are_not_waited_for(self):
        self.begin(6, system="round-robin", breakSeconds=BREAK)
        for client in self.players[2:]:
            ask(client, self.code, withdraw={})
        self.world.wait(8 * BREAK)
        self.assertEqual((self.shown["waitsFor"], playing(self.players[0])), ("", True))

    def test_one_no_show_does_not_void_the_last_round(self):
        self.open(2)
        self.leave(1)
        self.start()
        self.world.wait(AWAY + MOMENT)
        self.assertEqual((self.shown["phase"], self.winners), ("finished", [2]))

    def test_a_round_that_the_bell_cut_short_goes_to_nobody_for_leaving_last(self):
        self.play_rounds(7, 2)
        points = self.column("points")
        self.world.wait(BREAK)
        self.assertEqual(sum(map(playing, self.players)), 6)
        self.leave(1, 2, 3)
        self.press("finish")
        self.world.wait(AWAY / 2)
        self.leave(4, 5, 6, 7)
        self.world.wait(2 * AWAY)
        self.assertEqual((self.shown["phase"], self.shown["round"]), ("finished", 2))
        self.assertEqual(self.column("points"), points)

    def test_but_a_game_that_was_played_in_it_counts(self):
        self.begin(6, rounds=1)
        self.players[3].send(resign={})
        self.leave(5, 6)
        self.world.wait(2 * AWAY)
        self.assertEqual((self.shown["phase"], self.column("results")), ("finished", [*"1--0--"]))

    def test_nobody_to_pair_now_is_not_the_end(self):
        self.open(4)
        self.leave(2, 4)
        self.start()
        self.finish_round()
        self.world.wait(3 * AWAY)
        self.assertEqual((self.shown["round"], self.shown["waitsFor"]), (2, "players"))
        self.come_back(2, 4)
        self.world.wait(MOMENT)
        self.assertTrue(all(map(playing, self.players)))

    def test_next_lesson_it_waits_for_its_organiser(self):
        self.play_rounds(4, 1)
        self.crash(down_for=HOUR)
        self.world.wait(2 * BREAK)
        self.assertEqual(self.shown["waitsFor"], "organiser")
        self.press("skipBreak")
        self.world.wait(BREAK + MOMENT)
        self.assertTrue(all(map(playing, self.players)))

    def test_an_abandoned_one_finishes_on_its_standings(self):
        self.patch(director, "LOOK_SECONDS", 60)
        self.play_rounds(4, 0, system="round-robin")
        self.world.wait(60)
        self.finish_round()
        self.leave(1, 2, 3, 4)
        ask(self.organiser, self.code, watch={"off": True})
        self.world.wait(DAY - HOUR)
        self.assertEqual(self.press("watch")["phase"], "running")
        self.world.crash(down_for=DAY)
        self.organiser = self.world.resume(self.organiser)
        self.assertEqual(self.press("watch")["phase"], "running")
        self.world.wait(limits.PAUSE_SECONDS + 120)
        self.assertEqual((self.shown["phase"], self.winners), ("finished", [1, 2]))


class RemovalTests(EndingTestCase):
    def remove(self, *numbers):
        for number in numbers:
            ask(self.organiser, self.code, remove=number)
        self.world.wait(MOMENT)

    def test_a_removed_leader_is_last_and_has_no_rank(self):
        self.play_rounds(4, 2)
        self.remove(1)
        last = self.press("finish")["standings"][-1]
        self.assertEqual((last["number"], last["points"], last["rank"]), (1, 2, 0))
        self.assertNotIn(4, self.winners)

    def test_it_hands_out_no_walkover(self):
        for system in ("round-robin", "swiss"):
            self.play_rounds(6, 2, system=system)
            self.remove(1, 2, 3, 4)
            while self.shown["phase"] == "running":
                self.finish_round()
            self.assertEqual((self.column("points")[5], self.winners), (0, [5]))

    def test_the_last_one_left_has_not_won(self):
        self.play_rounds(3, 2, system="round-robin")
        self.remove(1, 2)
        self.world.wait(BREAK + MOMENT)
        self.assertEqual((self.shown["phase"], self.winners), ("finished", []))


class ComingAndGoingTests(EndingTestCase):
    """Entrants leave, return, withdraw and are removed at random, until the bell rings."""

    def play_until_the_bell(self, rng):
        self.world = self.make_world(away_seconds=5)
        count = rng.randint(3, 7)
        self.begin(
            count, breakSeconds=rng.choice([0, 2]), system=rng.choice(list(limits.MAX_ENTRANTS))
        )
        numbers, gone = range(1, count + 1), set()
        for _ in range(rng.randint(2, 14)):
            # The strong are the likeliest to go, which leaves the most to the weak.
            number, chance = min(rng.choices(numbers, k=2)), rng.random()
            client = self.players[number - 1]
            if number in gone:
                gone.remove(number)
                self.come_back(number)
            elif chance < 0.35:
                gone.add(number)
                self.leave(number)
            elif chance < 0.6:
                client.send(tournament={"id": self.code, rng.choice(["withdraw", "join"]): {}})
            elif chance < 0.8:
                self.organiser.send(tournament={"id": self.code, "remove": number})
            self.resign_games(numbers, gone)
            self.world.wait(rng.choice([1, 3, 7]))
        self.leave(*set(numbers) - gone)
        self.world.wait(8)

    def let_a_few_open_the_page(self, rng):
        entered = [each["number"] for each in self.shown["standings"] if each["status"] == "in"]
        for _ in range(2):
            few = rng.sample(entered, max(0, (len(entered) - 1) // 2))
            self.come_back(*few)
            self.world.wait(7)
            self.leave(*few)

    def resign_games(self, numbers, gone):
        """Where both are there, the lower number wins."""
        here = {str(n): self.players[n - 1] for n in numbers if n not in gone}
        for name, client in here.items():
            if playing(client) and name > client.opponent["name"] in here:
                client.send(resign={})

    def test_no_loser_wins_and_opening_a_page_changes_nothing(self):
        crowned = 0
        for seed in range(30):
            with self.subTest(seed=seed):
                self.play_until_the_bell(rng := Random(seed))
                at_the_bell = self.games()
                self.let_a_few_open_the_page(rng)
                self.assertEqual(self.games(), at_the_bell)
                self.assertEqual(self.press("finish")["phase"], "finished")
                standings = self.shown["standings"]
                query = "SELECT winner FROM tournament_games WHERE reason = 'resigned'"
                have_won = {winner for (winner,) in self.world.sql(query)}
                query = "SELECT first, second FROM tournament_games WHERE reason = 'resigned'"
                have_played = set(sum(self.world.sql(query), ()))
                self.assertFalse(set(self.winners) & have_played - have_won)
                removed = [each["rank"] for each in standings if each["status"] == "removed"]
                self.assertFalse(any(removed))
                crowned += bool(self.winners)
        self.assertGreater(crowned, 15)
