"""Finds out what a port that would not answer does speak, so that no hint is a guess."""

from contextlib import suppress
from typing import Any

from twisted.internet import error, ssl
from twisted.internet.defer import CancelledError, Deferred, gatherResults
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol, wrapClientTLS
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from battle.coop.client.address import Address
from battle.coop.client.strangers import TELLING_BYTES, TLS_PORT, WEB_PORT, stranger_fault
from battle.wire.framing import frame
from battle.wire.generated.request_pb2 import Request

# This allows a few round trips. It is short because the user is waiting for an error message.
KNOCK_SECONDS = 2

PLAIN_PORT = "It is a port without TLS: leave out --tls and --ca."

# Neither probe says anything about the user, so they can be sent without verifying a certificate.
_QUIT = frame(Request(operationType=Request.QUIT).SerializeToString())
_HEAD = b"HEAD / HTTP/1.0\r\n\r\n"


async def port_hint(reactor: Any, address: Address, used_tls: bool) -> str:
    """A sentence that says what to change, or nothing if the port gave no clue."""
    knocks = [
        Deferred.fromCoroutine(_knock(reactor, address, tls, words))
        for words in (_QUIT, _HEAD)
        for tls in (False, True)
    ]
    plain, secure, *to_http = await gatherResults(knocks)
    # A co-op port answers HTTP too, with directions, so the answers to QUIT are checked first.
    for tls, answer in ((True, secure), (False, plain)):
        if answer and stranger_fault(answer) is None:
            return "" if tls == used_tls else TLS_PORT if tls else PLAIN_PORT
    return WEB_PORT if WEB_PORT in map(stranger_fault, to_http) else ""


async def _knock(reactor: Any, address: Address, tls: bool, words: bytes) -> bytes:
    """The first bytes of the answer to `words`, on a connection of their own."""
    endpoint: Any = HostnameEndpoint(reactor, address.host, address.port)
    if tls:
        endpoint = wrapClientTLS(ssl.CertificateOptions(), endpoint)
    knock = _Knock(words)
    answered = connectProtocol(endpoint, knock).addCallback(lambda _: knock.over)
    with suppress(
        error.ConnectError, error.ConnectingCancelledError, error.DNSLookupError, CancelledError
    ):
        await answered.addTimeout(KNOCK_SECONDS, reactor, lambda outcome, _: outcome)
    return knock.answer


class _Knock(Protocol):
    transport: Any

    def __init__(self, words: bytes) -> None:
        self.answer = b""
        self.over: Deferred[None] = Deferred(lambda _: self.transport.abortConnection())
        self._words = words

    def connectionMade(self) -> None:
        self.transport.write(self._words)

    def dataReceived(self, data: bytes) -> None:
        self.answer += data
        if len(self.answer) >= TELLING_BYTES:
            self.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if not self.over.called:
            self.over.callback(None)
