"""What a server has besides as one of several nodes. Importing it needs the drivers."""

from typing import Any

from battle.admin.node import Node
from battle.admin.orders import Broadcast
from battle.admin.relay import OrderRelay
from battle.coop.browsers.table import CoopTable
from battle.database.postgres.database import PostgresDatabase
from battle.matches.cluster.bus import RedisBus
from battle.matches.cluster.limits import NodeLimits
from battle.matches.cluster.lobby import SharedLobby
from battle.service.settings import Settings
from battle.web.sockets.coop_relay import CoopReception, FarTable
from battle.web.sockets.factory import SocketFactory


class NodeService:
    """`rest` are the arguments of a Lobby after its wall time."""

    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        database: object,
        table: CoopTable | None,
        *rest: Any,
    ) -> None:
        assert settings.bus and isinstance(database, PostgresDatabase)
        self._settings = settings
        self._bus = RedisBus(reactor, settings.bus)
        self.lobby = SharedLobby(database, self._bus, reactor, *rest)
        self.coop_table = table or FarTable(self.lobby.mesh)
        if table:
            self.lobby.on_roll.append(CoopReception(table, self.lobby.mesh).tell_headcount)

    def attach(self, sockets: SocketFactory) -> None:
        # The other nodes count its players as gone, and they may find a better one.
        self.lobby.lease.on_loss = sockets.send_all_away

    def broadcaster(self, node: Node) -> Broadcast:
        return OrderRelay(node, self.lobby.mesh, self.coop_table).broadcast

    def start(self) -> None:
        self._bus.start()

    async def drain(self) -> None:
        await self.lobby.drain(self._settings.limits(NodeLimits).drain_seconds)

    def stop(self) -> None:
        self._bus.stop()
