"""A match through a real nginx, configured from docs/proxy.md."""

import re
import ssl
import urllib.request
from functools import partial
from pathlib import Path

import pytest
import trustme

from tests.live.nginx import needs_nginx, running_nginx
from tests.live.websocket import Refused, WebSocket, begin_battle, player
from tests.rooms.harness import play_out

PAGE = (Path(__file__).parents[2] / "docs" / "proxy.md").read_text()

pytestmark = needs_nginx


def configuration(folder, daemon_port, port):
    server = re.search(r"```nginx\n(.*?)```", PAGE, re.DOTALL)[1]
    for documented, ours in (
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("127.0.0.1:8080", f"127.0.0.1:{daemon_port}"),
        ("/etc/letsencrypt/live/battleship.example.com", str(folder)),
    ):
        assert documented in server
        server = server.replace(documented, ours)
    return server


@pytest.fixture
def proxy(start_daemon, tmp_path):
    """nginx's port, and a TLS context that trusts it."""
    trusted = re.search(r"--trusted-proxy \S+", PAGE)[0].split()
    daemon = start_daemon(*trusted, "--new-players-per-address=1")
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    with running_nginx(tmp_path, partial(configuration, tmp_path, daemon.ports["web"])) as port:
        yield port, context


def test_a_match_through_nginx_with_limits_on_the_forwarded_address(proxy):
    port, context = proxy
    site = f"https://127.0.0.1:{port}"

    def visitor(name, address):
        # Loopback is the only address here, so the visitors come by way of one more proxy on it.
        return player(port, name, tls=context, Origin=site, X_Forwarded_For=address)

    ann, bob = visitor("ann", "203.0.113.1"), visitor("bob", "203.0.113.2")
    forger = visitor("cat", "203.0.113.3, 203.0.113.1")
    assert forger.latest("error")["code"] == "too_many_players"
    winner, loser = begin_battle(ann, bob)
    play_out(winner, loser)
    assert loser.match["result"]["winner"] == winner.seat
    with urllib.request.urlopen(f"{site}/api/matches/{ann.match['id']}", context=context) as reply:
        assert b'"reason":"sunk"' in reply.read()
    with pytest.raises(OSError, match="404"):
        urllib.request.urlopen(f"{site}/metrics", context=context)
    with pytest.raises(Refused, match="403"):
        WebSocket(port, tls=context, Origin="https://stranger.example")
