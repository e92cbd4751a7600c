import json

from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.web.advice import add_advice_route
from battle.web.app import new_app
from battle.web.limits import ADVICE_PER_ADDRESS, ADVICE_PER_PROGRAM, WebLimits
from battle.web.site import GuardedSite
from tests.web.peer import Peer


class Advice(SynchronousTestCase):
    def setUp(self):
        self.pool = InlinePool()
        app = new_app()
        add_advice_route(app, self.pool)
        self.site = GuardedSite(Clock(), app.resource(), WebLimits())

    def ask(self, position, peer=None):
        body = (
            position if isinstance(position, str) else json.dumps({"rules": "classic", **position})
        )
        return (peer or Peer(self.site)).ask("POST", "/api/advice", body)

    def test_a_hit_with_one_way_out(self):
        position = {"rules": "arctic", "hits": [[0, 9]], "icebergs": [[0, 8]], "mines": [[5, 5]]}
        advice = self.ask({**position, "misses": [[3.0, 4]], "sunk": [[[9, 1], [9, 0]]]}).json()
        heat = advice["heat"]
        self.assertEqual((advice["shot"], [len(row) for row in heat]), ([1, 9], [10] * 10))
        self.assertAlmostEqual(heat[1][9], 1, places=4)
        self.assertEqual([heat[0][9], heat[0][8], heat[5][5], heat[3][4], heat[9][0]], [0] * 5)

    def test_bad_positions_say_why(self):
        rows = [[[row, column] for column in range(5 - row)] for row in range(4)]
        for position, words in (
            ("{", "not JSON"),
            ("[]", "must be an object"),
            ("{}", "Name the rule set"),
            ({"rules": "chess"}, "no such rule set"),
            ({"miss": []}, "'miss' is not one of"),
            ({"hits": 3}, "hits must be a list"),
            ({"hits": [[0, 0]] * 201}, "at most 200"),
            ({"hits": [[1, True]]}, "hits[0] must be [row, column]"),
            ({"hits": [[1, 1.5]]}, "in whole numbers"),
            ({"misses": [[0, 10]]}, "[0, 10] in misses is off the board"),
            ({"misses": [[1, 2]], "hits": [[1, 2]]}, "in both misses and hits"),
            ({"sunk": [[[0, 0], [0, 2]]]}, "sunk[0] must list every square"),
            ({"sunk": [[]]}, "sunk[0] must list every square"),
            ({"sunk": [[[0, 0]]]}, "one too many"),
            ({"mines": [[0, 0]]}, "has 0 mines"),
            ({"hits": [[n // 10, n % 10] for n in range(70)]}, "cannot hold so many hits"),
            ({"hits": [[0, 0]], "misses": [[0, 1], [1, 0]]}, "No classic fleet fits"),
            ({"rules": "skirmish", "sunk": rows}, "Every ship is sunk"),
        ):
            reply = self.ask(position)
            self.assertEqual(reply.status, 400, position)
            self.assertIn(words, reply.json()["error"]["message"])

    def test_one_address_cannot_fill_the_queue_and_leaving_frees_its_place(self):
        self.pool.run = lambda *job: Deferred()
        waiting = [Peer(self.site, "192.0.2.1") for _ in range(ADVICE_PER_PROGRAM)]
        self.assertEqual({self.ask({}, peer) for peer in waiting}, {None})
        self.assertEqual(self.ask({}, Peer(self.site, "192.0.2.1")).status, 429)
        self.assertIsNone(self.ask({}, Peer(self.site, "192.0.2.2")))
        waiting[0].leave()
        self.assertIsNone(self.ask({}, Peer(self.site, "192.0.2.1")))

    def test_other_programs_have_the_rest_of_their_address(self):
        self.pool.run = lambda *job: Deferred()
        replies = [
            Peer(self.site, "192.0.2.1").ask(
                "POST", "/api/advice", '{"rules": "classic"}', User_Agent=agent
            )
            for agent in ("curl", "Firefox")
            for _ in range(ADVICE_PER_PROGRAM + 1)
        ]
        self.assertEqual(replies.count(None), ADVICE_PER_ADDRESS)


class InlinePool:
    def run(self, lane, function, *arguments):
        return execute(function, *arguments)
