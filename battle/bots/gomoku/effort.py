"""Counts a search's positions, and ends it when its caller says so."""

from collections.abc import Callable

# This many positions take about a millisecond to search.
_POSITIONS_BETWEEN_LOOKS = 64


class OutOfTime(Exception):
    pass


class Effort:
    def __init__(self, should_stop: Callable[[], bool]) -> None:
        self._should_stop = should_stop
        self._until_next_look = 0

    def grant(self, positions: int) -> None:
        """Let this many positions be searched, whatever `should_stop` would say."""
        self._until_next_look = positions

    def spend(self) -> None:
        self._until_next_look -= 1
        if self._until_next_look < 0:
            if self._should_stop():
                raise OutOfTime
            self._until_next_look = _POSITIONS_BETWEEN_LOOKS
