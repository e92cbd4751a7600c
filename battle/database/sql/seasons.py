"""Past seasons: a copy of each table of records and ratings, as it stood at the end."""

from typing import Any

from battle.database.interfaces import TOTALS
from battle.database.moderation import Season, Table
from battle.database.sql.statements import Execute
from battle.rules.rating import MATCHES_TO_RANK

# Moves wait while these players are copied.
COPIED_AT_ONCE = 250

SEASON_TABLES = ("season_records", "season_ratings")


class SqlSeasons:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def ended(self) -> list[Season]:
        rows = self._execute("SELECT number, name, ended_at FROM seasons ORDER BY number")
        return [Season(*row) for row in rows]

    def last_match(self) -> int:
        return int(self._execute("SELECT coalesce(max(number), 0) FROM matches").fetchone()[0])

    def copy_players(self, season: int, after: str) -> str | None:
        if self._execute("SELECT 1 FROM seasons WHERE number = ?", (season,)).fetchone():
            return None
        last = self._execute(
            "SELECT id FROM players WHERE id > ? ORDER BY id LIMIT 1 OFFSET ?",
            (after, COPIED_AT_ONCE - 1),
        ).fetchone()
        if last is None:
            self._copy(season, "player > ?", after)
            return None
        self._copy(season, "player > ? AND player <= ?", after, last[0])
        return str(last[0])

    def end(self, season: Season, last_match: int) -> None:
        added = self._execute("INSERT INTO seasons VALUES (?, ?, ?) ON CONFLICT DO NOTHING", season)
        if not added.rowcount:
            return
        played_since = "player IN (SELECT player FROM appearances WHERE match > ?)"
        self._copy(season.number, played_since, last_match)
        for table in ("records", "ratings", "rating_history"):
            self._execute(f"DELETE FROM {table}")

    def entries(self, table: Table, season: int, count: int) -> list[dict[str, Any]]:
        where = "JOIN players ON id = player WHERE season = ? AND game = ? AND bots = ?"
        values = season, table.game, int(table.bots), count
        if table.by_rating:
            rows = self._execute(
                f"SELECT name, value, deviation, matches FROM season_ratings {where}"
                " ORDER BY value DESC LIMIT ?",
                values,
            )
            return [
                {"name": name, "rating": round(value), "deviation": round(spread), "matches": games}
                for name, value, spread, games in rows
            ]
        rows = self._execute(
            f"SELECT name, {', '.join(TOTALS)} FROM season_records {where}"
            " ORDER BY wins DESC, score DESC LIMIT ?",
            values,
        )
        return [dict(zip(("name", *TOTALS), row, strict=True)) for row in rows]

    def _copy(self, season: int, whom: str, *values: object) -> None:
        """In place of any earlier copy of them, which an attempt that was cut short may leave."""
        for table in SEASON_TABLES:
            self._execute(f"DELETE FROM {table} WHERE season = {season:d} AND {whom}", values)
        self._execute(
            f"INSERT INTO season_records SELECT player, {season:d}, game, against_bots,"
            f" {', '.join(TOTALS)} FROM records JOIN players ON id = player"
            f" WHERE declared_bot = 0 AND {whom}",
            values,
        )
        self._execute(
            f"INSERT INTO season_ratings SELECT player, {season:d}, game, declared_bot,"
            " value, deviation, matches FROM ratings JOIN players ON id = player"
            f" WHERE matches >= {MATCHES_TO_RANK} AND {whom}",
            values,
        )
