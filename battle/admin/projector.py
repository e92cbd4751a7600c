"""What /projector/coop shows: the co-op game as an onlooker sees it, and the way to join."""

from klein import Klein
from twisted.internet.interfaces import IReactorTime
from twisted.web.iweb import IRequest

from battle.admin import orders as o
from battle.common.addresses import address_key
from battle.common.reachable import reachable_host
from battle.common.refusal import Refusal
from battle.coop.server.host import CoopHost
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.coop.game import HIDDEN, MISS, CoopGame
from battle.web.replies import json_reply
from battle.web.site import client_address
from battle.wire.envelopes import Plain
from battle.wire.squares import square_message

# A projected page has room for no more than these.
MAX_NAMES, MAX_SHOTS = 33, 4
# An answer is reused for this long, since anybody may ask, and in a cluster each fresh answer takes
# a message to every node.
KEPT_SECONDS = 0.25

_AS_IN_BROWSERS = str.maketrans({HIDDEN: ".", MISS: "o"})


def board_rows(game: CoopGame) -> list[str]:
    return game.image.translate(_AS_IN_BROWSERS).splitlines()


def onlookers_view(coop: CoopHost, listeners: list[Plain]) -> Plain:
    won = next((e for e in reversed(coop.victories.latest) if coop.victories.is_saved(e)), None)
    ports = {each["kind"]: each["port"] for each in reversed(listeners)}
    web = [each["address"].rpartition(":")[0] for each in listeners if each["kind"] == "web"]
    return {
        "playing": coop.game and _game_view(coop.game, list(coop.team.present)),
        "won": won and _game_view(won.game, list(won.winners)) | {"points": won.game.points},
        "coopPort": ports.get("listen") or ports.get("broadcast"),
        "networkHost": next(filter(None, map(reachable_host, web)), None),
    }


def _game_view(game: CoopGame, names: list[str]) -> Plain:
    return {
        "game": game.number,
        "board": board_rows(game),
        "hitsLeft": SHIP_CELLS - game.hits,
        "names": names[:MAX_NAMES],
        "players": len(names),
        "log": [
            {"name": shot.shooter, "square": square_message(shot.square), "hit": shot.hit}
            for shot in game.shots[-MAX_SHOTS:]
        ],
    }


class ProjectorRoute:
    def __init__(self, clock: IReactorTime, broadcast: o.Broadcast) -> None:
        self._clock = clock
        self._broadcast = broadcast
        self._view: Plain | None = None
        self._stale_at = 0.0

    def add_to(self, app: Klein) -> None:
        app.route("/api/coop", methods=["GET"])(self.coop_game)

    async def coop_game(self, request: IRequest) -> bytes:
        if self._view is None or self._clock.seconds() >= self._stale_at:
            self._stale_at = self._clock.seconds() + KEPT_SECONDS
            self._view = next(filter(None, await self._broadcast(o.ShowGame())), None)
        if self._view is None:
            raise Refusal("busy", "The node that has the co-op game is not running.")
        # The network address is told only to a page opened on the server's own machine. Any other
        # page already knows an address that works.
        is_local = address_key(client_address(request)) is None
        request.setHeader(b"Cache-Control", b"no-store")
        return json_reply(request, self._view if is_local else self._view | {"networkHost": None})
