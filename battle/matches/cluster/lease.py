"""A node's membership: it renews its lease, learns who else is alive, and claims free rooms.

The lease only says when rooms may be taken over. What keeps a former owner out is their epochs.
"""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.common.timer import Timer
from battle.database.postgres.nodes import CLAIMED_AT_ONCE, LEASE_SECONDS, Nodes, Roll
from battle.database.store import Store
from battle.matches.cluster.bus import Bus
from battle.matches.cluster.dates import DatabaseDate
from battle.matches.cluster.directory import SharedDirectory
from battle.matches.cluster.mesh import Mesh
from battle.matches.cluster.owned_rooms import OwnedRooms

RENEW_SECONDS = 0.5

_log = Logger()


class Lease:
    def __init__(
        self,
        clock: IReactorTime,
        date: DatabaseDate,
        store: Store,
        nodes: Nodes,
        bus: Bus,
        mesh: Mesh,
        directory: SharedDirectory,
        owned: OwnedRooms,
    ) -> None:
        self.draining = False
        self.on_roll: Callable[[Roll], None] = lambda _: None
        self.on_loss: Callable[[], None] = lambda: None
        self._clock = clock
        self._renewed_at = clock.seconds()
        self._date = date
        self._store = store
        self._nodes = nodes
        self._bus = bus
        self._mesh = mesh
        self._directory = directory
        self._owned = owned
        self._stopped = False
        self._next = Timer(clock, self.start)
        mesh.on_eviction = self._lost

    def start(self) -> None:
        Deferred.fromCoroutine(self._take_turn())

    def drain(self) -> None:
        """From now on this node only relays."""
        self.draining = True
        if self._mesh.node is not None and self._owned.hosts:
            _log.info("Handing over {rooms}.", rooms=counted(len(self._owned.hosts), "room"))
            self._owned.hand_over(self._mesh.node)

    def stop(self) -> None:
        self._stopped = True
        self._next.cancel()
        if self._mesh.node is not None:
            self._store.write(None, self._nodes.leave, self._mesh.node)
        self._mesh.leave()

    async def _take_turn(self) -> None:
        hurry = False
        try:
            hurry = await (self._join() if self._mesh.node is None else self._renew())
        except Refusal:
            # So that the rooms pause now, and not only at their next write.
            self._store.probe()
            overdue = self._clock.seconds() - self._renewed_at > LEASE_SECONDS
            if overdue and self._mesh.node is not None and not self._bus.connected:
                # With neither server in reach, no news of its lease's end can come.
                self._lost()
        except Exception:
            _log.failure("While renewing the lease:")
        if not self._stopped:
            self._next.set(0 if hurry else RENEW_SECONDS)

    async def _join(self) -> bool:
        """Says whether it has joined, and so should claim rooms at once."""
        if not self._bus.connected:
            return False
        node = await self._store.transact(self._nodes.join)
        if not self._stopped:
            self._nodes.rooms.node = node
            self._mesh.join(node)
            _log.info("Joined the cluster as node {node}.", node=node)
        return True

    async def _renew(self) -> bool:
        """Says whether there may be more rooms to claim."""
        mesh, nodes, node = self._mesh, self._nodes, self._mesh.node
        assert node is not None
        known, in_doubt = list(mesh.peers), list(self._directory.in_doubt)
        # A node that nobody can reach lets its lease run out, and its rooms go where they can.
        reachable = self._bus.connected
        claiming = reachable and not self.draining

        def renew() -> Roll:
            if reachable:
                nodes.renew(node)
            self._date.set_right()
            return nodes.call_roll(node, claiming, in_doubt)

        roll = await self._store.transact(renew)
        nodes.confirm()
        self._renewed_at = self._clock.seconds()
        if self._stopped or mesh.node != node:
            return False
        if node not in roll.alive:
            self._lost()
            return False
        mesh.call_roll(roll.alive, known)
        for code in roll.closed:
            self._directory.found_closed(code)
        for saved in roll.claimed:
            self._owned.adopt(saved)
        if roll.claimed:
            _log.info("Took over {rooms}.", rooms=counted(len(roll.claimed), "room"))
        if self.draining:
            self.drain()
        self.on_roll(roll)
        return len(roll.claimed) >= CLAIMED_AT_ONCE

    def _lost(self) -> None:
        _log.warn("This node's lease has run out. It gives up its rooms, and will join afresh.")
        self._owned.abandon()
        self._mesh.leave()
        self.on_loss()
