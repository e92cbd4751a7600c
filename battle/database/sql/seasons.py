"""Seasons. Every record and rating says which season it is of, so ending one only adds a row."""

from typing import Any

from battle.database.interfaces import TOTALS
from battle.database.moderation import Season, Table
from battle.database.ratings import SavedRating
from battle.database.sql.statements import Execute

# A row's `follows` is the number of the season that ended before its own. This SQL gives that
# number for the season that is being played.
LATEST_ENDED = "(SELECT coalesce(max(number), 0) FROM seasons)"

# The tables that hold seasons, each with the condition for a row to be on a leaderboard.
SEASON_TABLES = {"season_records": "declared_bot = 0", "season_ratings": "ranked = 1"}


class SqlSeasons:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def ended(self) -> list[Season]:
        rows = self._execute("SELECT number, name, ended_at FROM seasons ORDER BY number")
        return [Season(*row) for row in rows]

    def end(self, season: Season) -> bool:
        added = self._execute("INSERT INTO seasons VALUES (?, ?, ?) ON CONFLICT DO NOTHING", season)
        return bool(added.rowcount)

    def entries(self, table: Table, season: int, count: int) -> list[dict[str, Any]]:
        where = (
            "JOIN players ON id = player WHERE game = ?"
            " AND follows = (SELECT coalesce(max(number), 0) FROM seasons WHERE number < ?)"
        )
        values = table.game, season, int(table.bots), count
        if table.by_rating:
            ended_at = next(each.ended_at for each in self.ended() if each.number == season)
            rows = self._execute(
                f"SELECT name, {', '.join(SavedRating._fields)} FROM season_ratings {where}"
                " AND season_ratings.declared_bot = ? AND ranked = 1 ORDER BY value DESC LIMIT ?",
                values,
            )
            return [{"name": name, **SavedRating(*saved).entry(ended_at)} for name, *saved in rows]
        rows = self._execute(
            f"SELECT name, {', '.join(TOTALS)} FROM season_records {where} AND against_bots = ?"
            " AND season_records.declared_bot = 0 ORDER BY wins DESC, score DESC LIMIT ?",
            values,
        )
        return [dict(zip(("name", *TOTALS), row, strict=True)) for row in rows]
