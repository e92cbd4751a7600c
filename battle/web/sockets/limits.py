"""How much of the WebSocket side one connection, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The longest honest message, a full line of chat in escaped JSON, is under 4 KiB.
MAX_MESSAGE_BYTES = 16 * 1024
# A burst may hold this many seconds' worth of messages.
BURST_SECONDS = 3
# A connection is closed once this many of its messages are refused as too fast within ten seconds.
MAX_TOO_FAST = 50
# A closing connection has this long to take its last messages before it is cut.
CLOSING_SECONDS = 1
PINGS_PER_SILENCE = 3
# While an opponent waits for a peer, it is checked this often and has this long to answer a ping.
# So a lost signal is noticed in about 15 seconds.
AWAITED_CHECK_SECONDS = 5
AWAITED_ANSWER_SECONDS = 10


@dataclass(frozen=True)
class SocketLimits:
    silent_seconds: int = adjustable(90, "Time that a WebSocket may answer no ping.")
    max_websockets: int = adjustable(10_000, "WebSockets in all.")
    websockets_per_address: int = adjustable(500, "WebSockets from one address.")
    # Even two bots that answer each other at once stay under this.
    messages_per_second: int = adjustable(100, "Messages a second on one WebSocket.")
    # This is enough for a whole school to reconnect at once after a restart.
    messages_per_address: int = adjustable(1500, "WebSocket messages a second from one address.")
