"""How much of the co-op server one client, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The largest honest request, a NAME, is under 150 bytes.
MAX_REQUEST_BYTES = 4096
# Some clients resend a refused name, or play on without one, for ever.
MAX_ERRORS_BEFORE_GREETING = 10
# Some clients resend a refused shot for ever; from this repeat on it gets a TASK instead.
REPEATS_BEFORE_TASK = 3
# Pipelined requests served before everyone else has a turn: about a fifth of a millisecond.
REQUESTS_PER_TURN = 16
# Even a very slow line takes a stalled peer's backlog in less.
STALLED_SECONDS = 30
# Time for last words to arrive before a closing connection is cut.
CLOSING_SECONDS = 2
# Connections that wait to hear why they were refused hold a file each; any more are just cut.
MAX_LINGERING_REFUSALS = 64
NEW_NAMES_SECONDS = 3600
# The rest of a split frame comes sooner, and a diagnosis must be there within three seconds.
DIAGNOSIS_SECONDS = 1.5
# Log lines a minute about each cause. A client that reconnects in a loop must not fill the log,
# nor hide a classmate's mistake.
DIAGNOSES_LOGGED_PER_ADDRESS = 10
DIAGNOSES_LOGGED_IN_ALL = 60


@dataclass(frozen=True)
class CoopLimits:
    name_seconds: int = adjustable(900, "Time that a co-op connection has to send NAME.")
    idle_seconds: int = adjustable(14_400, "Time that a co-op player may send nothing.")
    max_connections: int = adjustable(12_000, "Co-op connections in all.")
    connections_per_address: int = adjustable(500, "Co-op connections from one address.")
    names_per_address: int = adjustable(1000, "New co-op names from one address in an hour.")
    max_names: int = adjustable(200_000, "Names on the co-op leaderboard.")
    log_bytes: int = adjustable(4 * 1024 * 1024, "Size at which logs.txt is rotated.")
    log_parts: int = adjustable(10, "Parts of the connection log kept, logs.txt included.")
