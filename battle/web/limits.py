"""How much of the web listener one request, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The longest honest body, a layout with a hundred shots, is under 2 KiB.
MAX_BODY_BYTES = 64 * 1024
# Between requests. Longer than nginx keeps an idle connection, so that nginx closes it first.
KEEP_ALIVE_SECONDS = 75
# A new connection's request may still be on its way. After this long, it is a browser's spare.
SPARE_SECONDS = 1
# To work out a reply, and for the peer to take it.
REPLY_SECONDS = 60
# Closing with input unread resets the connection, and the peer may lose our last words.
LINGER_SECONDS = 1
# Refused connections that wait for that hold a file each; any more are just cut.
MAX_LINGERING = 64
RATE_SECONDS = 30
# The page and its files have an allowance of their own, this many times the other: a first visit
# asks for a dozen of them, and they come from memory.
FILES_PER_REQUEST = 3
# The queue for advice has 64 places. One address cannot fill it, nor one program an address's part.
ADVICE_PER_ADDRESS, ADVICE_PER_PROGRAM = 24, 16


@dataclass(frozen=True)
class WebLimits:
    request_seconds: int = adjustable(10, "Time in which a whole HTTP request must arrive.")
    # A school of 300 behind one address, with ten requests each.
    requests_per_address: int = adjustable(
        3000,
        f"HTTP requests from one address, at once and in every {RATE_SECONDS} seconds. "
        "The page's own files are counted apart.",
    )
    max_http_connections: int = adjustable(4000, "HTTP connections in all, WebSockets apart.")
    # Idle ones give way to new ones, so the same school needs little more than one each.
    http_connections_per_address: int = adjustable(400, "HTTP connections from one address.")
