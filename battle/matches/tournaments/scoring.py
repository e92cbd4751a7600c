"""What a saved game is worth, and what it says about its players."""

from battle.database.tournaments import SavedGame, SavedTournament
from battle.rules.tournament.meetings import DRAW, LOSS, WIN, Meeting

# "failed" is neither player's fault.
_SHARED = ("draw", "failed")
_MISSED = ("away", "timeout", "abandoned", "absent")


def points(game: SavedGame) -> tuple[float, ...]:
    """By seat, and empty until it is decided."""
    if game.reason is None:
        return ()
    other = DRAW if game.reason in _SHARED else LOSS
    return tuple(WIN if number == game.winner else other for number in game.players)


def history(tournament: SavedTournament) -> list[Meeting]:
    return [Meeting(game.players, points(game)) for game in tournament.games if game.reason]


def missed_last_game(tournament: SavedTournament) -> set[int]:
    missed = {
        number: game.reason in _MISSED and game.winner != number
        for game in tournament.games
        if game.reason and game.second is not None
        for number in game.players
    }
    return {number for number, did in missed.items() if did}
