from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.coop.client.dialling import UNANSWERED
from battle.coop.client.link import REPLY_SECONDS
from battle.coop.client.reconnecting import RECONNECT_SECONDS
from battle.coop.client.replies import read_reply
from battle.people.bans import BANNED
from battle.wire.coop import (
    ANNOUNCEMENT,
    FOR_ONE_CLASS,
    GAME_CANCELLED,
    LIVE_UPDATES_ON,
    WELCOME,
    WON_WHILE_AWAY,
)
from battle.wire.generated.response_pb2 import Entry, Response
from tests.coop.client.fakes import FakeServer, error
from tests.coop.client.player import Player


class ReconnectingTests(SynchronousTestCase):
    def setUp(self):
        self.server = FakeServer(welcome=f"\n{LIVE_UPDATES_ON}", others=[Entry(name="bob", wins=3)])
        self.player = Player(self.server).type("ann", "2", "A1", "A7", "B7")
        self.player.read()

    def comes_back(self):
        self.player.wire.hang_up()
        self.assertIn("Reconnecting...", self.player.read())
        self.player.wait(1)
        return self.player.read()

    def test_an_announcement_leaves_the_game_alone_and_a_new_game_replaces_its_board(self):
        def push(text, image):
            self.player.wire.send(Response(responseType="TASK", task=f"{text}\nFire.", image=image))
            self.player.wire.pump()
            return self.player.read().strip()

        self.assertEqual(push(f"{ANNOUNCEMENT}Hi", self.server.image()), f"{ANNOUNCEMENT}Hi")
        self.assertRegex(push(GAME_CANCELLED, "XXXXXXXXXXXX\n" * 2), "(?s)no winner.*Hits 0 of 12")
        self.assertIn("off the board", self.player.type("C1").read())

    def test_a_kicked_player_stays_away(self):
        self.player.session.reply_received(read_reply(Response(responseType="BYE", message="Out!")))
        self.player.wire.hang_up()
        self.assertIn("Out!", self.failureResultOf(self.player.finished, Refusal).value.message)
        self.assertEqual(self.player.clock.getDelayedCalls(), [])

    def test_a_player_who_was_banned_meanwhile_gives_up_at_once(self):
        self.server.answer = lambda *_: [error(f"{BANNED} that name.")]
        self.comes_back()
        self.assertIn(BANNED, self.failureResultOf(self.player.finished, Refusal).value.message)

    def test_the_same_board(self):
        self.server.opened.add((6, 6))
        self.assertIn("Reconnected to the same board.", self.comes_back())
        self.assertIn("Hits 2 of 12", self.player.type("A2").read())

    def test_the_same_board_less_its_last_shot(self):
        self.server.opened.remove((1, 6))
        self.assertIn("same board, but the server lost 1 shot.", self.comes_back())

    def test_a_new_board(self):
        self.server.opened = {(6, 6)}
        self.assertIn("Reconnected to a new game", self.comes_back())

    def test_a_board_that_agrees_in_one_cell_by_chance(self):
        self.server.opened = {(0, 6), (5, 5), (6, 6)}
        self.assertIn("may not be the board that you left", self.comes_back())

    def test_a_win_that_the_server_tells_of(self):
        self.server.welcome = f"\n{WON_WHILE_AWAY}: 87 points.\n{LIVE_UPDATES_ON}"
        self.assertRegex(self.comes_back(), f"Victory!\n{WON_WHILE_AWAY}: 87 points.\n\n1 Leader")
        self.assertEqual(self.player.operations, ["NAME"])

    def test_a_win_that_only_the_leaderboard_shows(self):
        self.server.wins += 1
        self.assertIn("the win counts for you", self.comes_back())

    def test_a_student_who_typed_a_code_wins_under_the_name_in_the_greeting(self):
        greeting = Response(responseType="GREETING", message=f"{WELCOME}bob! {LIVE_UPDATES_ON}")
        self.server._name = lambda *_: [greeting]
        self.server.others[0].wins += 1
        self.assertIn("the win counts for you", self.comes_back())

    def test_a_student_whose_code_was_replaced_gives_up_at_once(self):
        self.server.answer = lambda *_: [error(FOR_ONE_CLASS)]
        self.comes_back()
        self.assertEqual(self.failureResultOf(self.player.finished, Refusal).value.code, "gone")

    def test_a_game_won_by_others(self):
        self.server.others[0].wins += 1
        self.assertRegex(self.comes_back(), "won without you.\n\n1 Leader")
        self.assertNotIn("NEW", self.player.operations)

    def test_another_server_is_sent_no_leader(self):
        self.player = Player(FakeServer(marks=".X ")).type("ann", "2", "A1")
        self.assertIn("same board", self.comes_back())
        self.assertEqual(self.player.operations, ["NAME", "NEW"])

    def test_the_menu(self):
        self.player = Player(self.server).type("ann")
        self.assertRegex(self.comes_back(), "Reconnected.\n\n1 Leader")

    def test_the_name_prompt(self):
        player = Player(self.server)
        player.wire.hang_up()
        self.assertIn("Hello ann", player.type("ann", "2").read())
        self.assertEqual(player.operations[:2], ["NAME", "NEW"])

    def test_silence_counts_as_a_drop_and_no_shot_is_sent_later(self):
        self.player.wire.server = None
        self.player.type("C1", "C2").wait(REPLY_SECONDS)
        self.assertIn("not sent", self.player.type("C3").read())
        self.player.wait(1)
        self.assertIn("same board", self.player.read())
        self.assertEqual(self.player.shots, [])

    def test_the_player_can_leave_meanwhile(self):
        self.player.wire.hang_up()
        self.player.type("exit")
        self.successResultOf(self.player.finished)
        self.assertEqual(self.player.clock.getDelayedCalls(), [])

    def test_it_gives_up_in_the_end(self):
        self.player.server_is_down = True
        self.player.wire.hang_up()
        self.player.clock.pump([1] * (RECONNECT_SECONDS - 1))
        self.assertNoResult(self.player.finished)
        self.player.clock.pump([1] * 5)
        trouble = self.failureResultOf(self.player.finished, Refusal).value.message
        self.assertEqual(trouble, "Gave up reconnecting after 5 minutes: Nobody is there.")

    def test_a_player_who_is_sent_away_stays_away(self):
        self.player.wire.send(error("Idle for too long."))
        self.player.wire.hang_up()
        self.failureResultOf(self.player.finished, Refusal)

    def test_a_port_that_never_answered_is_not_called_again(self):
        player = Player().type("ann")
        player.wire.hang_up()
        self.assertEqual(self.failureResultOf(player.finished, Refusal).value.code, UNANSWERED)
