"""Who comes and goes, over TCP or a WebSocket, for the server's log and the teacher's page."""

from collections import Counter, defaultdict
from itertools import count

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from battle.common.addresses import Endpoint
from battle.common.rates import Rate
from battle.common.timer import Timer
from battle.people.departures import Departure, Departures

# Each kind of line has its own limit, so that a port scan cannot hide a login. The limit is high
# enough for a whole school to arrive at once.
LINES_PER_MINUTE = 300

HUNG_UP = "closed by the client"
LINE_LOST = "the connection broke"
STOPPING = "the server is stopping"


class Attendance:
    _log = Logger()

    def __init__(self, clock: IReactorTime) -> None:
        # Gives each connection the number that the operator knows it by.
        self.numbers = count(1)
        self.departures = Departures(clock)
        self._clock = clock
        self._rates: defaultdict[str, Rate] = defaultdict(lambda: Rate(LINES_PER_MINUTE, 60))
        self._unlogged: Counter[str] = Counter()
        self._summary = Timer(clock, self._summarize)

    def logged_in(self, name: str, peer: Endpoint, over: str) -> None:
        if self._allows("logins", self._clock.seconds()):
            self._log.info("Login: {name} from {peer} ({over})", name=name, peer=peer, over=over)

    def left(
        self, name: str, player: str | None, peer: Endpoint, over: str, reason: str, last_error: str
    ) -> None:
        now = self._clock.seconds()
        self.departures.add(Departure(name, player, over, peer.host, reason, last_error, now))
        if self._allows("disconnects" if name else "disconnects with no name", now):
            self._log.info(
                "Disconnect: {name} from {peer} ({over}): {reason}",
                name=name or "(no name)",
                peer=peer,
                over=over,
                reason=reason,
            )

    def _allows(self, kind: str, now: float) -> bool:
        if self._rates[kind].allows(now):
            return True
        if not self._unlogged:
            self._summary.set(60)
        self._unlogged[kind] += 1
        return False

    def _summarize(self) -> None:
        counts = ", ".join(f"{number:,} {kind}" for kind, number in self._unlogged.items())
        self._log.warn("Too many to log in the last minute: {counts}.", counts=counts)
        self._unlogged.clear()
