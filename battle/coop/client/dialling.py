"""Reaching a server, or saying in one line why not."""

from typing import Any

from twisted.internet import error
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol, wrapClientTLS
from twisted.internet.interfaces import IHandshakeListener, IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from battle.common.refusal import Refusal
from battle.coop.client.address import Address
from battle.coop.client.link import Link, LinkObserver
from battle.coop.client.tls import Trust, Verifier

# The code of a refusal that may mean the wrong kind of port: `port_hint` can find out.
UNANSWERED = "unanswered"


class _HandshakeFailed(Exception):
    """Its text says what was wrong with the certificate, if one came."""


@implementer(IHandshakeListener)
class _DialledLink(Link):
    """A Link that its observer hears of only after any TLS verification has passed."""

    def __init__(
        self, clock: IReactorTime, observer: LinkObserver, verifier: Verifier | None
    ) -> None:
        super().__init__(clock, observer)
        self.ready: Deferred[None] = Deferred(lambda _: self.close())
        self._verifier = verifier
        self._announced = False

    def connectionMade(self) -> None:
        if self._verifier is None:
            self.handshakeCompleted()

    def handshakeCompleted(self) -> None:
        if not self.ready.called:
            self._announced = True
            super().connectionMade()
            self.ready.callback(None)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._announced:
            super().connectionLost(reason)
        elif self._verifier and not self.ready.called:
            self.ready.errback(_HandshakeFailed(self._verifier.fault or ""))


async def dial(
    reactor: Any,
    address: Address,
    observer: LinkObserver,
    trust: Trust | None,
    seconds: int,
) -> None:
    """Connect `observer` to the server, through TLS if `trust` is given."""
    code = "unreachable"
    try:
        connecting = Deferred.fromCoroutine(_connect(reactor, address, observer, trust))
        await connecting.addTimeout(seconds, reactor, lambda *_: Failure(error.TimeoutError()))
    except error.TimeoutError:
        code, why = UNANSWERED, f"no answer in {seconds} seconds"
    except error.ConnectionRefusedError:
        why = "nothing is listening there (is the server running?)"
    except (error.DNSLookupError, ValueError):
        why = "there is no such host"
    except _HandshakeFailed as failure:
        why = str(failure)
        if not why:
            code, why = UNANSWERED, "the TLS handshake failed (is this a TLS port?)"
    except error.ConnectError as failure:
        why = str(failure).rstrip(".")
    else:
        return
    raise Refusal(code, f"Cannot connect to {address}: {why}.")


async def _connect(
    reactor: Any, address: Address, observer: LinkObserver, trust: Trust | None
) -> None:
    endpoint = HostnameEndpoint(reactor, address.host, address.port)
    verifier = Verifier(address.host, trust) if trust else None
    link = _DialledLink(reactor, observer, verifier)
    await connectProtocol(wrapClientTLS(verifier, endpoint) if verifier else endpoint, link)
    await link.ready
