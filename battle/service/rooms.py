"""The rooms, with their database, their WebSocket and their routes."""

import time
from random import Random, SystemRandom
from typing import Any

from klein import Klein
from twisted.internet.task import LoopingCall

from battle.common.side_thread import SideThread
from battle.coop.server.factory import CoopFactory
from battle.database.sqlite.database import SqliteDatabase
from battle.database.store import Store
from battle.matches.cluster.limits import NodeLimits
from battle.matches.lobby.lobby import Lobby
from battle.matches.matchmaking.passwords import Passwords
from battle.matches.rooms.limits import RoomLimits
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.fleets import RULE_SETS
from battle.service.collector import Collector
from battle.service.database import importing_drivers, open_database
from battle.service.games import GAME_LIMITS, all_games
from battle.service.settings import Settings
from battle.web.match_routes import MatchRoutes
from battle.web.metrics import Metrics
from battle.web.sockets.factory import SocketFactory
from battle.web.sockets.limits import SocketLimits
from battle.web.tournament_routes import TournamentRoutes
from battle.workers.pool import WorkerPool

ROOM_LIMIT_GROUPS = (RoomLimits, SocketLimits, NodeLimits, *GAME_LIMITS)
# How soon an idle server notices that its storage has gone.
PROBE_SECONDS = 2


class RoomsService:
    def __init__(
        self, reactor: Any, settings: Settings, coop: CoopFactory, pool: WorkerPool, app: Klein
    ) -> None:
        self.database = database = open_database(settings)
        self._saving, self._hashing, self._checking = (SideThread(reactor) for _ in range(3))
        self._store = Store(reactor, database, self._saving.run)
        # Players see a seeded generator's output, and could work out where the next mines lie.
        rng = SystemRandom()
        parts = (
            rng,
            self._store,
            all_games(pool, rng, settings.limits, reactor),
            settings.limits(RoomLimits),
            Passwords(reactor, self._hashing.run),
            pool,
        )
        self.node = None
        with database.opening():
            if settings.bus:
                with importing_drivers():
                    from battle.service.node import NodeService
                self.node = NodeService(reactor, settings, database, *parts)
            self.lobby = self.node.lobby if self.node else Lobby(reactor, time.time, *parts)
            with database.transaction():
                self.lobby.restore()
        # A rule set's first deal builds its tables, and may load NumPy. Nobody is waiting yet.
        for rules in RULE_SETS.values():
            deal(rules, Random())
        sockets = self.sockets = SocketFactory(
            self.lobby, coop, settings.limits(SocketLimits), settings.origins
        )
        if self.node:
            self.node.attach(sockets)
        sockets.add_route(app)
        MatchRoutes(self.lobby, sockets.context.coop_table).add_to(app)
        TournamentRoutes(self.lobby.tournaments).add_to(app)
        Metrics(sockets, coop).add_route(app)
        self._probe = LoopingCall(self._probe_storage)
        self._probe.clock = reactor
        self._collector = Collector(
            reactor, lambda: len(sockets.connections) + len(coop.connections)
        )

    def start(self) -> None:
        if self.node:
            self.node.start()
        self.lobby.start()
        if isinstance(self.database, SqliteDatabase):
            self._checking.run(self.database.check)
        self._probe.start(PROBE_SECONDS, now=False)
        self._collector.start()

    async def drain(self) -> None:
        """While the ports are still open."""
        if self.node:
            await self.node.drain()

    async def stop(self) -> None:
        self._collector.stop()
        if isinstance(self.database, SqliteDatabase):
            self.database.stop_checking()
        self.lobby.stop()
        await self.sockets.close_connections()
        await self._store.close()
        self._probe.stop()
        if self.node:
            self.node.stop()
        for thread in (self._saving, self._hashing, self._checking):
            thread.stop()

    def _probe_storage(self) -> None:
        if not isinstance(self.database, SqliteDatabase):
            self.database.connection.interrupt_if_stuck()
        self._store.probe()
