"""A tournament as plain data: the message Tournament. Players' ids never leave the server."""

from collections.abc import Collection

from battle.common.names import ERASED_NAME
from battle.database.tournaments import UNFINISHED, SavedGame, SavedTournament, shown_title
from battle.matches.tournaments.changes import refusal_of_newcomers
from battle.matches.tournaments.scoring import history, points
from battle.rules.tournament.meetings import DRAW, LOSS, WIN
from battle.rules.tournament.standings import standings
from battle.wire.envelopes import Plain

_MARKS = {WIN: "1", DRAW: "=", LOSS: "0"}


def title(tournament: SavedTournament) -> str:
    return shown_title(tournament.plan.title, tournament.organiser_name)


def heading(tournament: SavedTournament) -> Plain:
    plan = tournament.plan
    return {
        "id": tournament.id,
        "title": title(tournament),
        "rules": plan.rules,
        "turnSeconds": plan.turn_seconds,
        "system": plan.system,
        "openTo": plan.open_to,
        "breakSeconds": plan.break_seconds,
        "organiser": tournament.organiser_name or ERASED_NAME,
        "phase": tournament.phase,
        "round": tournament.round,
        "rounds": plan.rounds,
        "joinable": refusal_of_newcomers(tournament) is None,
    }


def standings_view(tournament: SavedTournament, away: Collection[str]) -> list[Plain]:
    entrants = {each.number: each for each in tournament.entrants}
    results = {number: ["-"] * tournament.round for number in entrants}
    for game in _games(tournament):
        marks = "b" if game.second is None else [_MARKS[each] for each in points(game)] or "**"
        for number, mark in zip(game.players, marks, strict=True):
            results[number][game.round - 1] = mark
    return [
        {
            "number": standing.number,
            "name": (entrant := entrants[standing.number]).name or ERASED_NAME,
            "bot": entrant.bot,
            "rating": entrant.rating.shown,
            "status": entrant.status,
            "away": entrant.player in away,
            "rank": standing.rank,
            "points": standing.points,
            "buchholz": standing.buchholz,
            "sonnebornBerger": standing.sonneborn_berger,
            "wins": standing.wins,
            "draws": standing.draws,
            "losses": standing.losses,
            "results": "".join(results[standing.number]),
        }
        for standing in standings(list(entrants), history(tournament))
    ]


def games_view(tournament: SavedTournament, first_round: int) -> list[Plain]:
    return [
        {
            "round": game.round,
            "board": game.board,
            "players": game.players,
            "points": points(game),
            "reason": game.reason or "",
            "room": (not game.reason and game.room) or "",
            "match": (game.reason and game.match) or "",
        }
        for game in _games(tournament)
        if game.round >= first_round
    ]


def break_left_ms(tournament: SavedTournament, date: float) -> int:
    whole = tournament.plan.break_seconds
    left = min(whole, tournament.paired_at + whole - date) if tournament.phase == "running" else 0
    return max(0, round(left * 1000))


def _games(tournament: SavedTournament) -> list[SavedGame]:
    """Without those that a cancellation kept from beginning."""
    unfinished = tournament.phase in UNFINISHED
    return [game for game in tournament.games if unfinished or game.reason or game.match]
