"""What a server has besides as one of several nodes. Importing it needs the drivers."""

from typing import Any

from battle.admin.node import Node
from battle.admin.orders import Broadcast
from battle.admin.relay import OrderRelay
from battle.database.postgres.database import PostgresDatabase
from battle.matches.cluster.bus import RedisBus
from battle.matches.cluster.limits import NodeLimits
from battle.matches.cluster.lobby import SharedLobby
from battle.people.bans import Bans
from battle.service.settings import Settings
from battle.web.sockets.coop_relay import CoopReception, FarTable
from battle.web.sockets.factory import SocketFactory


class NodeService:
    """`rest` are the arguments of a Lobby after its wall time."""

    def __init__(self, reactor: Any, settings: Settings, database: object, *rest: Any) -> None:
        assert settings.bus and isinstance(database, PostgresDatabase)
        self._settings = settings
        self._bus = RedisBus(reactor, settings.bus)
        self.lobby = SharedLobby(database, self._bus, reactor, *rest)

    def attach(self, sockets: SocketFactory) -> None:
        # The other nodes count its players as gone, and they may find a better one.
        self.lobby.lease.on_loss = sockets.send_all_away
        context = self._context = sockets.context
        if self._settings.serves_coop:
            reception = CoopReception(context.coop_table, self.lobby.mesh)
            self.lobby.on_roll.append(reception.tell_headcount)
        else:
            context.coop_table = FarTable(context.coop_table.coop, self.lobby.mesh)
        context.coop_table.coop.bans = Bans(self.lobby.wall_time)

    def broadcaster(self, node: Node) -> Broadcast:
        return OrderRelay(node, self.lobby.mesh, self._context.coop_table).broadcast

    def start(self) -> None:
        self._bus.start()

    async def drain(self) -> None:
        await self.lobby.drain(self._settings.limits(NodeLimits).drain_seconds)

    def stop(self) -> None:
        self._bus.stop()
