"""What a database must offer about teachers. A teacher is a player, with devices like any other."""

from typing import NamedTuple, Protocol

from battle.database.devices import SavedCode


class SavedTeacher(NamedTuple):
    player: str
    name: str
    added_at: float
    devices: int
    # When one of those devices was last used, to within an hour.
    seen_at: float | None
    # When their sign-in link expires, if they have one that has not been used.
    link_expires_at: float | None


class Teachers(Protocol):
    def all(self) -> list[SavedTeacher]:
        """Oldest first."""

    def invite(self, name: str, link: SavedCode) -> None:
        """Save a sign-in link. If its player is new, they become a teacher with this name."""

    def revoke(self, player: str) -> None:
        """Make the player no longer a teacher, and delete their devices and codes."""

    def rooms_with_chat(self, count: int) -> list[str]:
        """The saved states of the open rooms in which anything has been said."""
