"""A match as its players see it: moves, clocks, absence, results and records."""

import gc
import weakref

from tests.matches.rooms.harness import RoomsTestCase, play_out, trade_misses


def record(client):
    client.send(getProfile={})
    return client.latest("profile")["records"]


def in_rows(lengths):
    return [{"row": row, "column": 0} for row in range(len(lengths))]


class DeploymentTests(RoomsTestCase):
    def deploy(self, client, ships, state=None):
        return client.send(
            move={"state": state or client.match["state"], "deploy": {"ships": ships}}
        )

    def test_the_default_is_arctic_and_each_sees_only_their_own_icebergs(self):
        ann, _ = self.world.pair(rules="")
        self.assertEqual(ann.room["rules"], "arctic")
        own, other = (ann.match["duel"]["waters"][seat] for seat in (ann.seat, 1 - ann.seat))
        self.assertEqual((own["contents"].count("^"), other["contents"].count("^")), (3, 0))

    def test_a_refused_placement_names_the_blocking_square(self):
        ann, _ = self.world.pair()
        ships = in_rows(ann.match["duel"]["fleet"])
        ships[4] = {"row": 0, "column": 4, "vertical": True}
        (reply,) = self.deploy(ann, ships)
        self.assertIn("overlaps the Carrier at A5", reply["error"]["message"])
        self.assertTrue(ann.to_move)

    def test_misshapen_moves_are_refused(self):
        ann, _ = self.world.pair()
        ships = in_rows(ann.match["duel"]["fleet"])
        for move, code in (
            ({}, "bad_move"),
            ({"fire": {"row": 0, "column": 0}}, "bad_move"),
            ({"deploy": {"ships": ships[1:]}}, "bad_move"),
            ({"deploy": {"ships": [{"row": 9}, *ships[1:]]}}, "bad_move"),
            ({"deploy": {"ships": [{"row": 2**31 - 1, "column": -5}, *ships[1:]]}}, "off_board"),
        ):
            self.assertEqual(ann.refusal(move={"state": ann.match["state"], **move}), code)

    def test_both_may_answer_the_same_state_but_neither_twice(self):
        ann, bob = self.world.pair()
        state, ships = ann.match["state"], in_rows(ann.match["duel"]["fleet"])
        self.deploy(ann, ships, state)
        self.assertEqual(self.deploy(ann, ships, state)[0]["error"]["code"], "stale_move")
        self.deploy(bob, ships, state)
        self.assertFalse(ann.match["duel"]["deploying"])

    def test_after_120_seconds_a_random_fleet_is_placed(self):
        ann, bob = self.world.pair("russian")
        self.world.wait(100)
        ann.play_suggestion()
        self.world.wait(19)
        self.assertEqual(bob.match["toMove"], [bob.seat])
        self.world.wait(1)
        self.assertEqual(len(bob.own_squares("abcdefghij")), 20)
        self.assertEqual((ann.to_move, ann.match["timeLeftMs"]), (True, 30_000))

    def test_a_drafted_fleet_is_deployed_when_time_runs_out_unless_it_was_taken_back(self):
        ann, bob = self.world.pair()
        draft = {"deploy": {"ships": in_rows(ann.match["duel"]["fleet"])}}
        self.assertEqual(ann.refusal(draft={"deploy": {}}), "bad_move")
        self.assertEqual([each.send(draft=draft) for each in (ann, bob)], [[], []])
        bob.send(draft={})
        self.world.wait(120)
        top_row = [(0, column) for column in range(5)]
        self.assertEqual([each.own_squares("a") == top_row for each in (ann, bob)], [True, False])
        self.assertEqual([entry["timedOut"] for entry in ann.match["log"]], [True, True])

    def test_either_seat_may_be_first(self):
        self.assertEqual({self.world.pair()[0].seat for _ in range(12)}, {0, 1})


class BattleTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()

    def test_refused_shots_keep_the_turn(self):
        ann, bob = self.ann, self.bob
        square = bob.own_squares(".")[0]
        trade_misses(ann, bob, 1)
        self.assertEqual(bob.refusal(move=bob.shot(9, 9)), "not_your_turn")
        self.assertEqual(ann.refusal(move=ann.shot(10, 0)), "off_board")
        self.assertEqual(ann.refusal(move=ann.shot(*square)), "already_open")
        self.assertEqual(ann.refusal(move={"fire": {"row": 9, "column": 9}}), "stale_move")
        self.assertEqual(ann.refusal(move=ann.shot(9, 9) | {"state": 99}), "stale_move")
        self.assertIn("room", ann.fire(9, 9)[0])

    def test_a_resent_shot_never_fires_twice(self):
        ann, bob = self.world.battle("russian")
        stale = ann.shot(*bob.own_squares("a")[1])
        ann.hit(bob)
        self.assertTrue(ann.to_move)
        self.assertEqual(ann.refusal(move=stale), "stale_move")

    def test_an_update_carries_only_the_new_entry_and_a_sinking_names_its_squares(self):
        hull = self.bob.own_squares("e")
        self.ann.fire(*hull[0])
        self.bob.miss(self.ann)
        (update,) = self.ann.fire(*hull[1])
        (entry,) = update["room"]["match"]["log"]
        squares = [{"row": row, "column": column} for row, column in hull]
        self.assertEqual(entry["shot"]["sunk"], [{"name": "Destroyer", "squares": squares}])

    def test_sinking_the_last_ship_wins_shows_both_fleets_and_counts(self):
        play_out(self.ann, self.bob)
        result = self.bob.match["result"]
        self.assertEqual((result["winner"], result["reason"]), (self.ann.seat, "sunk"))
        afloat = self.bob.match["duel"]["waters"][self.ann.seat]["contents"]
        self.assertEqual(sum(map(str.isalpha, afloat)), 17)
        totals = {"game": "battleship", "againstBots": False, "draws": 0}
        won = {"wins": 1, "losses": 0, "score": 17 * 100 + 5 * 300 + 500, "captures": 5}
        lost = {"wins": 0, "losses": 1, "score": 16 * 10, "captures": 0}
        self.assertEqual(self.ann.latest("profile")["records"], [totals | won])
        self.assertEqual(self.bob.latest("profile")["records"], [totals | lost])
        (past,) = self.bob.latest("profile")["matches"]
        self.assertEqual((past["id"], past["you"]), (self.bob.match["id"], self.bob.seat))
        self.assertEqual(self.bob.refusal(move=self.bob.shot(9, 9)), "stale_move")

    def test_giving_up_counts_only_once_each_side_has_made_five_moves(self):
        trade_misses(self.ann, self.bob, 4)
        self.ann.miss(self.bob)
        self.bob.send(resign={})
        self.assertFalse(self.ann.match["result"]["counted"])
        self.assertEqual((record(self.ann), record(self.bob)), ([], []))

        cat, dan = self.world.battle()
        trade_misses(cat, dan, 5)
        dan.send(leave={})
        self.assertEqual(cat.match["result"]["reason"], "resigned")
        self.assertEqual((record(cat)[0]["score"], record(dan)[0]["losses"]), (550, 1))

    def test_a_turn_passes_after_30_seconds_and_the_third_in_a_row_forfeits(self):
        for _ in range(2):
            self.world.wait(29.9)
            self.assertTrue(self.ann.to_move)
            self.world.wait(0.1)
            self.assertEqual(self.bob.match["log"][-1], {"seat": self.ann.seat, "passed": {}})
            self.bob.miss(self.ann)
        self.world.wait(30)
        result = self.ann.match["result"]
        self.assertEqual((result["winner"], result["reason"]), (self.bob.seat, "timeout"))

    def test_an_extra_shot_gets_a_fresh_clock_but_an_iceberg_does_not(self):
        for rules, mark, left in (("russian", "a", 30), ("arctic", "^", 20)):
            ann, bob = self.world.battle(rules)
            self.world.wait(10)
            ann.fire(*bob.own_squares(mark)[0])
            self.assertEqual((ann.to_move, round(ann.match["timeLeftMs"] / 1000)), (True, left))

    def test_reconnecting_brings_back_the_log_and_chat_but_no_fresh_clock(self):
        self.bob.send(say={"text": "hello"})
        trade_misses(self.ann, self.bob, 2)
        self.ann.hang_up()
        self.world.wait(10)
        again = self.world.resume(self.ann)
        self.assertEqual([next(iter(message)) for message in again.heard], ["welcome", "room"])
        self.assertEqual(round(again.match["timeLeftMs"] / 1000), 20)
        self.assertEqual(again.match["log"], self.bob.match["log"])
        self.assertEqual(again.room["chat"], self.ann.room["chat"])

    def test_only_the_last_tab_closing_is_away_and_30_seconds_of_it_forfeit(self):
        tab = self.world.resume(self.bob)
        self.ann.miss(self.bob)
        self.assertEqual(tab.match["log"], self.bob.match["log"])
        self.bob.hang_up()
        self.assertFalse(self.ann.opponent["away"])
        tab.miss(self.ann)
        tab.hang_up()
        self.assertEqual(self.ann.opponent["forfeitInMs"], 30_000)
        self.world.wait(12)
        self.ann.miss(tab)
        self.assertEqual(round(self.ann.opponent["forfeitInMs"] / 1000), 18)
        self.world.wait(18)
        result = self.ann.match["result"]
        self.assertEqual((result["winner"], result["reason"]), (self.ann.seat, "away"))

    def test_coming_back_in_time_cancels_the_forfeit(self):
        self.bob.hang_up()
        self.world.wait(29)
        self.world.resume(self.bob)
        self.world.wait(20)
        self.assertEqual((self.ann.opponent["away"], self.ann.room["phase"]), (False, "PLAYING"))

    def test_with_both_away_there_is_no_result_however_short_the_turns(self):
        world = self.make_world(turn_seconds=5)
        ann, bob = world.battle()
        trade_misses(ann, bob, 5)
        ann.hang_up()
        bob.hang_up()
        world.wait(31)
        again = world.resume(ann)
        self.assertEqual(again.match["result"]["reason"], "abandoned")
        self.assertNotIn("winner", again.match["result"])
        self.assertEqual(record(again), [])

    def test_a_rematch_needs_both_swaps_who_begins_and_starts_once(self):
        ann, bob, tab = self.ann, self.bob, self.world.resume(self.bob)
        old, first, stale = ann.match["id"], ann.match["first"], ann.match["state"]
        ann.send(resign={})
        ann.send(rematch={})
        self.assertEqual((bob.room["phase"], bob.opponent["ready"]), ("FINISHED", True))
        for client in (bob, tab, ann, bob):
            client.post(rematch={})
        self.world.settle()
        ids = {message["room"]["match"]["id"] for message in tab.heard if "room" in message}
        self.assertEqual(ids, {old, ann.match["id"]})
        self.assertEqual((ann.match["first"], ann.match["log"]), (1 - first, []))
        self.assertEqual(ann.refusal(move={"state": stale, "deploy": {}}), "stale_move")
        ann.send(resign={})
        ann.send(rematch={})
        self.assertEqual(ann.room["phase"], "FINISHED")

    def test_a_rematch_frees_the_old_match_without_the_garbage_collector(self):
        gc.disable()
        self.addCleanup(gc.enable)
        old = weakref.ref(self.world.lobby.rooms.hosts[self.ann.code].room.match)
        self.ann.send(resign={})
        for client in (self.ann, self.bob):
            client.send(rematch={})
        self.assertIsNone(old())

    def test_a_move_shows_what_has_changed_since_the_last(self):
        self.ann.miss(self.bob)
        self.ann.send(rename={"name": "Anne"})
        self.world.spectator(self.ann.code)
        self.bob.miss(self.ann)
        self.assertEqual((self.bob.opponent["name"], self.bob.room["spectators"]), ("Anne", 1))

    def test_there_is_no_rematch_with_somebody_who_has_left(self):
        name = self.ann.opponent["name"]
        self.bob.send(leave={})
        self.assertEqual((self.ann.opponent["name"], self.ann.opponent["left"]), (name, True))
        self.assertEqual(self.ann.refusal(rematch={}), "opponent_left")
