"""A WebSocket client in the same co-op game as the TCP players."""

import secrets

from battle.web.sockets.coop import ROSTER_SECONDS, CoopTable
from tests.coop.rig import SHIPS, WATER
from tests.web.rooms_rig import WebTestCase


def shot(square, game=1):
    return {"game": game, "square": {"row": square[0], "column": square[1]}}


class CoopTests(WebTestCase):
    def setUp(self):
        self.numbering = self.patch(secrets, "randbelow", lambda _: 0)
        super().setUp()
        self.rig = self.web.rig
        self.tom = self.rig.playing("tom", pushes=True)
        self.ann = self.web.player("ann")
        self.ann.send(joinCoop={})

    def test_game_numbers_do_not_repeat_after_a_restart(self):
        self.numbering.restore()
        self.assertNotEqual(*(CoopTable(self.rig.coop).game_number for _ in range(2)))

    def test_each_sees_the_others_shots(self):
        self.tom.fire(*SHIPS[0])
        self.ann.send(fireCoop=shot(WATER[0]))
        _, *views = [message["coop"] for message in self.ann.heard if "coop" in message]
        fired = [[(each["name"], each["hit"]) for each in view["log"]] for view in views]
        self.assertEqual(fired, [[("tom", True)], [("ann", False)]])
        self.assertEqual((views[1]["board"], views[1]["hitsLeft"]), ("x...o" + "." * 44, 11))
        self.assertIn("ann", self.tom.read().task)
        (late,) = self.web.player("bob").send(joinCoop={})
        self.assertEqual((len(late["coop"]["log"]), late["coop"]["snapshot"]), (2, True))

    def test_the_roster_follows_who_comes_and_goes(self):
        bob, cat = self.web.player("bob"), self.web.player("cat")
        for guest in (bob, cat):
            guest.send(joinCoop={})
        bob.peer.leave()
        self.tom.vanish()
        self.rig.clock.advance(ROSTER_SECONDS)
        (news,) = self.ann.catch_up()
        self.assertEqual((news["coop"]["names"], news["coop"]["players"]), (["ann", "cat"], 2))
        cat.send(joinCoop={"off": True})
        self.assertEqual(cat.refusal(fireCoop=shot(WATER[0])), "not_in_game")

    def test_a_win_is_heard_once_saved_and_reaches_the_same_leaderboard(self):
        for square in SHIPS[:-1]:
            self.tom.fire(*square)
        self.ann.catch_up()
        self.rig.disk.slow = True
        self.assertEqual(self.ann.send(fireCoop=shot(SHIPS[-1])) + self.ann.send(joinCoop={}), [])
        self.rig.disk.finish_all()
        won, next_game = (message["coop"] for message in self.ann.catch_up())
        self.assertEqual((won["game"], won["win"]), (1, {"points": 123, "saved": True}))
        self.assertEqual((next_game["game"], next_game["board"]), (2, "." * 49))
        self.assertEqual(self.rig.saved(), {"ann": (1, 1), "tom": (1, 1)})
        self.assertEqual(
            self.web.get("/api/leaderboards/coop").json()["entries"][0],
            {"name": "ann", "points": 123, "wins": 1, "logins": 1},
        )
        self.assertEqual(self.ann.refusal(fireCoop=shot(WATER[0], game=1)), "stale_move")

    def test_refusals(self):
        self.ann.send(fireCoop=shot(WATER[0]))
        self.assertEqual(self.ann.refusal(fireCoop=shot(WATER[0])), "already_open")
        self.assertEqual(self.ann.refusal(fireCoop=shot((7, 0))), "off_board")
        self.assertEqual(self.ann.refusal(fireCoop={"game": 1}), "bad_move")
        self.assertEqual(self.web.open().refusal(joinCoop={}), "hello_first")
