"""What only a real socket shows of a co-op connection, in this process and on a fake clock."""

import socket
from contextlib import ExitStack

import pytest_twisted
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol

from battle.coop.server import sockets
from battle.coop.server.limits import STALLED_SECONDS
from tests.coop.server.rig import Rig
from tests.coop.server.speaker import NEW, delimited


def when_called(owner, name):
    """Fires on the reactor's next turn, so that the test does not run inside the call."""
    from twisted.internet import reactor

    called, original = Deferred(), getattr(owner, name)

    def spy(*arguments):
        setattr(owner, name, original)
        reactor.callLater(0, called.callback, None)
        return original(*arguments)

    setattr(owner, name, spy)
    return called


@pytest_twisted.ensureDeferred
async def test_a_connection_has_keep_alive_and_is_dropped_if_it_never_reads(tmp_path):
    from twisted.internet import reactor

    rig = Rig(tmp_path)
    port = reactor.listenTCP(0, rig.coop, interface="127.0.0.1")
    logged_in = when_called(rig.coop.leaderboard, "count_login")
    endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", port.getHost().port)
    client = (await connectProtocol(endpoint, Protocol())).transport
    try:
        client.pauseProducing()
        client.write(delimited(name="ann"))
        await logged_in.addTimeout(20, reactor)
        [connection] = rig.coop.connections._open
        handle = connection.transport.getHandle()
        assert handle.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert handle.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 120

        stalled, dropped = (
            when_called(connection, "peer_stalled"),
            when_called(rig.coop.connections, "remove"),
        )
        connection.dataReceived(NEW * 50_000)
        rig.clock.advance(0)
        await stalled.addTimeout(20, reactor)
        assert connection.transport not in reactor.getReaders()
        rig.clock.advance(STALLED_SECONDS)
        await dropped.addTimeout(20, reactor)
    finally:
        client.abortConnection()
        await port.stopListening()


@pytest_twisted.ensureDeferred
async def test_every_connection_has_all_the_options_whether_it_inherits_them_or_not(tmp_path):
    from twisted.internet import reactor

    rig = Rig(tmp_path)
    port = reactor.listenTCP(0, rig.coop, interface="127.0.0.1")
    with ExitStack() as clients:
        # The first two are both waiting before the listener has any of the options.
        for count in (2, 1):
            for _ in range(count):
                clients.enter_context(socket.create_connection(("127.0.0.1", port.getHost().port)))
            await when_called(rig.coop.connections, "add").addTimeout(20, reactor)
        connections = list(rig.coop.connections)
        settings = [
            [each.transport.getHandle().getsockopt(*option[:2]) for option in sockets._OPTIONS]
            for each in connections
        ]
        for each in connections:
            each.transport.abortConnection()
    await port.stopListening()
    # Linux reports twice the size of buffer that it was asked for.
    assert settings == [[1, 2 * sockets.SEND_BUFFER_BYTES, 1, 120, 15, 4]] * 3
