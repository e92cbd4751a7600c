"""A node's membership: it renews its lease, learns who else is alive, and claims free rooms.

The lease only says when rooms may be taken over. What keeps a former owner out is their epochs.

Nodes that share a database may yet be unable to talk, as when one has the wrong Redis. So each
writes in its lease how many nodes it reaches. The list of leases is called the roll, and the live
node in it that reaches the most, or the oldest of those, is called the anchor. A new node serves
only once it is in touch with the anchor, and one that loses touch with it leaves.
"""

from collections.abc import Sequence

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.postgres.nodes import CLAIMED_AT_ONCE, LEASE_SECONDS, Member, Nodes
from battle.matches.cluster.bus import Bus
from battle.matches.cluster.mesh import Mesh, Touch, Unanswered
from battle.matches.cluster.owned_rooms import OwnedRooms
from battle.matches.cluster.owners import Owners
from battle.matches.lobby.setup import LobbySetup
from battle.wire.envelopes import Plain

RENEW_SECONDS = 0.5
# Health fails only after this long without the anchor, since an anchor that has just died takes a
# moment to be replaced.
ASTRAY_SECONDS = 1
REDIAL_SECONDS = 3

_log = Logger()


class Lease:
    """The lobby's `Membership`."""

    def __init__(
        self,
        setup: LobbySetup,
        nodes: Nodes,
        bus: Bus,
        mesh: Mesh,
        owners: Owners,
        owned: OwnedRooms,
    ) -> None:
        self._clock, self._store, self._totals = setup.clock, setup.store, setup.totals
        self._nodes = nodes
        self._bus = bus
        self._mesh = mesh
        self._owners = owners
        self._owned = owned
        self._others: Sequence[Member] = ()
        self._renewed_at = self._clock.seconds()
        # For how long it has been out of touch with the anchor, and with every other live node.
        self._astray_for = self._lonely_for = 0.0
        self._draining = self._stopped = False
        self._next = Timer(self._clock, self.start)

    def start(self) -> None:
        Deferred.fromCoroutine(self._take_turn())

    def drain(self) -> None:
        """Hand over every room. From now on this node only relays its players' commands."""
        self._draining = True
        self._owned.hand_over()

    def stop(self) -> None:
        self._stopped = True
        self._next.cancel()
        self._store.write(None, self._nodes.leave)
        self._mesh.leave()

    async def wait_until_serving(self) -> None:
        # This is time enough for the lease of a dead anchor to end.
        deadline = self._clock.seconds() + LEASE_SECONDS + REDIAL_SECONDS
        while not self._mesh.serving:
            if self._clock.seconds() > deadline:
                raise Unanswered
            await deferLater(self._clock, RENEW_SECONDS / 5)

    def leads(self) -> bool:
        """Whether this is the oldest node, which runs the tournaments.

        A second would do no harm.
        """
        mesh = self._mesh
        in_step = not (mesh.out_of_touch or mesh.peers_that_are(Touch.NEW))
        return mesh.serving and in_step and all(node > (mesh.node or 0) for node in mesh.peers)

    def trouble(self) -> str:
        if self._draining:
            return "it is stopping"
        if self._bus.fault:
            return self._bus.fault
        if self._mesh.node is None:
            return "it has not joined the cluster yet"
        if (overdue := self._clock.seconds() - self._renewed_at) > LEASE_SECONDS / 2:
            return f"it has not been able to renew its lease in the database for {overdue:.0f} s"
        if self._mesh.serving and self._astray_for <= ASTRAY_SECONDS:
            return ""
        return "it is not in touch with the other nodes; check that all have the same --bus"

    def report(self) -> Plain:
        unreached = {each.id for each in self._others} - self._mesh.peers_that_are(Touch.IN_STEP)
        return {"id": self._mesh.node, "trouble": self.trouble(), "unreached": sorted(unreached)}

    async def _take_turn(self) -> None:
        hurry = False
        try:
            hurry = await (self._join() if self._mesh.node is None else self._renew())
        except Refusal:
            # Try a commit, so that the rooms pause now and not only at their next write.
            self._store.probe()
            overdue = self._clock.seconds() - self._renewed_at > LEASE_SECONDS
            if overdue and self._mesh.node is not None and self._bus.fault:
                self._mesh.evict("can reach neither PostgreSQL nor Redis")
        except Exception:
            _log.failure("While renewing the lease:")
        if not self._stopped:
            self._next.set(0 if hurry else RENEW_SECONDS)

    async def _join(self) -> bool:
        """Says whether it has joined, and so should read the roll at once."""
        if self._bus.fault:
            return False
        node = await self._store.transact(self._nodes.join, self._mesh.address)
        if not self._stopped:
            self._mesh.join(node)
            _log.info("Joined the cluster as node {node}.", node=node)
        return True

    async def _renew(self) -> bool:
        """Says whether there may be more rooms to claim."""
        mesh, nodes, node = self._mesh, self._nodes, self._mesh.node
        reach = mesh.serving * (1 + len(mesh.peers_that_are(Touch.IN_STEP)))
        # A node without Redis lets its lease run out, so that nodes which can be reached take over
        # its rooms.
        reachable, in_doubt = not self._bus.fault, list(self._owners.in_doubt)
        claiming = reachable and mesh.serving and not self._draining
        roll = await self._store.transact(
            nodes.call_roll, reach if reachable else None, claiming, in_doubt
        )
        nodes.confirm()
        # Time in which the database was away says nothing about who can reach whom.
        elapsed = min(self._clock.seconds() - self._renewed_at, 2 * RENEW_SECONDS)
        self._renewed_at = self._clock.seconds()
        if self._stopped or mesh.node != node:
            return False
        if roll is None:
            mesh.evict("has lost its lease, or its database has been restored")
            return False
        self._totals.matches = max(self._totals.matches * mesh.serving, roll.matches_played)
        mesh.call_roll(roll.members)
        for code in roll.closed:
            self._owners.found_closed(code)
        self._owned.adopt(roll.claimed)
        if self._draining:
            self.drain()
        admitted = self._find_place(roll.members, elapsed if reachable else 0)
        return admitted or len(roll.claimed) >= CLAIMED_AT_ONCE

    def _find_place(self, members: Sequence[Member], elapsed: float) -> bool:
        """Begin to serve, or leave, depending on whether this node is in touch with the anchor.

        Returns whether it has just begun to serve.
        """
        mesh, in_step = self._mesh, self._mesh.peers_that_are(Touch.IN_STEP)
        self._others = [each for each in members if each.id != mesh.node]
        lonely = not in_step and any(each.fresh for each in self._others)
        self._lonely_for = self._lonely_for + elapsed if lonely else 0
        if self._lonely_for > REDIAL_SECONDS:
            self._lonely_for = 0
            self._bus.redial()
        serving = [each for each in members if each.reach]
        anchor = max(serving, key=lambda each: (each.fresh, each.reach, -each.id), default=None)
        anchored = anchor is None or anchor.id == mesh.node or anchor.id in in_step
        self._astray_for = 0 if anchored else self._astray_for + elapsed
        if mesh.serving and self._astray_for > LEASE_SECONDS:
            mesh.evict("is not in touch with the others, though they are alive")
        elif anchored and not mesh.serving and not mesh.peers_that_are(Touch.NEW, Touch.MET):
            mesh.admit()
            return True
        return False
