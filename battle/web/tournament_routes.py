"""A tournament as JSON, and its standings and games for a spreadsheet."""

from collections.abc import Iterable, Sequence

from klein import Klein
from twisted.web.iweb import IRequest

from battle.common.spreadsheet import as_csv
from battle.matches.tournaments.desk import TournamentDesk
from battle.web.replies import JSON, reply
from battle.wire.envelopes import Plain, as_json

_CSV = b"text/csv; charset=utf-8"
_STANDINGS = ("rank", "name", "points", "buchholz", "sonnebornBerger", "wins", "draws", "losses")
_GAMES = ("round", "board", "first", "second", "firstPoints", "secondPoints", "reason", "match")


class TournamentRoutes:
    def __init__(self, desk: TournamentDesk) -> None:
        self._desk = desk

    def add_to(self, app: Klein) -> None:
        for path, route in (
            ("", self.tournament),
            (".csv", self.standings),
            ("/games.csv", self.games),
        ):
            app.route(f"/api/tournaments/<code>{path}", methods=["GET"])(route)

    async def tournament(self, request: IRequest, code: str) -> bytes:
        return reply(request, as_json(await self._desk.whole(code)) + b"\n", JSON)

    async def standings(self, request: IRequest, code: str) -> bytes:
        view, columns = await self._desk.whole(code), (*_STANDINGS, "status")
        rows = ([entrant[column] for column in columns] for entrant in view["standings"])
        return _download(request, f"{view['id']}-standings.csv", columns, rows)

    async def games(self, request: IRequest, code: str) -> bytes:
        view = await self._desk.whole(code)
        names = {entrant["number"]: entrant["name"] for entrant in view["standings"]}
        rows = (_game_row(game, names) for game in view["games"])
        return _download(request, f"{view['id']}-games.csv", _GAMES, rows)


def _game_row(game: Plain, names: dict[int, str]) -> list[str | float]:
    players = [*(names[number] for number in game["players"]), ""][:2]
    points = [*game["points"], "", ""][:2]
    return [game["round"], game["board"], *players, *points, game["reason"], game["match"]]


def _download(
    request: IRequest, name: str, header: Sequence[str], rows: Iterable[Sequence[str | float]]
) -> bytes:
    request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"'.encode())
    return reply(request, as_csv(header, rows), _CSV)
