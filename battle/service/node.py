"""The extra parts of a server that is a cluster's node. Importing this needs the drivers."""

from collections.abc import Callable

from battle.admin.node import Node
from battle.admin.orders import Broadcast
from battle.admin.relay import OrderRelay
from battle.coop.browsers.table import CoopTable
from battle.database.postgres.database import PostgresDatabase
from battle.matches.cluster.bus import RedisBus
from battle.matches.cluster.limits import NodeLimits
from battle.matches.cluster.mesh import MeshEvent
from battle.matches.cluster.node import ClusterNode
from battle.matches.lobby.setup import LobbySetup
from battle.service.settings import Settings
from battle.web.sockets.coop_relay import CoopReception, FarTable


class NodeService:
    """`table` is None unless this node has the co-op game."""

    def __init__(
        self,
        settings: Settings,
        database: object,
        setup: LobbySetup,
        table: CoopTable | None,
        send_all_away: Callable[[], None],
    ) -> None:
        assert settings.bus and isinstance(database, PostgresDatabase)
        self._drain_seconds = settings.limits(NodeLimits).drain_seconds
        self._bus = RedisBus(setup.clock, settings.bus)
        self._node = ClusterNode(setup, database.nodes, self._bus)
        self.lobby, self.mesh = self._node.lobby, self._node.mesh
        self.coop_table = table or FarTable(self.mesh)
        if table:
            CoopReception(table, self.mesh)
        # The other nodes treat an evicted node's players as gone, so they are disconnected, and can
        # reconnect to a healthy node.
        self.mesh.when(MeshEvent.EVICTED, lambda _: send_all_away())

    def broadcaster(self, node: Node) -> Broadcast:
        return OrderRelay(node, self.mesh, self.coop_table).broadcast

    def start(self) -> None:
        self._bus.start()

    async def drain(self) -> None:
        await self._node.drain(self._drain_seconds)

    def stop(self) -> None:
        self._bus.stop()
