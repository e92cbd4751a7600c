"""The handshake, the frames, and the limits on a connection."""

import codecs
import gc
import json
import weakref
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.internet.defer import Deferred

from battle.common.refusal import Refusal
from battle.web.sockets.limits import BURST_SECONDS, MAX_MESSAGE_BYTES, MAX_TOO_FAST
from battle.wire.client_messages import as_request, read_any_json, read_request
from battle.wire.envelopes import JSON, PROTOBUF, Envelope
from battle.wire.generated import rooms_pb2 as pb
from battle.wire.sender import MAX_BACKLOG_BYTES
from tests.web.frames import BINARY, CLOSE, CONTINUATION, PING, PONG, TEXT, frame
from tests.web.rooms_rig import FRIENDLY_ORIGIN, PROXY, Web, WebTestCase

FAR = "203.0.113.7"
A_PING = frame(TEXT, b'{"ping":{}}')


def codes(replies):
    return [reply.get("error", {}).get("code") or reply.get("closed") for reply in replies]


class HandshakeTests(WebTestCase):
    def test_a_foreign_origin_gets_403(self):
        for origin, status in (
            (None, 101),
            ("http://example.test", 101),
            ("https://EXAMPLE.test", 101),
            (FRIENDLY_ORIGIN, 101),
            ("https://example.test.evil.example", 403),
            ("http://example.test:8081", 403),
            ("null", 403),
        ):
            self.assertEqual(self.web.open(Origin=origin).status, status, origin)

    def test_the_first_known_subprotocol_is_chosen(self):
        self.assertIn(PROTOBUF, self.web.open(subprotocol=f"chat, {PROTOBUF}, {JSON}").head)
        self.assertIn(JSON, self.web.open(subprotocol=JSON).head)
        self.assertNotIn("Protocol:", self.web.open().head)

    def test_a_plain_request_is_told_what_this_is(self):
        reply = self.web.get("/ws")
        self.assertEqual(reply.status, 400)
        self.assertIn("Upgrade", reply.text)

    def test_connections_are_limited_by_real_address_and_in_all(self):
        web = Web(self, self.world, websockets_per_address=1, max_websockets=3)
        first = web.open(FAR)
        self.assertEqual(web.open(FAR, X_Forwarded_For="203.0.113.9").status, 429)
        self.assertEqual(web.open(PROXY, X_Forwarded_For=FAR).status, 429)
        self.assertEqual([web.open().status for _ in range(3)], [101, 101, 503])
        first.peer.leave()
        self.assertEqual(web.open(PROXY, X_Forwarded_For=FAR).status, 101)

    def test_a_failed_handshake_frees_its_place(self):
        self.assertEqual(self.web.open(Sec_WebSocket_Version=99).status, 400)
        self.assertEqual(self.web.sockets.connections, set())


class MessageTests(WebTestCase):
    def test_whatever_is_malformed_gets_an_error_and_the_connection_goes_on(self):
        socket = self.web.player()
        for payload in (
            b"",
            b"hello",
            b"[]",
            b"{}",
            b'"ping"',
            b'{"dance":{}}',
            b'{"resign":""}',
            b'{"leave":[]}',
            b'{"ready":true}',
            b'{"move":{"deploy":{"ships":[""]}}}',
            b'{"ping":{},"leave":{}}',
            b'{"say":{"text":5}}',
            b'{"say":{"text":"\\ud800"}}',
            b'{"\\ud800":{}}',
            b'{"move":{"state":1e999}}',
            b'{"move":{"fire":{"row":' + b"9" * 5000 + b"}}}",
            b'{"ping":' + b"[" * 9 + b"]" * 9 + b"}",
            b"[" * 16_000,
        ):
            self.assertEqual(codes(socket.write(frame(TEXT, payload))), ["malformed"], payload[:40])
        self.assertEqual(codes(socket.write(frame(BINARY, b"\x12\x00"))), ["malformed"])
        self.assertEqual(socket.send(ping={}), [{"pong": {}}])

    @settings(max_examples=60, derandomize=True, database=None, deadline=None)
    @given(
        st.recursive(
            st.none()
            | st.booleans()
            | st.integers()
            | st.floats()
            | st.sampled_from(["", "7", "x", "\ud800"]),
            lambda inner: (
                st.lists(inner, max_size=2)
                | st.dictionaries(
                    st.sampled_from(["state", "deploy", "ships", "row", "fire"]), inner
                )
            ),
            max_leaves=5,
        )
    )
    def test_any_json_is_a_message_or_a_refusal(self, body):
        try:
            kind, _ = read_request(json.dumps({"move": body}).encode(), binary=False)
        except Refusal as refusal:
            self.assertEqual(refusal.code, "malformed")
        else:
            self.assertEqual(kind, "move")

    def test_the_fast_path_reads_a_move_as_protobuf_itself_does(self):
        def outcome(read, *arguments):
            try:
                return read(*arguments)
            except Refusal as refusal:
                return refusal.message

        numbers = ["0", "7", "-1", "2147483648", "4294967296", "1.0", "1.5", "true", '"3"', "null"]
        moves = [
            f'{{"state":{state},"{kind}":{{"row":{row},"column":2}}{extra}}}'
            for state, row in product(numbers, numbers)
            for kind in ("fire", "stone")
            for extra in ("", ',"stone":{"row":1,"column":1}', ',"x":1')
        ]
        for text in (
            "{}",
            '{"ping":{}}',
            '{"watchLobby":{}}',
            '{"watchLobby":{"off":true}}',
            '{"watchLobby":{},"ping":{}}',
            *(f'{{"move":{move}}}' for move in moves),
            f'{{"ping":{{}},"move":{moves[0]}}}',
        ):
            plain = outcome(lambda payload: as_request(read_any_json(payload)), text.encode())
            self.assertEqual(outcome(read_request, text.encode(), False), plain, text)

    def test_frames_that_break_the_rfc_close_the_connection_with_its_code(self):
        for data, code in (
            (frame(TEXT, b'"\xff"'), 1007),
            (b"\x81\x02{}", 1002),
            (frame(CONTINUATION, b"{}"), 1002),
            (frame(TEXT, final=False) + A_PING, 1002),
            (frame(CLOSE, (1000).to_bytes(2)) + A_PING, 1000),
        ):
            self.assertEqual(self.web.open().write(data), [{"closed": code}])

    def test_a_closed_connection_and_its_room_are_freed_without_the_garbage_collector(self):
        socket = self.web.player()
        socket.send(joinCoop={})
        socket.send(playBot={})
        gc.disable()
        self.addCleanup(gc.enable)
        connection, host = socket.transport.protocol, self.world.lobby.rooms.hosts[socket.code]
        parts = [
            *map(
                weakref.ref,
                (connection, connection.session, connection._rfc, host, host.room.match),
            )
        ]
        socket.send(leave={})
        socket.peer.leave()
        del connection, host, socket.transport.protocol, socket.transport.producer
        self.world.wait(1)
        self.assertEqual([part() for part in parts], [None] * len(parts))

    def test_a_revoked_device_that_hangs_up_before_it_is_dismissed_is_no_error(self):
        token, looking = self.web.player().latest("welcome")["token"], Deferred()
        self.patch(self.world.lobby.players, "holder_of", lambda _: looking)
        socket = self.web.open()
        socket.send(hello={"token": token})
        socket.peer.leave()
        looking.callback(None)
        self.world.settle()
        self.assertEqual(self.flushLoggedErrors(), [])

    def test_json_as_people_write_it(self):
        text = codecs.BOM_UTF8 + b' {\r\n\t"get_profile": {}\r\n}\r\n'
        self.assertIn("profile", self.web.player().write(frame(TEXT, text))[0])

    def test_the_binary_subprotocol(self):
        socket = self.web.open(subprotocol=PROTOBUF)
        hello = pb.ClientMessage(hello=pb.Hello(name="ann")).SerializeToString()
        sent = frame(BINARY, hello) + frame(BINARY, b"\xff") + frame(BINARY) + A_PING
        welcome, *errors = (pb.ServerMessage.FromString(r["binary"]) for r in socket.write(sent))
        self.assertEqual(welcome.welcome.name, "ann")
        self.assertEqual([each.error.code for each in errors], ["malformed"] * 3)

    def test_a_lone_binary_frame_reads_the_same_however_it_is_split(self):
        socket = self.web.open(subprotocol=PROTOBUF)
        hello = pb.ClientMessage(hello=pb.Hello(name="ann")).SerializeToString()
        data = frame(BINARY, hello, b"\x0amsk")
        self.assertIn(b"ann", socket.write(data)[0]["binary"])
        for cut in range(1, len(data)):
            (reply,) = socket.write(data[:cut]) + socket.write(data[cut:])
            self.assertIn(b"already_greeted", reply["binary"])

    def test_what_only_looks_like_a_lone_frame_is_left_to_its_message(self):
        lookalike = frame(BINARY, b"\x12\x00")
        for opcode in (BINARY, PING):
            socket = self.web.open(subprotocol=PROTOBUF)
            socket.write(frame(opcode, lookalike)[: -len(lookalike)])
            (reply,) = socket.write(lookalike)
            self.assertIn(lookalike if opcode == PING else b"malformed", reply["binary"])

    def test_fragments_are_joined_however_the_bytes_arrive(self):
        socket = self.web.open()
        data = frame(TEXT, b'{"pi', b"mask", final=False) + frame(CONTINUATION, b'ng":{}}', b"1234")
        for byte in data:
            socket.write(bytes([byte]))
        self.assertEqual(socket.heard, [{"pong": {}}])

    def test_a_message_over_16_kib_is_refused_before_it_arrives(self):
        full = b'{"ping":{}}'.ljust(MAX_MESSAGE_BYTES)
        self.assertEqual(self.web.open().write(frame(TEXT, full)), [{"pong": {}}])
        for data in (
            frame(TEXT, full + b" ")[:8],
            frame(TEXT, full, final=False) + frame(CONTINUATION, b" "),
        ):
            socket = self.web.open()
            self.assertEqual(codes(socket.write(data)), ["too_large", 1009])
            self.world.wait(2)
            self.assertTrue(socket.transport.disconnected)

    def test_the_server_may_send_more_than_it_accepts(self):
        socket = self.web.open()
        for size in (100, 1000, 70_000):
            socket.transport.protocol.deliver(
                Envelope.refusing(Refusal("long", "x" * size)).encoded(False)
            )
            self.assertEqual(socket.catch_up()[0]["error"]["message"], "x" * size)


class LimitTests(WebTestCase):
    def test_a_flood_is_refused_and_then_closed(self):
        socket = Web(self, self.world, messages_per_second=2).open()
        burst = 2 * BURST_SECONDS
        self.assertEqual(codes(socket.write(A_PING * (burst + 1))), [None] * burst + ["too_fast"])
        self.world.wait(1)
        self.assertEqual(socket.send(ping={}), [{"pong": {}}])
        replies = socket.write(A_PING * 1000)
        self.assertEqual(codes(replies), [None] + ["too_fast"] * MAX_TOO_FAST + [1008])
        self.assertTrue(socket.peer.closed)

    def test_control_frames_and_empty_fragments_count_as_messages(self):
        unfinished = frame(TEXT, final=False)
        for flood in (frame(PING), frame(PONG), frame(CONTINUATION, final=False)):
            self.assertEqual(self.web.open().write(unfinished + flood * 1000)[-1], {"closed": 1008})

    def test_an_address_shares_one_rate(self):
        web = Web(self, self.world, messages_per_address=1)
        for host, expected in ((FAR, "too_fast"), ("127.0.0.1", None)):
            web.open(host).write(A_PING * BURST_SECONDS)
            self.assertEqual(codes(web.open(host).write(A_PING)), [expected])

    def test_a_peer_that_stops_reading_is_cut(self):
        socket = self.web.open()
        socket.transport.producer.pauseProducing()
        half = Envelope.refusing(Refusal("long", "x" * (MAX_BACKLOG_BYTES // 2)))
        for cut in (False, True):
            socket.transport.protocol.deliver(half.encoded(False))
            self.assertEqual(socket.transport.disconnected, cut)

    def test_the_server_pings_and_drops_a_peer_silent_for_90_seconds(self):
        socket = self.web.open()
        self.world.wait(40)
        socket.write(frame(PONG))
        self.world.wait(89)
        socket.catch_up()
        self.assertEqual((socket.pings, socket.transport.disconnected), (4, False))
        self.world.wait(1.1)
        self.assertTrue(socket.transport.disconnected)

    def test_a_browser_in_a_match_is_dropped_after_15_silent_seconds_but_no_program(self):
        ann, bot = self.web.player("ann", User_Agent="Mozilla/5.0"), self.web.player("thinker")
        ann.send(createRoom={"rules": "gomoku", "turnSeconds": 600})
        # Time spent waiting in silence, with nobody to wait for her, does not count.
        self.world.wait(25)
        bot.send(joinRoom={"code": ann.code})
        for _ in range(4):
            self.world.wait(9)
            ann.write(frame(PONG))
        self.world.wait(12)
        bot.catch_up()
        self.assertFalse(ann.transport.disconnected)
        self.world.wait(5.5)
        self.assertEqual((ann.transport.disconnected, bot.transport.disconnected), (True, False))

    def test_a_browser_that_went_while_it_waited_is_noticed_soon_after_its_match_begins(self):
        ann = self.web.player("ann", User_Agent="Mozilla/5.0")
        ann.send(createRoom={"rules": "gomoku"})
        self.world.wait(6)
        bob = self.web.player("bob")
        bob.send(joinRoom={"code": ann.code})
        self.world.wait(15.5)
        self.assertTrue(ann.transport.disconnected)

    def test_a_peer_who_keeps_talking_is_not_pinged(self):
        socket = self.web.open()
        for _ in range(10):
            socket.send(ping={})
            self.world.wait(10)
        socket.catch_up()
        self.assertEqual((socket.pings, socket.transport.disconnected), (0, False))

    def test_stopping_says_goodbye_and_cuts_whoever_lingers(self):
        socket = self.web.player()
        closing = Deferred.fromCoroutine(self.web.sockets.close_connections())
        self.assertEqual(socket.catch_up(), [{"closed": 1001}])
        self.world.wait(2)
        self.assertTrue(socket.transport.disconnected)
        self.assertNoResult(closing)
        socket.peer.leave()
        self.successResultOf(closing)
        self.assertEqual(len(self.world.clock.getDelayedCalls()), 1, "only the hourly sweep")
