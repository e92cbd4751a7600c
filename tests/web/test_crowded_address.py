"""A program that leaks connections or floods messages does not lock out its school."""

from battle.common.admission import MIN_SHARE
from tests.web.frames import TEXT, frame
from tests.web.rooms_rig import Web, WebTestCase

SCHOOL = "203.0.113.7"
LIMIT = 2 * MIN_SHARE


class SchoolTests(WebTestCase):
    def test_leaked_websockets_give_way_oldest_first(self):
        web = Web(self, self.world, websockets_per_address=LIMIT)
        ann = web.player("ann", host=SCHOOL)
        leaked = [web.player("leaky", host=SCHOOL) for _ in range(LIMIT - 1)]
        self.assertEqual(web.open(SCHOOL).status, 101)
        cut = [each.transport.disconnected for each in (ann, *leaked[:2])]
        self.assertEqual(cut, [False, True, False])

    def test_a_full_address_of_different_names_takes_no_more(self):
        web = Web(self, self.world, websockets_per_address=LIMIT)
        for number in range(LIMIT):
            web.player(f"pupil {number}", host=SCHOOL)
        self.assertEqual(web.open(SCHOOL).status, 429)

    def test_one_players_flood_leaves_messages_for_a_classmate_of_the_same_name(self):
        web = Web(self, self.world, messages_per_address=10)
        flooder, classmate = (web.player("ann", host=SCHOOL) for _ in range(2))
        self.assertIn("error", flooder.write(frame(TEXT, b'{"ping":{}}') * 40)[-1])
        self.assertEqual(classmate.send(ping={}), [{"pong": {}}])

    def test_leaked_coop_connections_give_way_and_are_told_why(self):
        rig, most = self.web.rig, self.web.rig.coop.limits.connections_per_address
        ann = rig.named("ann", host=SCHOOL)
        leaked = [rig.connect(SCHOOL) for _ in range(most - 1)]
        bob = rig.named("bob", host=SCHOOL)
        self.assertIn("Does your program close", leaked[0].read().message)
        self.assertFalse(any(each.closed for each in (ann, bob, leaked[1])))

    def test_a_client_that_numbers_its_names_leaves_new_ones_for_the_rest(self):
        rig, most = self.web.rig, self.web.rig.coop.limits.names_per_address
        for number in range(most):
            client = rig.connect(SCHOOL)
            reply = client.name(f"test{number}")
            client.vanish()
        self.assertIn("Too many new names", reply.message)
        self.assertEqual(rig.connect(SCHOOL).name("ann").responseType, reply.GREETING)
