"""Devices, link codes and recovery codes."""

from battle.database.devices import MAX_DEVICES, DeviceList, SavedCode, SavedDevice
from battle.database.sql.statements import LOCKING, Execute, lock_players

_DEVICE = ", ".join(SavedDevice._fields)
_LATEST_FIRST = "ORDER BY seen_at DESC, added_at DESC"


class SqlDevices:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def add(self, player: str, device: SavedDevice) -> None:
        self._execute(
            "DELETE FROM devices WHERE player = ? AND token_hash <> ? AND token_hash NOT IN"
            " (SELECT token_hash FROM devices WHERE player = ? AND token_hash <> ?"
            f" {_LATEST_FIRST} LIMIT {MAX_DEVICES - 1})",
            (player, device.token_hash) * 2,
        )
        self._execute(
            f"INSERT INTO devices (player, {_DEVICE}) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO NOTHING",
            (player, *device),
        )

    def mark_seen(self, token_hash: str, label: str, date: float) -> None:
        self._execute(
            "UPDATE devices SET seen_at = ?, label = ? WHERE token_hash = ?",
            (date, label, token_hash),
        )

    def lock(self, player: str) -> None:
        lock_players(self._execute, [player])

    def of(self, player: str) -> DeviceList:
        recovery = self._execute(
            "SELECT made_at FROM codes WHERE player = ? AND kind = 'recovery'", (player,)
        ).fetchone()
        rows = self._execute(
            f"SELECT {_DEVICE} FROM devices WHERE player = ? {_LATEST_FIRST}", (player,)
        )
        return DeviceList([SavedDevice(*row) for row in rows], recovery[0] if recovery else None)

    def revoke(self, player: str, token_hash: str) -> None:
        self._execute(
            "DELETE FROM devices WHERE player = ? AND token_hash = ?", (player, token_hash)
        )
        self._execute("DELETE FROM codes WHERE player = ? AND kind = 'link'", (player,))

    def save_code(self, code: SavedCode) -> None:
        self._execute(
            "INSERT INTO codes (code_hash, player, made_at, expires_at, kind)"
            " VALUES (?, ?, ?, ?, ?) ON CONFLICT (player, kind) DO UPDATE SET"
            " code_hash = excluded.code_hash, made_at = excluded.made_at,"
            " expires_at = excluded.expires_at",
            (*code, "recovery" if code.expires_at is None else "link"),
        )
        if code.expires_at is None:
            # Whoever saves a recovery code means to come back, so they are no mere visitor.
            self._execute("UPDATE players SET visitor = 0 WHERE id = ?", (code.player,))

    def code_owner(self, code_hash: str, date: float) -> tuple[str, str] | None:
        row = self._execute(
            "SELECT id, name FROM codes JOIN players ON id = player"
            " WHERE code_hash = ? AND (expires_at IS NULL OR expires_at > ?)",
            (code_hash, date),
        ).fetchone()
        return (row[0], row[1]) if row else None

    def redeem(self, code_hash: str, device: SavedDevice) -> bool:
        row = self._execute(
            "SELECT player, kind FROM players JOIN codes ON id = player"
            f" WHERE code_hash = ? AND (expires_at IS NULL OR expires_at > ?) {LOCKING}",
            (code_hash, device.added_at),
        ).fetchone()
        if not row:
            return False
        player, kind = row
        if kind == "link":
            # A link code works once. Another node that is waiting for this row will find it gone.
            self._execute("DELETE FROM codes WHERE code_hash = ?", (code_hash,))
        self.add(player, device)
        return True
