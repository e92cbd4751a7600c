"""One HTTP connection, with the limits that twisted.web leaves out.

Two of HTTPChannel's private names are used, here alone, and a test holds Twisted to them. Twisted
has no public way to reword its 400 reply, or to see what has arrived behind the request that is
being answered.
"""

# The base classes in twisted.web have no annotations.
# mypy: allow-untyped-calls

import re
from typing import Any

from twisted.internet.interfaces import IProtocol, IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper
from twisted.python.failure import Failure
from twisted.web.http import HTTPChannel, Request

from battle.common.refusal import Refusal
from battle.common.timer import Deadline
from battle.web.connections import HttpConnections
from battle.web.limits import (
    KEEP_ALIVE_SECONDS,
    LINGER_SECONDS,
    MAX_BODY_BYTES,
    REPLY_SECONDS,
    SPARE_SECONDS,
)
from battle.web.replies import TEXT, status_of

TOO_LARGE = Refusal("too_large", f"The body is too large: the most is {MAX_BODY_BYTES:,} bytes.")
_MALFORMED = Refusal("bad_request", "This is not an HTTP request, or its headers are too large.")
# This matches the first bytes of a TLS or co-op client that has the wrong port. Neither sends a
# line end, so it would otherwise wait for the deadline.
_BINARY_OPENING = re.compile(rb"[\r\n]?[^\r\n]{0,8}[\x00-\x08]")


class GuardedChannel(HTTPChannel):
    """An HTTP channel with a deadline always running. Twisted's own restarts with every byte."""

    transport: Any

    def __init__(
        self, clock: IReactorTime, connections: HttpConnections, request_seconds: int
    ) -> None:
        super().__init__()
        self._connections = connections
        self._request_seconds = request_seconds
        self._deadline = Deadline(clock)
        self._heard_from = False
        self._between_requests = False
        self._refused = False
        self._peer_is_behind = False
        # A request that has been answered, but whose reply the peer has yet to take. The next
        # request waits for that.
        self._undelivered: Request | None = None

    def connectionMade(self) -> None:
        super().connectionMade()
        self._deadline.set(self._request_seconds, self._too_slow)
        self._seek_admission()
        self._connections.mark_idle(self, after=SPARE_SECONDS)

    def dataReceived(self, data: bytes) -> None:
        if not (self._heard_from or self._refused):
            self._heard_from = True
            # Behind a `haproxy:` endpoint, the real peer is only known now.
            self._seek_admission()
            if _BINARY_OPENING.match(data):
                self.refuse(_MALFORMED)
        if self._refused:
            return
        # Some clients send a spare line end after a body.
        if self._between_requests and data.strip():
            self._between_requests = False
            self._connections.mark_busy(self)
            self._deadline.set(self._request_seconds, self._too_slow)
        super().dataReceived(data)

    def lineReceived(self, line: bytes) -> None:
        if not self._refused:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> None:
        self.refuse(_MALFORMED)

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:
            # The Content-Length has more digits than int() will read.
            self.refuse(TOO_LARGE)
            return False

    def allHeadersReceived(self) -> None:
        if (self.length or 0) > MAX_BODY_BYTES:
            self.refuse(TOO_LARGE)
        else:
            super().allHeadersReceived()

    def rawDataReceived(self, data: bytes) -> None:
        if not self._refused:
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:
        if self._refused:
            return
        self._deadline.set(REPLY_SECONDS, self.abort)
        super().allContentReceived()

    def requestDone(self, request: Request) -> None:
        self._dataBuffer.append(self.clearLineBuffer())
        if self._peer_is_behind:
            # Stop reading, or a peer that asks and never reads would pile up replies in our memory.
            self._undelivered = request
            self.transport.pauseProducing()
        elif any(self._dataBuffer):
            # One packet can hold a thousand pipelined requests, so other connections get a turn
            # before the next one.
            self.transport.pauseProducing()
            self._deadline.set(0, lambda: self._await_next(request))
        else:
            self._await_next(request)

    def pauseProducing(self) -> None:
        self._peer_is_behind = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._peer_is_behind = False
        super().resumeProducing()
        if request := self._undelivered:
            self._undelivered = None
            self.requestDone(request)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._leave()
        self.requests = [request for request in self.requests if not request.finished]
        super().connectionLost(reason)

    def hand_over(self, protocol: IProtocol) -> None:
        """Give the connection to `protocol`, which then sends even the reply to this request."""
        transport, self.transport = self.transport, None
        self._leave()
        transport.unregisterProducer()
        if isinstance(transport, ProtocolWrapper):
            transport.wrappedProtocol = protocol
        else:
            transport.protocol = protocol
        transport.resumeProducing()
        protocol.makeConnection(transport)
        if early := b"".join([*self._dataBuffer, self.clearLineBuffer()]):
            protocol.dataReceived(early)

    def refuse(self, refusal: Refusal) -> None:
        """Send the refusal at once, ignore the rest of the request, and close."""
        if self._refused:
            return
        self._refused, self._between_requests = True, False
        status, body = status_of(refusal), f"{refusal.message}\n".encode()
        headers = {b"Content-Type": TEXT, b"Content-Length": b"%d" % len(body)}
        headers[b"Connection"] = b"close"
        self.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers.items())
        self.write(body)
        self._deadline.set(LINGER_SECONDS, self.close)

    def close(self) -> None:
        self._deadline.set(LINGER_SECONDS, self.abort)
        self.loseConnection()

    def abort(self) -> None:
        self.transport.abortConnection()

    def _respondToBadRequestAndDisconnect(self) -> None:
        self.refuse(_MALFORMED)

    def _seek_admission(self) -> None:
        try:
            self._connections.admit(self, getattr(self.getPeer(), "host", None))
        except Refusal as refusal:
            self.refuse(refusal)
            if self._connections.too_many_linger:
                self.close()

    def _await_next(self, request: Request) -> None:
        self._between_requests = True
        self._connections.mark_idle(self)
        self._deadline.set(KEEP_ALIVE_SECONDS, self.close)
        super().requestDone(request)

    def _too_slow(self) -> None:
        # Browsers open spare connections, and would take a 408 on one for their next reply.
        if self._heard_from:
            seconds = self._request_seconds
            self.refuse(Refusal("too_slow", f"The request took over {seconds} s to arrive."))
        else:
            self.close()

    def _leave(self) -> None:
        self._deadline.close()
        self._connections.forget(self)
