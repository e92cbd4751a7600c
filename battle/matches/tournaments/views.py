"""A tournament as plain data: the message Tournament. Players' ids never leave the server."""

from collections import Counter
from collections.abc import Collection

from battle.common.names import ERASED_NAME, caseless_key
from battle.database.tournaments import UNFINISHED, SavedGame, SavedTournament
from battle.matches.tournaments import progress
from battle.matches.tournaments.changes import refusal_of_newcomers, title_of
from battle.matches.tournaments.scoring import points, standings_of
from battle.rules.tournament.meetings import DRAW, LOSS, WIN
from battle.wire.envelopes import Plain

_MARKS = {WIN: "1", DRAW: "=", LOSS: "0"}


def heading(tournament: SavedTournament) -> Plain:
    plan = tournament.plan
    return {
        "id": tournament.id,
        "title": title_of(tournament),
        "rules": plan.rules,
        "turnSeconds": plan.turn_seconds,
        "system": plan.system,
        "openTo": plan.open_to,
        "breakSeconds": plan.break_seconds,
        "organiser": tournament.organiser_name or ERASED_NAME,
        "phase": tournament.phase,
        "round": tournament.round,
        "rounds": progress.last_round(tournament),
        "joinable": refusal_of_newcomers(tournament) is None,
    }


def standings_view(tournament: SavedTournament, away: Collection[int]) -> list[Plain]:
    entrants = {each.number: each for each in tournament.entrants}
    results = {number: ["-"] * tournament.round for number in entrants}
    for game in _games(tournament):
        for number, mark in zip(game.players, _marks(game), strict=True):
            results[number][game.round - 1] = mark
    names = _distinct_names(tournament)
    return [
        {
            "number": standing.number,
            "name": names[standing.number],
            "bot": (entrant := entrants[standing.number]).bot,
            "rating": entrant.rating.shown,
            "status": entrant.status,
            "away": entrant.number in away,
            "rank": standing.rank,
            "points": standing.points,
            "buchholz": standing.buchholz,
            "sonnebornBerger": standing.sonneborn_berger,
            "wins": standing.wins,
            "draws": standing.draws,
            "losses": standing.losses,
            "results": "".join(results[standing.number]),
        }
        for standing in standings_of(tournament)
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
    if tournament.phase != "running" or progress.has_begun(tournament):
        return 0
    left = min(tournament.plan.break_seconds, -progress.seconds_overdue(tournament, date))
    return max(0, round(left * 1000))


def _marks(game: SavedGame) -> str:
    if game.second is None:
        return "b"
    if game.reason == "removed":
        return "--"
    return "".join(_MARKS[each] for each in points(game)) or "**"


def _distinct_names(tournament: SavedTournament) -> dict[int, str]:
    """Namesakes have their number after the name, as in "Ann (#7)"."""
    names = {each.number: each.name or ERASED_NAME for each in tournament.entrants}
    uses = Counter(map(caseless_key, names.values()))
    return {
        # A name that already looks numbered could otherwise pass for one of the namesakes.
        number: f"{name} (#{number})" if uses[caseless_key(name)] > 1 or "(#" in name else name
        for number, name in names.items()
    }


def _games(tournament: SavedTournament) -> list[SavedGame]:
    """The games to show, leaving out any that a cancellation kept from beginning."""
    unfinished = tournament.phase in UNFINISHED
    return [game for game in tournament.games if unfinished or game.reason or game.match]
