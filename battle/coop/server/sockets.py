"""A co-op connection's TCP options, where the system has them."""

import socket
import sys
from contextlib import suppress
from typing import Any

from twisted.internet import tcp
from twisted.protocols.policies import ProtocolWrapper

# These settings find a dead peer in three minutes, and stop NAT gateways forgetting an idle one.
KEEPALIVE_IDLE_SECONDS = 120
KEEPALIVE_INTERVAL_SECONDS = 15
KEEPALIVE_PROBES = 4
# Without this cap, the kernel buffers close to 3 MB for each peer that does not read.
SEND_BUFFER_BYTES = 64 * 1024

_OPTIONS = [
    (level, getattr(socket, name), value)
    for level, name, value in [
        (socket.IPPROTO_TCP, "TCP_NODELAY", 1),
        (socket.SOL_SOCKET, "SO_SNDBUF", SEND_BUFFER_BYTES),
        (socket.SOL_SOCKET, "SO_KEEPALIVE", 1),
        (socket.IPPROTO_TCP, "TCP_KEEPIDLE", KEEPALIVE_IDLE_SECONDS),
        (socket.IPPROTO_TCP, "TCP_KEEPINTVL", KEEPALIVE_INTERVAL_SECONDS),
        (socket.IPPROTO_TCP, "TCP_KEEPCNT", KEEPALIVE_PROBES),
    ]
    if hasattr(socket, name)
]


def tuned_socket(transport: Any) -> socket.socket | None:
    """Set our options on the TCP socket under any TLS or proxy wrappers, if there is one."""
    while isinstance(transport, ProtocolWrapper):
        transport = transport.transport
    if type(transport) is not tcp.Server:
        return None
    handle: socket.socket = transport.getHandle()
    # The peer may be gone already.
    with suppress(OSError):
        if sys.platform != "linux":
            _tune(handle)
        elif handle.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) != KEEPALIVE_PROBES:
            _tune(handle)
            # On Linux later connections inherit the options, which saves each five system calls.
            _tune(transport.server.socket)
    return handle


def _tune(handle: socket.socket) -> None:
    for level, option, value in _OPTIONS:
        handle.setsockopt(level, option, value)


def acknowledge_now(handle: socket.socket) -> None:
    """Acknowledge at once. A Java client sends the length and holds back the body until the length
    is acknowledged, which would otherwise take 40 ms.
    """
    if hasattr(socket, "TCP_QUICKACK"):
        with suppress(OSError):
            handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
