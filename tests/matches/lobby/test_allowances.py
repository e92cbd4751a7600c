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
