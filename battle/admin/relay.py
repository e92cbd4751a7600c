"""The operator's orders, carried to every node of several."""

from typing import Any

from twisted.internet.defer import Deferred, FirstError, gatherResults

from battle.admin import orders as o
from battle.admin.node import Node
from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.common.unions import any_kind_of
from battle.coop.browsers.interfaces import GuestTable
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import HERE, Mesh, MeshEvent, Unanswered
from battle.web.sockets.coop_relay import FarTable, no_coop_node

# An order may have to rewrite the co-op log.
ANSWER_SECONDS = 30


class Obey(Message, frozen=True, tag="obey"):
    order: any_kind_of(o.Order)  # type: ignore[valid-type]


class OrderRelay:
    def __init__(self, node: Node, mesh: Mesh, table: GuestTable) -> None:
        self._node = node
        self._mesh = mesh
        self._table = table
        mesh.on(Obey, lambda _, it: node.obey(it.order))
        # The orders to read them may have been lost, or the database may have been restored.
        for event in (MeshEvent.GREETED, MeshEvent.ADMITTED):
            mesh.when(event, self._read_bans_and_roster)

    async def broadcast(self, order: o.Order) -> list[Any]:
        """This node's answer comes first."""
        nodes, coop_node = [HERE, *self._mesh.peers], self._coop_node
        if isinstance(order, o.Report):
            nodes = [node for node in nodes if node not in self._mesh.out_of_touch]
        elif not self._mesh.serving:
            raise Refusal("busy", "This node is not in touch with the others: `status` says why.")
        if isinstance(order, o.ReplaceGame):
            if coop_node is None:
                raise no_coop_node()
            return await self._ask_all([coop_node], order)
        if isinstance(order, o.RenameInCoop) and coop_node is not None:
            # Browsers leave the game before it forgets their name, and are renamed after it is.
            turns = [[coop_node], [node for node in nodes if node != coop_node]]
            first, second = turns if order.new else reversed(turns)
            return await self._ask_all(first, order) + await self._ask_all(second, order)
        return await self._ask_all(nodes, order)

    def _read_bans_and_roster(self, _: int) -> None:
        for order in (o.ReadBans(), o.ReadRoster()):
            in_background(self._node.obey(order))

    @property
    def _coop_node(self) -> int | None:
        return self._table.node if isinstance(self._table, FarTable) else HERE

    async def _ask_all(self, nodes: list[int], order: o.Order) -> list[Any]:
        asking = [Deferred.fromCoroutine(self._ask(node, order)) for node in nodes]
        try:
            answers = await gatherResults(asking, consumeErrors=True)
        except FirstError as error:
            error.subFailure.raiseException()
        return [answer for each in answers for answer in each]

    async def _ask(self, node: int, order: o.Order) -> list[Any]:
        if node == HERE:
            return [await self._node.obey(order)]
        try:
            return [await self._mesh.ask(node, Obey(order), ANSWER_SECONDS)]
        except Unanswered:
            if node in self._mesh.peers or isinstance(order, o.ReplaceGame):
                raise
            # It has gone meanwhile, and its connections with it.
            return []
