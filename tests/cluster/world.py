"""Several nodes in this process, on one fake clock, with real PostgreSQL and a bus in memory."""

from itertools import cycle
from random import Random

from twisted.internet.task import Clock

from battle.database.postgres.database import PostgresDatabase, Role
from battle.database.store import Store
from battle.matches.cluster.lease import RENEW_SECONDS
from battle.matches.cluster.lobby import SharedLobby
from battle.matches.matchmaking.passwords import Passwords
from battle.matches.rooms.limits import RoomLimits
from battle.service.games import all_games
from tests.matches.rooms.harness import InlinePool, Thread, World


class MemoryBus:
    """`delay(payload)` gives the seconds that it takes, or None if it is lost."""

    connected = True

    def __init__(self, clock):
        self.delay = self.at_once
        self._clock = clock
        self._listeners = {}

    @staticmethod
    def at_once(payload):
        return 0.001

    def listen(self, channel, hear):
        self._listeners[channel] = hear

    def publish(self, channel, payload):
        if channel in self._listeners and (seconds := self.delay(payload)) is not None:
            self._clock.callLater(seconds, self._listeners[channel], payload)


class Nodes(World):
    """Clients go to each node in turn, unless `on` says which. `lobby` is the latest one's."""

    def __init__(self, url, count=3, **limits):
        self.clock, self.thread, self.rng = Clock(), Thread(), Random(1)
        self.limits = RoomLimits(**limits)
        self.bus = MemoryBus(self.clock)
        self.databases = [PostgresDatabase(url, Role.NODE) for _ in range(count)]
        self.lobbies = [self._start(database) for database in self.databases]
        self.lobby, self.database = self.lobbies[0], self.databases[0]
        self._turns = cycle(self.lobbies)
        self._chosen = None
        self.wait(2 * RENEW_SECONDS)

    def _start(self, database):
        clock, pool = self.clock, InlinePool()
        lobby = SharedLobby(
            database,
            self.bus,
            clock,
            self.rng,
            Store(clock, database, self.thread, self.thread),
            all_games(pool, self.rng, lambda group: group(), clock),
            self.limits,
            Passwords(clock, self.thread, cost=2),
            pool,
        )
        lobby.start()
        return lobby

    def on(self, index):
        self._chosen = self.lobbies[index]
        return self

    def connect(self, address=None):
        self.lobby, self._chosen = self._chosen or next(self._turns), None
        return super().connect(address)

    def end_lease(self, index):
        """As another node does when it has run out."""
        self.databases[index].nodes.leave(self.lobbies[index].mesh.node)

    def close(self):
        for database in self.databases:
            database.close()
