"""The client against each habit of other people's servers."""

from twisted.trial.unittest import SynchronousTestCase

from battle.coop.client.link import REPLY_SECONDS
from battle.coop.client.play_session import GRACE_SECONDS
from battle.wire.generated.response_pb2 import Response
from tests.coop.client.fakes import FakeServer, error
from tests.coop.client.player import WINNING_SHOTS, Player


def playing(server, *shots, **options):
    return Player(server, **options).type("ann", "2", *shots)


class MarkTests(SynchronousTestCase):
    def test_any_marks_are_learnt(self):
        for marks in ("X! ", ".X ", "Xx+", "X+o", "oX·"):
            shown = playing(FakeServer(marks=marks), "A1", "A7", "A2").read()
            self.assertIn("A  X [X] ·  ·  ·  ·  o \n", shown, marks)
            self.assertIn("Hits 2 of 12", shown)

    def test_a_game_that_others_began_keeps_the_servers_marks_until_they_are_learnt(self):
        player = playing(FakeServer(marks="X+o", opened={(0, 0), (0, 6)}))
        shown = player.read()
        self.assertIn("A  +  ·  ·  ·  ·  ·  o \n", shown)
        self.assertIn("· probably hidden", shown)
        self.assertNotIn("Hits", shown)
        self.assertIn("A  X [X] ·  ·  ·  ·  o \n", player.type("B1", "A2").read())

    def test_hidden_cells_never_look_like_hits(self):
        for habits in ({"opened": {(6, 6)}}, {"image_on_new": False}, {"hit": "unset"}):
            shown = playing(FakeServer(marks="X+o", **habits), "A7", "B7").read()
            self.assertIn("F  ·  ·  ·  ·  ·  ·  · \n", shown)
            self.assertNotIn("X", shown)

    def test_a_ship_cell_that_a_teammate_opened_first_is_not_a_miss_for_good(self):
        server = FakeServer()
        player = playing(server)
        server.opened.add((0, 0))
        self.assertIn("A  X [X] ·  ·  ·  ·  o \n", player.type("A1", "A2", "A7", "A2").read())

    def test_an_unset_hit_is_unknown_and_answers_the_shot(self):
        player = playing(FakeServer(hit="unset"), "A1", "A7")
        shown = player.read()
        self.assertIn("You fired at A7.", shown)
        self.assertIn("A  x  ·  ·  ·  ·  · [ ]\n", shown)
        self.assertIn("Opened 2", shown)
        self.assertNotRegex(shown, "(?i)miss|hit at")

    def test_rows_that_were_trimmed_or_end_in_crlf(self):
        player = Player().type("ann", "2")
        player.wire.send(
            Response(responseType=Response.GREETING),
            Response(responseType=Response.TASK, image="#\r\n###\r\n"),
        )
        self.assertIn("A  #       \nB  #  #  # \n", player.read())


class NumberingTests(SynchronousTestCase):
    def test_origin_1_wins_on_a_server_that_counts_from_1(self):
        player = playing(FakeServer(origin=1), *WINNING_SHOTS, origin=1)
        self.assertEqual(player.shots[0], (1, 1))
        self.assertIn("Victory!", player.read())

    def test_it_is_suggested_when_a_0_is_refused_or_the_wrong_cell_opens(self):
        for shot in ("A3", "C3"):
            self.assertIn("--origin 1", playing(FakeServer(origin=1), shot).read())

    def test_it_is_not_suggested_for_a_repeated_cell(self):
        shown = playing(FakeServer(repeat="error", opened={(0, 0)}), "C3", "A1").read()
        self.assertIn("Used already.", shown)
        self.assertNotIn("--origin", shown)

    def test_the_board_is_7_by_7_until_an_image_arrives(self):
        server = FakeServer(side=9, image_on_new=False, off_board="silence")
        player = playing(server, "H8", "G7", "H8", "J1")
        self.assertEqual(player.shots, [(6, 6), (7, 7)])

    def test_a_0_is_set(self):
        self.assertIn("Hit at A1!", playing(FakeServer(), "A1").read())


class ReplyTests(SynchronousTestCase):
    def test_won_without_an_image_shows_the_last_board(self):
        shown = playing(FakeServer(image_on_won=False), *WINNING_SHOTS).read()
        self.assertIn("A  X  X  X  X  ·", shown.rpartition("Fire at")[2])

    def test_the_prompt_is_shown_from_either_field(self):
        for field in ("task", "message"):
            self.assertIn("Pick a cell.", playing(FakeServer(prompt_in=field)).read())

    def test_an_error_does_not_end_the_game(self):
        player = playing(FakeServer(repeat="error"), "G7", "G7", *WINNING_SHOTS)
        self.assertIn("Victory!", player.read())

    def test_a_stray_error_after_won_answers_nothing(self):
        server = FakeServer(stray_error=True)
        player = playing(server, *WINNING_SHOTS, "2", *WINNING_SHOTS)
        self.assertEqual(server.wins, 2)
        self.assertNotIn("Something broke.", player.read())

    def test_a_true_error_after_won_is_shown_when_nothing_follows_it(self):
        player = playing(FakeServer(), *WINNING_SHOTS)
        player.wire.server = None
        player.type("2", "1").wire.send(error("No more games."))
        player.wait(GRACE_SECONDS)
        self.assertIn("No more games.", player.read())
        self.assertEqual(player.operations[-2:], ["NEW", "LEADER"])

    def test_the_server_decides_when_the_game_is_won(self):
        self.assertIn("Victory!", playing(FakeServer(won_after=2), "A1", "A2").read())
        player = playing(FakeServer(won_after=None), *WINNING_SHOTS, "exit")
        self.assertNotIn("Victory!", player.read())
        self.successResultOf(player.finished)

    def test_a_leaderboard_is_shown_as_it_came(self):
        self.assertIn("\nann 0\n", Player(FakeServer(leader="image")).type("ann", "1").read())
        shown = Player(FakeServer(leader="twice")).type("ann", "1").read()
        self.assertRegex(shown, r"Name +Wins +Logins\n(ann +0 +1\n){2}")

    def test_play_goes_on_without_a_leaderboard(self):
        player = Player(FakeServer(leader="silence")).type("ann", "1", "2")
        player.wait(REPLY_SECONDS)
        self.assertIn("The server sent no leaderboard.", player.read())
        self.assertEqual(player.operations, ["NAME", "LEADER", "NEW"])

    def test_quit_may_be_answered_by_closing_or_with_silence(self):
        for habit in ("close", "silence"):
            player = Player(FakeServer(quit=habit)).type("ann", "3")
            player.wait(GRACE_SECONDS)
            self.successResultOf(player.finished)
            self.assertTrue(player.read().endswith("Choose: 3\n"))
