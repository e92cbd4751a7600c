"""A co-op server on a fake clock, fake transports and a disk whose writes finish when told."""

import shutil
import tempfile
from pathlib import Path

from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, execute
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.game_file import GameFile
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.files.leaderboard_file import read_leaderboard
from battle.coop.files.log_file import read_entries
from battle.coop.server.factory import CoopEntrance, CoopFactory
from battle.coop.server.limits import CoopLimits
from battle.people.attendance import Attendance
from battle.people.bans import Bans
from battle.people.gate import Gate
from battle.people.tally import AttendanceTally
from battle.rules.coop.boards import read_board
from tests.coop.server.speaker import NEW, Speaker, parse_responses

DRAWING = b"""
xxxx...
.......
x......
x....xx
x......
.......
.xxx...
"""
BOARD = read_board(DRAWING)
SHIPS = sorted(BOARD.ship_cells)
WATER = [(row, column) for row in range(7) for column in range(7) if (row, column) not in SHIPS]
HIDDEN_IMAGE = "XXXXXXX\n" * 7
NEW_YEAR_2026 = 1_767_225_600


def scratch_directory(case):
    directory = Path(tempfile.mkdtemp())
    case.addCleanup(shutil.rmtree, directory)
    return directory


class Disk:
    """Writes at once, unless `slow`: then each write waits for `finish_one`."""

    def __init__(self):
        self.slow = False
        self.waiting = []
        self.writes = 0

    def run(self, work):
        self.writes += 1
        if not self.slow:
            return execute(work)
        self.waiting.append(Deferred().addCallback(lambda _: work()))
        return self.waiting[-1]

    def finish_one(self):
        self.waiting.pop(0).callback(None)

    def finish_all(self):
        self.slow = False
        while self.waiting:
            self.finish_one()


class NoTally:
    """For the many tests that need no database."""

    def resume(self, last_credited, logged):
        return last_credited

    def _ignore(self, *_):
        pass

    count_login = count_shot = count_win = rename = save = _ignore


class Rig:
    """With the rooms' `world`, attendance is tallied in its database."""

    def __init__(self, directory, board=BOARD, trace=False, slow_disk=False, world=None, **limits):
        self.directory = directory
        self.clock = Clock()
        self.clock.advance(NEW_YEAR_2026)
        self.disk = Disk()
        self.disk.slow = slow_disk
        chosen = CoopLimits(**limits)
        leaderboard = Leaderboard(
            self.clock, self.clock.seconds, self.disk.run, directory, chosen.max_names
        )
        log = ConnectionLog(
            self.clock,
            self.clock.seconds,
            self.disk.run,
            directory,
            chosen.log_bytes,
            chosen.log_parts,
        )
        game_file = GameFile(self.disk.run, directory)
        tally = NoTally()
        if world:
            last_game = world.database.attendance.last_game()
            tally = AttendanceTally(self.clock, self.clock.seconds, world.store, last_game)
        self.gate = world.lobby.gate if world else Gate(Bans(), Attendance(self.clock))
        self.coop = CoopFactory(
            self.clock,
            lambda: board,
            leaderboard,
            log,
            game_file,
            self.gate,
            tally,
            chosen,
            trace=trace,
        )
        self.coop.start()

    def connect(self, host="127.0.0.1", broadcast=False, proxied=False):
        entrance = CoopEntrance(self.coop, pushes_unasked=broadcast, proxied=proxied)
        return FakeClient(self.clock, entrance, host)

    def named(self, name, pushes=False, **connection):
        client = self.connect(**connection)
        client.name(name, pushes)
        return client

    def playing(self, name, **how):
        client = self.named(name, **how)
        client.ask(NEW)
        return client

    def saved(self):
        """Each name's wins and logins, as the file has them now."""
        records = read_leaderboard(self.directory / "leaderboard.json").records
        return {record.name: (record.wins, record.logins) for record in records}

    def logged(self):
        return list(read_entries(self.directory / "logs.txt"))


class FakeClient(Speaker):
    def __init__(self, clock, factory, host):
        self._clock = clock
        self.transport = StringTransport(peerAddress=IPv4Address("TCP", host, 50000), lenient=True)
        self.protocol = factory.buildProtocol(self.transport.getPeer())
        self.protocol.makeConnection(self.transport)

    def write(self, data):
        self.protocol.dataReceived(data)

    def heard(self):
        """Everything that has been sent since the last look."""
        self._clock.advance(0)
        responses = parse_responses(self.transport.value())
        self.transport.clear()
        return responses

    def read(self):
        [response] = self.heard()
        return response

    def vanish(self, how=ConnectionDone):
        self.protocol.connectionLost(Failure(how()))

    @property
    def closed(self):
        return self.transport.disconnecting


class CoopTestCase(SynchronousTestCase):
    def setUp(self):
        self.use_server()

    def use_server(self, **settings):
        self.rig = Rig(scratch_directory(self), **settings)

    def restart(self, **settings):
        """As after kill -9: only what has reached the disk is left."""
        self.rig = Rig(self.rig.directory, **settings)

    def assert_error(self, response, *phrases):
        self.assertEqual(response.responseType, response.ERROR, response)
        self.assertEqual(response.task, response.message)
        for phrase in phrases:
            self.assertIn(phrase, response.message)
