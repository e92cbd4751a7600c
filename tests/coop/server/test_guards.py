"""Nothing that a client does hurts another, or the data."""

from twisted.internet.address import IPv4Address

from battle.coop.server import limits
from battle.wire.framing import frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.sender import MAX_BACKLOG_BYTES
from tests.coop.server.rig import SHIPS, WATER, CoopTestCase
from tests.coop.server.speaker import LEADER, NEW, delimited, kinds, parse_responses, shot

# Addresses set aside for documentation. They only ever label fake transports.
HERE, THERE = "192.0.2.1", "192.0.2.2"


class BadRequestTests(CoopTestCase):
    def test_each_gets_an_error_with_its_cause_and_stores_nothing(self):
        for data, cause in [
            (frame(b"\x08\x05"), "Unknown operation 5"),
            (frame(b"\x08\x05\x12\x03ann"), "Unknown operation 5"),
            (frame(b"\x0a\x01x"), "Unknown operation."),
            (frame(b""), "empty"),
            (frame(b"\xff\xff"), "not a protobuf"),
            (delimited(row=1, column=1), "no operationType"),
            (delimited(operationType=Request.NAME), "blank"),
            (delimited(name="  "), "blank"),
            (delimited(name="a" * 33), "too long"),
            (frame(b"\x12\x02\xff\xfe"), "not valid UTF-8"),
            (delimited(name="\x1b[2J"), "U+001B"),
            (delimited(name="a\nb"), "U+000A"),
            (delimited(name="a\u202eb"), "U+202E"),
        ]:
            client = self.rig.connect()
            self.assert_error(client.ask(data), cause)
            self.assertFalse(client.closed)
        self.rig.clock.advance(1)
        self.assertEqual(list(self.rig.directory.iterdir()), [])

    def test_after_a_greeting_errors_never_close(self):
        ann = self.rig.playing("ann")
        for _ in range(30):
            self.assert_error(ann.ask(frame(b"\x08\x05")), "Unknown operation")
        self.assertTrue(ann.fire(*SHIPS[0]).hit)

    def test_an_oversized_length_or_endless_varint_closes_at_once(self):
        for data, cause in [(b"\x81\x20", "4,097 bytes"), (b"\x80" * 5, "varint")]:
            client = self.rig.connect()
            self.assert_error(client.ask(data), cause)
            self.assertTrue(client.closed)

    def test_the_largest_request_is_still_read(self):
        self.assert_error(self.rig.connect().ask(frame(b"\x12\xfd\x1f" + b"a" * 4093)), "too long")

    def test_errors_repeat_why_the_name_was_refused_and_the_tenth_closes(self):
        client = self.rig.connect()
        client.name("a" * 33)
        for request in [NEW, LEADER, *[shot(1, 1)] * 7]:
            self.assertFalse(client.closed)
            self.assert_error(client.ask(request), "too long")
        self.assertTrue(client.closed)

    def test_a_good_name_may_follow_a_refused_one(self):
        client = self.rig.connect()
        client.name("")
        self.assertEqual(kinds([client.name("ann")]), ["GREETING"])
        self.assertNotIn("blank", client.fire(0, 0).message)


class TurnTests(CoopTestCase):
    def answered_in_one_turn(self, client, flood):
        client.write(flood)
        return len(parse_responses(client.transport.value()))

    def test_a_flood_is_served_a_turn_at_a_time_and_not_read_meanwhile(self):
        ann = self.rig.playing("ann")
        self.assertEqual(self.answered_in_one_turn(ann, NEW * 100), limits.REQUESTS_PER_TURN)
        self.assertEqual(ann.transport.producerState, "paused")
        self.assertEqual(len(ann.heard()), 100)
        self.assertEqual(ann.transport.producerState, "producing")

    def test_a_costly_request_ends_the_turn(self):
        for flood in (LEADER * 5, b"".join(shot(*square) for square in WATER[:5])):
            self.assertEqual(self.answered_in_one_turn(self.rig.playing("ann"), flood), 1)


class SlowReaderTests(CoopTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.rig.playing("ann")
        self.producer = self.ann.transport.producer
        self.producer.pauseProducing()

    def test_it_is_not_read_from_until_it_catches_up(self):
        self.ann.write(LEADER)
        self.assertEqual((self.ann.heard(), self.ann.transport.producerState), ([], "paused"))
        self.producer.resumeProducing()
        self.assertEqual(kinds(self.ann.heard()), ["LEADER"])
        self.rig.clock.advance(limits.STALLED_SECONDS * 2)
        self.assertFalse(self.ann.closed)

    def test_it_is_dropped_in_time(self):
        self.rig.clock.advance(limits.STALLED_SECONDS - 1)
        self.assertFalse(self.ann.closed)
        self.rig.clock.advance(1)
        self.assertTrue(self.ann.transport.disconnected)
        self.assertEqual(self.rig.coop.players, {})

    def test_its_backlog_is_bounded(self):
        for _ in range(3):
            self.producer.send(bytes(MAX_BACKLOG_BYTES // 2))
        self.assertTrue(self.ann.transport.disconnected)
        self.assertEqual(len(self.ann.transport.value()), MAX_BACKLOG_BYTES)


class TimeLimitTests(CoopTestCase):
    def test_time_to_send_name_is_not_extended_by_junk(self):
        for proxied in (False, True):
            self.use_server(name_seconds=10)
            client = self.rig.connect(proxied=proxied)
            self.rig.clock.advance(9)
            client.ask(LEADER)
            self.rig.clock.advance(1)
            self.assert_error(client.read(), "No valid NAME came in 10 seconds")
            self.assertTrue(client.closed)

    def test_idle_time_restarts_with_a_whole_request(self):
        self.use_server(idle_seconds=10)
        ann = self.rig.playing("ann")
        self.rig.clock.advance(9)
        ann.ask(LEADER)
        self.rig.clock.advance(9)
        ann.write(b"\x05")
        self.assertFalse(ann.closed)
        self.rig.clock.advance(1)
        self.assert_error(ann.read(), "idle for 10 seconds")

    def test_a_close_that_does_not_finish_is_cut(self):
        client = self.rig.connect()
        client.write(b"\xff" * 5)
        self.assertFalse(client.transport.disconnected)
        self.rig.clock.advance(limits.CLOSING_SECONDS)
        self.assertTrue(client.transport.disconnected)


class CountLimitTests(CoopTestCase):
    def test_connections_in_all(self):
        self.use_server(max_connections=2)
        first, _, refused = (self.rig.connect() for _ in range(3))
        self.assert_error(refused.ask(delimited(name="cy")), "server is full")
        self.assertTrue(refused.closed)
        first.vanish()
        self.assertEqual(kinds([self.rig.connect().name("dee")]), ["GREETING"])

    def test_only_so_many_refused_connections_linger(self):
        self.use_server(max_connections=1)
        clients = [self.rig.connect() for _ in range(limits.MAX_LINGERING_REFUSALS + 2)]
        self.assertEqual([client.transport.disconnected for client in clients[-2:]], [False, True])

    def test_connections_per_address_with_loopback_exempt(self):
        self.use_server(connections_per_address=1)
        first = self.rig.connect(HERE)
        self.assert_error(self.rig.connect(HERE).read(), "from your address")
        others = [self.rig.connect(host) for host in (THERE, "127.0.0.1", "127.0.0.1")]
        first.vanish()
        self.assertFalse(any(client.closed for client in [*others, self.rig.connect(HERE)]))

    def test_behind_a_proxy_the_real_address_counts_even_if_it_stays_silent(self):
        self.use_server(connections_per_address=1)
        clients = [self.rig.connect(THERE, proxied=True) for _ in range(3)]
        self.rig.clock.advance(1)
        for client in clients:
            client.transport.peerAddr = IPv4Address("TCP", HERE, 1)
        self.assertEqual(kinds([clients[0].name("ann")]), ["GREETING"])
        self.assert_error(clients[1].name("bob"), "from your address")
        self.rig.clock.advance(1)
        self.assert_error(clients[2].read(), "from your address")

    def test_new_names_per_address(self):
        self.use_server(names_per_address=1)
        self.rig.named("ann", host=HERE)
        self.assert_error(self.rig.connect(HERE).name("bob"), "Too many new names")
        allowed = [(HERE, "ann"), (THERE, "cy"), ("127.0.0.1", "dee"), ("127.0.0.1", "eve")]
        replies = [self.rig.connect(host).name(name) for host, name in allowed]
        self.rig.clock.advance(limits.NEW_NAMES_SECONDS)
        replies.append(self.rig.connect(HERE).name("bob"))
        self.assertEqual(kinds(replies), ["GREETING"] * 5)

    def test_a_full_leaderboard_forgets_the_longest_unseen_name_without_a_win(self):
        self.use_server(max_names=3)
        self.rig.playing("winner").fire_at(SHIPS)
        for name in ("regular", "junk", "regular", "newcomer"):
            self.rig.named(name)
        self.rig.clock.advance(1)
        self.assertEqual(set(self.rig.saved()), {"winner", "regular", "newcomer"})

    def test_a_name_forgotten_in_mid_game_still_gets_its_win(self):
        self.use_server(max_names=1)
        ann = self.rig.playing("ann")
        self.rig.named("junk")
        self.assertEqual([entry.name for entry in ann.ask(LEADER).leader], ["junk"])
        ann.fire_at(SHIPS)
        self.assertEqual(self.rig.saved()["ann"], (1, 1))

    def test_a_leaderboard_full_of_winners_refuses_a_new_name(self):
        self.use_server(max_names=1)
        self.rig.playing("ann").fire_at(SHIPS)
        self.assert_error(self.rig.connect().name("bob"), "leaderboard is full")
