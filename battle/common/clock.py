"""The time that durations are measured in. Only dates come from the system's clock.

Twisted times every delayed call by `reactor.seconds`, which is the system's clock unless it is
replaced. Both replacements here start from its present value, so calls already pending keep theirs.

This is a shortcut past Twisted, and the only file that takes it. It is not for speed: with the
plain reactor, setting the system's clock forward ends every turn at once, and setting it back stops
every timer. A clock wrapped around the reactor could not help, since the reactor has to wake it.
"""

import time
from collections.abc import Callable
from typing import Any

from twisted.internet.task import LoopingCall

# Returns seconds since the epoch, and is used only for dates. Outside tests it is `time.time`.
WallTime = Callable[[], float]

HOUR = 3600
DAY = 24 * HOUR

HEARTBEAT_SECONDS = 0.2
# A running server reads the time at every heartbeat, so a gap this long means that it stood still.
STALL_SECONDS = 0.5


def use_monotonic_time(reactor: Any, monotonic: Callable[[], float] = time.monotonic) -> None:
    offset = reactor.seconds() - monotonic()
    reactor.seconds = lambda: monotonic() + offset


def use_running_time(reactor: Any, monotonic: Callable[[], float] = time.monotonic) -> None:
    """Monotonic time that leaves out the server's own stalls, in which nobody could move."""
    last_read = monotonic()
    offset: float = reactor.seconds() - last_read

    def seconds() -> float:
        nonlocal last_read, offset
        now = monotonic()
        if now - last_read > STALL_SECONDS:
            offset -= now - last_read - HEARTBEAT_SECONDS
        last_read = now
        return now + offset

    reactor.seconds = seconds
    heartbeat = LoopingCall(seconds)
    heartbeat.clock = reactor
    heartbeat.start(HEARTBEAT_SECONDS)
