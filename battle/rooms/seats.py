"""A place in a room, for a person or a bot."""

from dataclasses import dataclass

from battle.rooms.players import Player


@dataclass(slots=True)
class Seat:
    """With no `player` it is a bot's, or its person has left a finished room."""

    player: Player | None
    label: str = ""
    bot: str = ""
    ready: bool = False
    muting: bool = False

    @classmethod
    def for_bot(cls, level: str) -> "Seat":
        return cls(None, f"{level.capitalize()} bot", bot=level)

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.label

    @property
    def present(self) -> bool:
        return bool(self.player and self.player.outboxes)

    @property
    def away(self) -> bool:
        return bool(self.player and not self.player.outboxes)

    @property
    def left(self) -> bool:
        return not (self.player or self.bot)

    @property
    def willing(self) -> bool:
        return self.ready or bool(self.bot)

    def vacate(self) -> None:
        self.label, self.player, self.ready = self.name, None, False

    def saved(self) -> dict[str, object]:
        return {
            "player": self.player.key if self.player else None,
            "label": self.label,
            "bot": self.bot,
            "ready": self.ready,
            "muting": self.muting,
        }
