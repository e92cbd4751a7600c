"""A blocking WebSocket client, written apart from the server's library."""

import http.client
import json
import os
import socket
import urllib.request

from google.protobuf import json_format

from battle.wire.envelopes import PROTOBUF
from battle.wire.generated import rooms_pb2 as pb
from tests.live.daemon import PATIENCE_SECONDS
from tests.matches.rooms.harness import Seated, as_json
from tests.web.frames import BINARY, CLOSE, PING, PONG, TEXT, frame, handshake, read_frame


class Refused(Exception):
    """The handshake's status."""


def get_json(url):
    with urllib.request.urlopen(url, timeout=PATIENCE_SECONDS) as reply:
        return json.load(reply)


class WebSocket(Seated):
    """Underscores in a header's name are dashes."""

    def __init__(self, port, subprotocol=None, tls=None, **headers):
        super().__init__()
        self.binary = subprotocol == PROTOBUF
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="127.0.0.1")
        self.socket.sendall(handshake(f"127.0.0.1:{port}", subprotocol, **headers))
        self._input = self.socket.makefile("rb")
        status = int(self._input.readline().split()[1])
        self.headers = http.client.parse_headers(self._input)
        if status != 101:
            self.hang_up()
            raise Refused(status)

    def hang_up(self):
        self._input.close()
        self.socket.close()

    def post(self, **message):
        if self.binary:
            payload = json_format.ParseDict(message, pb.ClientMessage()).SerializeToString()
        else:
            payload = json.dumps(message).encode()
        self.socket.sendall(frame(BINARY if self.binary else TEXT, payload, os.urandom(4)))

    def read(self):
        """The next message, or {"closed": code}."""
        opcode, payload = read_frame(self._input)
        if opcode == PING:
            self.socket.sendall(frame(PONG, payload))
            return self.read()
        if opcode == CLOSE:
            return {"closed": int.from_bytes(payload[:2])}
        assert opcode == (BINARY if self.binary else TEXT)
        message = (
            as_json(pb.ServerMessage.FromString(payload)) if self.binary else json.loads(payload)
        )
        self.hear(message)
        return message

    def send(self, **message):
        """Send, and give all that comes before the answer to a ping sent after it."""
        self.post(**message)
        return self.catch_up()

    def catch_up(self):
        self.post(ping={})
        return list(iter(self.read, {"pong": {}}))

    def wait_until(self, condition):
        while not condition():
            assert "closed" not in self.read()


def player(port, name, subprotocol=None, **options):
    client = WebSocket(port, subprotocol, **options)
    client.send(hello={"name": name})
    return client


def signed_in_by_code(port, code):
    client = WebSocket(port)
    client.send(hello={"code": code})
    return client


def resume(port, earlier):
    client = WebSocket(port)
    client.send(hello={"token": earlier.token})
    return client


def begin_battle(one, other, rules="classic"):
    """Pair and deploy two clients. Whoever fires first comes first."""
    one.send(quickMatch={"rules": rules})
    other.send(quickMatch={"rules": rules})
    for client in (one, other, one):
        client.catch_up()
        if client.match["duel"]["deploying"] and client.to_move:
            client.play_suggestion()
    return (one, other) if one.to_move else (other, one)
