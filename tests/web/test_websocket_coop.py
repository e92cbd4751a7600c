"""A WebSocket client in the same co-op game as the TCP players."""

import secrets

from battle.common.saver import RETRY_SECONDS
from battle.coop.browsers.table import PLAYER_LIST_SECONDS
from battle.rules.coop.team import SHARE_SECONDS
from tests.coop.server.rig import SHIPS, WATER
from tests.web.rooms_rig import WebTestCase


def shot(square, game=1):
    return {"game": game, "square": {"row": square[0], "column": square[1]}}


class CoopTests(WebTestCase):
    def setUp(self):
        self.patch(secrets, "randbelow", lambda _: 0)
        super().setUp()
        self.rig = self.web.rig
        self.tom = self.rig.playing("tom", pushes=True)
        self.ann = self.web.player("ann")
        self.ann.send(joinCoop={})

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
        self.rig.clock.advance(PLAYER_LIST_SECONDS)
        (news,) = self.ann.catch_up()
        self.assertEqual((news["coop"]["names"], news["coop"]["players"]), (["ann", "cat"], 2))
        cat.send(joinCoop={"off": True})
        self.assertEqual(cat.refusal(fireCoop=shot(WATER[0])), "not_in_game")

    def test_a_win_is_told_again_when_a_name_in_it_changes_and_has_a_record(self):
        for square in SHIPS:
            self.tom.fire(*square)
        self.ann.catch_up()
        self.rig.coop.rename("tom", "thomas")
        news = self.ann.catch_up()[-1]["coop"]
        self.assertEqual((news["names"], news["log"][0]["name"]), (["thomas", "ann"], "thomas"))
        self.ann.send(joinCoop={"off": True})
        self.rig.coop.rename("thomas", "t")
        self.assertEqual(self.ann.catch_up(), [])
        wins = [
            self.web.get(f"/api/coop-record?name={name}").json()["wins"] for name in ("ann", "x")
        ]
        self.assertEqual(wins, [1, 0])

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
            {"rank": 1, "name": "ann", "points": 123, "wins": 1, "logins": 1},
        )
        self.assertEqual(self.ann.refusal(fireCoop=shot(WATER[0], game=1)), "stale_move")

    def rejoin(self, name, **request):
        (news,) = self.web.player(name).send(joinCoop=request)
        return news["coop"]

    def test_a_name_is_in_the_crew_once_whatever_its_connections(self):
        view = self.rejoin(" ann")
        self.assertEqual((view["names"], view["players"], view["you"]), (["tom", "ann"], 2, "ann"))

    def test_a_player_who_dropped_learns_that_the_win_counted(self):
        self.ann.send(fireCoop=shot(WATER[0]))
        self.ann.peer.leave()
        self.assertNotIn("previous", self.rejoin("bob", lastGame=1))
        self.tom.heard()
        self.tom.fire_at(SHIPS)
        won = {
            "game": 1,
            "win": {"points": 121, "saved": True},
            "finisher": "tom",
            "cancelled": False,
        }
        self.assertEqual(self.rejoin("ann")["previous"], won | {"counted": True})
        self.assertNotIn("previous", self.rejoin("ann"))
        self.assertEqual(self.rejoin("ann", lastGame=1)["previous"], won | {"counted": True})

    def test_a_player_who_left_or_stayed_away_learns_that_it_did_not(self):
        bob = self.web.player("bob")
        bob.send(joinCoop={})
        bob.send(fireCoop=shot(WATER[1]))
        bob.peer.leave()
        self.ann.send(fireCoop=shot(WATER[0]))
        self.rig.clock.advance(SHARE_SECONDS + 1)
        self.ann.send(joinCoop={"off": True})
        self.tom.heard()
        self.tom.fire_at(SHIPS)
        for name in ("ann", "bob"):
            previous = self.rejoin(name, lastGame=1)["previous"]
            self.assertEqual((previous["counted"], previous["win"]["points"]), (False, 119))

    def test_of_a_game_that_is_not_remembered_nothing_is_claimed(self):
        previous = self.rejoin("bob", lastGame=77)["previous"]
        self.assertEqual(
            previous, {"game": 77, "counted": False, "finisher": "", "cancelled": False}
        )

    def test_a_rename_reaches_the_crew_the_shots_and_the_win(self):
        self.ann.send(fireCoop=shot(WATER[0]))
        self.ann.send(rename={"name": "anna"})
        self.ann.send(fireCoop=shot(WATER[1]))
        *_, renamed, fired = (each["coop"] for each in self.ann.heard if "coop" in each)
        self.assertEqual((renamed["you"], renamed["names"]), ("anna", ["tom", "anna"]))
        self.assertEqual(fired["log"][0]["name"], "anna")
        self.ann.send(rename={"name": "annie"})
        self.ann.send(joinCoop={})
        self.ann.peer.leave()
        self.tom.heard()
        self.tom.fire_at(SHIPS)
        wins = {name: wins for name, (wins, _) in self.rig.saved().items()}
        self.assertEqual(wins, {"tom": 1, "ann": 0, "anna": 0, "annie": 1})

    def test_a_win_that_the_disk_refused_is_sent_again_once_saved(self):
        self.rig.clock.advance(1)
        (self.rig.directory / "leaderboard.json.tmp").symlink_to(self.rig.directory / "no" / "file")
        self.tom.fire_at(SHIPS)
        self.rig.clock.pump([RETRY_SECONDS] * 3)
        views = [each["coop"] for each in self.ann.catch_up()]
        self.assertEqual([view["win"]["saved"] for view in views if "win" in view], [False, True])

    def test_refusals(self):
        self.ann.send(fireCoop=shot(WATER[0]))
        self.assertEqual(self.ann.refusal(fireCoop=shot(WATER[0])), "already_open")
        self.assertEqual(self.ann.refusal(fireCoop=shot((7, 0))), "off_board")
        self.assertEqual(self.ann.refusal(fireCoop={"game": 1}), "bad_move")
        self.assertEqual(self.web.open().refusal(joinCoop={}), "hello_first")
