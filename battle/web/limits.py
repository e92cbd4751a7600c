"""How much of the web listener one request, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The longest honest body, a layout with a hundred shots, is under 2 KiB.
MAX_BODY_BYTES = 64 * 1024
# An idle connection is kept for longer than nginx keeps one, so that nginx closes it first.
KEEP_ALIVE_SECONDS = 75
# A new connection that has sent nothing for this long is taken for a browser's spare, and may be
# closed to make room.
SPARE_SECONDS = 1
# The time allowed for working out a reply, and for the peer to take it.
REPLY_SECONDS = 60
# A refused connection stays open this long, because closing with input unread resets it, and the
# peer may lose the reply.
LINGER_SECONDS = 1
# Each lingering connection holds a file, so any past this many are closed at once.
MAX_LINGERING = 64
RATE_SECONDS = 30
# The page and its files have an allowance of their own, this many times the other: a first visit
# asks for a dozen of them, and they come from memory.
FILES_PER_REQUEST = 3
# The queue for advice has 64 places. One address cannot fill it, and one program cannot take all of
# its address's places.
ADVICE_PER_ADDRESS, ADVICE_PER_PROGRAM = 24, 16


@dataclass(frozen=True)
class WebLimits:
    request_seconds: int = adjustable(10, "Time in which a whole HTTP request must arrive.")
    # This allows ten requests each for a school of 300 behind one address.
    requests_per_address: int = adjustable(
        3000,
        f"HTTP requests from one address, at once and in every {RATE_SECONDS} seconds. "
        "The page's own files are counted apart.",
    )
    max_http_connections: int = adjustable(4000, "HTTP connections in all, WebSockets apart.")
    # Idle connections give way to new ones, so that school needs little more than one for each
    # pupil.
    http_connections_per_address: int = adjustable(400, "HTTP connections from one address.")
