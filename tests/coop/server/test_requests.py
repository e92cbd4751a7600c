"""Each request and its reply, for one player."""

from battle.rules.coop.boards import Board, read_board
from battle.wire.framing import frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response
from tests.coop.server.rig import BOARD, HIDDEN_IMAGE, SHIPS, WATER, CoopTestCase
from tests.coop.server.speaker import LEADER, NEW, QUIT, delimited, kinds, shot


class NameTests(CoopTestCase):
    def test_greeting_names_the_player_and_the_port_with_live_updates(self):
        self.rig.coop.broadcast_port = 9098
        greeting = self.rig.connect().name(" ann\r\n")
        self.assertEqual(greeting.responseType, Response.GREETING)
        self.assertTrue(greeting.HasField("responseType"))
        self.assertEqual(
            greeting.message,
            "Welcome to Battleship, ann! Live updates are off here; port 9098 has them.",
        )

    def test_greeting_without_a_broadcast_port_says_how_to_ask(self):
        self.assertIn("by asking in its NAME", self.rig.connect().name("ann").message)

    def test_greeting_confirms_live_updates(self):
        asked = self.rig.connect().name("ann", pushes=True)
        unasked = self.rig.connect(broadcast=True).name("bob")
        for greeting in (asked, unasked):
            self.assertTrue(greeting.message.endswith("Live updates are on."))

    def test_a_name_with_no_operation_is_a_login(self):
        self.assertEqual(kinds([self.rig.connect().ask(delimited(name="ann"))]), ["GREETING"])

    def test_spellings_of_one_name_are_one_player_and_case_makes_another(self):
        for name in ("Zoë", " Zoe\u0308 ", "zoë"):
            self.rig.named(name)
        self.rig.clock.advance(0.5)
        self.assertEqual(self.rig.saved(), {"Zoë": (0, 2), "zoë": (0, 1)})

    def test_a_second_name_is_refused_and_the_game_goes_on(self):
        ann = self.rig.playing("ann")
        self.assert_error(ann.name("bob"), "already sent NAME")
        self.assertTrue(ann.fire(*SHIPS[0]).hit)
        self.assertIsNone(self.rig.coop.leaderboard.standings.find("bob"))

    def test_only_quit_works_before_name(self):
        client = self.rig.connect()
        self.assert_error(client.ask(LEADER), "NAME before LEADER")
        self.assert_error(client.ask(NEW), "NAME before NEW")
        self.assert_error(client.fire(0, 0), "NAME", "before ROWCOL")
        self.assertEqual(kinds([client.ask(QUIT)]), ["BYE"])

    def test_a_name_on_other_requests_is_ignored(self):
        ann = self.rig.named("ann")
        operations = Request.LEADER, Request.NEW, Request.QUIT
        replies = [ann.ask(delimited(operationType=each, name="\x1b")) for each in operations]
        self.assertEqual(kinds(replies), ["LEADER", "TASK", "BYE"])
        self.assertEqual(len(self.rig.coop.leaderboard.standings), 1)


class LeaderTests(CoopTestCase):
    def test_entries_and_table_are_by_points_then_name(self):
        self.rig.named("bob")
        self.rig.named("ann")
        self.rig.playing("slow").fire_at(WATER[:10] + SHIPS)
        self.rig.playing("swift").fire_at(SHIPS)
        reply = self.rig.playing("bob").ask(LEADER)
        self.assertEqual(
            [(entry.name, entry.wins, entry.logins) for entry in reply.leader],
            [("swift", 1, 1), ("slow", 1, 1), ("ann", 0, 1), ("bob", 0, 2)],
        )
        self.assertEqual(
            reply.message,
            "  Rank   Points   Wins  Logins  Name\n"
            "     1      123      1       1  swift\n"
            "     2      103      1       1  slow\n"
            "     3        0      0       1  ann\n"
            "     3        0      0       2  bob\n",
        )
        self.assertEqual(reply.image, reply.message)

    def test_a_long_leaderboard_gives_the_top_and_the_asker(self):
        for number in range(1100):
            self.rig.coop.log_in(f"player {number:04}", None)
        reply = self.rig.named("zed").ask(LEADER)
        self.assertGreater(reply.ByteSize(), 16_383)
        self.assertEqual(len(reply.leader), 1001)
        self.assertEqual([entry.name for entry in reply.leader[-2:]], ["player 0999", "zed"])
        rows = reply.message.splitlines()[1:]
        self.assertEqual(len(rows), 21)
        self.assertEqual(rows[-1].split(), ["1", "0", "0", "1", "zed"])

    def test_an_asker_in_the_top_is_listed_once(self):
        for number in range(1100):
            self.rig.coop.log_in(f"player {number:04}", None)
        reply = self.rig.named("player 0999").ask(LEADER)
        self.assertEqual((len(reply.leader), reply.leader[-1].logins), (1000, 2))

    def test_the_game_goes_on_after_leader(self):
        ann = self.rig.playing("ann")
        ann.ask(LEADER)
        self.assertTrue(ann.fire(*SHIPS[0]).hit)


class ShotTests(CoopTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.rig.playing("ann")

    def test_new_shows_the_board_and_the_range_and_has_no_message(self):
        reply = self.rig.named("bob").ask(NEW)
        self.assertEqual((reply.responseType, reply.image), (Response.TASK, HIDDEN_IMAGE))
        self.assertIn("rows and columns run 0-6", reply.task)
        self.assertFalse(reply.HasField("message") or reply.HasField("hit"))

    def test_hit_miss_and_already_open(self):
        hit, miss, again = self.ann.fire_at([(0, 1), (1, 2), (0, 1)])
        self.assertEqual([each.hit for each in (hit, miss, again)], [True, False, False])
        self.assertTrue(all(each.HasField("hit") for each in (hit, miss, again)))
        self.assertEqual(
            [each.task.splitlines()[0] for each in (hit, miss, again)],
            [
                "Hit at row 0, column 1!",
                "Miss at row 1, column 2.",
                "The cell at row 0, column 1 is already open.",
            ],
        )
        self.assertEqual(again.image, "XxXXXXX\nXX XXXX\n" + "XXXXXXX\n" * 5)

    def test_a_client_that_asked_for_pushes_reads_letters_only(self):
        bob = self.rig.playing("bob", pushes=True)
        self.assertEqual(
            bob.fire(1, 2).task,
            "Miss at B3.\nFound 0 of 12 ship cells. Fire: rows run A-G and columns 1-7.",
        )
        self.assert_error(bob.fire(7, 0), "H1 is off the board", "A-G")

    def test_one_ship_cell_twelve_times_wins_nothing(self):
        replies = self.ann.fire_at([SHIPS[0]] * 12)
        self.assertEqual(kinds(replies), ["TASK"] * 12)
        self.assertEqual([reply.hit for reply in replies], [True] + [False] * 11)
        self.assertIn("It took 12 shots", self.ann.fire_at(SHIPS[1:])[-1].message)

    def test_the_twelfth_hit_wins_and_returns_to_the_menu(self):
        *before, won = self.ann.fire_at(SHIPS)
        self.assertEqual(kinds([*before, won]), ["TASK"] * 11 + ["WON"])
        self.assertTrue(won.hit)
        self.assertEqual(won.image.count("x"), 12)
        self.assertIn("a win and 123 points for ann", won.message)
        self.assert_error(self.ann.fire(1, 1), "not in a game")
        self.assertEqual(self.ann.ask(NEW).image, HIDDEN_IMAGE)

    def test_shots_off_the_board(self):
        for row, column in [(7, 0), (0, 7), (-1, 0), (0, -1), (2**31 - 1, -(2**31))]:
            reply = self.ann.fire(row, column)
            self.assert_error(reply, f"row {row}, column {column} is off the board", "0-6")
            self.assertTrue(reply.HasField("hit"))
        self.assertEqual(self.rig.coop.game.shots, [])

    def test_a_coordinate_that_is_left_out_is_zero_and_the_reply_says_so(self):
        for request, square, left_out in [
            (bytes.fromhex("04 08 03 20 03"), (0, 3), "no row,"),
            (delimited(operationType=Request.ROWCOL, row=2), (2, 0), "no column,"),
            (delimited(operationType=Request.ROWCOL), (0, 0), "no row and no column,"),
        ]:
            self.assertIn(f"had {left_out} which counts as 0", self.ann.ask(request).task)
            self.assertEqual(self.rig.coop.game.shots[-1].square, square)
        self.assertNotIn("counts as 0", self.ann.fire(0, 1).task)

    def test_the_third_identical_refused_shot_gets_a_task(self):
        replies = self.ann.fire_at([(7, 7)] * 4)
        self.assertEqual(kinds(replies), ["ERROR", "ERROR", "TASK", "TASK"])
        self.assertIn("off the board", replies[2].task)
        self.assertEqual((replies[2].HasField("hit"), replies[2].hit), (True, False))
        self.assertEqual(replies[2].image, HIDDEN_IMAGE)

    def test_the_third_identical_shot_outside_a_game_gets_a_task(self):
        replies = self.rig.named("bob").fire_at([(1, 1)] * 3)
        self.assertEqual(kinds(replies), ["ERROR", "ERROR", "TASK"])
        self.assertIn("not in a game", replies[2].task)

    def test_anything_between_refused_shots_restarts_the_count(self):
        for between in (shot(8, 8), shot(1, 1), LEADER, frame(b"\xff")):
            self.ann.ask(NEW)
            self.ann.fire_at([(7, 7)] * 2)
            self.ann.ask(between)
            self.assertEqual(kinds(self.ann.fire_at([(7, 7)] * 2)), ["ERROR", "ERROR"])

    def test_a_board_that_is_not_square(self):
        self.use_server(board=read_board(b"xxxxxx.\nxxxxxx."))
        bob = self.rig.playing("bob")
        self.assertEqual(bob.fire(1, 6).image, "XXXXXXX\nXXXXXX \n")
        self.assert_error(bob.fire(2, 0), "rows run 0-1 and columns 0-6")

    def test_a_reply_longer_than_127_bytes(self):
        self.use_server(board=Board(26, 26, BOARD.ship_cells))
        self.assertEqual(self.rig.named("bob").ask(NEW).image, ("X" * 26 + "\n") * 26)


class QuitTests(CoopTestCase):
    def test_bye_then_close_and_nothing_after_it_is_served(self):
        ann = self.rig.playing("ann")
        self.assertEqual(ann.ask(QUIT + shot(0, 0)).message, "Goodbye, ann!")
        self.assertTrue(ann.closed)
        self.assertEqual(self.rig.coop.game.shots, [])


class StreamTests(CoopTestCase):
    SESSION = b"".join([delimited(name="ann"), NEW, *(shot(*each) for each in SHIPS), LEADER, QUIT])

    def test_a_session_split_at_every_offset(self):
        expected = ["GREETING", *["TASK"] * 12, "WON", "LEADER", "BYE"]
        for offset in range(len(self.SESSION)):
            client = self.rig.connect()
            client.write(self.SESSION[:offset])
            client.write(self.SESSION[offset:])
            self.assertEqual(kinds(client.heard()), expected)

    def test_a_frame_cut_off_by_a_disconnect_fires_nothing(self):
        for length in range(1, len(shot(0, 0))):
            ann = self.rig.playing("ann")
            ann.write(shot(0, 0)[:length])
            ann.vanish()
        self.assertEqual(self.rig.coop.game.shots, [])
