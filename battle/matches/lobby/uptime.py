"""Ages that leave out the time in which no server ran.

Otherwise a server started on last year's backup would purge most of it at once.
"""

from collections.abc import Iterable

from twisted.internet.interfaces import IReactorTime

from battle.common.clock import WallTime
from battle.database.interfaces import Span

# The date drifts this far from the server's own clock only if the machine slept or its date was
# set.
MAX_DRIFT_SECONDS = 60


class Stopwatch:
    """Measures the present stretch of running, which begins anew whenever the date jumps."""

    def __init__(self, clock: IReactorTime, wall_time: WallTime) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._read_at = clock.seconds()
        self._span = Span(date := wall_time(), date)

    def span(self) -> Span:
        now, date = self._clock.seconds(), self._wall_time()
        ran, self._read_at = now - self._read_at, now
        jumped = abs(date - ran - self._span.ended_at) > MAX_DRIFT_SECONDS
        self._span = Span(date - ran if jumped else self._span.began_at, date)
        return self._span


def date_before(now: float, seconds: float, spans: Iterable[Span]) -> float:
    """The date since which servers have run for `seconds` in all. `spans` has the latest first."""
    for began_at, ended_at in spans:
        now = min(now, ended_at)
        ran = max(0.0, now - began_at)
        if ran >= seconds:
            break
        now, seconds = now - ran, seconds - ran
    return now - seconds
