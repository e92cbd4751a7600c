"""Live updates for the TCP players who get them."""

from battle.coop.server import replies, wording
from battle.coop.server.player import CoopPlayer
from battle.rules.coop.game import CoopGame, CoopShot
from battle.wire.sender import Sender


class Pushes:
    """The TCP players who name squares in one way (B3, or row and column).

    They are all sent the same bytes, so each shot is encoded once.
    """

    def __init__(self, *, lettered: bool) -> None:
        self._lettered = lettered
        self.senders: dict[CoopPlayer, Sender] = {}

    def cell_opened(self, game: CoopGame, shot: CoopShot, shooter: CoopPlayer) -> None:
        if self.senders:
            push = replies.task(game, wording.fired(shot, self._lettered), self._lettered, None)
            Sender.send_to_all(self.senders.values(), push, but=self.senders.get(shooter))

    def players_changed(self) -> None:
        """Nothing to send: the protocol has no message for who is playing."""

    def game_rewritten(self, cancelled: int | None) -> None:
        """Nothing to send: `game_replaced` tells each player, and TCP clients keep no names."""
