"""What a database must offer about a player's devices, and the codes that add one."""

from typing import NamedTuple, Protocol

# A shared computer that forgets its token adds one at every visit.
MAX_DEVICES = 20


class SavedDevice(NamedTuple):
    token_hash: str
    label: str
    added_at: float  # 0 if it is not known.
    seen_at: float


class SavedCode(NamedTuple):
    code_hash: str
    player: str
    made_at: float
    # A link code expires, and is good once. A recovery code, with None, lasts until replaced.
    expires_at: float | None


class DeviceList(NamedTuple):
    # The most recently seen first.
    devices: list[SavedDevice]
    recovery_made_at: float | None


class Devices(Protocol):
    def add(self, player: str, device: SavedDevice) -> None:
        """Past MAX_DEVICES, the one that has been unused for longest goes."""

    def mark_seen(self, token_hash: str, label: str, date: float) -> None: ...

    def lock(self, player: str) -> None:
        """Others who would add or revoke one of their devices wait for this transaction's end."""

    def of(self, player: str) -> DeviceList: ...

    def revoke(self, player: str, token_hash: str) -> None:
        """Any link code goes too, since that device may have made it."""

    def save_code(self, code: SavedCode) -> None:
        """In place of the player's last code of that kind."""

    def code_owner(self, code_hash: str, date: float) -> tuple[str, str] | None:
        """Their id and name."""

    def redeem(self, code_hash: str, device: SavedDevice) -> bool:
        """Add the device to the code's owner, and say whether the code was good."""
