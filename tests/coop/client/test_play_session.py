from itertools import product
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.common.text import UNSAFE_CHARACTER
from battle.coop.client import link
from battle.coop.client.link import (
    FIRST_BYTES_SECONDS,
    MAX_REPLY_BYTES,
    REPLIES_PER_TURN,
    REPLY_SECONDS,
)
from battle.coop.client.play_session import GRACE_SECONDS
from battle.coop.client.replies import MAX_LINES
from battle.coop.client.strangers import stranger_fault
from battle.wire.coop import LIVE_UPDATES_ON
from battle.wire.framing import frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Entry, Response
from tests.coop.client.fakes import FakeServer, error
from tests.coop.client.player import WINNING_SHOTS, Player

MENU = "1 Leaderboard   2 Play   3 Quit"
LIVE = Response(responseType=Response.GREETING, message=f"Welcome! {LIVE_UPDATES_ON}")


def task(news, image="XXX\nXXX\n", **fields):
    text = f"{news}\nFound 0 of 12 ship cells."
    return Response(responseType=Response.TASK, task=text, image=image, **fields)


def in_live_game():
    player = Player(attended=False).type("ann", "2")
    player.wire.send(LIVE)
    player.wire.send(task("A new game has begun."))
    player.read()
    return player


class Case(SynchronousTestCase):
    def trouble(self, player):
        return self.failureResultOf(player.finished, Refusal).value.message


class PlayingTests(Case):
    def test_the_name_is_asked_for_and_sent_with_the_wish_for_live_updates(self):
        player = Player(FakeServer()).type("  ann ")
        self.assertEqual(
            player.wire.requests, [Request(operationType=Request.NAME, name="ann", row=1, column=1)]
        )
        self.assertEqual(player.read(), f"Your name: ann\nHello ann\n\n{MENU}\nChoose: ")

    def test_a_given_name_is_not_asked_for(self):
        self.assertTrue(Player(FakeServer(), name="ann").read().startswith("Hello ann"))

    def test_the_menu_returns_after_each_game(self):
        server = FakeServer()
        player = Player(server).type("ann", *["2", *WINNING_SHOTS] * 2, "3")
        self.assertEqual(player.read().count(f"Victory!\nAll sunk.\n\n{MENU}"), 2)
        self.assertEqual(server.wins, 2)
        self.successResultOf(player.finished)

    def test_a_typo_gets_a_hint_and_sends_nothing(self):
        player = Player(FakeServer()).type("ann", "7", "2", "B", "3", "", "H1")
        self.assertEqual(player.operations, ["NAME", "NEW"])
        shown = player.read()
        for hint in ("Type 1 for", "like B3 or 2 3", "rows run A to G"):
            self.assertIn(hint, shown)

    def test_the_leaderboard_does_not_interrupt_a_game(self):
        player = Player(FakeServer()).type("ann", "2", "Leaderboard", "B3")
        self.assertEqual(player.operations, ["NAME", "NEW", "LEADER", "ROWCOL"])

    def test_each_line_waits_for_the_last_reply(self):
        player = in_live_game().type("A1", "A2")
        drained = player.session.when_drained()
        self.assertEqual(player.shots, [(0, 0)])
        player.wire.send(task("Miss at A1.", hit=False))
        self.assertEqual(player.shots, [(0, 0), (0, 1)])
        self.assertNoResult(drained)
        player.wire.send(task("Miss at A2.", hit=False))
        self.successResultOf(drained)


class RefusedNameTests(Case):
    def test_a_person_may_try_again(self):
        player = Player(name="a" * 33).type("ann")
        player.wire.send(error("Too many new names."))
        player.type("bob")
        self.assertEqual([request.name for request in player.wire.requests], ["ann", "bob"])
        self.assertRegex(player.read(), "too long.*\nYour name: ann\nToo many.*\nYour name: bob")

    def test_a_script_stops_before_its_next_line_becomes_its_name(self):
        player = Player(attended=False).type("ann", "2")
        player.wire.send(error("Too many new names."))
        self.assertEqual(self.trouble(player), "Too many new names.")
        self.assertEqual(player.operations, ["NAME"])

    def test_a_name_that_is_not_text(self):
        self.assertIn("not valid UTF-8", self.trouble(Player(attended=False, name="Ren\udce9")))


class LiveUpdateTests(Case):
    def test_a_push_is_drawn_but_answers_nothing(self):
        player = in_live_game().type("A1", "A2")
        player.wire.send(task("bob fired at B3: hit.", "XXX\nXXx\n"))
        shown = player.read()
        self.assertIn("bob fired at B3: hit.", shown)
        self.assertIn("B  ·  · [X]\nHits 1 of 12   Latest [B3]", shown)
        self.assertEqual(player.shots, [(0, 0)])

    def test_pushes_do_not_keep_a_lost_reply_waiting(self):
        player = in_live_game().type("A1")
        player.wait(REPLY_SECONDS - 1)
        player.wire.send(task("bob fired at B3: hit."))
        player.wait(1)
        self.assertIn("did not answer", self.trouble(player))

    def test_a_teammates_win_ends_the_game_and_hides_the_crossed_shots_error(self):
        player = in_live_game().type("A1", "2")
        player.wire.send(Response(responseType=Response.WON, message="bob did it."))
        self.assertEqual(player.operations[-1], "ROWCOL")
        player.wire.send(error("You are not in a game."))
        self.assertEqual(player.operations[-1], "NEW")
        shown = player.read()
        self.assertIn(f"bob did it.\n\n{MENU}", shown)
        self.assertNotIn("not in a game", shown)

    def test_any_other_error_after_a_win_is_shown(self):
        player = in_live_game()
        player.wire.send(Response(responseType=Response.WON), error("Idle for too long."))
        self.assertIn("Idle for too long.", player.read())

    def test_our_server_overrules_origin_1(self):
        player = Player(attended=False, origin=1).type("ann", "2", "A1")
        player.wire.send(LIVE)
        player.wire.send(task("A new game has begun."))
        self.assertEqual(player.shots, [(0, 0)])

    def test_words_that_come_in_both_fields_are_shown_once(self):
        player = in_live_game()
        for kind in (Response.ERROR, Response.WON):
            player.wire.send(Response(responseType=kind, task="Words.", message="Words."))
            self.assertEqual(player.read().count("Words."), 1)

    def test_a_name_cannot_confirm_live_updates(self):
        player = Player(FakeServer(hit="unset")).type(LIVE_UPDATES_ON, "2", "A1", "A2")
        self.assertEqual(player.shots, [(0, 0), (0, 1)])

    def test_our_servers_table_is_shown_once_for_its_points(self):
        player = in_live_game().type("leader")
        entries, table = [Entry(name="ann", wins=1)], "119 ann\n"
        player.wire.send(
            Response(responseType=Response.LEADER, leader=entries, message=table, image=table)
        )
        self.assertEqual(player.read().count("ann"), 1)


class LeavingTests(Case):
    def test_every_way_out_sends_quit(self):
        for lines in (["3"], ["2", "EXIT"], ["2", None], [None]):
            player = Player(FakeServer()).type("ann", *lines)
            self.assertEqual(player.operations[-1], "QUIT")
            self.assertIn("Bye.", player.read())
            self.successResultOf(player.finished)
            self.assertEqual(player.clock.getDelayedCalls(), [])

    def test_an_interrupt_waits_for_no_reply_and_plays_no_more_lines(self):
        player = in_live_game().type("A1", "A2")
        player.session.leave()
        player.session.leave()
        player.wire.send(task("Miss at A1.", hit=False))
        player.wait(GRACE_SECONDS)
        self.assertEqual(player.operations[-2:], ["ROWCOL", "QUIT"])
        self.successResultOf(player.finished)

    def test_a_silent_server(self):
        player = Player().type("ann")
        player.wait(REPLY_SECONDS)
        self.assertEqual(self.trouble(player), "sea:9099 did not answer within 10 seconds.")

    def test_a_server_that_goes_away(self):
        player = in_live_game()
        player.wire.hang_up()
        self.assertEqual(self.trouble(player), "sea:9099 closed the connection.")

    def test_a_goodbye_that_nobody_asked_for(self):
        player = in_live_game()
        player.wire.send(Response(responseType=Response.BYE, message="Closing\ndown."))
        self.assertEqual(self.trouble(player), "sea:9099 closed the connection. Closing down.")


class UntrustedServerTests(Case):
    def test_a_huge_frame_is_refused_from_its_length_alone(self):
        player = Player()
        player.wire.link.dataReceived(frame(bytes(MAX_REPLY_BYTES + 1))[:3])
        player.wire.pump()
        self.assertIn("over the limit of 1,048,576", self.trouble(player))

    def test_bytes_that_are_not_protobuf(self):
        player = Player()
        player.wire.link.dataReceived(frame(b"\xff\xff"))
        player.wire.pump()
        self.assertIn("does not speak this game's protocol", self.trouble(player))

    def test_text_that_is_not_utf8(self):
        player = Player().type("ann")
        player.wire.link.dataReceived(frame(b"\x3a\x03Hi\xff"))
        self.assertIn("Hi\ufffd\n", player.read())

    def test_text_that_the_pure_python_back_end_cannot_decode(self):
        def parse(body):
            return body.decode()

        self.patch(link, "Response", SimpleNamespace(FromString=parse))
        player = Player().type("ann")
        player.wire.link.dataReceived(frame(b"\x3a\x02\xff\xfe"))
        player.wire.pump()
        self.assertIn("not UTF-8", self.trouble(player))

    def test_other_protocols_are_named_however_a_length_is_split(self):
        for pieces, phrase in (
            ([b"HTTP/1.1 400 Bad Request\r\n"], "web port"),
            ([b"\x15\x03\x01\x00\x02\x02\x46"], "add --tls"),
            ([b"SSH-2.0-OpenSSH\r\n"], "text"),
            ([b"\xac\xed\x00\x05"], "ObjectOutputStream"),
            ([b"\0", b"\0", b"\0", b"\x02", b"\x08\x00"], "4-byte length"),
        ):
            player = Player().type("ann")
            for piece in pieces:
                player.wire.link.dataReceived(piece)
            player.wire.pump()
            self.assertIn(phrase, self.trouble(player))

    def test_a_greeting_of_any_length_is_no_other_protocol(self):
        for length, kind in product(range(300), (None, Response.GREETING)):
            greeting = Response(responseType=kind, message="a" * length).SerializeToString()
            self.assertIsNone(stranger_fault(frame(greeting)), length)

    def test_an_empty_greeting_is_taken_once_nothing_follows_it(self):
        player = Player().type("ann")
        player.wire.send(Response())
        player.wait(FIRST_BYTES_SECONDS)
        self.assertIn(MENU, player.read())

    def test_one_reply_cannot_fill_the_scrollback(self):
        player = Player()
        player.wire.send(error("a" * 9999 + "\nb" * 9999))
        shown = player.read()
        self.assertEqual((shown.count("a" * 400), shown.count("b")), (1, MAX_LINES - 1))

    def test_a_flood_takes_turns_with_the_keyboard(self):
        player = Player()
        player.wire.link.dataReceived(frame(error("Spam.").SerializeToString()) * 100)
        self.assertEqual(player.read().count("Spam."), REPLIES_PER_TURN)
        player.wait(0)
        self.assertEqual(player.read().count("Spam."), 100 - REPLIES_PER_TURN)

    def test_markup_stays_text(self):
        player = Player(FakeServer()).type("[/b][red]:smile:", "1")
        self.assertEqual(player.read().count("[/b][red]:smile:"), 3)

    hostile = st.text("Xx .\n\r\t\x1b\x07\x9b\u202e[]山\u0301", max_size=30)
    responses = st.builds(
        Response,
        responseType=st.sampled_from(Response.ResponseType.values()),
        task=hostile,
        message=hostile,
        image=hostile,
        hit=st.none() | st.booleans(),
        leader=st.lists(st.builds(Entry, name=hostile), max_size=2),
    )

    @given(st.lists(responses | st.sampled_from(["1", "2", "A1", "B2", LIVE]), max_size=12))
    def test_no_replies_crash_it_hang_it_or_drive_the_terminal(self, events):
        player = Player().type("ann")
        for event in events:
            (player.type if isinstance(event, str) else player.wire.send)(event)
        player.type(None)
        for _ in range(len(events) + 2):
            player.wait(REPLY_SECONDS)
        ending = self.successResultOf(player.finished.addErrback(lambda why: why.value.message))
        self.assertNotRegex(player.read().replace("\n", "") + (ending or ""), UNSAFE_CHARACTER)
