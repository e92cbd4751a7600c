"""A turn's clock, as a value."""

from msgspec import Struct


class TurnClock(Struct, frozen=True, gc=False):
    allowed: int
    # The seconds that were left at `running_since`, or that are left now if the clock is stopped.
    left: float
    running_since: float | None = None

    @property
    def deadline(self) -> float | None:
        return None if self.running_since is None else self.running_since + self.left

    def left_at(self, now: float) -> float:
        if self.running_since is None:
            return self.left
        return max(0.0, self.left - (now - self.running_since))

    def running(self, wanted: bool, now: float) -> "TurnClock":
        if wanted == (self.running_since is not None):
            return self
        return TurnClock(self.allowed, self.left_at(now), now if wanted else None)
