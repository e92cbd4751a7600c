"""Puts together the lobby of one of several nodes."""

from twisted.internet.task import deferLater

from battle.common.background import in_background
from battle.database.postgres.nodes import Nodes
from battle.matches.cluster.bus import Bus
from battle.matches.cluster.connections import ClusterConnections
from battle.matches.cluster.lease import Lease
from battle.matches.cluster.mesh import Mesh, MeshEvent
from battle.matches.cluster.owned_rooms import OwnedRooms
from battle.matches.cluster.owners import Owners
from battle.matches.cluster.rates import cluster_rates
from battle.matches.cluster.relay import RelayedRooms
from battle.matches.lobby.lobby import Lobby
from battle.matches.lobby.setup import LobbySetup
from battle.matches.matchmaking import partners
from battle.matches.matchmaking.connections import LocalConnections
from battle.matches.rooms.directory import Directory


class ClusterNode:
    def __init__(self, setup: LobbySetup, nodes: Nodes, bus: Bus) -> None:
        clock, directory = setup.clock, Directory()
        mesh = self.mesh = Mesh(clock, bus, setup.store)
        connections = ClusterConnections(
            clock, mesh, LocalConnections(setup.store, setup.wall_time)
        )
        owners = self.owners = Owners(directory, mesh, connections)
        owned = self.owned = OwnedRooms(setup, nodes, mesh, owners, connections)
        rooms = RelayedRooms(setup, nodes, mesh, owners, connections, owned)
        lease = self.lease = Lease(setup, nodes, bus, mesh, owners, owned)
        self.lobby = Lobby(setup, directory, connections, rooms, cluster_rates(clock, mesh), lease)
        self._waiting_since: dict[str, float] = {}
        mesh.when(MeshEvent.ROLL, self._after_roll)

    async def drain(self, seconds: float) -> None:
        self.lease.drain()
        if self.mesh.peers:
            await deferLater(self.lobby.clock, seconds)

    def _after_roll(self, _: int) -> None:
        self._pair_waiting()
        if self.lease.leads():
            self.lobby.tournaments.director.wake()

    def _pair_waiting(self) -> None:
        """Pair up players who asked for a quick match at the same moment on different nodes.

        Each has opened a room without seeing the other's. A player is moved by the node that has
        their socket. If that node dies half way, they reconnect, and so learn that they have no
        room.
        """
        lobby = self.lobby
        now, earlier = lobby.clock.seconds(), self._waiting_since
        own = [
            room
            for rules in lobby.games
            for room in lobby.directory.waiting_for(rules)
            if room.people[0] in lobby.connections.players
        ]
        self._waiting_since = {room.code: earlier.get(room.code, now) for room in own}
        for room in own:
            widenings = int((now - self._waiting_since[room.code]) // partners.WIDENING_SECONDS)
            reach = partners.REACHES[min(widenings, len(partners.REACHES) - 1)]
            if room.code in lobby.directory.rooms and lobby.rooms.may_join(room.code):
                in_background(lobby.matchmaker.pair_waiting(room.people[0], reach, one_way=True))
