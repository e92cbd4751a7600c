"""A move's update reuses the last one, and must be what a fresh one would have been."""

from tests.matches.rooms.harness import RoomsTestCase, trade_misses


class ReuseTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()
        trade_misses(self.ann, self.bob, 2)

    def assert_up_to_date(self, client, **request):
        """What its updates add up to is what it gets by asking for the whole room."""
        built = client.room
        client.send(**request or {"joinRoom": {"code": client.code}})
        self.assertTrue(client.room["snapshot"])
        for room in (built, client.room):
            room["snapshot"] = room["match"]["timeLeftMs"] = None
        self.assertEqual(built, client.room)

    def test_whatever_happens_between_two_moves_shows_after_them(self):
        ann, bob = self.ann, self.bob
        for happening in (
            lambda: bob.send(say={"text": "hello"}),
            lambda: bob.send(rename={"name": "Robert"}),
            lambda: ann.send(mute={}),
            lambda: self.world.spectator(ann.code),
            lambda: self.world.wait(1),
        ):
            happening()
            trade_misses(ann, bob, 2)
            self.assert_up_to_date(ann)
            self.assert_up_to_date(bob)

    def test_a_spectator_who_comes_between_moves_sees_the_next_and_no_ship(self):
        eve = self.world.spectator(self.ann.code)
        self.world.wait(1)
        trade_misses(self.ann, self.bob, 2)
        self.assert_up_to_date(eve, watchRoom={"code": eve.code})

    def test_the_countdown_to_a_forfeit_goes_on_in_each_update(self):
        world = self.make_world(away_seconds=100)
        ann, bob = world.battle()
        bob.hang_up()
        ann.miss(bob)
        # Bob's turn runs out, which is the second move in a row.
        world.wait(31)
        self.assertEqual(round(ann.opponent["forfeitInMs"] / 1000), 70)
