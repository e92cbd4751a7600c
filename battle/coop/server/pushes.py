"""Live updates for the TCP players who get them."""

from battle.coop.server import replies, wording
from battle.coop.server.player import CoopPlayer
from battle.rules.coop.game import CoopGame, CoopShot
from battle.wire.sender import Sender


class Pushes:
    """The `CoopAudience` of one numbering, for whom a shot is encoded once."""

    def __init__(self, *, lettered: bool) -> None:
        self._lettered = lettered
        self.senders: dict[CoopPlayer, Sender] = {}

    def cell_opened(self, game: CoopGame, shot: CoopShot, shooter: CoopPlayer) -> None:
        if self.senders:
            push = replies.task(game, wording.fired(shot, self._lettered), self._lettered, None)
            Sender.send_to_all(self.senders.values(), push, but=self.senders.get(shooter))

    def roster_changed(self) -> None:
        """The protocol has no message for it."""

    def game_rewritten(self, cancelled: int | None) -> None:
        """Each player is told by `game_replaced`, and a client keeps no names."""
