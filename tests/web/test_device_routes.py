from tests.web.peer import Peer
from tests.web.rooms_rig import WebTestCase


class CookieTests(WebTestCase):
    def ask(self, method, **headers):
        peer = Peer(self.web.site)
        reply = peer.ask(method, "/api/device", **headers)
        self.world.settle()
        return reply or peer.reply()

    def test_the_cookie_gives_the_token_back_until_the_device_is_signed_out(self):
        ann = self.web.player()
        cookie, *attributes = (
            self.ask("POST", Device_Token=ann.token).headers["Set-Cookie"].split("; ")
        )
        self.assertEqual(
            {each for each in attributes if not each.startswith("Expires")},
            {"Max-Age=34560000", "HttpOnly", "SameSite=Strict"},
        )
        reply = self.ask("GET", Cookie=f"other=1; {cookie}")
        self.assertEqual(reply.json(), {"token": ann.token})
        self.assertEqual(reply.headers["Cache-Control"], "no-store")
        ann.send(deleteMe={})
        self.assertEqual(self.ask("GET", Cookie=cookie).json(), {"token": ""})

    def test_only_a_good_token_in_the_header_sets_it(self):
        cookie = f"battleship={self.web.player().token}"
        for headers in ({}, {"Device_Token": "gu\xe9ss"}, {"Cookie": cookie}):
            reply = self.ask("POST", **headers)
            self.assertEqual((reply.status, reply.headers["Set-Cookie"]), (401, None))

    def test_each_port_has_its_own_and_https_keeps_it_from_plain_http(self):
        token = self.web.player().token
        for host, name in (("[::1]", "battleship"), ("example.test:8443", "battleship-8443")):
            reply = self.ask("POST", Device_Token=token, Host=host, Origin=f"https://{host}")
            self.assertRegex(reply.headers["Set-Cookie"], f"^{name}={token};.* Secure;")
        self.assertEqual(self.ask("GET", Cookie=f"battleship-8443={token}").json(), {"token": ""})
