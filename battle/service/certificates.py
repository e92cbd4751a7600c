"""TLS listeners whose certificates can be read again, without closing the port.

Twisted reads the files as it parses an endpoint, and hands the result to the reactor. So each
endpoint is given a stand-in for the reactor, at the start and again at every reload.
"""

from datetime import datetime
from pathlib import Path
from typing import Any

from cryptography import x509
from twisted.internet.endpoints import serverFromString
from twisted.internet.interfaces import IAddress, IProtocolFactory
from twisted.internet.protocol import ServerFactory
from twisted.protocols.tls import TLSMemoryBIOFactory

_FOLDER_PREFIX = "tls:"


class Certificate(ServerFactory):
    """The factory of one TLS port. Connections keep the certificate that they began with."""

    noisy = False

    def __init__(self, endpoint: str, wrapped: IProtocolFactory) -> None:
        self.expires: datetime | None = None
        self._endpoint = endpoint
        self._wrapped = wrapped
        self._tls: Any = None

    @property
    def is_used(self) -> bool:
        return self._tls is not None

    def reactor(self, real: Any) -> Any:
        """A stand-in reactor for the endpoint to listen with, which hands its certificate to us."""
        return _StandIn(self, real)

    def read_again(self) -> None:
        """Read the certificate again, which blocks. If that fails, the old one stays in use."""
        failures: list[Any] = []
        endpoint = serverFromString(self.reactor(None), self._endpoint)
        endpoint.listen(self._wrapped).addErrback(failures.append)
        for failure in failures:
            failure.raiseException()

    def use(self, tls: TLSMemoryBIOFactory, leaf: x509.Certificate | None) -> None:
        certificates = [leaf] if leaf else self._in_folder()
        # A folder may be empty at the start, since Twisted looks in it again for a name that it
        # lacks. At a reload, an empty one is a mistake.
        if self.is_used and not certificates:
            raise FileNotFoundError(0, "it has no certificate")
        self._tls = tls
        self.expires = min((each.not_valid_after_utc for each in certificates), default=None)

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return self._tls.buildProtocol(addr)

    def startFactory(self) -> None:
        self._wrapped.doStart()

    def stopFactory(self) -> None:
        self._wrapped.doStop()

    def _in_folder(self) -> list[x509.Certificate]:
        folder = Path(self._endpoint.removeprefix(_FOLDER_PREFIX).split(":")[0])
        files = (path.read_bytes() for path in folder.rglob("*.pem"))
        return [x509.load_pem_x509_certificate(pem) for pem in files if b"N CERTIFICATE-" in pem]


class _StandIn:
    """A reactor that intercepts an endpoint's TLS set-up. With no `real` one, it opens no port."""

    def __init__(self, certificate: Certificate, real: Any) -> None:
        self._certificate = certificate
        self._real = real

    def listenSSL(self, port: int, factory: Any, contextFactory: Any, **options: Any) -> Any:
        # This makes OpenSSL check the key now, and not when the first client connects.
        contextFactory.getContext()
        tls = TLSMemoryBIOFactory(contextFactory, False, factory)
        self._certificate.use(tls, contextFactory.certificate.to_cryptography())
        return self.listenTCP(port, self._certificate, **options)

    def listenTCP(self, port: int, factory: Any, *rest: Any, **options: Any) -> Any:
        if isinstance(factory, TLSMemoryBIOFactory):
            self._certificate.use(factory, None)
            factory = self._certificate
        return self._real and self._real.listenTCP(port, factory, *rest, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)
