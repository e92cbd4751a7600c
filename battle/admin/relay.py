"""The operator's orders, carried to every node of several."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred, FirstError, gatherResults

from battle.admin import orders as o
from battle.admin.node import Node
from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.coop.browsers.interfaces import GuestTable
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import HERE, Mesh, MeshEvent, Unanswered
from battle.web.sockets.coop_relay import FarTable, no_coop_node

# An order may have to rewrite the co-op log.
ANSWER_SECONDS = 30

if TYPE_CHECKING:
    AnyOrder = o.Order
else:
    AnyOrder = reduce(or_, o.Order.__subclasses__())


class Obey(Message, frozen=True, tag="obey"):
    order: AnyOrder


class OrderRelay:
    def __init__(self, node: Node, mesh: Mesh, table: GuestTable) -> None:
        self._node = node
        self._mesh = mesh
        self._table = table
        mesh.on(Obey, lambda _, it: node.obey(it.order))
        # The orders to read these may have been among what was lost.
        mesh.when(MeshEvent.GREETED, lambda _: in_background(node.obey(o.ReadBans())))
        mesh.when(MeshEvent.GREETED, lambda _: in_background(node.obey(o.ReadRoster())))

    async def broadcast(self, order: o.Order) -> list[Any]:
        """This node's answer comes first."""
        nodes, coop_node = [HERE, *self._mesh.peers], self._coop_node
        if isinstance(order, o.Report):
            return await self._ask_all(
                [n for n in nodes if n not in self._mesh.out_of_touch], order
            )
        if not self._mesh.serving:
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
