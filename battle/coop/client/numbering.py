"""Whether the server counts rows and columns from 0 or from 1."""

from battle.coop.client.replies import Lines
from battle.rules.squares import Square

_MAY_COUNT_FROM_1 = (
    "This server may count rows and columns from 1. If so, run again with --origin 1.",
)


class Numbering:
    """Each method returns a hint for the player, or no lines."""

    def __init__(self, origin: int) -> None:
        self.origin = origin
        self._settled = origin != 0

    def known_to_be_0(self) -> Lines:
        mistaken, self.origin, self._settled = self.origin != 0, 0, True
        return ("This server counts from 0, so --origin is ignored.",) if mistaken else ()

    def shot_refused(self, shot: Square) -> Lines:
        return _MAY_COUNT_FROM_1 if 0 in shot and not self._settled else ()

    def shot_answered(self, shot: Square, changed: list[Square]) -> Lines:
        self._settled |= shot in changed
        shifted = changed == [Square(shot.row - 1, shot.column - 1)]
        return _MAY_COUNT_FROM_1 if shifted and not self._settled else ()
