"""Ratings, their history, and how often each pair has played today."""

from collections.abc import Sequence
from typing import Any

from battle.common.clock import DAY
from battle.database.ratings import KEPT_POINTS, RatedPlayer, RatingHistory, SavedRating
from battle.database.sql.seasons import LATEST_ENDED
from battle.database.sql.statements import LOCKING_IF_FREE, Execute
from battle.rules.rating import MATCHES_PER_PAIR, MATCHES_TO_RANK, rated

_RATING = ", ".join(SavedRating._fields)
_REPLACE_RATING = ", ".join(f"{field} = excluded.{field}" for field in SavedRating._fields)
_CAPPED = f"matches >= {MATCHES_PER_PAIR}"


class SqlRatings:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def rated_player(
        self, player: str, game: str, date: float, follows: int | None = None
    ) -> RatedPlayer | None:
        row = self._execute(
            f"SELECT name, players.declared_bot, {_RATING} FROM players LEFT JOIN season_ratings"
            f" ON player = id AND follows = coalesce(?, {LATEST_ENDED}) AND game = ? WHERE id = ?",
            (follows, game, player),
        ).fetchone()
        if not row:
            return None
        name, declared_bot, *rating = row
        saved = SavedRating() if rating[0] is None else SavedRating(*rating)
        capped_opponents = self._execute(
            f"SELECT high FROM rated_pairs WHERE day = ? AND low = ? AND {_CAPPED}"
            f" UNION ALL SELECT low FROM rated_pairs WHERE day = ? AND high = ? AND {_CAPPED}",
            (int(date // DAY), player) * 2,
        )
        return RatedPlayer(
            name, bool(declared_bot), saved, tuple(other for (other,) in capped_opponents)
        )

    def histories(self, player: str) -> list[RatingHistory]:
        rows = self._execute(
            f"SELECT game, {_RATING} FROM ratings WHERE player = ? ORDER BY game", (player,)
        )
        return [
            RatingHistory(game, SavedRating(*rating), self._points(player, game))
            for game, *rating in list(rows)
        ]

    def leaders(self, game: str, declared_bots: bool, count: int) -> list[tuple[str, SavedRating]]:
        rows = self._execute(
            f"SELECT name, {_RATING} FROM ratings JOIN players ON id = player WHERE game = ?"
            " AND ratings.declared_bot = ? AND ranked = 1 ORDER BY value DESC LIMIT ?",
            (game, int(declared_bots), count),
        )
        return [(name, SavedRating(*rating)) for name, *rating in rows]

    def rate(
        self, game: str, players: Sequence[str], winner: int | None, date: float, follows: int
    ) -> dict[str, Any]:
        """Rate a match, and return the fields of the message Rated.

        Only `record_match` calls this, after it has locked both players.
        """
        found = [self.rated_player(player, game, date, follows) for player in players]
        pair = [each for each in found if each]
        if len(pair) < 2:
            return {"unrated": "aborted"}
        if pair[0].declared_bot != pair[1].declared_bot:
            return {"unrated": "mixed"}
        if players[1] in pair[0].capped_opponents:
            return {"unrated": "pair_limit", "lastToday": True}
        today = self._count_pair(players, int(date // DAY))
        old = [each.rating for each in pair]
        now = [each.on(date) for each in old]
        changes = []
        for seat, player in enumerate(players):
            score = 0.5 if winner is None else float(winner == seat)
            after = rated(now[seat], [(now[1 - seat], score)])
            new = SavedRating(*after, old[seat].matches + 1, date)
            self._save(player, pair[seat].declared_bot, game, follows, new)
            changes.append(
                {"rating": new.shown, "change": round(new.value) - round(old[seat].value)}
            )
        return {"changes": changes, "lastToday": today == MATCHES_PER_PAIR}

    def _points(self, player: str, game: str) -> list[tuple[float, int]]:
        rows = self._execute(
            "SELECT rated_at, value FROM rating_history WHERE player = ? AND game = ?"
            " ORDER BY matches",
            (player, game),
        )
        return [(date, value) for date, value in rows]

    def _count_pair(self, players: Sequence[str], day: int) -> int:
        pair = day, *sorted(players)
        self._execute(
            "INSERT INTO rated_pairs (day, low, high, matches) VALUES (?, ?, ?, 1)"
            " ON CONFLICT (day, low, high) DO UPDATE SET matches = rated_pairs.matches + 1",
            pair,
        )
        (count,) = self._execute(
            "SELECT matches FROM rated_pairs WHERE day = ? AND low = ? AND high = ?", pair
        ).fetchone()
        # Each match deletes two old rows and adds at most one, so no sweep is ever needed.
        self._execute(
            "DELETE FROM rated_pairs WHERE (day, low, high) IN"
            f" (SELECT day, low, high FROM rated_pairs WHERE day < ? LIMIT 2 {LOCKING_IF_FREE})",
            (day - 1,),
        )
        return int(count)

    def _save(self, player: str, bot: bool, game: str, follows: int, rating: SavedRating) -> None:
        self._execute("UPDATE players SET visitor = 0 WHERE id = ? AND visitor = 1", (player,))
        self._execute(
            f"INSERT INTO season_ratings (player, follows, game, declared_bot, ranked, {_RATING})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, follows, game)"
            f" DO UPDATE SET ranked = excluded.ranked, {_REPLACE_RATING}",
            (player, follows, game, bot, rating.matches >= MATCHES_TO_RANK, *rating),
        )
        # Drop the oldest points, and any with this many matches or more, which are left over from
        # an earlier season.
        self._execute(
            "DELETE FROM rating_history WHERE player = ? AND game = ?"
            " AND matches NOT BETWEEN ? AND ?",
            (player, game, rating.matches - KEPT_POINTS + 1, rating.matches - 1),
        )
        self._execute(
            "INSERT INTO rating_history (player, game, matches, rated_at, value)"
            " VALUES (?, ?, ?, ?, ?)",
            (player, game, rating.matches, rating.rated_at, round(rating.value)),
        )
