"""Calls that are pending at most once."""

from collections.abc import Callable
from math import inf

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class Timer:
    __slots__ = ("_call", "_clock", "_then")

    def __init__(self, clock: IReactorTime, then: Callable[[], object]) -> None:
        self._clock = clock
        self._then = then
        self._call: IDelayedCall | None = None

    @property
    def is_set(self) -> bool:
        return self._call is not None

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._call.getTime() - self._clock.seconds()) if self._call else 0.0

    def set(self, seconds: float) -> None:
        # Twisted searches every pending call to move one earlier, so then a new call is cheaper.
        if self._call and seconds >= self.seconds_left:
            self._call.reset(seconds)
        else:
            self.cancel()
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

    def close(self) -> None:
        """Cancel it for good, and drop the callback.

        That breaks the reference cycle with its owner, which can then be freed without waiting for
        the garbage collector.
        """
        self.cancel()
        self._then = _nothing

    def _due(self) -> None:
        self._call = None
        self._then()


class Deadline:
    """A timer for a deadline that is moved far more often than it is reached.

    Postponing it only changes a number. When the timer underneath goes off too early, it is set
    again for the time that is left.
    """

    __slots__ = ("_clock", "_due_at", "_then", "_timer", "_wakes_at")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._timer = Timer(clock, self._wake)
        self._then: Callable[[], object] = _nothing
        self._due_at = self._wakes_at = inf

    def set(self, seconds: float, then: Callable[[], object]) -> None:
        self._due_at, self._then = self._clock.seconds() + seconds, then
        if self._due_at < self._wakes_at:
            self._wakes_at = self._due_at
            self._timer.set(seconds)

    def close(self) -> None:
        self._timer.close()
        self._then = _nothing

    def _wake(self) -> None:
        early = self._wakes_at < self._due_at
        self._wakes_at = inf
        if early:
            self.set(max(0.0, self._due_at - self._clock.seconds()), self._then)
        else:
            self._then()


def _nothing() -> None:
    pass
