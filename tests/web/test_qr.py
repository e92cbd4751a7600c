from urllib.parse import urlencode

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.common.qr import MAX_PAGE_LENGTH, qr_rows
from battle.web.app import new_app
from battle.web.limits import WebLimits
from battle.web.qr import CODES_PER_ADDRESS, add_qr_route
from battle.web.site import GuardedSite
from tests.web.peer import Peer

LINK = "https://example.org/games/tournament/K7QM2X"


class QrCodes(SynchronousTestCase):
    def setUp(self):
        self.clock, app = Clock(), new_app()
        add_qr_route(app, self.clock)
        self.site = GuardedSite(self.clock, app.resource(), WebLimits())

    def ask(self, page):
        return (
            Peer(self.site, "203.0.113.7").ask("GET", f"/api/qr?{urlencode({'page': page})}").json()
        )

    def test_a_link_is_drawn_without_its_stray_spaces(self):
        rows = self.ask(f" {LINK}\n")["qr"]
        self.assertEqual(rows, qr_rows(LINK))
        self.assertEqual(rows[4][:12], "....#######.")

    def test_only_a_web_address_of_a_readable_length_is_drawn(self):
        for page in ("", "hello", "javascript:alert(1)", LINK + "x" * MAX_PAGE_LENGTH):
            self.assertEqual(self.ask(page)["error"]["code"], "bad_page")

    def test_a_page_that_keeps_asking_leaves_some_for_others(self):
        replies = [self.ask("http://a") for _ in range(CODES_PER_ADDRESS[0])]
        self.assertIn("error", replies[-1])
        self.assertIn("qr", self.ask(LINK))

    def test_an_address_gets_only_so_many(self):
        allowed, seconds = CODES_PER_ADDRESS
        for number in range(allowed):
            self.assertIn("qr", self.ask(f"http://a/{number}"))
        self.assertEqual(self.ask(LINK)["error"]["code"], "too_many_requests")
        self.clock.advance(seconds)
        self.assertIn("qr", self.ask(LINK))
