"""What saved games are worth, and the standings that they add up to."""

from battle.database.tournaments import SavedGame, SavedTournament
from battle.matches.tournaments.limits import SWISS
from battle.matches.tournaments.progress import has_begun, rounds_over
from battle.rules.tournament.meetings import DRAW, LOSS, WIN, Meeting
from battle.rules.tournament.standings import Standing, standings

# A game that "failed" is neither player's fault.
_SHARED = ("draw", "failed")


def points(game: SavedGame) -> tuple[float, ...]:
    """Each player's points from the game, by seat. Empty until it is decided."""
    if game.reason is None:
        return ()
    other = DRAW if game.reason in _SHARED else LOSS
    return tuple(WIN if number == game.winner else other for number in game.players)


def history(tournament: SavedTournament) -> list[Meeting]:
    """The decided games.

    A bye is known once its round is paired, but counts only once it begins.
    """
    last = tournament.round if has_begun(tournament) else tournament.round - 1
    return [
        Meeting(game.round, game.players, points(game), bool(game.played))
        for game in tournament.games
        if game.reason and game.round <= last
    ]


def standings_of(tournament: SavedTournament) -> list[Standing]:
    return tournament.final_standings or standings(
        [each.number for each in tournament.entrants],
        history(tournament),
        swiss=tournament.plan.system == SWISS,
        rounds_over=rounds_over(tournament),
        removed={each.number for each in tournament.entrants if each.status == "removed"},
        final=tournament.phase == "finished",
    )


def games_of_deserted_rounds(tournament: SavedTournament) -> list[SavedGame]:
    """The byes and walkovers of the last rounds, if the players had gone by then.

    When a class leaves at the bell, these go to whoever is slowest to close the page.
    """
    void: list[SavedGame] = []
    for round_number in range(tournament.round, 0, -1):
        games = [game for game in tournament.games if game.round == round_number]
        opened = [game for game in games if game.match]
        missed = [game for game in opened if not game.played]
        missing = sum(points(game).count(LOSS) for game in missed)
        if missing < 2 or 2 * len(missed) <= len(opened):
            break
        void += [game for game in games if not game.played]
        if len(missed) < len(opened):
            break
    return void
