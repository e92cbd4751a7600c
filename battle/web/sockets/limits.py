"""How much of the WebSocket side one connection, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The longest honest message, a full line of chat in escaped JSON, is under 4 KiB.
MAX_MESSAGE_BYTES = 16 * 1024
# A message rate may be spent this many seconds ahead.
BURST_SECONDS = 3
# Messages refused for their rate, within ten seconds, before the connection is closed.
MAX_TOO_FAST = 50
# Time for last words to arrive before a closing connection is cut.
CLOSING_SECONDS = 1
PINGS_PER_SILENCE = 3
# While an opponent waits for a peer, it is checked this often and has this long to answer a ping.
# So a signal that goes is noticed in about 15 seconds.
AWAITED_CHECK_SECONDS = 5
AWAITED_ANSWER_SECONDS = 10


@dataclass(frozen=True)
class SocketLimits:
    silent_seconds: int = adjustable(90, "Time that a WebSocket may answer no ping.")
    max_websockets: int = adjustable(10_000, "WebSockets in all.")
    websockets_per_address: int = adjustable(500, "WebSockets from one address.")
    # Two bots that answer each other at once stay under it.
    messages_per_second: int = adjustable(100, "Messages a second on one WebSocket.")
    # Enough for a school to come back at once after a restart.
    messages_per_address: int = adjustable(1500, "WebSocket messages a second from one address.")
