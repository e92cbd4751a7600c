"""One pupil's mistakes do not use up what their school's address is allowed."""

from battle.matches.tournaments import limits
from tests.matches.rooms.harness import RoomsTestCase
from tests.matches.tournaments.rig import ask

SCHOOL = "203.0.113.7"


class SchoolTests(RoomsTestCase):
    def test_refused_tournaments_cost_nothing(self):
        self.patch(limits, "NEW_PER_ADDRESS", 4)
        self.patch(limits, "MAX_UNFINISHED_PER_ORGANISER", 1)
        world = self.make_world()
        pupil = world.player("pupil", SCHOOL)
        for _ in range(20):
            pupil.send(tournament={"create": {}})
        for name in ("ann", "bob", "cat"):
            self.assertEqual(ask(world.player(name, SCHOOL), "", create={})["phase"], "open")

    def test_a_program_that_forgets_its_token_leaves_new_players_for_the_rest(self):
        world = self.make_world(new_players_per_address=20)
        bots = [world.player(f"bot {number}", SCHOOL) for number in range(40)]
        self.assertEqual(bots[-1].latest("error")["code"], "too_many_players")
        pupils = [world.player(f"pupil {letter}", SCHOOL) for letter in "abcdefgh"]
        self.assertTrue(all(pupil.token for pupil in pupils))

    def test_refused_matches_cost_nothing(self):
        world = self.make_world(matches_per_address=2)
        pupil = world.player("pupil", SCHOOL)
        pupil.send(playBot={})
        for kind in ("playBot", "quickMatch", "createRoom"):
            self.assertEqual(pupil.refusal(**{kind: {}}), "already_seated")
        self.assertIn("room", world.player("ann", SCHOOL).send(playBot={})[0])

    def test_a_player_who_keeps_starting_matches_leaves_some_for_the_rest(self):
        world = self.make_world(matches_per_address=10)
        pupil = world.player("pupil", SCHOOL)
        for _ in range(10):
            pupil.send(createRoom={})
            pupil.send(leave={})
        self.assertEqual(pupil.refusal(createRoom={}), "too_many_rooms")
        self.assertIn("room", world.player("ann", SCHOOL).send(playBot={})[0])
