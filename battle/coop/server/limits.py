"""How much of the co-op server one client, one address and everyone together may have."""

from dataclasses import dataclass

from battle.common.adjustable import adjustable

# The largest valid request, a NAME, is under 150 bytes.
MAX_REQUEST_BYTES = 4096
# After this many errors the connection is closed, since some clients resend a refused name, or play
# on without one, for ever.
MAX_ERRORS_BEFORE_GREETING = 10
# Some clients resend a refused shot for ever. From this repeat on, it is answered with a TASK,
# which makes them ask their user again.
REPEATS_BEFORE_TASK = 3
# This many pipelined requests, about 0.2 ms of work, are served before other connections get a
# turn.
REQUESTS_PER_TURN = 16
# A peer that stays stalled this long is cut off. Even a very slow line clears a backlog sooner.
STALLED_SECONDS = 30
# A closing connection gets this long to deliver our last message, and is then cut.
CLOSING_SECONDS = 2
# A refused connection stays open, holding a file descriptor, while it is told why. Beyond this
# many, refused connections are cut at once.
MAX_LINGERING_REFUSALS = 64
NEW_NAMES_SECONDS = 3600
# How long we wait before diagnosing an unfinished frame. The rest of a frame that was merely split
# comes sooner, and the diagnosis still arrives within three seconds.
DIAGNOSIS_SECONDS = 1.5
# The log lines allowed each minute about each cause. A client that reconnects in a loop must not
# fill the log, nor hide a classmate's mistake.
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
