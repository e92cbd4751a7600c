"""A real nginx, configured from docs/deploy.md, and the renewal of its certificate."""

import re
import socket
import ssl
import subprocess
import urllib.request
from functools import partial
from pathlib import Path

import pytest
import trustme

from tests.live.nginx import needs_nginx, running_nginx
from tests.live.websocket import Refused, WebSocket, begin_battle, player
from tests.matches.rooms.harness import play_out

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "deploy.md").read_text()
CERTBOT = re.search(r"certbot certonly --webroot -w (\S+) --cert-name (\S+)", PAGE)
WEBROOT, CERTIFICATES = CERTBOT[1], f"/etc/letsencrypt/live/{CERTBOT[2]}"

pytestmark = needs_nginx


def configuration(folder, daemon_port, port):
    server = re.search(r"```nginx\n(.*?)```", PAGE, re.DOTALL)[1]
    for documented, ours in (
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("listen 80", f"listen unix:{folder}/80"),
        ("127.0.0.1:8080", f"127.0.0.1:{daemon_port}"),
        (f"{CERTIFICATES}/", f"{folder}/"),
        (WEBROOT, str(folder)),
    ):
        assert documented in server
        server = server.replace(documented, ours)
    return server


@pytest.fixture
def proxy(start_daemon, tmp_path):
    """nginx's port, and a TLS context that trusts it."""
    daemon = start_daemon("--new-players-per-address=1")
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


def test_port_80_serves_certbots_proof_and_sends_all_else_to_https(proxy, tmp_path):
    def get(path):
        with socket.socket(socket.AF_UNIX) as plain:
            plain.connect(str(tmp_path / "80"))
            plain.sendall(f"GET {path} HTTP/1.0\r\nHost: battleship.example.com\r\n\r\n".encode())
            return b"".join(iter(partial(plain.recv, 4096), b"")).decode()

    port, context = proxy
    # Once it answers on one port, nginx has opened the other.
    urllib.request.urlopen(f"https://127.0.0.1:{port}/", context=context).close()
    proof = tmp_path / ".well-known" / "acme-challenge" / "token"
    proof.parent.mkdir(parents=True)
    proof.write_text("proof")
    assert get("/.well-known/acme-challenge/token").endswith("\r\n\r\nproof")
    assert "Location: https://battleship.example.com/coop\r\n" in get("/coop")


def test_the_renewal_hooks_hand_the_same_certificate_to_the_server_and_to_nginx(tmp_path):
    for command in ("systemctl", "install"):
        (tmp_path / command).write_text(f'#!/bin/sh\necho {command} "$@"\n')
        (tmp_path / command).chmod(0o755)
    assert set(re.findall(r"--cert-name (\S+)", PAGE)) == {CERTBOT[2]}
    hooks = "".join(re.findall(r"renewal-hooks/deploy/\w+ <<'END'\n(.*?)END", PAGE, re.DOTALL))
    ran = subprocess.check_output(
        ["/bin/sh", "-ec", hooks.replace(f"{CERTIFICATES}\n", f"{tmp_path}\n")],
        env={"PATH": str(tmp_path)},
        text=True,
    )
    assert ran.splitlines()[::2] == [
        "systemctl reload nginx",
        "systemctl try-reload-or-restart battleship",
    ]
