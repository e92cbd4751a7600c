"""Whom a request is really from."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Networks = Sequence[IPv4Network | IPv6Network]


def real_address(peer: str | None, forwarded_for: Sequence[str], trusted: Networks) -> str | None:
    """The nearest address that is not a trusted proxy's.

    Each proxy appends its own peer to X-Forwarded-For, so it is read from the right: whatever is
    left of the first stranger, that stranger may have made up.
    """
    hops = [hop for header in forwarded_for for hop in header.split(",")]
    while hops and is_trusted(peer, trusted):
        hop = _parse(hops.pop())
        if hop is None:
            break
        peer = str(hop)
    return peer


def is_trusted(peer: str | None, trusted: Networks) -> bool:
    """Whether the peer is a proxy whose X-Forwarded-For is believed.

    This machine always is. It is exempt from limits, so the visitors of a local proxy would
    otherwise be exempt too. A Unix socket's peer has no address, and counts as 127.0.0.1.
    """
    address = _parse(peer or "127.0.0.1")
    if address is None:
        return False
    return address.is_loopback or any(address in network for network in trusted)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    host = text.strip()
    # Some proxies add the port.
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
