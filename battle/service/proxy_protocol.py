"""`haproxy:` endpoints: a balancer names the real peer in a header ahead of everything else.

Twisted's own wrapper looks for the header inside TLS, where no balancer puts it, and drops both
`PROXY UNKNOWN` and a header that arrives in pieces.
"""

# The base classes in twisted.protocols have no annotations.
# mypy: allow-untyped-calls

import struct
from typing import Any

from proxyprotocol import (
    ProxyProtocolChecksumError,
    ProxyProtocolIncompleteError,
    ProxyProtocolSyntaxError,
)
from proxyprotocol.detect import ProxyProtocolDetect
from proxyprotocol.result import ProxyResult, is_ipv4, is_ipv6
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IProtocol
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory

# The longest header line that the specification allows, with its CRLF.
MAX_LINE_BYTES = 107

_PARSER = ProxyProtocolDetect()
_MALFORMED = ProxyProtocolSyntaxError, ProxyProtocolChecksumError, ValueError, struct.error


def _split_header(data: bytes) -> tuple[ProxyResult | None, bytes]:
    """The header, or None if more must come, and the bytes that are left."""
    length = 0
    while length <= len(data):
        try:
            return _PARSER.unpack(data[:length]), data[length:]
        except ProxyProtocolIncompleteError as incomplete:
            # The parser must be given the header and nothing after it. Where it asks for a line, it
            # is given one more byte at a time.
            length += incomplete.want_read.want_bytes or 1
            if incomplete.want_read.want_line and length > MAX_LINE_BYTES:
                raise ValueError("The PROXY line is too long.") from None
    return None, data


class _Proxied(ProtocolWrapper):
    transport: Any
    wrappedProtocol: IProtocol
    _header: ProxyResult | None = None
    _received = b""

    def dataReceived(self, data: bytes) -> None:
        if self._header is None:
            try:
                self._header, data = _split_header(self._received + data)
            except _MALFORMED:
                self.transport.abortConnection()
                return
            if self._header is None:
                self._received = data
                return
        if data:
            self.wrappedProtocol.dataReceived(data)

    def getPeer(self) -> Any:
        if self._header and is_ipv4(self._header):
            return IPv4Address("TCP", *self._header.peername)
        if self._header and is_ipv6(self._header):
            return IPv6Address("TCP", *self._header.peername)
        # The balancer speaks for itself, as in a health check, or cannot name the peer.
        return self.transport.getPeer()


class ProxiedFactory(WrappingFactory[_Proxied]):
    protocol = _Proxied
    noisy = False


class ProxiedReactor:
    """A reactor for an endpoint to listen with, which reads the PROXY header ahead of any TLS."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor

    def listenTCP(self, port: int, factory: Any, *rest: Any, **options: Any) -> Any:
        return self._reactor.listenTCP(port, ProxiedFactory(factory), *rest, **options)

    def listenUNIX(self, address: str, factory: Any, **options: Any) -> Any:
        return self._reactor.listenUNIX(address, ProxiedFactory(factory), **options)

    def adoptStreamPort(self, descriptor: int, family: int, factory: Any) -> Any:
        return self._reactor.adoptStreamPort(descriptor, family, ProxiedFactory(factory))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reactor, name)
