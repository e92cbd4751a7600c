"""Time spent waiting for the disk counts against nobody."""

from tests.matches.rooms.harness import RoomsTestCase


class SlowCommitTests(RoomsTestCase):
    def stall(self, seconds):
        """Time passes and timers fire, but the commit that has begun does not return."""
        for _ in range(seconds):
            self.world.clock.advance(1)
        self.world.settle()

    def assert_turn_lasts(self, seconds, player):
        state = player.match["state"]
        self.world.wait(seconds - 0.1)
        self.assertEqual(player.match["state"], state)
        self.world.wait(0.2)
        self.assertGreater(player.match["state"], state)

    def test_a_turn_starts_when_its_player_is_shown_it(self):
        ann, bob = self.world.battle()
        ann.post(move=ann.shot(*bob.own_squares(".")[0]))
        self.stall(100)
        self.assertTrue(bob.to_move)
        self.assertEqual((bob.match["timeLeftMs"], bob.match["paused"]), (30_000, False))
        self.assert_turn_lasts(30, bob)

    def test_the_first_turn_starts_when_the_match_is_shown(self):
        ann, bob = self.world.player("ann"), self.world.player("bob")
        ann.send(quickMatch={"rules": "gomoku"})
        bob.post(quickMatch={"rules": "gomoku"})
        while not self.world.lobby.listing.census().rooms["playing"]:
            self.world.clock.advance(0.01)
            if self.world.thread.jobs:
                self.world.thread.run_one()
        self.stall(100)
        self.assertNotIn("result", ann.match)
        self.assert_turn_lasts(30, ann)

    def test_a_shared_turn_keeps_what_was_left_of_it(self):
        ann, bob = self.world.pair()
        allowed = ann.match["timeAllowedMs"] / 1000
        self.world.wait(20)
        ann.send(suggest={})
        ann.post(move=ann.latest("suggestion"))
        self.stall(1000)
        self.assert_turn_lasts(allowed - 20, bob)

    def test_a_player_who_is_away_keeps_their_time_to_return(self):
        ann, bob = self.world.battle()
        bob.hang_up()
        self.world.wait(10)
        ann.post(move=ann.shot(*bob.own_squares(".")[0]))
        self.stall(100)
        self.assert_turn_lasts(20, ann)
        self.assertEqual(ann.match["result"]["reason"], "away")

    def test_a_move_behind_a_request_that_waits_for_the_disk_is_in_time(self):
        ann, bob = self.world.battle()
        self.world.connect().post(hello={"name": "stranger"})
        ann.post(getProfile={})
        ann.post(move=ann.shot(*bob.own_squares(".")[0]))
        self.stall(100)
        self.assertIn("shot", ann.match["log"][2])
        self.assert_turn_lasts(30, bob)

    def test_a_player_whose_hello_waits_for_the_disk_is_back_in_time(self):
        ann, bob = self.world.battle()
        bob.hang_up()
        self.world.connect().post(hello={"name": "stranger"})
        self.world.connect().post(hello={"token": bob.token})
        self.stall(100)
        self.assertEqual(("result" in ann.match, ann.opponent["away"]), (False, False))
