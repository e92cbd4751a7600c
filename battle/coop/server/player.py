"""How the co-op game talks to whoever is in it, over TCP or a WebSocket."""

from typing import Protocol

from battle.rules.coop.game import CoopGame, CoopShot, Victory


class CoopPlayer(Protocol):
    @property
    def name(self) -> str:
        """The player's name, as `CoopHost.log_in` returned it."""

    def game_ended(self) -> None:
        """The last ship cell was hit, maybe by this player, who is now out of the game.

        Show nothing, and hold further requests, until `game_won`: the win is not on disk yet.
        """

    def game_won(self, victory: Victory) -> None:
        """Follows every `game_ended`, even if the player has gone since."""

    def game_replaced(self, game: CoopGame) -> None:
        """The operator has cancelled the game, and the player is in this one instead."""


class CoopAudience(Protocol):
    """Players who are all sent the same news."""

    def cell_opened(self, game: CoopGame, shot: CoopShot, shooter: CoopPlayer) -> None:
        """Called for every shot but the winning one, which `CoopPlayer.game_won` reports."""

    def players_changed(self) -> None:
        """Called at every join and leave, which can happen thousands of times a second."""

    def game_rewritten(self, cancelled: int | None) -> None:
        """Names in the game have changed, or it has replaced the game numbered `cancelled`."""
