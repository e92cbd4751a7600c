from ipaddress import ip_network

from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from battle.web.app import new_app
from battle.web.forwarding import real_address
from battle.web.limits import (
    KEEP_ALIVE_SECONDS,
    LINGER_SECONDS,
    MAX_BODY_BYTES,
    MAX_LINGERING,
    RATE_SECONDS,
    REPLY_SECONDS,
    WebLimits,
)
from battle.web.replies import text_reply
from battle.web.site import GuardedSite, client_address
from tests.web.peer import Peer

ANN, BOB, PROXY = "192.0.2.1", "192.0.2.2", "198.51.100.1"
PROXIES = [ip_network("198.51.100.0/24")]
GET = b"GET /whoami HTTP/1.1\r\nHost: x\r\n\r\n"


class Upgrade(Resource):
    """Takes the transport over in the way that autobahn does."""

    def render(self, request):
        transport, request.channel.transport = request.channel.transport, None
        transport.protocol = Protocol()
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

    def test_pipelined_requests_take_turns_with_everyone_else(self):
        for request in GET, b"POST /size HTTP/1.1\r\nContent-Length: 1\r\n\r\nx":
            peer = Peer(self.site)
            peer.send(request * 50)
            self.assertEqual(peer.transport.value().count(b"200 OK"), 1)
            self.clock.advance(0)
            self.assertEqual(peer.transport.value().count(b"200 OK"), 50)

    def test_leaving_leaves_no_timer(self):
        for data in (b"", GET[:9], GET, GET * 2, b"GET /never HTTP/1.1\r\n\r\n", b"junk\r\n"):
            peer = Peer(self.site)
            peer.send(data)
            peer.leave()
            self.assertEqual(self.clock.getDelayedCalls(), [])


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
        self.assertEqual(self.statuses(ann, 2), [200, 429])

    def test_a_classroom_loads_the_page_at_once(self):
        connections = [Peer(self.site, ANN) for _ in range(40 * 6)]
        self.assertEqual(
            {status for peer in connections for status in self.statuses(peer, 9)}, {200}
        )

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
            (None, [ANN], None),
        ):
            self.assertEqual(real_address(peer, headers, PROXIES), expected, (peer, headers))
        self.assertEqual(real_address(None, [ANN], [ip_network("127.0.0.1")]), ANN)
