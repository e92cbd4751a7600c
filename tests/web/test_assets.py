import gzip
import io
import re
import tempfile
from importlib.resources import files
from pathlib import Path
from shutil import copytree
from urllib.parse import urljoin

from PIL import Image
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.web.assets import client_app
from battle.web.limits import FILES_PER_REQUEST, WebLimits
from battle.web.site import GuardedSite
from tests.web.peer import Peer

STATIC = files("battle.web") / "static"


def peer_of(folder=None, **limits):
    app = client_app(None, folder)
    return Peer(GuardedSite(Clock(), app.resource(), WebLimits(**limits)), "192.0.2.1")


def linked(peer, path="/", seen_at=None):
    """The files that the page at `path` names, as a browser at `seen_at` would resolve them."""
    links = re.findall(r'(?:href|src)="([^"#]+)"', peer.ask("GET", path).text)
    return {urljoin(seen_at or path, link) for link in links}


class AssetTests(SynchronousTestCase):
    def setUp(self):
        self.peer = peer_of()
        self.script = next(path for path in linked(self.peer) if path.endswith("/client.js"))

    def copy(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(copytree(STATIC, Path(folder.name) / "static"))

    def test_every_screen_is_the_same_page_with_the_same_files(self):
        for path in ("/coop", "/profile", "/link", "/room/K7QM2X", "/watch/K7Q", "/review/kq3X"):
            self.assertEqual(linked(self.peer, path), linked(self.peer))

    def test_links_stay_under_a_proxy_prefix(self):
        expected = {f"/games{path}" for path in linked(self.peer)}
        self.assertEqual(linked(self.peer, "/room/K7QM2X", "/games/room/K7QM2X"), expected)

    def test_a_trailing_slash_is_dropped_under_a_proxy_prefix_too(self):
        for path in ("/coop", "/link", "/room/K7QM2X", "/watch/K7Q%0D%0AM2X", "/review/kq3X-0c_9d"):
            reply = self.peer.ask("GET", f"{path}/")
            self.assertEqual(reply.status, 308)
            self.assertEqual(urljoin(f"/games{path}/", reply.headers["Location"]), f"/games{path}")

    def test_a_browser_at_an_unknown_address_gets_the_page_and_a_program_a_line(self):
        for path in ("/coop.", "/room/", "/a/b/c/"):
            reply = self.peer.ask("GET", path, Accept="text/html,*/*;q=0.8")
            script = re.search(r'src="([^"]+)"', reply.text)[1]
            self.assertEqual((reply.status, urljoin(path, script)), (404, self.script))
            self.assertEqual(self.peer.ask("GET", path).text, "There is nothing at this address.\n")
        for path in ("/api/nothing", "/a" * 7):
            self.assertNotIn("<html", self.peer.ask("GET", path, Accept="text/html").text)

    def test_the_page_is_never_reused_and_its_files_always_are(self):
        self.assertEqual(self.peer.ask("GET", "/").headers["Cache-Control"], "no-cache")
        for path in linked(self.peer):
            reply = self.peer.ask("GET", path)
            self.assertEqual(reply.status, 200)
            self.assertIn("immutable", reply.headers["Cache-Control"])

    def test_a_change_to_any_file_moves_them_all(self):
        folder = self.copy()
        self.assertEqual(linked(peer_of(folder)), linked(self.peer))
        (folder / "styles" / "base.css").write_text("body { color: red }")
        upgraded = peer_of(folder)
        self.assertEqual(linked(upgraded) & linked(self.peer), set())
        stale = upgraded.ask("GET", self.script)
        self.assertEqual((stale.status, stale.headers["Cache-Control"]), (404, None))

    def test_an_editors_leftovers_are_ignored(self):
        folder = self.copy()
        for name in (".DS_Store", "main.js~", "._main.js"):
            (folder / name).write_bytes(b"\xff")
        self.assertEqual(linked(peer_of(folder)), linked(self.peer))

    def test_policy(self):
        headers = self.peer.ask("GET", "/room/K7QM2X").headers
        policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
        self.assertEqual(policy.pop("require-trusted-types-for"), "'script'")
        self.assertEqual(policy["default-src"], "'none'")
        self.assertEqual(policy["frame-ancestors"], "'none'")
        self.assertRegex(policy.pop("script-src"), r"^'self' 'sha256-[\w+/=]+'$")
        self.assertEqual(set(policy.values()), {"'none'", "'self'"})
        self.assertEqual(headers["Referrer-Policy"], "no-referrer")
        self.assertEqual(headers["X-Content-Type-Options"], "nosniff")

    def test_compressed_only_for_those_who_take_it(self):
        plain = self.peer.ask("GET", self.script).body
        for accepted in ("gzip", "br, GZIP;q=0.5", "*"):
            reply = self.peer.ask("GET", self.script, Accept_Encoding=accepted)
            self.assertEqual(gzip.decompress(reply.body), plain)
            self.assertEqual(reply.headers["Vary"], "Accept-Encoding")
        for accepted in ("", "identity", "gzip;q=0", "\xff;;q="):
            self.assertEqual(
                self.peer.ask("GET", self.script, Accept_Encoding=accepted).body, plain
            )

    def test_head_is_how_an_open_page_notices_an_upgrade(self):
        self.peer.send(f"HEAD {self.script} HTTP/1.1\r\nHost: example.test\r\n\r\n".encode())
        self.assertRegex(self.peer.transport.value(), rb"(?s)^HTTP/1.1 200 .*\r\n\r\n$")

    def test_the_manifest_opens_the_home_screen_and_has_its_icons_at_their_sizes(self):
        path = next(path for path in linked(self.peer) if path.endswith(".webmanifest"))
        manifest = self.peer.ask("GET", path).json()
        self.assertEqual(urljoin(f"/games{path}", manifest["start_url"]), "/games/")
        for icon in manifest["icons"]:
            image = Image.open(io.BytesIO(self.peer.ask("GET", urljoin(path, icon["src"])).body))
            self.assertEqual(f"{image.width}x{image.height}", icon["sizes"])

    def test_the_page_and_its_files_have_an_allowance_of_their_own(self):
        peer = peer_of(requests_per_address=1)
        paths = ["/", "/room/K7QM2X", *[self.script] * (FILES_PER_REQUEST - 2)]
        self.assertEqual({peer.ask("GET", path).status for path in paths}, {200})
        self.assertEqual(peer.ask("GET", self.script).status, 429)
        self.assertEqual([peer.ask("GET", "/api/x").status for _ in range(2)], [404, 429])

    def test_nothing_else_is_served(self):
        base = self.script.removesuffix("client.js")
        for name in ("../../assets.py", "%2e%2e/assets.py", "index.html", "core", "core/"):
            self.assertEqual(self.peer.ask("GET", base + name).status, 404)
