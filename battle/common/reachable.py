"""Where other devices can reach this machine, to print on a card or show to a room."""

import socket
from ipaddress import ip_address

# The interfaces of containers, virtual machines and VPNs, which a classroom cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "bridge", "tun", "utun", "wg")


def reachable_host(bound: str) -> str | None:
    """The address at which other devices can reach a listener, or None if they cannot.

    `bound` is the IP address that it listens on, or "*" for all of them.
    """
    if bound != "*":
        return bound if _leads_here(bound.strip("[]")) else None
    # Imported here so that a server which is never asked does not keep it in memory.
    import psutil

    interfaces = psutil.net_if_stats()
    found = [
        (name.startswith(_VIRTUAL), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        if name in interfaces and interfaces[name].isup
        for address in addresses
        if address.family == socket.AF_INET and _leads_here(address.address)
    ]
    return min(found, key=lambda each: each[0])[1] if found else None


def _leads_here(host: str) -> bool:
    try:
        address = ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return False
    return not (address.is_loopback or address.is_link_local)
