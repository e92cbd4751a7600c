"""Players, rooms, pairing, chat, spectators and the list of rooms."""

from battle.matches.lobby import listing
from battle.matches.lobby.listing import MAX_LISTED
from battle.matches.lobby.lobby import REMARKS
from battle.matches.lobby.session import MAX_WAITING_REQUESTS
from battle.matches.matchmaking import passwords
from battle.matches.matchmaking.connections import MAX_CONNECTIONS_PER_PLAYER
from battle.matches.rooms.chat import KEPT_LINES, MAX_CHAT_LENGTH
from battle.matches.rooms.publisher import MINOR_NEWS_SECONDS
from battle.matches.rooms.transitions import MAX_SPECTATORS
from battle.wire.generated import rooms_pb2 as pb
from tests.matches.rooms.harness import RoomsTestCase

FAR, ELSEWHERE = "203.0.113.7", "203.0.113.8"


def names(client):
    return [seat["name"] for seat in client.room["seats"]]


def said(client):
    return [line["text"] for line in client.room["chat"]]


class PlayerTests(RoomsTestCase):
    def test_a_name_gets_a_token_which_resumes_under_the_latest_name(self):
        ann = self.world.player(" ann\r\n")
        released = {"token": ann.token, "name": "ann", "seated": False}
        self.assertLessEqual(released.items(), ann.latest("welcome").items())
        self.assertEqual(ann.send(rename={"name": "Anne"})[0]["profile"]["name"], "Anne")
        ann.hang_up()
        (reply,) = self.world.connect().send(hello={"token": f" {ann.token}\n", "name": "x"})
        self.assertEqual(reply["welcome"]["name"], "Anne")
        self.assertNotEqual(self.world.player("Anne").token, ann.token)

    def test_hello_comes_first_and_once(self):
        client = self.world.connect()
        self.assertEqual(client.refusal(quickMatch={}), "hello_first")
        self.assertEqual(client.refusal(hello={"token": "made up"}), "unknown_token")
        self.assertEqual(client.refusal(hello={"name": "a\x1b[2J"}), "bad_name")
        self.assertEqual(client.send(ping={}), [{"pong": {}}])
        client.send(hello={"name": "ann"})
        self.assertEqual(client.refusal(hello={"name": "bob"}), "already_greeted")

    def test_every_request_about_rooms_is_answered_even_when_empty(self):
        kinds = {field.json_name for field in pb.ClientMessage.DESCRIPTOR.fields}
        for kind in kinds - {"joinCoop", "fireCoop"}:
            self.assertTrue(self.world.player().send(**{kind: {}}), kind)

    def test_pipelined_requests_are_answered_in_order(self):
        client = self.world.connect()
        client.post(hello={"name": "ann"})
        client.post(createRoom={"password": "slow"})
        client.post(resign={})
        client.post(getProfile={})
        replies = client.send(ping={})
        kinds = ["welcome", "room", "error", "profile", "pong"]
        self.assertEqual([next(iter(reply)) for reply in replies], kinds)

    def test_too_long_a_pipeline_is_cut(self):
        ann = self.world.player()
        ann.post(createRoom={"password": "slow"})
        for _ in range(MAX_WAITING_REQUESTS):
            ann.post(ping={})
        self.assertFalse(ann.dropped)
        ann.post(ping={})
        self.assertTrue(ann.dropped)

    def test_a_connection_that_goes_in_mid_request_leaves_nothing_behind(self):
        ann, tab = self.world.player(), self.world.connect()
        ann.post(createRoom={"password": "slow"})
        ann.session.close()
        tab.post(hello={"token": ann.token})
        tab.hang_up()
        self.assertEqual(
            (self.world.lobby.directory.rooms, self.world.lobby.connections.players), ({}, {})
        )

    def test_a_fault_in_the_server_is_logged_and_the_connection_goes_on(self):
        ann = self.world.player()
        self.patch(self.world.lobby.matchmaker, "find", lambda _: 1 / 0)
        self.assertEqual(ann.refusal(joinRoom={}), "server_error")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertEqual(ann.send(ping={}), [{"pong": {}}])

    def test_new_players_are_limited_by_address_but_not_on_loopback(self):
        world = self.make_world(new_players_per_address=2)
        admitted = [bool(world.player(address=at).token) for at in [FAR] * 3 + [None] * 3]
        self.assertEqual(admitted, [True, True, False, True, True, True])

    def test_a_player_has_only_so_many_connections(self):
        ann = self.world.player()
        tabs = [self.world.resume(ann) for _ in range(MAX_CONNECTIONS_PER_PLAYER)]
        self.assertEqual([bool(tab.token) for tab in tabs[-2:]], [True, False])


class WaitingRoomTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.player("ann"), self.world.player("bob")
        self.ann.send(createRoom={"rules": " Classic "})

    def test_a_code_has_no_look_alikes_and_ignores_case_and_spaces(self):
        code = self.ann.code
        self.assertRegex(code, r"^[^0O1IL5S8B]{6}$")
        self.bob.send(joinRoom={"code": f" {code[:3].lower()}\u00a0{code[3:]}\r\n"})
        self.assertEqual(names(self.ann), ["ann", "bob"])

    def test_the_match_starts_when_both_are_ready(self):
        self.ann.send(ready={})
        self.ann.send(ready={"off": True})
        self.bob.send(joinRoom={"code": self.ann.code})
        self.bob.send(ready={})
        self.assertEqual((self.ann.room["phase"], self.ann.opponent["ready"]), ("WAITING", True))
        self.ann.send(ready={})
        self.assertEqual(self.bob.room["phase"], "PLAYING")

    def test_refusals(self):
        self.bob.send(joinRoom={"code": self.ann.code})
        cat = self.world.player("cat")
        self.assertEqual(cat.refusal(joinRoom={"code": self.ann.code}), "room_full")
        self.assertEqual(cat.refusal(joinRoom={"code": "000000"}), "no_such_room")
        self.assertEqual(cat.refusal(createRoom={"rules": "chess"}), "unknown_rules")
        self.assertEqual(self.ann.refusal(rematch={}), "wrong_phase")

    def test_a_token_holds_one_seat(self):
        tab = self.world.resume(self.ann)
        self.bob.send(createRoom={})
        for request in ("createRoom", "quickMatch", "playBot"):
            self.assertEqual(tab.refusal(**{request: {}}), "already_seated")
        self.assertEqual(tab.refusal(joinRoom={"code": self.bob.code}), "already_seated")
        tab.send(joinRoom={"code": self.ann.code})
        self.assertEqual(names(tab), ["ann"])

    def test_the_guest_inherits_the_room_which_closes_when_empty(self):
        code = self.ann.code
        self.bob.send(joinRoom={"code": code})
        self.bob.send(say={"text": "only for ann"})
        self.assertEqual(self.ann.send(leave={}), [{"left": {"reason": "left"}}])
        self.assertEqual((self.bob.seat, names(self.bob), said(self.bob)), (0, ["bob"], []))
        self.bob.send(leave={})
        self.assertEqual(self.ann.refusal(joinRoom={"code": code}), "no_such_room")

    def test_an_absent_host_keeps_the_seat_until_the_room_has_idled_for_600_seconds(self):
        self.ann.hang_up()
        self.world.wait(599)
        self.bob.send(joinRoom={"code": self.ann.code})
        self.assertTrue(self.bob.opponent["away"])
        self.assertNotIn("forfeitInMs", self.bob.opponent)
        self.world.wait(599)
        self.assertEqual(names(self.bob), ["ann", "bob"])
        self.world.wait(2)
        self.assertEqual(self.bob.heard[-1], {"left": {"reason": "idle"}})

    def test_a_finished_room_goes_after_300_seconds_or_is_left_for_another(self):
        cat, dan = self.world.pair()
        cat.send(resign={})
        cat.send(createRoom={})
        self.world.wait(299)
        self.assertTrue(dan.opponent["left"])
        self.world.wait(2)
        self.assertEqual((dan.room, cat.room["phase"]), (None, "WAITING"))

    def test_rooms_are_limited_by_address_by_the_hour_and_in_all(self):
        world = self.make_world(rooms_per_address=1, matches_per_address=3, max_rooms=3)
        ann, bob = world.player(address=FAR), world.player(address=FAR)
        ann.send(createRoom={})
        self.assertEqual(bob.refusal(createRoom={}), "too_many_rooms")
        ann.send(leave={})
        bob.send(playBot={})
        for _ in range(2):
            bob.send(resign={})
            (reply,) = bob.send(rematch={})
        self.assertEqual(reply["error"]["code"], "too_many_rooms")
        for _ in range(2):
            self.assertIn("room", world.player().send(createRoom={})[0])
        self.assertEqual(world.player().refusal(createRoom={}), "server_full")

    def test_the_rooms_that_a_lesson_has_walked_away_from_give_way_to_the_next(self):
        world = self.make_world(rooms_per_address=2)
        stays, gone, ann, bob = (world.player(address=FAR) for _ in range(4))
        for pupil in (stays, gone):
            pupil.send(playBot={})
        gone.hang_up()
        self.assertIn("room", ann.send(playBot={})[0])
        self.assertEqual(bob.refusal(playBot={}), "too_many_rooms")
        self.assertEqual((stays.room["phase"], world.resume(gone).room), ("PLAYING", None))

    def test_a_finished_room_that_one_has_left_is_not_called_full(self):
        cat, _ = self.world.pair()
        code = cat.code
        cat.send(leave={})
        (reply,) = self.bob.send(joinRoom={"code": code})
        self.assertIn("is over", reply["error"]["message"])
        self.assertEqual(cat.latest("profile")["matches"][0]["room"], code)


class GuestTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.eve, self.bob = (self.world.player(name) for name in ("ann", "eve", "bob"))
        self.ann.send(createRoom={})
        self.key = {"code": self.ann.code}
        self.ann.send(say={"text": "for anyone"})
        self.eve.send(joinRoom=self.key)

    def test_a_mute_and_the_chat_outlast_the_guest_and_the_next_reads_none_of_theirs(self):
        self.ann.send(say={"text": "for eve"})
        self.eve.send(say={"text": "rude"})
        self.ann.send(mute={})
        self.eve.send(leave={})
        self.eve.send(joinRoom=self.key)
        self.eve.send(say={"text": "rude again"})
        self.assertEqual(
            (self.ann.room["muted"], said(self.ann)), (True, ["for anyone", "for eve"])
        )
        self.eve.send(leave={})
        self.bob.send(joinRoom=self.key)
        self.assertEqual((self.ann.room["muted"], said(self.bob)), (False, ["for anyone"]))

    def test_a_mute_outlasts_the_seat_of_whoever_set_it(self):
        self.ann.send(say={"text": "rude"})
        self.eve.send(mute={})
        self.eve.hang_up()
        self.world.wait(30)
        eve = self.world.resume(self.eve)
        eve.send(joinRoom=self.key)
        self.assertEqual((eve.room["muted"], said(eve), self.ann.room["muted"]), (True, [], False))

    def test_a_room_can_be_looked_for_without_entering_it(self):
        self.assertEqual(self.bob.send(peekRoom={"code": self.ann.code.lower()}), [])
        self.assertEqual(self.bob.refusal(peekRoom={"code": "222222"}), "no_such_room")

    def test_muting_an_empty_seat_mutes_whoever_takes_it(self):
        self.eve.send(leave={})
        self.ann.send(mute={})
        self.bob.send(joinRoom=self.key)
        self.bob.send(say={"text": "hello"})
        self.assertEqual((self.ann.room["muted"], said(self.ann)), (True, ["for anyone"]))

    def test_a_guest_who_stays_away_loses_the_seat(self):
        self.eve.hang_up()
        self.world.wait(29)
        self.assertEqual(self.bob.refusal(joinRoom=self.key), "room_full")
        self.world.wait(1)
        self.bob.send(joinRoom=self.key)
        self.assertEqual(
            (names(self.ann), self.world.resume(self.eve).room), (["ann", "bob"], None)
        )

    def test_only_the_host_removes_a_guest_who_stays_out_through_a_restart(self):
        self.assertEqual(self.eve.refusal(removeGuest={}), "wrong_phase")
        self.ann.send(removeGuest={})
        self.assertEqual(
            (self.eve.latest("left"), names(self.ann)), ({"reason": "removed"}, ["ann"])
        )
        self.world.crash()
        self.assertEqual(self.world.resume(self.eve).refusal(joinRoom=self.key), "removed")

    def test_nobody_is_removed_from_a_match(self):
        for client in (self.ann, self.eve):
            client.send(ready={})
        self.assertEqual(self.ann.refusal(removeGuest={}), "wrong_phase")


class PrivateRoomTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.world.player("ann")
        self.ann.send(createRoom={"password": "caf\u00e9"})

    def attempt(self, password, address=None, request="joinRoom"):
        client = self.world.player(address=address)
        (reply,) = client.send(**{request: {"code": self.ann.code, "password": password}})
        return reply["error"]["code"] if "error" in reply else "in"

    def test_only_its_password_lets_anybody_join_or_watch(self):
        for request in ("watchRoom", "joinRoom"):
            tried = [
                self.attempt(each, request=request) for each in ("", "Caf\u00e9", "cafe\u0301 ")
            ]
            self.assertEqual(tried, ["password_needed", "wrong_password", "in"])

    def test_it_is_unlisted_and_its_password_is_not_stored(self):
        self.assertEqual(self.world.player().send(watchLobby={})[0]["lobby"]["rooms"], [])
        self.assertNotIn("caf\\u00e9", "".join(self.world.database.connection.iterdump()))

    def test_a_guesser_is_stopped_without_keeping_classmates_out(self):
        eve, key = self.world.player("eve", FAR), {"code": self.ann.code, "password": "guess"}
        tried = [eve.refusal(joinRoom=key) for _ in range(20)]
        self.assertEqual(tried, ["wrong_password"] * 5 + ["too_many_attempts"] * 15)
        self.assertEqual(eve.refusal(joinRoom=key | {"password": "caf\u00e9"}), "too_many_attempts")
        self.assertEqual(self.attempt("caf\u00e9", FAR), "in")

    def test_new_names_do_not_speed_a_guesser_up_or_keep_the_guest_out(self):
        tried = [self.attempt("guess", FAR) for _ in range(130)]
        self.assertEqual(tried.count("wrong_password"), passwords.GUESSES_PER_ADDRESS[0])
        self.assertEqual(self.attempt("caf\u00e9", FAR), "too_many_attempts")
        self.assertEqual(self.attempt("caf\u00e9", ELSEWHERE), "in")

    def test_a_class_gives_the_password_at_once_for_the_price_of_one_hash(self):
        pupils = [self.world.player("pupil", FAR) for _ in range(150)]
        self.patch(passwords, "MAX_WAITING_HASHES", 1)
        for pupil in pupils:
            pupil.post(watchRoom={"code": self.ann.code, "password": "caf\u00e9"})
        self.world.settle()
        self.assertEqual({pupil.code for pupil in pupils}, {self.ann.code})

    def test_guesses_from_many_addresses_are_limited_too_even_all_at_once(self):
        guessers = [self.world.player(address=f"203.0.113.{n}") for n in range(130)]
        for each in guessers:
            each.post(joinRoom={"code": self.ann.code, "password": "guess"})
        self.world.settle()
        tried = [each.latest("error")["code"] for each in guessers]
        self.assertEqual(tried.count("wrong_password"), passwords.GUESSES_PER_ROOM[0])

    def test_somebody_in_a_match_is_asked_for_the_password_before_their_seat(self):
        bob, _ = self.world.battle()
        tried = [
            bob.refusal(joinRoom={"code": self.ann.code, "password": password})
            for password in ("", "guess", "caf\u00e9")
        ]
        self.assertEqual(tried, ["password_needed", "wrong_password", "already_seated"])

    def test_a_blank_or_endless_password_is_refused(self):
        for password in ("  ", "x" * (passwords.MAX_PASSWORD_LENGTH + 1)):
            refusal = self.world.player().refusal(createRoom={"password": password})
            self.assertEqual(refusal, "bad_password")

    def test_only_so_many_hashes_wait(self):
        self.patch(passwords, "MAX_WAITING_HASHES", 1)
        bob, cat = self.world.player(), self.world.player()
        bob.post(createRoom={"password": "one"})
        self.assertEqual(cat.refusal(createRoom={"password": "two"}), "busy")

    def test_a_room_that_closes_during_the_check_is_not_entered(self):
        bob = self.world.player()
        bob.post(joinRoom={"code": self.ann.code, "password": "caf\u00e9"})
        self.ann.send(leave={})
        self.assertEqual(bob.latest("error")["code"], "no_such_room")


class QuickMatchTests(RoomsTestCase):
    def queue(self, name, rules="classic"):
        client = self.world.player(name)
        client.send(quickMatch={"rules": rules})
        return client

    def test_it_pairs_the_next_two_who_want_the_same_rules(self):
        ann, bob, cat, dan = map(self.queue, "abcd", ["classic", "russian", "classic", "classic"])
        self.assertEqual([names(each) for each in (ann, bob, dan)], [["a", "c"], ["b"], ["d"]])
        self.assertEqual(cat.room["phase"], "PLAYING")

    def test_a_token_is_never_paired_with_itself(self):
        tab = self.world.resume(self.queue("ann"))
        tab.send(quickMatch={"rules": "classic"})
        self.assertEqual(names(tab), ["ann"])

    def test_somebody_who_is_away_is_passed_over_and_paired_on_return(self):
        ann = self.queue("ann")
        ann.hang_up()
        bob = self.queue("bob")
        self.assertEqual(names(bob), ["bob"])
        self.assertEqual(names(self.world.resume(ann)), ["bob", "ann"])
        self.assertEqual(list(self.world.lobby.directory.rooms), [bob.code])


class ChatTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()

    def test_a_line_stays_text_on_one_line(self):
        self.ann.send(say={"text": " <b>A&B</b>\r\n\x1b[2J\u202e "})
        self.assertEqual(said(self.bob), ["<b>A&B</b> \ufffd[2J\ufffd"])
        self.assertEqual(
            [each.room["chat"][0]["yours"] for each in (self.ann, self.bob)], [True, False]
        )

    def test_length_and_rate_are_limited_across_tabs(self):
        for text in (" ", "x" * (MAX_CHAT_LENGTH + 1)):
            self.assertEqual(self.ann.refusal(say={"text": text}), "bad_chat")
        for _ in range(REMARKS):
            self.ann.send(say={"text": "x" * MAX_CHAT_LENGTH})
        self.assertEqual(self.world.resume(self.ann).refusal(say={"text": "more"}), "too_fast")
        self.assertEqual(len(said(self.bob)), REMARKS)

    def test_only_the_latest_lines_are_kept(self):
        self.ann.send(resign={})
        for number in range(KEPT_LINES + 1):
            self.ann.send(say={"text": str(number)})
            self.world.wait(2)
        self.assertEqual(said(self.world.resume(self.bob)), said(self.bob)[1:])

    def test_muting_hides_the_other_until_it_is_lifted(self):
        self.ann.send(say={"text": "before"})
        self.ann.miss(self.bob)
        self.bob.send(mute={})
        self.bob.miss(self.ann)
        self.assertEqual((self.bob.room["muted"], self.ann.room["muted"]), (True, False))
        self.ann.send(say={"text": "during"})
        self.bob.send(say={"text": "mine"})
        self.assertEqual((said(self.bob), said(self.world.resume(self.bob))), (["mine"], ["mine"]))
        self.bob.send(mute={"off": True})
        self.assertEqual(said(self.bob), ["before", "during", "mine"])


class SpectatorTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()
        self.ann.send(say={"text": "between us"})
        self.eve = self.world.spectator(self.ann.code)

    def test_a_spectator_follows_the_match_but_cannot_act_or_read_the_chat(self):
        self.ann.miss(self.bob)
        self.bob.send(say={"text": "still between us"})
        self.assertEqual(self.eve.match["log"], self.ann.match["log"])
        self.assertEqual((said(self.eve), "you" in self.eve.room), ([], False))
        for request in ("say", "move", "resign", "suggest"):
            self.assertEqual(self.eve.refusal(**{request: {}}), "not_seated")

    def test_watching_ends_on_leaving_hanging_up_sitting_down_or_the_room_closing(self):
        others = [self.world.spectator(self.ann.code) for _ in range(3)]
        self.world.wait(MINOR_NEWS_SECONDS)
        self.assertEqual(self.ann.room["spectators"], 4)
        others[0].send(leave={})
        others[1].hang_up()
        self.world.resume(others[2]).send(createRoom={})
        self.world.wait(MINOR_NEWS_SECONDS)
        self.assertEqual(self.ann.room["spectators"], 1)
        self.ann.send(leave={})
        self.bob.send(leave={})
        self.assertEqual(self.eve.heard[-1], {"left": {"reason": "closed"}})
        self.assertEqual(others[2].room["phase"], "WAITING")

    def test_no_client_can_multiply_its_messages(self):
        self.ann.send(resign={})
        pest = self.world.player("pest")
        self.world.wait(1)
        heard = [len(self.eve.heard), len(self.bob.heard)]
        for _ in range(50):
            pest.send(watchRoom={"code": self.ann.code})
        self.world.wait(1)
        self.assertLessEqual(len(self.bob.heard) - heard[1], 2)
        for number in range(50):
            self.ann.post(rematch={"off": number % 2 == 0})
        self.world.wait(1)
        self.assertLessEqual(len(self.eve.heard) - heard[0], 4)
        self.assertEqual(self.eve.room["seats"], self.ann.room["seats"])
        self.assertEqual(self.bob.room["spectators"], 2)

    def test_a_spectator_who_sits_down_is_shown_only_the_seats_view(self):
        host = self.world.player()
        host.send(createRoom={"rules": "gomoku"})
        self.eve.send(watchRoom={"code": host.code})
        self.world.wait(1)
        self.eve.send(joinRoom={"code": host.code})
        self.world.wait(1)
        self.assertEqual((self.eve.seat, self.eve.room["spectators"]), (1, 0))

    def test_a_room_has_only_so_many(self):
        self.world.lobby.rooms.hosts[self.ann.code].room.spectators = MAX_SPECTATORS
        self.assertEqual(
            self.world.spectator(self.ann.code).latest("error")["code"], "too_many_spectators"
        )


class ListingTests(RoomsTestCase):
    def test_changes_are_pushed_together_once_a_second_until_switched_off(self):
        eve = self.world.player("eve")
        eve.send(watchLobby={})
        self.world.pair()
        self.world.player("cat").send(createRoom={})
        self.world.player("dan").send(quickMatch={})
        self.world.wait(5)
        _, lobby = [message["lobby"] for message in eve.heard if "lobby" in message]
        listed = [(room["phase"], room["names"]) for room in lobby["rooms"]]
        self.assertEqual(listed, [("WAITING", ["cat"]), ("PLAYING", ["ann", "bob"])])
        self.assertEqual(lobby["online"], 5)
        eve.send(watchLobby={"off": True})
        self.world.pair()
        self.world.wait(5)
        self.assertEqual(eve.latest("lobby"), lobby)

    def test_only_the_newest_rooms_are_listed(self):
        for number in range(MAX_LISTED + 1):
            self.world.player(str(number)).send(createRoom={})
        rooms = self.world.player().send(watchLobby={})[0]["lobby"]["rooms"]
        self.assertEqual((len(rooms), rooms[-1]["names"]), (MAX_LISTED, ["1"]))

    def test_an_absent_host_is_marked(self):
        ann, eve = self.world.player(), self.world.player()
        ann.send(createRoom={})
        self.assertFalse(eve.send(watchLobby={})[0]["lobby"]["rooms"][0]["hostAway"])
        ann.hang_up()
        self.world.wait(1)
        self.assertTrue(eve.latest("lobby")["rooms"][0]["hostAway"])

    def test_past_a_seconds_worth_of_bytes_watchers_take_turns(self):
        self.patch(listing, "REFRESH_BYTES", 2 * len('{"lobby":{"rooms":[],"online":10}}'))
        watchers = [self.world.player() for _ in range(6)]
        for watcher in watchers:
            watcher.send(watchLobby={})
        for _ in range(3):
            self.world.player()
            self.world.wait(1)
        self.assertEqual([each.latest("lobby")["online"] for each in watchers], [7, 7, 8, 8, 9, 9])
