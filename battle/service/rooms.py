"""The rooms, with their database, their WebSocket and their routes."""

from random import Random, SystemRandom
from typing import Any

from klein import Klein

from battle.common.side_thread import SideThread
from battle.coop.browsers.table import CoopTable
from battle.coop.server.factory import CoopFactory
from battle.matches.cluster.limits import NodeLimits
from battle.matches.lobby.lobby import lone_lobby
from battle.matches.lobby.setup import LobbySetup
from battle.matches.rooms.limits import RoomLimits
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.fleets import RULE_SETS
from battle.service.collector import Collector
from battle.service.database import importing_drivers
from battle.service.games import GAME_LIMITS, all_games
from battle.service.settings import Settings
from battle.service.storage import StorageService
from battle.web.device_routes import add_device_routes
from battle.web.match_routes import MatchRoutes
from battle.web.metrics import Metrics
from battle.web.sockets.factory import SocketFactory
from battle.web.sockets.limits import SocketLimits
from battle.web.tournament_routes import TournamentRoutes
from battle.workers.pool import WorkerPool

ROOM_LIMIT_GROUPS = (RoomLimits, SocketLimits, NodeLimits, *GAME_LIMITS)


class RoomsService:
    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        storage: StorageService,
        coop: CoopFactory | None,
        pool: WorkerPool,
    ) -> None:
        database, self._store = storage.database, storage.store
        self._coop, self._pool = coop, pool
        self._hashing = SideThread(reactor)
        # This uses the system's generator, because players who saw a seeded one's output could work
        # out where the next mines lie.
        rng = SystemRandom()
        setup = LobbySetup(
            reactor,
            storage.date,
            rng,
            storage.store,
            storage.gate,
            {game.rules: game for game in all_games(pool, rng, settings.limits, reactor)},
            settings.limits(RoomLimits),
            pool,
            self._hashing.run,
            has_chat=settings.chat,
        )
        self.node = None
        table = CoopTable(coop) if coop else None
        if settings.bus:
            with importing_drivers():
                from battle.service.node import NodeService
            self.node = NodeService(settings, database, setup, table, self._send_all_away)
            self.lobby = self.node.lobby
        else:
            with database.opening(), database.transaction():
                self.lobby = lone_lobby(setup)
        # A rule set's first deal builds its tables and may load NumPy, so do it now, while no
        # player is waiting.
        for rules in RULE_SETS.values():
            deal(rules, Random())
        coop_table = self.node.coop_table if self.node else table
        assert coop_table is not None
        sockets = self.sockets = SocketFactory(
            self.lobby, coop_table, settings.limits(SocketLimits), settings.origins
        )
        self._collector = Collector(
            reactor, lambda: len(sockets.connections) + (len(coop.connections) if coop else 0)
        )

    def add_routes(self, app: Klein) -> None:
        self.sockets.add_route(app)
        MatchRoutes(self.lobby, self.sockets.context.coop_table).add_to(app)
        TournamentRoutes(self.lobby.tournaments, self._pool).add_to(app)
        add_device_routes(app, self.lobby.players)
        Metrics(self.sockets, self._coop).add_route(app)

    def start(self) -> None:
        if self.node:
            self.node.start()
        self.lobby.start()
        self._collector.start()

    async def drain(self) -> None:
        """Hand this node's rooms to the others. Call it while the ports are still open."""
        if self.node:
            await self.node.drain()

    async def stop(self) -> None:
        self._collector.stop()
        self.lobby.stop()
        await self.sockets.close_connections()
        # The bus stops only after this, since news that waits for these writes has yet to reach the
        # other nodes.
        await self._store.saver.flush()
        if self.node:
            self.node.stop()
        self._hashing.stop()

    def _send_all_away(self) -> None:
        self.sockets.send_all_away()
