"""Several nodes in this process, on one fake clock, with real PostgreSQL and a bus in memory."""

from itertools import cycle
from random import Random

from twisted.internet.task import Clock

from battle.database.postgres.database import PostgresDatabase, Role
from battle.database.store import Store
from battle.matches.cluster.lease import RENEW_SECONDS
from battle.matches.cluster.node import ClusterNode
from battle.matches.rooms.limits import RoomLimits
from battle.service.games import all_games
from tests.matches.rooms.harness import Thread, World


class Network:
    """`delay(payload)` gives the seconds that it takes, or None if it is lost."""

    def __init__(self, clock):
        self.delay = self.at_once
        self.fault = ""
        self.clock = clock
        self.ends = []

    @staticmethod
    def at_once(payload):
        return 0.001


class MemoryBus:
    """One node's end of a Network. It reaches those who have the same `server`."""

    def __init__(self, network):
        self.server = "the right one"
        self.redials = 0
        self._network = network
        network.ends.append(self)

    @property
    def fault(self):
        return self._network.fault

    def listen(self, channel, hear):
        self.channel, self.hear = channel, hear

    def redial(self):
        self.redials += 1

    def publish(self, channel, payload):
        for end in self._network.ends:
            reached = (end.server, end.channel) == (self.server, channel)
            if reached and (seconds := self._network.delay(payload)) is not None:
                self._network.clock.callLater(seconds, end.hear, payload)


class Nodes(World):
    """Clients go to each node in turn, unless `on` says which. `lobby` is the latest one's."""

    def __init__(self, url, count=3, **limits):
        self.clock, self.thread, self.rng = Clock(), Thread(), Random(1)
        self.limits = RoomLimits(**limits)
        self.bus = Network(self.clock)
        self.databases = [PostgresDatabase(url, Role.NODE) for _ in range(count)]
        self._games = all_games
        self.nodes = [self._start(database) for database in self.databases]
        self.lobbies = [node.lobby for node in self.nodes]
        self.store = self.lobbies[0].store
        self.lobby, self.database = self.lobbies[0], self.databases[0]
        self._turns = cycle(self.lobbies)
        self._chosen = None
        self.wait(4 * RENEW_SECONDS)

    def _start(self, database):
        store = Store(self.clock, database, self.thread, self.thread)
        node = ClusterNode(
            self.setup(store, database.nodes.date), database.nodes, MemoryBus(self.bus)
        )
        node.lobby.start()
        return node

    def on(self, index):
        self._chosen = self.lobbies[index]
        return self

    def connect(self, address=None):
        self.lobby, self._chosen = self._chosen or next(self._turns), None
        return super().connect(address)

    def end_lease(self, index):
        """As another node does when it has run out."""
        self.databases[index].nodes.leave()

    def close(self):
        for database in self.databases:
            database.close()
