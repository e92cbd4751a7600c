"""Bans, and renaming or erasing a player wherever the database has them."""

from collections.abc import Sequence

import msgspec

from battle.database.moderation import Ban, NameChange
from battle.database.sql.accounts import PLAYER_ROWS
from battle.database.sql.names import names_of
from battle.database.sql.seasons import SEASON_TABLES
from battle.database.sql.statements import Execute, as_text, lock_players

_ERASED_ROWS = (
    *PLAYER_ROWS,
    ("players", "id"),
    ("rated_pairs", "low"),
    ("rated_pairs", "high"),
    *((table, "player") for table in SEASON_TABLES),
)


class SqlModeration:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def bans(self) -> list[Ban]:
        rows = self._execute("SELECT kind, target, label, reason, until FROM bans")
        return sorted((Ban(*row) for row in rows), key=lambda ban: (ban.label, ban.kind))

    def add_ban(self, ban: Ban) -> None:
        self._execute(
            "INSERT INTO bans VALUES (?, ?, ?, ?, ?) ON CONFLICT (kind, target) DO UPDATE"
            " SET label = excluded.label, reason = excluded.reason, until = excluded.until",
            ban,
        )

    def lift_ban(self, ban: Ban) -> None:
        self._execute("DELETE FROM bans WHERE kind = ? AND target = ?", (ban.kind, ban.target))

    def players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        query = "SELECT id, name, seen_at FROM players WHERE id = ? OR name = ? ORDER BY 3, 1"
        return [tuple(row) for row in self._execute(query, (id_or_name, id_or_name))]

    def names(self) -> list[tuple[str, str]]:
        return list(self._execute("SELECT id, name FROM players WHERE expired = 0"))

    def rename(self, player: str, name: str | None) -> None:
        lock_players(self._execute, [player])
        self._execute(
            "UPDATE tournaments SET version = version + 1 WHERE id IN (SELECT id FROM tournaments"
            " WHERE organiser = ? UNION SELECT tournament FROM entrants WHERE player = ?)",
            (player, player),
        )
        if name is not None:
            self._execute("UPDATE players SET name = ? WHERE id = ?", (name, player))
            return
        self._execute("UPDATE tournaments SET title = '' WHERE organiser = ?", (player,))
        for table, column in _ERASED_ROWS:
            self._execute(f"DELETE FROM {table} WHERE {column} = ?", (player,))

    def shown_names(self, player: str) -> dict[str, str]:
        organised = self._execute("SELECT id FROM tournaments WHERE organiser = ?", (player,))
        return names_of(self._execute, [player, *(each for (each,) in organised)])

    def latest_renaming(self) -> tuple[int, list[NameChange] | None]:
        number, left = self._execute("SELECT number, changes FROM renaming").fetchone()
        return number, left and msgspec.json.decode(left, type=list[NameChange])

    def begin_renaming(self, number: int, changes: Sequence[NameChange]) -> bool:
        begun = self._execute(
            "UPDATE renaming SET number = ?, changes = ? WHERE number = ? AND changes IS NULL",
            (number, as_text(changes), number - 1),
        ).rowcount
        for change in changes:
            if begun and change.player:
                self.rename(change.player, change.new)
        return bool(begun)

    def note_renaming(self, number: int, left: Sequence[NameChange] | None) -> None:
        self._execute(
            "UPDATE renaming SET changes = ? WHERE number = ? AND changes IS NOT NULL",
            (None if left is None else as_text(left), number),
        )
