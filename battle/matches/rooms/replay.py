"""A finished match, position by position."""

from collections.abc import Iterator

from battle.common.dates import iso_date
from battle.database.interfaces import SavedMatch
from battle.matches.rooms.game import Game
from battle.matches.rooms.match import Match, read_moves
from battle.people.profiles import result_view, seat_names
from battle.wire.envelopes import Plain


def summary(game: Game, saved: SavedMatch) -> Plain:
    assert saved.result
    return {
        "id": saved.id,
        "rules": game.rules,
        "game": game.name,
        "seats": [
            seat | {"name": name}
            for seat, name in zip(saved.setup["seats"], seat_names(saved), strict=True)
        ],
        "badges": saved.setup["badges"],
        "first": saved.setup["first"],
        "endedAt": iso_date(int(saved.ended_at)),
        "result": result_view(saved.result),
    }


def positions(game: Game, saved: SavedMatch) -> Iterator[Plain]:
    assert saved.result
    match = Match(game, SavedMatch(saved.id, saved.setup))
    # Each position is held back by one move, since the last one is shown with the final score.
    for played in read_moves(saved.moves):
        position, logged = _position(match), len(match.log)
        match.apply(played)
        if len(match.log) > logged:
            yield position
    match.end(saved.result)
    yield _position(match)


def _position(match: Match) -> Plain:
    position = {"log": match.log[-1:], "toMove": match.turn.seats, **match.play.view(None, True)}
    if advice := match.play.advice():
        position["advice"] = advice
    return position
