"""What the web listener serves: a resource behind limits on connections, size and rate."""

# The base classes in twisted.web have no annotations.
# mypy: allow-untyped-calls

from typing import Any, cast
from urllib.parse import unquote_to_bytes

from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.python.failure import Failure
from twisted.web.iweb import IRequest
from twisted.web.resource import IResource
from twisted.web.server import Request, Site

from battle.common.addresses import address_key
from battle.common.allowance import Allowance
from battle.common.refusal import Refusal
from battle.web.app import failure_reply
from battle.web.assets import is_client_path
from battle.web.channel import TOO_LARGE, GuardedChannel
from battle.web.connections import HttpConnections
from battle.web.forwarding import Networks, real_address
from battle.web.limits import FILES_PER_REQUEST, MAX_BODY_BYTES, RATE_SECONDS, WebLimits


def client_address(request: IRequest) -> str | None:
    """The address that every limit counts this request under, once through `address_key`."""
    return cast(GuardedRequest, request).real_address


def user_agent(request: IRequest) -> int:
    """Tells apart the programs behind one address. It is hashed, since it can be long."""
    return hash(request.getHeader(b"User-Agent"))


class GuardedRequest(Request):
    channel: Any
    content: Any
    real_address: str | None = None

    def handleContentChunk(self, data: bytes) -> None:
        # A chunked body declares no length, so its size is checked as it arrives.
        if self.content.tell() + len(data) > MAX_BODY_BYTES:
            self.channel.refuse(TOO_LARGE)
        else:
            super().handleContentChunk(data)

    def gotLength(self, length: int | None) -> None:
        # Without a length, Twisted would open a temporary file.
        super().gotLength(length or 0)

    def process(self) -> None:
        site: GuardedSite = self.channel.site
        forwarded_for = self.requestHeaders.getRawHeaders(b"X-Forwarded-For", [])
        self.real_address = real_address(
            getattr(self.getClientAddress(), "host", None),
            [header.decode("latin-1") for header in forwarded_for],
            site.trusted_proxies,
        )
        self.setHeader(b"X-Content-Type-Options", b"nosniff")
        # This is better than robots.txt, since a crawler that may not fetch a page can still list
        # its address.
        self.setHeader(b"X-Robots-Tag", b"noindex, nofollow")
        try:
            site.count_request(self.real_address, user_agent(self), self.path)
            self._check_address()
        except Refusal:
            self.processingFailed(Failure())
        else:
            super().process()

    def processingFailed(self, reason: Failure) -> Failure:
        body = failure_reply(self, reason)
        if self.startedWriting:
            self.channel.abort()
        else:
            self.write(body)
            self.finish()
        return reason

    def _check_address(self) -> None:
        # Klein would log a traceback for a path or a Host that is not UTF-8.
        try:
            unquote_to_bytes(self.path).decode()
            (self.getHeader(b"Host") or b"").decode()
        except UnicodeDecodeError:
            raise Refusal("bad_request", "The request's address is not UTF-8.") from None


class GuardedSite(Site):
    def __init__(
        self,
        reactor: IReactorTime,
        resource: IResource,
        limits: WebLimits,
        trusted_proxies: Networks = (),
    ) -> None:
        # Forms are not parsed, because `curl -d` labels any body as one, and the routes read bodies
        # themselves.
        super().__init__(resource, GuardedRequest, reactor=reactor, parsePOSTFormSubmission=False)
        self.noisy = False
        self.trusted_proxies = trusted_proxies
        self._limits = limits
        self._requests = Allowance(limits.requests_per_address, RATE_SECONDS)
        self._files = Allowance(limits.requests_per_address * FILES_PER_REQUEST, RATE_SECONDS)
        self._connections = HttpConnections(reactor, limits, trusted_proxies)

    def buildProtocol(self, addr: IAddress | None) -> Any:
        channel: Any = GuardedChannel(self.reactor, self._connections, self._limits.request_seconds)
        channel.site = channel.factory = self
        channel.requestFactory = self.requestFactory
        return channel

    def acceptableProtocols(self) -> list[bytes]:
        # An HTTP/2 connection would have none of the channel's limits.
        return [b"http/1.1"]

    def log(self, request: Any) -> None:
        """There is no access log: anyone could fill the disk with it."""

    def count_request(self, address: str | None, agent: int, path: bytes) -> None:
        """Count a request against its address's allowance, or raise a Refusal.

        The allowance is shared out among clients. Here a client is one program on one route, such
        as /api/matches.
        """
        rate, most = self._requests, self._limits.requests_per_address
        if is_client_path(path):
            rate, most = self._files, most * FILES_PER_REQUEST
        client = hash((agent, *path.split(b"/", 3)[:3]))
        if not rate.allows(address_key(address), client, self.reactor.seconds()):
            raise Refusal(
                "too_many_requests",
                "Too many requests from your address: the limit is "
                f"{most:,} in {RATE_SECONDS} seconds, and one program cannot have them all.",
            )

    def close_connections(self) -> None:
        """Close every HTTP connection. WebSockets are closed by their own factory."""
        self._connections.abort_all()
