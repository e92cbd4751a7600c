"""Where a running tournament stands: the director acts on this, and the pages tell of it.

A round is paired as soon as the one before it is over. It then has its break, and begins unless
something holds it. `away` is the numbers of the entrants who are in, and have no connection.
"""

from collections.abc import Callable, Set
from typing import Literal

from battle.database.tournaments import MISSED, Entrant, SavedGame, SavedTournament
from battle.matches.tournaments.limits import PAUSE_SECONDS, SWISS
from battle.rules.tournament.round_robin import round_robin_length

Hold = Literal["", "players", "organiser"]


def playing(tournament: SavedTournament) -> list[Entrant]:
    return [each for each in tournament.entrants if each.status == "in"]


def away_from(tournament: SavedTournament, is_connected: Callable[[str], bool]) -> set[int]:
    return {each.number for each in playing(tournament) if not is_connected(each.player)}


def current_games(tournament: SavedTournament) -> list[SavedGame]:
    return [game for game in tournament.games if game.round == tournament.round]


def has_begun(tournament: SavedTournament) -> bool:
    """Whether any game of the latest round has begun or been decided, apart from a bye."""
    games = current_games(tournament)
    return any(game.match or game.failures or game.reason not in (None, "bye") for game in games)


def rounds_over(tournament: SavedTournament) -> int:
    return tournament.round - any(not game.reason for game in current_games(tournament))


def last_round(tournament: SavedTournament) -> int:
    """The number of the last round.

    A Swiss has no more rounds than it takes for everybody to meet, so latecomers can lengthen it.
    """
    plan = tournament.plan
    if tournament.phase == "open":
        return plan.rounds
    count = sum(each.status != "removed" for each in tournament.entrants)
    if count < 2:
        return tournament.round
    most = round_robin_length(count) if plan.system == SWISS else plan.rounds
    return max(tournament.round, min(plan.rounds, most))


def seconds_overdue(tournament: SavedTournament, date: float) -> float:
    """Seconds since the latest round's break ended. It is negative during the break."""
    return date - tournament.paired_at - tournament.plan.break_seconds


def hold(tournament: SavedTournament, away: Set[int], date: float) -> Hold:
    """Whom a round that has been paired must wait for, whatever is left of its break."""
    games = [game for game in current_games(tournament) if not game.reason]
    if tournament.phase != "running" or not games or has_begun(tournament):
        return ""
    if seconds_overdue(tournament, date) >= PAUSE_SECONDS:
        return "organiser"
    entered = {each.number for each in playing(tournament)}
    # The round waits unless half of the field is here. Those who withdrew after playing still count
    # in the field, or the last few to stay would share out the walkovers.
    have_played = {number for game in tournament.games if game.played for number in game.players}
    withdrawn = {each.number for each in tournament.entrants if each.status == "withdrawn"}
    if 2 * len(entered - away) < len(entered | withdrawn & have_played):
        return "players"
    # A Swiss pairs the absent only if those who are here have all met.
    missing = absent(tournament, away) if tournament.plan.system == SWISS else set()
    return "players" if all(missing.intersection(game.players) for game in games) else ""


def absent(tournament: SavedTournament, away: Set[int]) -> set[int]:
    """Those who missed their last game and are still away. They are not waited for again."""
    did_miss = {
        number: game.reason in MISSED and game.winner != number
        for game in tournament.games
        if game.reason and game.second is not None
        for number in game.players
    }
    entered = playing(tournament)
    missed = {each.number for each in entered if did_miss.get(each.number)}
    # If most of the field missed their game, the network or the school bell is to blame. Then
    # nobody counts as absent, so that being back first earns no walkover.
    return missed & away if 2 * len(missed) <= len(entered) else set()
