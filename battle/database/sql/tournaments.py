"""Tournaments, their entrants and their games.

Every change writes the tournament's own row first. That raises its version, and makes the changes
of several nodes take turns.
"""

from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import Any

from battle.database.interfaces import Fenced
from battle.database.ratings import SavedRating
from battle.database.sql.statements import LOCKING_IF_FREE, Execute, among, lock_players
from battle.database.tournaments import (
    MISSED,
    Entrant,
    Fixture,
    OwnTournament,
    Phase,
    Plan,
    SavedGame,
    SavedTournament,
    Status,
    shown_title,
)
from battle.rules.tournament.standings import Standing

_PLAN = ", ".join(Plan._fields)
_RATING = ", ".join(SavedRating._fields)
_GAME = ", ".join(SavedGame._fields)
_ONE_GAME = "tournament = ? AND round = ? AND board = ?"
_STANDING = ", ".join(each.name for each in fields(Standing))
# A tournament whose organiser was deleted before the start can never start, so it counts as
# cancelled.
_ORPHANED = "(phase = 'open' AND NOT EXISTS (SELECT 1 FROM players AS p WHERE p.id = organiser))"
_PHASE = f"CASE WHEN {_ORPHANED} THEN 'cancelled' ELSE phase END"
_UNFINISHED = f"phase IN ('open', 'running') AND NOT {_ORPHANED}"
# A game is lost if it has begun and has no result, but its room no longer holds its match.
_LOST = """reason IS NULL AND match IS NOT NULL AND NOT EXISTS
    (SELECT 1 FROM rooms WHERE code = room AND rooms.match = tournament_games.match)"""


class SqlTournaments:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def create(self, tournament: str, organiser: str, plan: Plan, date: float) -> bool:
        created = self._execute(
            f"INSERT INTO tournaments (id, organiser, created_at, changed_at, {_PLAN})"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (tournament, organiser, date, date, *plan),
        )
        return bool(created.rowcount)

    def load(self, tournament: str) -> SavedTournament | None:
        row = self._execute(
            f"SELECT version, organiser, players.name, {_PHASE}, round, paired_at, {_PLAN}"
            " FROM tournaments LEFT JOIN players ON players.id = organiser"
            " WHERE tournaments.id = ?",
            (tournament,),
        ).fetchone()
        if not row:
            return None
        version, organiser, organiser_name, phase, round_number, paired_at, *plan = row
        # Games are read first, so that all their players are among the entrants read after them.
        games = self._execute(
            f"SELECT {_GAME} FROM tournament_games WHERE tournament = ? AND round <= ?"
            " ORDER BY round, board",
            (tournament, round_number),
        )
        saved = SavedTournament(
            tournament,
            version,
            organiser,
            organiser_name,
            phase,
            round_number,
            paired_at,
            Plan(*plan),
            entrants=[],
            barred=[],
            games=[SavedGame(*game) for game in games],
            final_standings=[],
        )
        if phase == "finished":
            query = f"SELECT {_STANDING} FROM final_standings WHERE tournament = ? ORDER BY place"
            saved.final_standings.extend(
                Standing(*row) for row in self._execute(query, (tournament,))
            )
        for number, player, name, bot, status, *rating in self._execute(
            f"SELECT number, entrants.player, name, players.declared_bot, status, {_RATING}"
            " FROM entrants LEFT JOIN players ON id = entrants.player"
            " LEFT JOIN ratings ON ratings.player = id AND game = ?"
            " WHERE tournament = ? ORDER BY number",
            (saved.plan.game, tournament),
        ):
            if status == "barred":
                saved.barred.append(player)
            else:
                if name is None and status == "in":
                    status = "withdrawn"
                rated = SavedRating() if rating[0] is None else SavedRating(*rating)
                saved.entrants.append(Entrant(number, player, name, bool(bot), rated, status))
        return saved

    def lock(self, tournament: str, date: float) -> SavedTournament | None:
        self._touch(tournament, date)
        return self.load(tournament)

    def lock_player(self, player: str) -> None:
        lock_players(self._execute, [player])

    def versions(self, tournaments: Sequence[str]) -> dict[str, int]:
        query = f"SELECT id, version FROM tournaments WHERE id {among(tournaments)}"
        return dict(iter(self._execute(query, tournaments)))

    def in_phase(self, phases: Sequence[Phase]) -> dict[str, int]:
        query = f"SELECT id, version FROM tournaments WHERE phase {among(phases)}"
        return dict(iter(self._execute(f"{query} AND NOT {_ORPHANED} ORDER BY created_at", phases)))

    def organised_by(self, player: str) -> list[str]:
        query = f"SELECT id FROM tournaments WHERE organiser = ? AND {_UNFINISHED}"
        return [each for (each,) in self._execute(f"{query} ORDER BY created_at DESC", (player,))]

    def entered_by(self, player: str) -> str | None:
        row = self._execute(
            "SELECT id FROM entrants JOIN tournaments ON id = tournament"
            f" WHERE player = ? AND status = 'in' AND {_UNFINISHED}",
            (player,),
        ).fetchone()
        return str(row[0]) if row else None

    def of_player(self, player: str, count: int) -> list[OwnTournament]:
        rows = self._execute(
            f"SELECT t.id, title, name, {_PHASE}, round, changed_at, organiser, status, rank"
            " FROM tournaments AS t LEFT JOIN players ON players.id = organiser"
            " LEFT JOIN entrants AS e ON e.tournament = t.id AND player = ? AND status <> 'barred'"
            " LEFT JOIN final_standings AS f ON f.tournament = t.id AND f.number = e.number"
            " WHERE t.id IN (SELECT id FROM tournaments WHERE organiser = ? UNION"
            " SELECT tournament FROM entrants WHERE player = ? AND status <> 'barred')"
            f" ORDER BY ({_UNFINISHED}) DESC, changed_at DESC LIMIT ?",
            (player, player, player, count),
        )
        return [
            OwnTournament(
                code, shown_title(title, name), phase, at, date, by == player, status, rank or 0
            )
            for code, title, name, phase, at, date, by, status, rank in rows
        ]

    def fixtures(self, matches: Sequence[str]) -> dict[str, tuple[Fixture, str]]:
        rows = self._execute(
            "SELECT match, title, name, tournament, g.round, board FROM tournament_games AS g"
            " JOIN tournaments AS t ON t.id = tournament"
            f" LEFT JOIN players ON players.id = organiser WHERE match {among(matches)}",
            matches,
        )
        return {
            match: (Fixture(*game), shown_title(title, name)) for match, title, name, *game in rows
        }

    def enter(self, tournament: str, player: str) -> None:
        # Numbers come from a counter, so that nobody gets the number of somebody who has left.
        self._execute("UPDATE tournaments SET entries = entries + 1 WHERE id = ?", (tournament,))
        (number,) = self._execute(
            "SELECT entries FROM tournaments WHERE id = ?", (tournament,)
        ).fetchone()
        self._execute(
            "INSERT INTO entrants (tournament, player, number, status) VALUES (?, ?, ?, 'in')"
            " ON CONFLICT (tournament, player) DO UPDATE SET status = 'in'",
            (tournament, player, number),
        )

    def set_status(self, tournament: str, number: int, status: Status) -> None:
        entrant, key = "WHERE tournament = ? AND number = ?", (tournament, number)
        query = "SELECT 1 FROM tournaments WHERE id = ? AND phase = 'open'"
        before_start = self._execute(query, (tournament,)).fetchone()
        if before_start and status == "withdrawn":
            self._execute(f"DELETE FROM entrants {entrant}", key)
        else:
            stored = "barred" if before_start and status == "removed" else status
            self._execute(f"UPDATE entrants SET status = ? {entrant}", (stored, *key))

    def set_phase(self, tournament: str, phase: Phase, rounds: int) -> None:
        self._execute(
            "UPDATE tournaments SET phase = ?, rounds = ? WHERE id = ?", (phase, rounds, tournament)
        )

    def set_title(self, tournament: str, title: str) -> None:
        self._execute("UPDATE tournaments SET title = ? WHERE id = ?", (title, tournament))

    def set_paired_at(self, tournament: str, date: float) -> None:
        self._execute("UPDATE tournaments SET paired_at = ? WHERE id = ?", (date, tournament))

    def save_standings(self, tournament: str, standings: Sequence[Standing]) -> None:
        rows = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(standings))
        self._execute(
            f"INSERT INTO final_standings (tournament, place, {_STANDING}) VALUES {rows}",
            [
                value
                for place, standing in enumerate(standings, start=1)
                for value in (tournament, place, *astuple(standing))
            ],
        )

    def drop_games(self, tournament: str, games: Sequence[SavedGame]) -> None:
        for game in games:
            key = (tournament, game.round, game.board)
            self._execute(f"DELETE FROM tournament_games WHERE {_ONE_GAME}", key)
        self._execute(
            "UPDATE tournaments SET round = (SELECT coalesce(max(g.round), 0)"
            " FROM tournament_games AS g WHERE tournament = ?) WHERE id = ?",
            (tournament, tournament),
        )

    def add_round(self, tournament: str, games: Sequence[SavedGame], date: float) -> None:
        round_number = games[0].round
        if self._execute(
            "UPDATE tournaments SET round = ?, paired_at = ? WHERE id = ? AND round = ?",
            (round_number, date, tournament, round_number - 1),
        ).rowcount:
            rows = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(games))
            self._execute(
                f"INSERT INTO tournament_games (tournament, {_GAME}) VALUES {rows}",
                [value for game in games for value in (tournament, *game)],
            )

    def award(self, tournament: str, game: SavedGame) -> None:
        self._execute(
            "UPDATE tournament_games SET reason = ?, winner = ?"
            f" WHERE {_ONE_GAME} AND match IS NULL AND reason IS NULL",
            (game.reason, game.winner, tournament, game.round, game.board),
        )

    def record_game(
        self, fixture: Fixture, room: str, match: str, result: dict[str, Any] | None, date: float
    ) -> None:
        self._touch(fixture.tournament, date)
        game = (fixture.tournament, fixture.round, fixture.board)
        if result:
            winner = {0: "first", 1: "second", None: "NULL"}[result["winner"]]
            played = result["reason"] not in MISSED or result["counted"]
            self._execute(
                f"UPDATE tournament_games SET reason = ?, played = ?, winner = {winner}"
                f" WHERE {_ONE_GAME} AND match = ? AND reason IS NULL",
                (result["reason"], int(played), *game, match),
            )
        else:
            self._execute(
                "UPDATE tournament_games SET room = ?, match = ?"
                f" WHERE {_ONE_GAME} AND match IS NULL AND reason IS NULL",
                (room, match, *game),
            )
        query = f"SELECT 1 FROM tournament_games WHERE {_ONE_GAME} AND match = ?"
        if not self._execute(query, (*game, match)).fetchone():
            raise Fenced

    def release_lost_games(self) -> None:
        lost = f"SELECT DISTINCT tournament FROM tournament_games WHERE {_LOST} ORDER BY 1"
        for key in list(self._execute(lost)):
            self._execute("UPDATE tournaments SET version = version + 1 WHERE id = ?", key)
            self._execute(
                "UPDATE tournament_games SET room = NULL, match = NULL, failures = failures + 1"
                f" WHERE tournament = ? AND {_LOST}",
                key,
            )

    def purge(self, open_before: float, ended_before: float) -> bool:
        row = self._execute(
            "SELECT id FROM tournaments WHERE phase = 'open' AND changed_at < ?"
            f" OR phase IN ('finished', 'cancelled') AND changed_at < ? LIMIT 1 {LOCKING_IF_FREE}",
            (open_before, ended_before),
        ).fetchone()
        if not row:
            return False
        self._execute("DELETE FROM tournaments WHERE id = ?", row)
        for table in ("tournament_games", "entrants", "final_standings"):
            self._execute(f"DELETE FROM {table} WHERE tournament = ?", row)
        return True

    def _touch(self, tournament: str, date: float) -> None:
        self._execute(
            "UPDATE tournaments SET version = version + 1, changed_at = ? WHERE id = ?",
            (date, tournament),
        )
