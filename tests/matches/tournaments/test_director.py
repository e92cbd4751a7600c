from functools import partial
from itertools import count
from random import Random

from twisted.internet.defer import Deferred, execute

from battle.common.refusal import Refusal
from battle.database.interfaces import Fenced
from battle.matches.tournaments.director import Director
from battle.matches.tournaments.limits import MAX_ROOM_FAILURES
from tests.matches.rooms.harness import InlinePool
from tests.matches.tournaments.rig import AWAY, MOMENT, TournamentTestCase, ask, playing


class RoundTests(TournamentTestCase):
    def test_a_round_robin_runs_by_itself(self):
        self.begin(3, system="round-robin")
        for _ in range(3):
            self.finish_round()
        self.assertEqual((self.shown["phase"], self.column("points")), ("finished", [2, 1, 0]))
        self.assertEqual([results.count("b") for results in self.column("results")], [1, 1, 1])
        self.world.wait(MOMENT)
        self.assertFalse(self.world.lobby.tournaments.director._next_look.is_set)

    def test_a_game_has_the_tournaments_clock_and_order_and_no_rematch(self):
        one, two, three, four = self.begin(4, title="Cup", turnSeconds=77, rounds=1)
        games = self.shown["games"]
        self.assertEqual([game["players"] for game in games], [[1, 3], [4, 2]])
        self.assertEqual([game["room"] for game in games], [one.code, two.code])
        self.assertEqual([each.to_move for each in self.players], [True, False, False, True])
        self.assertEqual(three.match["timeAllowedMs"], 77_000)
        self.assertEqual(
            four.room["fixture"], {"tournament": self.code, "title": "Cup", "round": 1, "board": 2}
        )
        self.assertEqual(one.refusal(leave={}), "tournament_game")
        self.finish_round()
        self.assertEqual(self.shown["games"][0]["match"], one.match["id"])
        self.assertEqual(one.refusal(rematch={}), "no_rematch")

    def test_games_begin_after_the_break(self):
        one, _ = self.begin(2, breakSeconds=10)
        self.assertEqual(self.column("results"), ["*", "*"])
        self.assertIn(self.shown["breakLeftMs"], range(9000, 10_001))
        self.world.wait(8)
        self.assertFalse(playing(one))
        self.world.wait(MOMENT)
        self.assertTrue(playing(one))

    def test_a_draw_is_half_a_point_each(self):
        one, two = self.begin(2)
        squares = [(row, column) for row in range(15) for column in range(15)]
        black = [each for each in squares if (2 * each[0] + each[1]) % 4 < 2]
        white = [each for each in squares if each not in black]
        for client, stones in zip([one, two] * 113, [black, white] * 113, strict=True):
            if stones:
                stone = dict(zip(("row", "column"), stones.pop(), strict=True))
                client.send(move={"state": client.match["state"], "stone": stone})
        self.world.wait(MOMENT)
        self.assertEqual((self.column("points"), self.column("results")), ([0.5] * 2, ["="] * 2))

    def test_a_latecomer_plays_from_the_next_round(self):
        self.begin(3, rounds=2)
        self.players.append(self.enter("4"))
        self.finish_round()
        self.finish_round()
        self.assertEqual(self.column("results"), ["11", "01", "b0", "-0"])
        self.assertEqual(self.column("points"), [2, 1, 1, 0])

    def test_ratings_seed_the_first_round(self):
        *_, three, four = self.open(4)
        for client in (three, four):
            client.send(quickMatch={"rules": "gomoku"})
        for _ in range(2):
            (three if three.to_move else four).play_suggestion()
        three.send(resign={})
        self.start()
        self.assertEqual([game["players"] for game in self.shown["games"]], [[4, 2], [3, 1]])
        self.assertGreater(self.column("rating")[3]["value"], 1500)

    def test_a_swiss_ends_once_all_have_met(self):
        self.begin(2, rounds=5)
        self.finish_round()
        self.assertEqual((self.shown["phase"], self.shown["rounds"]), ("finished", 1))

    def test_it_shows_the_rounds_that_can_be_played_and_latecomers_add_to_them(self):
        self.begin(4, rounds=9)
        self.assertEqual(self.shown["rounds"], 3)
        self.assertEqual(ask(self.enter("5"), self.code, watch={})["rounds"], 5)

    def test_a_pairing_that_crosses_a_cancellation_or_a_finish_is_dropped(self):
        for request, phase in (("cancel", "cancelled"), ("finish", "finished")):
            for pairings in ([(1, 2)], []):
                self.world, pairing = self.make_world(), Deferred()
                self.open(2)
                self.patch(InlinePool, "run", lambda *_, pairing=pairing: pairing)
                self.start()
                ask(self.organiser, self.code, **{request: {}})
                pairing.callback(pairings)
                self.patch(InlinePool, "run", lambda *_: execute(list))
                self.world.wait(MOMENT)
                self.assertEqual((self.shown["phase"], self.games()), (phase, []))

    def test_a_restart_in_a_break_keeps_the_countdown_true(self):
        for down_for, away_for, expected in ((10, 0, 108), (200, 5, 30)):
            self.world = self.make_world()
            self.begin(2, breakSeconds=120)
            self.world.crash(down_for)
            self.world.wait(away_for)
            self.come_back(1, 2)
            self.world.wait(MOMENT)
            left = ask(self.players[0], self.code, watch={})["breakLeftMs"] / 1000
            self.assertLess(abs(left - expected), 2)
            self.world.wait(left - 1)
            self.assertFalse(playing(self.players[0]))
            self.world.wait(MOMENT)
            self.assertTrue(playing(self.players[0]))

    def test_a_date_that_is_set_back_does_not_lengthen_a_break(self):
        one, _ = self.begin(2, breakSeconds=10)
        self.world.date_error = -3600
        self.world.wait(10 + MOMENT)
        self.assertTrue(playing(one))

    def test_a_pairing_that_is_refused_is_tried_again(self):
        def busy(*_):
            raise Refusal("busy", "")

        self.open(2)
        patch = self.patch(InlinePool, "run", lambda *_: execute(busy))
        self.start()
        self.assertEqual(self.shown["round"], 0)
        patch.restore()
        self.world.wait(MOMENT)
        self.assertEqual(self.shown["round"], 1)


class AbsenceTests(TournamentTestCase):
    def test_a_no_show_loses_after_the_away_time_and_is_unpaired_until_back(self):
        *_, four = self.open(4)
        four.hang_up()
        self.start()
        self.players[2].send(resign={})
        self.world.wait(MOMENT)
        self.assertEqual(self.column("results")[3], "*")
        self.world.wait(AWAY)
        self.assertEqual(self.column("results")[3], "0-")
        self.players[3] = self.world.resume(four)
        self.finish_round()
        self.assertIn(self.column("results")[3], ("0-*", "0-b"))

    def test_in_a_round_robin_a_no_show_is_waited_for_once(self):
        self.open(4, system="round-robin")[3].hang_up()
        self.start()
        self.world.wait(AWAY)
        for _ in range(3):
            self.finish_round()
        self.assertEqual((self.shown["phase"], self.column("points")), ("finished", [3, 2, 1, 0]))
        reasons = [reason for reason, _ in self.games() if reason != "resigned"]
        self.assertEqual(reasons, ["away", "absent", "absent"])

    def test_running_out_of_time_is_missing_a_game(self):
        self.begin(4, turnSeconds=5)
        self.leave(4)
        self.finish_round()
        self.world.wait(5)
        self.assertEqual(self.games()[1], ("timeout", 2))
        self.assertEqual(self.column("results")[3], "0-")

    def test_two_no_shows_both_lose(self):
        _, two, _, four = self.open(4, rounds=1)
        two.hang_up()
        four.hang_up()
        self.start()
        self.finish_round()
        self.world.wait(AWAY)
        self.assertEqual((self.shown["phase"], self.column("results")), ("finished", [*"1000"]))

    def test_an_outage_of_the_network_costs_one_round_at_most(self):
        for client in self.begin(4):
            client.hang_up()
        self.world.wait(10 * AWAY)
        self.assertEqual(self.column("results"), ["0*"] * 4)
        for index, client in enumerate(self.players):
            self.players[index] = self.world.resume(client)
            self.world.wait(MOMENT)
        self.assertEqual(self.column("results"), ["0*"] * 4)
        self.assertTrue(all(map(playing, self.players)))

    def test_withdrawing_forfeits_only_games_that_have_not_begun(self):
        one, *_ = self.begin(4, system="round-robin")
        ask(one, self.code, withdraw={})
        self.finish_round()
        ask(one, self.code, join={})
        self.finish_round()
        self.finish_round()
        self.assertEqual(self.column("results")[0], "101")
        self.assertIn("withdrawn", [reason for reason, _ in self.games()])

    def test_a_deleted_player_has_withdrawn_and_leaves_no_name(self):
        one, *_ = self.begin(4)
        one.send(deleteMe={})
        self.players.remove(one)
        self.world.wait(10)
        self.finish_round()
        row = [self.column(field)[0] for field in ("name", "status", "results")]
        self.assertEqual(row, ["Removed player", "withdrawn", "0-"])

    def test_waiting_rooms_and_bot_matches_give_way_at_no_cost(self):
        one, two = self.open(2)
        one.send(createRoom={})
        two.send(playBot={"rules": "classic"})
        self.start()
        self.assertEqual(one.code, two.code)
        self.assertEqual([each.latest("left")["reason"] for each in (one, two)], ["summoned"] * 2)
        self.assertEqual(two.send(getProfile={})[0]["profile"]["records"], [])

    def test_spectators_are_called_away_to_their_own_game(self):
        one, two = self.open(2)
        mover, _ = self.world.pair("gomoku")
        for client in (one, two):
            client.send(watchRoom={"code": mover.code})
        self.start()
        mover.play_suggestion()
        self.assertEqual([each.room.get("you") for each in (one, two)], [0, 1])

    def busy(self):
        one, two = self.open(2)
        for client in (one, self.world.player("friend")):
            client.send(quickMatch={"rules": "classic"})
        self.start()
        self.world.wait(AWAY - 2 * MOMENT)
        self.assertIsNone(two.room)
        return one, two

    def test_somebody_in_another_match_is_waited_for(self):
        one, two = self.busy()
        one.send(resign={})
        self.world.wait(MOMENT)
        self.assertEqual(one.code, two.code)

    def test_but_no_longer_than_the_away_time(self):
        one, _ = self.busy()
        self.world.wait(2 * MOMENT)
        self.assertEqual(self.games(), [("busy", 2)])
        self.assertTrue(playing(one))


class FaultTests(TournamentTestCase):
    def check_every_game_was_played_once(self, games):
        sql = self.world.sql
        scored = sql("SELECT match FROM tournament_games WHERE reason = 'resigned'").fetchall()
        self.assertEqual(sorted(scored), sorted(sql("SELECT id FROM matches")))
        self.assertEqual((len(scored), sum(self.column("points"))), (games, games))

    def test_a_crash_after_any_commit_loses_and_doubles_nothing(self):
        class Killed(BaseException):
            pass

        def run_until_killed(commits, fatal_commit):
            while jobs := self.world.thread.jobs:
                job, done = jobs.popleft()
                connection = self.world.database.connection
                changes, outcome = connection.total_changes, execute(job)
                if connection.total_changes > changes and next(commits) == fatal_commit:
                    raise Killed
                outcome.chainDeferred(done)

        def play():
            ask(self.organiser, self.code, start={})
            while self.shown["phase"] != "finished":
                self.finish_round()

        for fatal_commit in count():
            self.world = self.make_world()
            self.open(4, rounds=2)
            self.world.thread.run = partial(run_until_killed, count(), fatal_commit)
            try:
                play()
                break
            except Killed:
                self.crash(down_for=10 * AWAY)
            if self.shown["phase"] != "finished":
                play()
            self.assertEqual(self.column("results"), ["11", "10", "01", "00"])
            self.check_every_game_was_played_once(4)
        self.assertGreater(fatal_commit, 8)

    def test_a_second_director_does_no_harm(self):
        self.open(6, system="round-robin")
        first, rng = self.world.lobby.tournaments.director, Random(1)
        parts = (first._store, first._changes, first._reader, first._seating, first._pool)
        second = Director(self.world.clock, first._wall_time, *parts, lambda: True)
        self.organiser.post(tournament={"id": self.code, "start": {}})
        while self.shown["phase"] != "finished":
            for director in rng.sample([first, second], 2):
                director.wake()
            self.finish_round()
        self.check_every_game_was_played_once(15)
        heard = [message for client in self.players for message in client.heard]
        self.assertEqual([message for message in heard if "error" in message], [])

    def test_a_full_disk_costs_nobody_a_game(self):
        self.begin(2, breakSeconds=5)
        self.world.fill_disk()
        self.world.store.probe()
        self.world.wait(3 * AWAY)
        self.world.fill_disk(False)
        self.world.wait(AWAY)
        self.assertTrue(all(map(playing, self.players)))

    def test_a_game_whose_room_fails_is_played_again_but_not_for_ever(self):
        one, _ = self.begin(2)
        for _ in range(MAX_ROOM_FAILURES):
            self.assertTrue(playing(one))
            self.world.lobby.rooms.hosts[one.code].write_failed(ValueError())
            self.world.wait(2 * MOMENT)
        self.assertEqual((self.games(), self.column("points")), ([("failed", None)], [0.5, 0.5]))

    def test_a_match_whose_game_cannot_be_scored_does_not_end(self):
        def fenced(*_):
            raise Fenced

        one, _ = self.begin(2)
        self.patch(self.world.database.tournaments, "record_game", fenced)
        one.send(resign={})
        self.assertEqual(self.world.sql("SELECT id FROM matches").fetchall(), [])
