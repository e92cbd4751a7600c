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
    # That of a link that nobody has opened.
    link_expires_at: float | None


class Teachers(Protocol):
    def all(self) -> list[SavedTeacher]:
        """Oldest first."""

    def invite(self, name: str, link: SavedCode) -> None:
        """Give its player the link, and make them a teacher of this name if they are new."""

    def revoke(self, player: str) -> None:
        """Their devices and codes go too."""

    def rooms_with_chat(self, count: int) -> list[str]:
        """The saved states of the open rooms in which anything has been said."""
