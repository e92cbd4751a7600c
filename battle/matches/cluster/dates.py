"""Dates from the database's clock, so that all the nodes agree on them whatever their own say."""

import time
from collections.abc import Callable


class DatabaseDate:
    """A `WallTime`."""

    def __init__(
        self, ask: Callable[[], float], monotonic: Callable[[], float] = time.monotonic
    ) -> None:
        self._ask = ask
        self._monotonic = monotonic
        self.set_right()

    def __call__(self) -> float:
        return self._monotonic() + self._offset

    def set_right(self) -> None:
        """Blocks. A stall in the middle leaves it behind until the next time, but never ahead."""
        self._offset = self._ask() - self._monotonic()
