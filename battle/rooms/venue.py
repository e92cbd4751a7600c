"""What every room shares."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from battle.rooms.limits import RoomLimits
from battle.store.match_store import MatchStore


@dataclass
class Venue:
    clock: IReactorTime
    store: MatchStore
    limits: RoomLimits
    rng: Random
    last_match_number: int = 0
    matches_played: int = 0
    events_played: int = 0
    open: bool = False

    @property
    def halted(self) -> bool:
        """Nobody can move, so no time may count against anybody."""
        return not self.open or self.store.failing


class Alarm:
    """A call that is pending at most once."""

    __slots__ = ("_call", "_clock", "_ring")

    def __init__(self, clock: IReactorTime, ring: Callable[[], object]) -> None:
        self._clock = clock
        self._ring = ring
        self._call: IDelayedCall | None = None

    @property
    def is_set(self) -> bool:
        return self._call is not None

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._call.getTime() - self._clock.seconds()) if self._call else 0.0

    def set(self, seconds: float) -> None:
        if self._call:
            self._call.reset(seconds)
        else:
            self._call = self._clock.callLater(seconds, self._due)

    def keep_set(self, wanted: bool, seconds: float) -> None:
        """Set or cancel it, but leave alone one that is already counting down."""
        if not wanted:
            self.cancel()
        elif not self._call:
            self.set(seconds)

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
            self._call = None

    def _due(self) -> None:
        self._call = None
        self._ring()
