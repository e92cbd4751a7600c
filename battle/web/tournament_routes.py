"""A tournament as JSON, and its standings and games for a spreadsheet."""

from klein import Klein
from twisted.web.iweb import IRequest

from battle.matches.tournaments.desk import TournamentDesk
from battle.web.replies import JSON, reply
from battle.web.sheets import sheet_reply
from battle.wire.envelopes import Plain, as_json
from battle.workers.pool import WorkerPool

_STANDINGS = (
    "rank",
    "name",
    "points",
    "buchholz",
    "sonnebornBerger",
    "wins",
    "draws",
    "losses",
    "status",
)
_GAMES = ("round", "board", "first", "second", "firstPoints", "secondPoints", "reason", "match")


class TournamentRoutes:
    def __init__(self, desk: TournamentDesk, pool: WorkerPool) -> None:
        self._desk = desk
        self._pool = pool

    def add_to(self, app: Klein) -> None:
        for path, route in (
            ("", self.tournament),
            (".<any(csv, xlsx):kind>", self.standings),
            ("/games.<any(csv, xlsx):kind>", self.games),
        ):
            app.route(f"/api/tournaments/<code>{path}", methods=["GET"])(route)

    async def tournament(self, request: IRequest, code: str) -> bytes:
        return reply(request, as_json(await self._desk.whole(code)) + b"\n", JSON)

    async def standings(self, request: IRequest, code: str, kind: str) -> bytes:
        view = await self._desk.whole(code)
        rows = [
            [entrant["rank"] or "", *(entrant[column] for column in _STANDINGS[1:])]
            for entrant in view["standings"]
        ]
        name = f"{view['id']}-standings.{kind}"
        return await sheet_reply(request, self._pool, name, _STANDINGS, rows)

    async def games(self, request: IRequest, code: str, kind: str) -> bytes:
        view = await self._desk.whole(code)
        names = {entrant["number"]: entrant["name"] for entrant in view["standings"]}
        rows = [_game_row(game, names) for game in view["games"]]
        return await sheet_reply(request, self._pool, f"{view['id']}-games.{kind}", _GAMES, rows)


def _game_row(game: Plain, names: dict[int, str]) -> list[str | float]:
    players = [*(names[number] for number in game["players"]), ""][:2]
    points = [*game["points"], "", ""][:2]
    # A stored id may begin with a minus sign. Escaped, it is no formula and still works in a URL.
    match = f"%2D{game['match'][1:]}" if game["match"].startswith("-") else game["match"]
    return [game["round"], game["board"], *players, *points, game["reason"], match]
