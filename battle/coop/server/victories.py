"""The latest wins: crediting each exactly once, and who has yet to hear of them.

A win goes into game.json first, and then into leaderboard.json, which names the last game that it
has counted. So whichever of the two a crash cuts off, the next start can tell what is left to do.
"""

from collections import deque

from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.game_file import SavedPlay
from battle.coop.files.leaderboard import Leaderboard
from battle.rules.coop.game import Victory

# This is about a lesson's worth. It is small because all are written with every save of the game.
KEPT_VICTORIES = 20


class Victories:
    def __init__(self, saved: SavedPlay, leaderboard: Leaderboard, log: ConnectionLog) -> None:
        self.latest = deque(saved.victories, maxlen=KEPT_VICTORIES)
        self._leaderboard = leaderboard
        self._connection_log = log
        self._last_credited = self._last_announced = max(saved.last_credited, leaderboard.last_game)

    @property
    def last_credited(self) -> int:
        """The number of the last game whose win is in the leaderboard's file."""
        # Each announced win has had one attempt at a write, so all are saved unless writes fail.
        if not self._leaderboard.saver.failing:
            self._last_credited = self._last_announced
        return self._last_credited

    def is_saved(self, victory: Victory) -> bool:
        return victory.game.number <= self.last_credited

    def credit(self, victory: Victory) -> None:
        for name in victory.winners:
            self._connection_log.add(name, "WIN")
        self._leaderboard.count_win(victory.winners, victory.game.points, victory.game.number)

    def note_announced(self, victory: Victory) -> None:
        self._last_announced = max(self._last_announced, victory.game.number)

    def of_game(self, number: int) -> Victory | None:
        return next((each for each in self.latest if each.game.number == number), None)

    def untold(self, name: str) -> Victory | None:
        for victory in reversed(self.latest):
            if name in victory.untold and victory.game.number <= self._last_announced:
                return victory
        return None
