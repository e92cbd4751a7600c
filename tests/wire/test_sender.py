"""The fast path on a real socket, beside the transport's ordinary way."""

import socket

import pytest
import pytest_twisted
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.error import ConnectionDone
from twisted.internet.protocol import Factory, Protocol
from twisted.protocols.policies import WrappingFactory

from battle.wire.sender import MAX_BACKLOG_BYTES, Sender


class Ending(Protocol):
    def __init__(self):
        self.received, self.reasons, self.ended = bytearray(), [], Deferred()

    def dataReceived(self, data):
        self.received += data

    def connectionLost(self, reason):
        self.reasons.append(reason.type)
        self.ended.callback(None)


class LastWords(Ending):
    def __init__(self, words):
        super().__init__()
        self._words = words

    def dataReceived(self, data):
        # With a small buffer, the kernel cannot take long words at once.
        self.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        sender = Sender(self.transport, self)
        sender.send(self._words)
        sender.close(linger=False)
        assert not self.reasons

    def peer_stalled(self):
        pass

    peer_caught_up = peer_stalled


@pytest.mark.parametrize("size", [10, MAX_BACKLOG_BYTES // 4])
@pytest.mark.parametrize("wrapped", [False, True])
@pytest_twisted.ensureDeferred
async def test_closing_delivers_everything_and_ends_cleanly(size, wrapped):
    from twisted.internet import reactor

    server, client = LastWords(b"x" * size), Ending()
    factory = Factory.forProtocol(lambda: server)
    factory = WrappingFactory(factory) if wrapped else factory
    port = reactor.listenTCP(0, factory, interface="127.0.0.1")
    try:
        await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", port.getHost().port), client)
        client.transport.write(b"?")
        await client.ended.addTimeout(20, reactor)
        await server.ended.addTimeout(20, reactor)
    finally:
        await port.stopListening()
    assert len(client.received) == size
    assert server.reasons == client.reasons == [ConnectionDone]
