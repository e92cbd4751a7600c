"""What a database must offer about a player's devices, and the codes that add one."""

from typing import NamedTuple, Protocol

# Devices are limited because a shared computer that forgets its token adds one at every visit.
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
    # A link code expires, and works once. A recovery code has None, and lasts until it is replaced.
    expires_at: float | None


class DeviceList(NamedTuple):
    # The most recently seen first.
    devices: list[SavedDevice]
    recovery_made_at: float | None


class Devices(Protocol):
    def add(self, player: str, device: SavedDevice) -> None:
        """Add the device. If that makes more than MAX_DEVICES, the longest unused is revoked."""

    def mark_seen(self, token_hash: str, label: str, date: float) -> None: ...

    def lock(self, player: str) -> None:
        """Make others who would add or revoke this player's devices wait for this transaction."""

    def of(self, player: str) -> DeviceList: ...

    def revoke(self, player: str, token_hash: str) -> None:
        """Delete the device, and also the player's link code, which that device may have made."""

    def save_code(self, code: SavedCode) -> None:
        """Save the code in place of the player's previous code of the same kind."""

    def code_owner(self, code_hash: str, date: float) -> tuple[str, str] | None:
        """The id and name of the code's owner, or None if it is unknown or has expired."""

    def redeem(self, code_hash: str, device: SavedDevice) -> bool:
        """Add the device to the code's owner, and say whether the code was good."""
