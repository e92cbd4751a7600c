"""Bans, and renaming or erasing a player wherever the database has them."""

import json

from battle.database.moderation import Ban
from battle.database.sql.accounts import PLAYER_ROWS
from battle.database.sql.seasons import SEASON_TABLES
from battle.database.sql.statements import Execute, as_text

# Moves wait while these matches are rewritten, and each dirties a page of the database.
RELABELLED_AT_ONCE = 50

_ERASED_ROWS = (
    *PLAYER_ROWS,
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
        self.lift_ban(ban)
        self._execute("INSERT INTO bans VALUES (?, ?, ?, ?, ?)", ban)

    def lift_ban(self, ban: Ban) -> None:
        self._execute("DELETE FROM bans WHERE kind = ? AND target = ?", (ban.kind, ban.target))

    def players(self, id_or_name: str) -> list[tuple[str, str, float]]:
        remembered = "".join(
            f" UNION ALL SELECT player, name, 0 FROM {table} WHERE player = ? OR name = ?"
            for table in SEASON_TABLES
        )
        rows = self._execute(
            "SELECT id, name, seen_at FROM players WHERE id = ? OR name = ?"
            f"{remembered} ORDER BY 3, 1",
            (id_or_name,) * 6,
        )
        # A season has the name that a player had then. Their own row sorts last, and overrules it.
        latest = {player: (player, name, seen_at) for player, name, seen_at in rows}
        return list(latest.values())

    def rename(self, player: str, name: str) -> None:
        self._execute("UPDATE players SET name = ? WHERE id = ?", (name, player))
        for table in SEASON_TABLES:
            self._execute(f"UPDATE {table} SET name = ? WHERE player = ?", (name, player))

    def relabel_matches(self, player: str, name: str, after: int) -> int | None:
        rows = list(
            self._execute(
                "SELECT number, seat, setup FROM appearances JOIN matches ON number = match"
                " WHERE player = ? AND match > ? ORDER BY match LIMIT ?",
                (player, after, RELABELLED_AT_ONCE),
            )
        )
        for number, seat, text in rows:
            setup = json.loads(text)
            setup["seats"][seat]["name"] = name
            self._execute("UPDATE matches SET setup = ? WHERE number = ?", (as_text(setup), number))
        return rows[-1][0] if len(rows) == RELABELLED_AT_ONCE else None

    def erase(self, player: str) -> None:
        for table, column in _ERASED_ROWS:
            self._execute(f"DELETE FROM {table} WHERE {column} = ?", (player,))
