"""TLS that says which of its two checks failed: the chain or the host name."""

import sys
from pathlib import Path
from ssl import SSLContext, create_default_context

import certifi
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from OpenSSL import SSL, crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet import ssl
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from zope.interface import implementer

from battle.common.refusal import Refusal
from battle.common.text import decode_text
from battle.coop.client.address import is_ip_address

# This is several times the size of the bundle of every public authority.
MAX_CA_FILE_BYTES = 2 << 20

Trust = ssl.CertificateOptions

_CODES = SSL.X509VerificationCodes
_UNKNOWN_AUTHORITY = "no trusted authority signed it (name one with --ca FILE)"
_CHAIN_FAULTS = {
    _CODES.ERR_CERT_HAS_EXPIRED: "it has expired",
    _CODES.ERR_CERT_NOT_YET_VALID: "it is not valid yet",
    _CODES.ERR_DEPTH_ZERO_SELF_SIGNED_CERT: "it is self-signed (trust it with --ca FILE)",
    _CODES.ERR_SELF_SIGNED_CERT_IN_CHAIN: _UNKNOWN_AUTHORITY,
    _CODES.ERR_UNABLE_TO_GET_ISSUER_CERT: _UNKNOWN_AUTHORITY,
    _CODES.ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY: _UNKNOWN_AUTHORITY,
    _CODES.ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE: _UNKNOWN_AUTHORITY,
}


def load_trust(ca_file: Path | None) -> Trust:
    """Trust only the certificates in `ca_file`, or the public authorities if it is None."""
    if ca_file is None:
        trust = Trust(trustRoot=ssl.platformTrust())
        if _lacks_store():
            trust.getContext().load_verify_locations(certifi.where())
        return trust
    roots = ssl.trustRootFromCertificates(
        [ssl.Certificate(crypto.X509.from_cryptography(each)) for each in _certificates_in(ca_file)]
    )
    return Trust(trustRoot=roots)


def standard_context(ca_file: Path | None) -> SSLContext:
    """The same trust, for a library that uses Python's own `ssl`."""
    if ca_file:
        return create_default_context(
            cadata=b"".join(each.public_bytes(Encoding.DER) for each in _certificates_in(ca_file))
        )
    return create_default_context(cafile=certifi.where() if _lacks_store() else None)


def _lacks_store() -> bool:
    """Whether this is a system whose own certificate store OpenSSL cannot read."""
    return sys.platform in ("win32", "darwin")


def _certificates_in(ca_file: Path) -> list[x509.Certificate]:
    try:
        with ca_file.open("rb") as file:
            pem = file.read(MAX_CA_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal("bad_ca", f"Cannot read {ca_file}: {error.strerror}.") from None
    if len(pem) > MAX_CA_FILE_BYTES:
        raise Refusal("bad_ca", f"{ca_file} is over the limit of {MAX_CA_FILE_BYTES:,} bytes.")
    try:
        return x509.load_pem_x509_certificates(decode_text(pem).encode())
    except (ValueError, Refusal):
        raise Refusal("bad_ca", f"{ca_file} holds no certificate in PEM form.") from None


@implementer(IOpenSSLClientConnectionCreator)
class Verifier:
    """Verifies one connection. Twisted's own `optionsForClientTLS` drops why a chain failed."""

    def __init__(self, host: str, trust: Trust) -> None:
        self.fault: str | None = None
        self._host = host if is_ip_address(host) else host.rstrip(".").encode("idna").decode()
        self._trust = trust

    def clientConnectionForTLS(self, tlsProtocol: object) -> SSL.Connection:
        connection = SSL.Connection(self._trust.getContext())
        if not is_ip_address(self._host):
            connection.set_tlsext_host_name(self._host.encode())
        connection.set_verify(SSL.VERIFY_PEER, self._verify)
        return connection

    def _verify(
        self, connection: SSL.Connection, certificate: crypto.X509, code: int, depth: int, ok: int
    ) -> bool:
        if not ok:
            why = _CHAIN_FAULTS.get(code, f"OpenSSL's verification error {code}")
            self.fault = f"its certificate chain failed verification: {why}"
        elif depth == 0 and not self._names_host(certificate):
            self.fault = f"the host name does not match: its certificate is not for {self._host}"
        return self.fault is None

    def _names_host(self, certificate: crypto.X509) -> bool:
        by_number = is_ip_address(self._host)
        verify = verify_certificate_ip_address if by_number else verify_certificate_hostname
        try:
            verify(certificate.to_cryptography(), self._host)
        except (VerificationError, CertificateError, ValueError):
            return False
        return True
