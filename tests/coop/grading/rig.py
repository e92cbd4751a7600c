"""A server under test on a fake clock, which can be killed and started again."""

import json
from copy import deepcopy
from random import Random

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from battle.common.refusal import Refusal
from battle.coop.grading.patience import Patience
from battle.coop.grading.servers.caller import ServerUnderTest
from tests.coop.client.fakes import Wire


class LaggingWire(Wire):
    """Each message takes `lag` seconds longer than the one before it, and so arrives alone."""

    def __init__(self, clock, observer, server, lag):
        super().__init__(clock, observer, server)
        self.clock, self.lag, self.due = clock, lag, []

    def deliver(self, response):
        at = max([self.clock.seconds(), *(at for at, _ in self.due[-1:])]) + self.lag
        self.due.append((at, self.server.framing(response.SerializeToString())))

    def frame_received(self, body):
        server, self.server = self.server, None
        super().frame_received(body)
        self.server = server
        for response in server.answer(self.requests[-1], self) if server else ():
            if not self.mute:
                self.deliver(response)

    def pump(self):
        """Says whether anything moved."""
        moved = bool(self.outgoing.value())
        while data := self.outgoing.value():
            self.outgoing.clear()
            self.dataReceived(data)
        if self.due and self.due[0][0] <= self.clock.seconds() and not self.lost:
            self.link.dataReceived(self.due.pop(0)[1])
            return True
        if (self.outgoing.disconnecting or (self.hung_up and not self.due)) and not self.lost:
            self.lost = True
            if self.server:
                self.server.lost(self)
            self.link.connectionLost()
            return True
        return moved


class Rig:
    def __init__(self, server, *, seed=0, connections=999, lag=0, names=(), finish=False):
        self.clock, self.wires, self.starts = Clock(), [], 0
        self.server, self._as_handed_in = server, deepcopy(server)
        self._connections, self._lag = connections, lag
        self.subject = ServerUnderTest(
            self.clock, self._connect, Patience(self.clock), Random(seed), names, finish
        )

    async def _connect(self, observer):
        if len(self.wires) == self._connections or (self.server and self.server.dead):
            raise Refusal("unreachable", "Nobody is there.")
        self.wires.append(LaggingWire(self.clock, observer, self.server, self._lag))

    async def restart(self):
        self.starts += 1
        self.server.die()
        disk, self.server = self.server.disk, deepcopy(self._as_handed_in)
        self.server.disk = dict(disk)
        self.server.scores = json.loads(disk.get("leaderboard", "[]"))

    def files_naming(self, name):
        return [file for file, text in self.server.disk.items() if name in text]

    def run(self, coroutine, seconds):
        outcomes = []
        Deferred.fromCoroutine(coroutine).addBoth(outcomes.append)
        while not outcomes:
            assert self.clock.seconds() < seconds
            if not sum(wire.pump() for wire in list(self.wires) if not wire.lost):
                self.clock.advance(0.05)
        assert self.clock.getDelayedCalls() == []
        return outcomes[0] if isinstance(outcomes[0], dict) else outcomes[0].raiseException()
