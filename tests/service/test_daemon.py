from twisted.internet.defer import execute
from twisted.internet.error import CannotListenError
from twisted.internet.testing import EventLoggingObserver, MemoryReactorClock
from twisted.logger import formatEvent, globalLogPublisher
from twisted.trial.unittest import SynchronousTestCase

from battle.common.side_thread import SideThread
from battle.service.daemon import BattleshipService
from tests.coop.server.rig import scratch_directory
from tests.service.test_options import settings


class ReactorWithPortsTaken(MemoryReactorClock):
    def __init__(self, *taken):
        super().__init__()
        self._taken = taken

    def listenTCP(self, port, factory, backlog=50, interface=""):
        if port in self._taken:
            raise CannotListenError(interface, port, OSError(98, "Address already in use"))
        return super().listenTCP(port, factory, backlog, interface)


class DefaultPortTests(SynchronousTestCase):
    def start(self, reactor):
        self.patch(SideThread, "run", lambda _, work: execute(work))
        service = BattleshipService(reactor, settings("--data-dir", scratch_directory(self)))
        self.addCleanup(service.stopService)
        service.startService()

    def test_a_taken_9098_or_8080_is_skipped_with_a_warning(self):
        events = EventLoggingObserver.createWithCleanup(self, globalLogPublisher)
        self.start(reactor := ReactorWithPortsTaken(9098, 8080))
        self.assertEqual([server[0] for server in reactor.tcpServers], [9099])
        self.assertIn(
            "Cannot listen on 9098 (--broadcast): Address already in use. Going on without it.",
            [formatEvent(event) for event in events],
        )

    def test_a_taken_9099_stops_the_start(self):
        refused = self.assertRaises(SystemExit, self.start, ReactorWithPortsTaken(9099))
        self.assertIn("Cannot listen on 9099", refused.code)
