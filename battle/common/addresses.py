"""How a peer is written, and what counts as one address for every limit per address."""

from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from battle.common.text import printable

# One IPv6 subscriber is handed a whole /64, and may pick any address in it.
IPV6_SUBSCRIBER_PREFIX = 64


class Endpoint(NamedTuple):
    """A peer's address. A Unix socket has no host or port, and a proxy may give only the host."""

    host: str | None
    port: int | None

    @classmethod
    def of(cls, address: object) -> "Endpoint":
        host: str | None = getattr(address, "host", None)
        return cls(host and host.removeprefix("::ffff:"), getattr(address, "port", None))

    def __str__(self) -> str:
        if not self.host:
            return "a Unix socket"
        host = printable(self.host)
        if self.port is None:
            return host
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"


@lru_cache(maxsize=1024)
def address_key(host: str | None) -> str | None:
    """The key to count `host` under, or None if it is exempt: loopback, or a Unix socket."""
    if host is None:
        return None
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if address.is_loopback:
        return None
    if isinstance(address, IPv6Address):
        return str(ip_network((address.packed, IPV6_SUBSCRIBER_PREFIX), strict=False))
    return str(address)
