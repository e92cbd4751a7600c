"""An HTTP client on a fake transport."""

import http.client
import io
import json
from types import SimpleNamespace

from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure


class Peer:
    def __init__(self, site, host="127.0.0.1"):
        address = IPv4Address("TCP", host, 50000)
        self.transport = StringTransport(peerAddress=address, lenient=True)
        self.transport.protocol = site.buildProtocol(address)
        self.transport.protocol.makeConnection(self.transport)

    @property
    def closed(self):
        return self.transport.disconnecting

    def send(self, data):
        self.transport.protocol.dataReceived(data)

    def leave(self):
        self.transport.protocol.connectionLost(Failure(ConnectionDone()))

    def ask(self, method, path, body=b"", **headers):
        """The reply, or None if there is none yet. Underscores in a header's name are dashes."""
        body = body.encode() if isinstance(body, str) else body
        headers = {"Host": "example.test", "Content_Length": len(body), **headers}
        lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
        self.send(f"{method} {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode("latin-1") + body)
        return self.reply()

    def reply(self):
        if not (received := self.transport.value()):
            return None
        self.transport.clear()
        reply = http.client.HTTPResponse(SimpleNamespace(makefile=lambda _: io.BytesIO(received)))
        reply.begin()
        reply.body = reply.read()
        reply.text = reply.body.decode(errors="replace")
        reply.json = lambda: json.loads(reply.body)
        return reply
