"""Everything that a co-op connection or a WebSocket sends goes through here: the fast path.

`transport.write` only queues: the bytes leave on the reactor's next pass, after two `epoll_ctl`
calls, which makes a push to thousands of players two to three times slower than it need be.
So on plain TCP, while nothing is queued, we send straight to the socket. Whatever the kernel
does not take is handed to the transport, as is all later data until its queue has drained,
which keeps the order. Closing skips that pass too, if nothing is queued. TLS and other
wrapped transports always take the ordinary way.

Hearing that the queue has drained takes the transport's one producer slot, so the same object
also watches for a peer that has stopped reading.
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from twisted.internet import tcp
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IPullProducer, IPushProducer
from twisted.python.failure import Failure
from zope.interface import implementer

# A peer with this much unsent has stalled. It is also where Twisted pauses a producer.
BACKLOG_PAUSE_BYTES = 64 * 1024
# A peer with more than this unsent is dropped. The longest leaderboard fits, and so do the pushes
# of a whole game on the largest board.
MAX_BACKLOG_BYTES = 1024 * 1024

_CLOSED = Failure(ConnectionDone())


class BacklogWatcher(Protocol):
    def peer_stalled(self) -> None: ...

    def peer_caught_up(self) -> None: ...


@implementer(IPullProducer, IPushProducer)
class Sender:
    __slots__ = ("_backlog", "_closed", "_send_now", "_stalled", "_transport", "_watcher")

    def __init__(self, transport: Any, watcher: BacklogWatcher) -> None:
        self._transport = transport
        self._watcher = watcher
        self._backlog = 0
        self._stalled = False
        self._closed = False
        self._send_now: Callable[[bytes], int] | None = (
            transport.getHandle().send if type(transport) is tcp.Server else None
        )
        # A pull producer hears of every drained queue; a push producer only of a long one.
        transport.registerProducer(self, streaming=self._send_now is None)

    @property
    def is_open(self) -> bool:
        return not self._closed

    def send(self, data: bytes) -> None:
        self.send_to_all((self,), data)

    @staticmethod
    def send_to_all(senders: Iterable["Sender"], data: bytes, but: "Sender | None" = None) -> None:
        """Send to all but one. The loop calls none of our functions, as it may run 10,000 times."""
        size = len(data)
        for sender in senders:
            if sender is but:
                continue
            send_now = sender._send_now
            try:
                sent = 0 if send_now is None or sender._backlog else send_now(data)
            except OSError:
                # The socket is full or broken. The transport knows how to deal with either.
                sent = 0
            if sent != size:
                sender._queue(data[sent:])

    def _queue(self, data: bytes) -> None:
        if self._closed:
            return
        if self._send_now is not None or self._stalled:
            self._backlog += len(data)
        if self._backlog > MAX_BACKLOG_BYTES:
            self.abort()
            return
        self._transport.write(data)
        if self._backlog > BACKLOG_PAUSE_BYTES:
            self.pauseProducing()

    def close(self, *, linger: bool) -> None:
        """Send what is queued, then close.

        Closing with input unread resets the connection, which can destroy our last words on
        their way. To `linger` is to close only our half, and wait for the peer to close theirs.
        """
        direct = self._send_now is not None
        if self._closed:
            return
        self.stopProducing()
        self._transport.unregisterProducer()
        if direct and linger:
            self._transport.loseWriteConnection()
        elif direct and not self._backlog:
            # The close is put off until the next pass, because the calling protocol is still in the
            # middle of a request.
            self._transport.reactor.callLater(0, self._transport.connectionLost, _CLOSED)
        else:
            self._transport.loseConnection()

    def abort(self) -> None:
        self.stopProducing()
        self._transport.abortConnection()

    def pauseProducing(self) -> None:
        if not (self._stalled or self._closed):
            self._stalled = True
            self._watcher.peer_stalled()

    def resumeProducing(self) -> None:
        self._backlog = 0
        if self._stalled and not self._closed:
            self._stalled = False
            self._watcher.peer_caught_up()

    def stopProducing(self) -> None:
        self._closed = True
        self._send_now = None


class TappedSender(Sender):
    """A Sender that also shows `tap` everything sent.

    It queues all data, since the fast path has no hook at which to call the tap.
    """

    __slots__ = ("_tap",)

    def __init__(
        self, transport: Any, watcher: BacklogWatcher, tap: Callable[[bytes], None]
    ) -> None:
        super().__init__(transport, watcher)
        self._tap = tap
        if self._send_now is not None:
            self._send_now = lambda _: 0

    def _queue(self, data: bytes) -> None:
        if self.is_open:
            self._tap(data)
        super()._queue(data)
