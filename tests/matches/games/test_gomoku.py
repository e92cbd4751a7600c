from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.matches.games.gomoku import GomokuGame, GomokuLimits
from battle.rules.squares import Square
from battle.workers.process import WorkerLost
from tests.bots.gomoku.plain import drawn_game
from tests.matches.rooms.harness import RoomsTestCase


def stone(client, row, column):
    return {"state": client.match["state"], "stone": {"row": row, "column": column}}


def play(black, white, points):
    for turn, point in enumerate(points):
        client = white if turn % 2 else black
        client.send(move=stone(client, *point))
        client.world.wait(0.1)


class MatchTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.black, self.white = self.world.pair("gomoku")

    def test_a_refused_move_keeps_the_turn(self):
        black, white = self.black, self.white
        play(black, white, [(7, 7)])
        for code, move in [
            ("already_open", stone(white, 7, 7)),
            ("off_board", stone(white, 15, 0)),
            ("bad_move", white.shot(1, 1)),
            ("bad_move", {"state": white.match["state"], "stone": {"row": 1}}),
        ]:
            self.assertEqual(white.refusal(move=move), code)
        self.assertEqual(black.refusal(move=stone(black, 1, 1)), "not_your_turn")
        self.assertTrue(white.to_move)

    def test_the_view(self):
        self.assertNotIn("last", self.black.match["gomoku"])
        play(self.black, self.white, [(0, 1), (1, 0)])
        self.assertEqual(
            self.black.match["gomoku"],
            {"board": f".b{'.' * 13}w{'.' * 209}", "last": {"row": 1, "column": 0}, "line": []},
        )

    def test_each_move_has_a_fresh_clock_and_running_out_loses(self):
        self.world.wait(29)
        play(self.black, self.white, [(7, 7)])
        self.world.wait(29)
        self.assertNotIn("result", self.black.match)
        self.world.wait(2)
        self.world.crash()
        result = self.world.resume(self.black).match["result"]
        self.assertEqual((result["winner"], result["reason"]), (self.black.seat, "timeout"))

    def test_a_full_board_is_a_draw(self):
        play(self.black, self.white, drawn_game())
        result = self.black.match["result"]
        self.assertEqual((result.get("winner"), result["reason"]), (None, "draw"))

    def test_a_suggestion_is_a_legal_move(self):
        self.black.play_suggestion()
        self.assertEqual(self.white.match["gomoku"]["board"].count("b"), 1)


class StoredEventTests(SynchronousTestCase):
    def test_the_first_version_stays_readable(self):
        play = GomokuGame(None, None, None, GomokuLimits()).begin(None, first=1)
        for seat, event in [(1, ["stone", 0, 2]), (0, ["stone", 0, 0]), (1, ["timeout"])]:
            play.apply(seat, event)
        self.assertEqual(play.view(None, reveal=True)["gomoku"]["board"].rstrip("."), "w.b")
        self.assertEqual(play.outcome(), (0, "timeout"))


class Pool:
    def __init__(self):
        self.searches = []

    def search(self, function, *arguments, seconds):
        self.searches.append((seconds, answer := Deferred()))
        return answer


class BotTests(RoomsTestCase):
    def face_hard(self, think_ms=1000):
        """The bot is thinking about its answer to the player's stone in the corner."""
        self.pool = pool = Pool()
        self.world = self.make_world(
            games=lambda _, rng, __, clock: [GomokuGame(pool, rng, clock, GomokuLimits(think_ms))]
        )
        ann = self.world.player()
        ann.send(playBot={"rules": "gomoku", "level": "hard"})
        if not ann.to_move:
            pool.searches.pop()[1].callback(Square(7, 7))
            self.world.wait(1)
        ann.send(move=stone(ann, 0, 0))
        return ann

    def test_it_thinks_for_as_long_as_the_operator_says(self):
        self.face_hard(think_ms=250)
        self.assertEqual(self.pool.searches[-1][0], 0.25)

    def test_it_leaves_most_of_its_clock(self):
        self.face_hard(think_ms=60_000)
        self.assertEqual(self.pool.searches[-1][0], 12)

    def test_it_plays_a_quicker_move_within_3_seconds_when_its_worker_hangs(self):
        ann = self.face_hard()
        self.world.wait(3)
        self.assertTrue(ann.to_move)

    def test_a_search_is_cancelled_when_its_position_goes(self):
        ann = self.face_hard()
        ann.send(resign={})
        self.assertTrue(self.pool.searches[-1][1].called)

    def test_it_moves_at_once_when_no_worker_can_help(self):
        for failure in (Refusal("busy", "Busy."), WorkerLost("gone")):
            ann = self.face_hard()
            self.pool.searches[-1][1].errback(failure)
            self.world.wait(0.5)
            self.assertTrue(ann.to_move)


class AbsentHostTests(RoomsTestCase):
    def test_the_match_waits_for_a_host_who_is_off_sending_the_link(self):
        for crash in (False, True):
            host, guest = self.world.player("ann"), self.world.player("bob")
            host.send(createRoom={"rules": "gomoku"})
            host.hang_up()
            guest.send(joinRoom={"code": host.code})
            self.world.wait(120)
            self.assertEqual(guest.room["phase"], "WAITING")
            if crash:
                self.world.crash()
                guest = self.world.resume(guest)
            host = self.world.resume(host)
            self.assertEqual([each.room["phase"] for each in (host, guest)], ["PLAYING"] * 2)

    def test_a_quick_room_that_was_filled_by_its_code_takes_no_third_player(self):
        host, guest, third = (self.world.player(name) for name in ("ann", "bob", "cy"))
        host.send(quickMatch={"rules": "gomoku"})
        host.hang_up()
        guest.send(joinRoom={"code": host.code})
        guest.hang_up()
        third.send(quickMatch={"rules": "gomoku"})
        self.assertEqual(self.world.resume(host).code, host.code)
        self.assertEqual(len(third.room["seats"]), 1)
