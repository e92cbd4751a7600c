import inspect
import re
from ipaddress import ip_network

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.internet.testing import AccumulatingProtocol
from twisted.protocols.policies import WrappingFactory
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.http import HTTPChannel
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from battle.web.app import new_app
from battle.web.channel import GuardedChannel
from battle.web.forwarding import real_address
from battle.web.limits import (
    KEEP_ALIVE_SECONDS,
    LINGER_SECONDS,
    MAX_BODY_BYTES,
    MAX_LINGERING,
    RATE_SECONDS,
    REPLY_SECONDS,
    SPARE_SECONDS,
    WebLimits,
)
from battle.web.replies import text_reply
from battle.web.site import GuardedSite, client_address
from tests.web.peer import Peer

ANN, BOB, PROXY = "192.0.2.1", "192.0.2.2", "198.51.100.1"
PROXIES = [ip_network("198.51.100.0/24")]
GET = b"GET /whoami HTTP/1.1\r\nHost: x\r\n\r\n"


class Upgrade(Resource):
    def render(self, request):
        request.channel.hand_over(AccumulatingProtocol())
        return NOT_DONE_YET


class SiteCase(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.site = self.make_site()

    def make_site(self, **limits):
        app = new_app()
        routes = {
            "/whoami": lambda request: text_reply(request, client_address(request)),
            "/size": lambda request: text_reply(request, str(len(request.content.read()))),
            "/broken": lambda request: 1 / 0,
            "/never": lambda request: Deferred(),
            "/upgrade": lambda request: Upgrade(),
        }
        for path, route in routes.items():
            app.route(path, endpoint=path, methods=["POST" if path == "/size" else "GET"])(route)
        return GuardedSite(self.clock, app.resource(), WebLimits(**limits), PROXIES)


class PlainWords(SiteCase):
    def test_unknown_address(self):
        for path in ("/nowhere", "/whoami//", "/<script>"):
            reply = Peer(self.site).ask("GET", path)
            self.assertEqual(
                (reply.status, reply.text), (404, "There is nothing at this address.\n")
            )
            self.assertEqual(reply.headers.get_content_type(), "text/plain")

    def test_wrong_method(self):
        reply = Peer(self.site).ask("GET", "/size")
        self.assertEqual((reply.status, reply.text), (405, "This address only takes POST.\n"))
        self.assertEqual(reply.headers["Allow"], "POST")

    def test_programs_get_json(self):
        peer = Peer(self.site)
        for reply in peer.ask("GET", "/api/x"), peer.ask("GET", "/x", Accept="application/json"):
            self.assertEqual(reply.json()["error"]["code"], "not_found")

    def test_a_fault_is_logged_and_not_shown(self):
        reply = Peer(self.site).ask("GET", "/broken")
        self.assertEqual(reply.status, 500)
        self.assertNotIn("Zero", reply.text)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_garbage_gets_a_sentence_and_logs_nothing(self):
        for request in (
            b"hello\r\n",
            b"\x16\x03\x01",
            b"\n\x08\x00\x12\x06robert",
            b"GET /%ff HTTP/1.1\r\n\r\n",
            b"GET /whoami HTTP/1.1\r\nHost: \xff\r\n\r\n",
            b"GET /whoami HTTP/1.1\r\nHost: " + b"a" * 300 + b"\r\n\r\n",
            b"GET /whoami HTTP/1.1\r\nno colon\r\nA: b\r\n\r\n",
            b"GET /" + b"a" * 20_000,
            b"POST /size HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
            b"POST /size HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        ):
            peer = Peer(self.site)
            peer.send(request)
            reply = peer.reply()
            self.assertEqual((reply.status, reply.text[-2:]), (400, ".\n"), request[:60])
        self.assertEqual(self.flushLoggedErrors(), [])


class Size(SiteCase):
    def test_the_largest_body_is_read_raw_whatever_its_type(self):
        for kind in ("application/x-www-form-urlencoded", "multipart/form-data"):
            reply = Peer(self.site).ask("POST", "/size", b"&" * MAX_BODY_BYTES, Content_Type=kind)
            self.assertEqual(reply.text, str(MAX_BODY_BYTES))

    def test_a_larger_one_is_refused_before_it_is_sent(self):
        for length in (MAX_BODY_BYTES + 1, "9" * 5000):
            peer = Peer(self.site)
            reply = peer.ask("POST", "/size", Content_Length=length, Expect="100-continue")
            self.assertEqual(reply.status, 413)
            peer.send(b"x" * (MAX_BODY_BYTES + 1) + GET)
            self.clock.advance(LINGER_SECONDS)
            self.assertEqual((peer.reply(), peer.closed), (None, True))

    def test_chunks_are_added_up(self):
        peer = Peer(self.site)
        chunk = b"8000\r\n" + b"x" * 0x8000 + b"\r\n"
        peer.send(b"POST /size HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk * 2)
        self.assertIsNone(peer.reply())
        peer.send(b"1\r\nx\r\n0\r\n\r\n")
        self.assertEqual(peer.transport.value().count(b"HTTP/1.1"), 1)
        self.assertEqual(peer.reply().status, 413)


class Deadlines(SiteCase):
    def drip(self, peer, opening):
        peer.send(opening)
        for _ in range(WebLimits.request_seconds):
            self.assertIsNone(peer.reply())
            peer.send(b"x")
            self.clock.advance(1)
        self.assertEqual(peer.reply().status, 408)

    def test_dripped_headers(self):
        self.drip(Peer(self.site), b"GET /whoami HTTP/1.1\r\nX: ")

    def test_a_dripped_body_on_a_kept_connection(self):
        peer = Peer(self.site)
        peer.ask("GET", "/whoami")
        self.clock.advance(KEEP_ALIVE_SECONDS - 1)
        self.drip(peer, b"POST /size HTTP/1.1\r\nContent-Length: 99\r\n\r\n")

    def test_a_dripped_request_line_behind_a_whole_request(self):
        peer = Peer(self.site)
        peer.send(GET + b"GET /")
        self.clock.advance(0)
        self.assertEqual(peer.reply().status, 200)
        self.drip(peer, b"x")

    def test_idle_connections_are_closed_in_silence(self):
        silent, kept = Peer(self.site), Peer(self.site)
        kept.ask("GET", "/whoami")
        self.clock.advance(WebLimits.request_seconds)
        self.assertEqual((silent.closed, kept.closed), (True, False))
        self.clock.advance(KEEP_ALIVE_SECONDS)
        self.assertEqual((kept.closed, silent.reply(), kept.reply()), (True, None, None))

    def test_a_reply_that_never_ends_is_cut(self):
        peer = Peer(self.site)
        peer.ask("GET", "/never")
        self.clock.advance(REPLY_SECONDS)
        self.assertTrue(peer.closed)

    def test_a_websocket_has_no_deadline_and_takes_no_place(self):
        site = self.make_site(max_http_connections=1)
        Peer(site).ask("GET", "/upgrade")
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.assertEqual(Peer(site).ask("GET", "/whoami").status, 200)

    def test_whoever_takes_a_connection_over_hears_all_the_rest_and_its_end(self):
        for wrapped in (False, True):
            peer = Peer(WrappingFactory(self.site) if wrapped else self.site)
            peer.send(b"GET /upgrade HTTP/1.1\r\n\r\nearly")
            peer.send(b" late")
            taker = peer.transport.protocol.wrappedProtocol if wrapped else peer.transport.protocol
            self.assertIsNone(peer.transport.producer)
            peer.leave()
            self.assertEqual((taker.data, taker.closed, peer.reply()), (b"early late", 1, None))

    def test_pipelined_requests_take_turns_with_everyone_else(self):
        for request in GET, b"POST /size HTTP/1.1\r\nContent-Length: 1\r\n\r\nx":
            peer = Peer(self.site)
            peer.send(request * 50)
            self.assertEqual(peer.transport.value().count(b"200 OK"), 1)
            self.clock.advance(0)
            self.assertEqual(peer.transport.value().count(b"200 OK"), 50)

    def test_a_peer_that_does_not_read_is_not_answered_further(self):
        peer = Peer(self.site)
        peer.transport.producer.pauseProducing()
        peer.send(GET * 3)
        self.clock.advance(1)
        self.assertEqual(peer.transport.value().count(b"200 OK"), 1)
        self.assertEqual(peer.transport.producerState, "paused")
        peer.transport.producer.resumeProducing()
        self.clock.advance(0)
        self.assertEqual(peer.transport.value().count(b"200 OK"), 3)
        self.assertEqual(peer.transport.producerState, "producing")

    def test_a_spare_line_end_after_a_body_begins_no_request(self):
        peer = Peer(self.site)
        peer.ask("POST", "/size", b"x")
        peer.send(b"\r\n")
        self.clock.advance(KEEP_ALIVE_SECONDS - 1)
        self.assertIsNone(peer.reply())

    def test_leaving_leaves_no_timer(self):
        for data in (b"", GET[:9], GET, GET * 2, b"GET /never HTTP/1.1\r\n\r\n", b"junk\r\n"):
            peer = Peer(self.site)
            peer.send(data)
            peer.leave()
            self.assertEqual(self.clock.getDelayedCalls(), [])


class GivingWay(SiteCase):
    def served(self, site, host):
        peer = Peer(site, host)
        self.assertEqual(peer.ask("GET", "/whoami").status, 200)
        return peer

    def test_an_address_at_its_limit_loses_its_own_longest_idle_connection(self):
        site = self.make_site(http_connections_per_address=2)
        peers = [self.served(site, host) for host in (BOB, ANN, ANN)]
        peers[1].ask("GET", "/whoami")
        self.served(site, ANN)
        self.assertEqual([peer.closed for peer in peers], [False, False, True])
        self.assertIsNone(peers[2].reply())

    def test_a_full_server_closes_anybodys_and_frees_each_place_once(self):
        site = self.make_site(max_http_connections=1)
        bob = self.served(site, BOB)
        ann = self.served(site, ANN)
        self.assertTrue(bob.closed)
        bob.leave()
        self.served(site, BOB)
        self.assertTrue(ann.closed)

    def test_a_request_under_way_keeps_its_place(self):
        for data in (GET[:9], b"GET /never HTTP/1.1\r\n\r\n"):
            site = self.make_site(http_connections_per_address=1)
            self.served(site, ANN).send(data)
            self.clock.advance(SPARE_SECONDS)
            self.assertEqual(Peer(site, ANN).reply().status, 429)

    def test_a_spare_connection_gives_way_once_its_request_could_have_come(self):
        site = self.make_site(http_connections_per_address=1)
        spare = Peer(site, ANN)
        self.assertEqual(Peer(site, ANN).reply().status, 429)
        self.clock.advance(SPARE_SECONDS)
        self.served(site, ANN)
        self.assertTrue(spare.closed)


class TwistedsPrivateNames(SynchronousTestCase):
    def test_the_channel_shares_these_two_with_its_base_and_no_others(self):
        """Fails if Twisted drops one, or takes up a name that we use for something else."""
        ours = set(re.findall(r"(?:self\.|def )(_[a-z]\w*)", inspect.getsource(GuardedChannel)))
        self.assertEqual(
            ours & set(dir(HTTPChannel())), {"_dataBuffer", "_respondToBadRequestAndDisconnect"}
        )


class PerAddress(SiteCase):
    def statuses(self, peer, count, **headers):
        return [peer.ask("GET", "/whoami", **headers).status for _ in range(count)]

    def test_rate(self):
        site = self.make_site(requests_per_address=2)
        self.clock.advance(1)
        ann = Peer(site, ANN)
        self.assertEqual(self.statuses(ann, 3), [200, 200, 429])
        self.assertEqual(self.statuses(ann, 1, X_Forwarded_For=BOB), [429])
        self.assertEqual(self.statuses(Peer(site, PROXY), 1, X_Forwarded_For=ANN), [429])
        self.assertEqual(self.statuses(Peer(site, PROXY), 1, X_Forwarded_For=BOB), [200])
        self.assertEqual(self.statuses(Peer(site), 3), [200] * 3)
        self.clock.advance(RATE_SECONDS / 2)
        self.assertEqual(self.statuses(ann, 2, User_Agent="other"), [200, 429])

    def test_one_program_on_one_route_leaves_some_for_the_rest_of_its_address(self):
        ann = Peer(self.make_site(requests_per_address=20), ANN)
        self.assertEqual(self.statuses(ann, 50, User_Agent="curl").count(200), 12)
        self.assertEqual(self.statuses(ann, 1, User_Agent="Firefox"), [200])
        self.assertEqual(ann.ask("POST", "/size", User_Agent="curl").status, 200)

    def test_connections(self):
        site = self.make_site(max_http_connections=4, http_connections_per_address=1)
        first = Peer(site, ANN)
        self.assertEqual(Peer(site, ANN).reply().status, 429)
        self.assertEqual([Peer(site, host).reply() for host in (PROXY, PROXY, BOB)], [None] * 3)
        self.assertEqual(Peer(site).reply().status, 503)
        first.leave()
        self.assertEqual(self.statuses(Peer(site, ANN), 1), [200])

    def test_only_so_many_refused_connections_linger(self):
        site = self.make_site(max_http_connections=1)
        peers = [Peer(site) for _ in range(1 + MAX_LINGERING + 3)]
        self.assertEqual(sum(peer.closed for peer in peers), 3)

    def test_the_real_address(self):
        for peer, headers, expected in (
            (ANN, [BOB], ANN),
            (PROXY, [], PROXY),
            (PROXY, [ANN], ANN),
            (f"::ffff:{PROXY}", [f" {ANN}:4711 "], ANN),
            (PROXY, ["[2001:db8::1]:4711"], "2001:db8::1"),
            (PROXY, [f"127.0.0.1, {ANN}, 198.51.100.2"], ANN),
            (PROXY, [BOB, ANN], ANN),
            (PROXY, [f"{ANN}, unknown"], PROXY),
            (None, [ANN], ANN),
            ("127.0.0.1", [ANN], ANN),
            ("::1", [f"{BOB}, {ANN}"], ANN),
        ):
            self.assertEqual(real_address(peer, headers, PROXIES), expected, (peer, headers))
        self.assertEqual(real_address("127.0.0.1", [ANN], trusted=()), ANN)
