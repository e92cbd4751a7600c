"""How each person's latest connection ended, for the teacher's page. A restart forgets it."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from math import inf

from msgspec import Struct
from twisted.internet.interfaces import IReactorTime

from battle.common.clock import HOUR

# These keep a school day's departures for the largest class.
NAMED_SECONDS, MAX_NAMED = 8 * HOUR, 5_000
# Fewer are kept of connections that gave no name, and for less time: anybody can make them, and we
# cannot tell when their owner has mended the client.
NAMELESS_SECONDS, MAX_NAMELESS = 15 * 60, 100
# After an erasure, the connections that it closes must not put the name back. They have all gone
# within this time.
FORGETTING_SECONDS = 10


class Departure(Struct, frozen=True, gc=False):
    name: str
    player: str | None
    over: str
    address: str | None
    how: str
    last_error: str
    # A time on the server's monotonic clock, not a date.
    at: float


class Departures:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._named: OrderedDict[Hashable, Departure] = OrderedDict()
        self._nameless: OrderedDict[Hashable, Departure] = OrderedDict()
        self._forgotten_at: dict[str, float] = {}

    def __iter__(self) -> Iterator[Departure]:
        now = self._clock.seconds()
        for kept, seconds in ((self._named, NAMED_SECONDS), (self._nameless, NAMELESS_SECONDS)):
            yield from (each for each in kept.values() if now - each.at < seconds)

    def add(self, departure: Departure) -> None:
        who = departure.player or departure.name
        if not who:
            if departure.last_error:
                key = departure.address, departure.last_error
                _keep(self._nameless, key, departure, MAX_NAMELESS)
        elif departure.at - self._forgotten_at.get(who, -inf) > FORGETTING_SECONDS:
            _keep(self._named, (who, departure.over), departure, MAX_NAMED)

    def forget(self, who: str) -> None:
        """Drop the departures of a player or a co-op name that has been renamed or erased."""
        now = self._clock.seconds()
        recent = {k: at for k, at in self._forgotten_at.items() if now - at < FORGETTING_SECONDS}
        self._forgotten_at = recent | {who: now}
        for key in [key for key, each in self._named.items() if who in (each.player, each.name)]:
            del self._named[key]


def _keep(kept: OrderedDict[Hashable, Departure], key: Hashable, new: Departure, most: int) -> None:
    kept[key] = new
    kept.move_to_end(key)
    if len(kept) > most:
        kept.popitem(last=False)
