"""Carries the operator's orders to every node of a cluster."""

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

# The wait is this long because an order may have to rewrite the whole co-op log.
ANSWER_SECONDS = 30


class Obey(Message, frozen=True, tag="obey"):
    order: any_kind_of(o.Order)  # type: ignore[valid-type]


class OrderRelay:
    def __init__(self, node: Node, mesh: Mesh, table: GuestTable) -> None:
        self._node = node
        self._mesh = mesh
        self._table = table
        mesh.on(Obey, lambda _, it: node.obey(it.order))
        # While this node was out of touch it may have missed an order to read the bans or the
        # roster, or the database may have been restored.
        for event in (MeshEvent.GREETED, MeshEvent.ADMITTED):
            mesh.when(event, self._read_bans_and_roster)

    async def broadcast(self, order: o.Order) -> list[Any]:
        """Send the order to the nodes that it concerns. A Report's first answer is this node's."""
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
            # The order of the nodes matters. For an erasure, browsers on other nodes must leave the
            # game before it forgets their name. For a rename, the game must know the new name
            # before they use it.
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
            # The node has left the cluster meanwhile, so it has no connections to act on.
            return []
