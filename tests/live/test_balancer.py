"""`haproxy:` listeners. The addresses are for documentation, and are claimed but never dialled."""

import socket
import ssl
from contextlib import closing
from http.client import HTTPResponse

import pytest
import trustme

from tests.coop.server.speaker import kinds
from tests.live.daemon import PATIENCE_SECONDS
from tests.live.tcp_player import TcpPlayer
from tests.web.frames import CLOSE, frame, handshake

ANN, BOB = (f"PROXY TCP4 192.0.2.{host} 127.0.0.1 1 2\r\n".encode() for host in (1, 2))
UNKNOWN = b"PROXY UNKNOWN\r\n"


@pytest.mark.parametrize("kind", ["tcp", "ssl"])
def test_games_and_limits_behind_a_balancer(start_daemon, tmp_path, kind):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    key = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(key)
    endpoint = f"haproxy:{kind}:0:interface=127.0.0.1" + f":privateKey={key}" * (kind == "ssl")
    ports = start_daemon(
        f"--listen={endpoint}", f"--web={endpoint}", "--websockets-per-address=1", listeners=[]
    ).ports

    def introduce(connection, header):
        connection.sendall(header)
        if kind == "ssl":
            return context.wrap_socket(connection, server_hostname="127.0.0.1")
        return connection

    def upgrade(header):
        plain = socket.create_connection(("127.0.0.1", ports["web"]), PATIENCE_SECONDS)
        connection = introduce(plain, header)
        connection.sendall(handshake("127.0.0.1", None))
        with closing(HTTPResponse(connection)) as reply:
            reply.begin()
        return connection, reply.status

    def status(header):
        connection, status = upgrade(header)
        connection.close()
        return status

    with TcpPlayer(ports["listen"], lambda plain: introduce(plain, UNKNOWN)) as ann:
        assert kinds([ann.name("ann")]) == ["GREETING"]
    first, accepted = upgrade(ANN)
    with first:
        assert (accepted, status(ANN), status(BOB), status(UNKNOWN)) == (101, 429, 101, 101)
        first.sendall(frame(CLOSE, b""))
        while first.recv(4096):
            pass
    # The server may hear of the close only after the next caller.
    assert any(status(ANN) == 101 for _ in range(100))
