import errno
import io
from pathlib import Path

from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.common.saver import RETRY_SECONDS
from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.log_file import read_entries
from battle.wire.generated.request_pb2 import Logs
from tests import SAMPLES
from tests.coop.server.rig import Disk, scratch_directory

SAMPLE = (SAMPLES / "logs-v1.txt").read_bytes()
ENTRIES = [f"2026-01-01T00:00:00Z: ann - {event}" for event in ("CONNECT", "START", "WIN")]
BOB = "1970-01-01T00:00:00Z: bob - CONNECT"


class FillsUp(io.FileIO):
    def write(self, data):
        super().write(data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")


class ConnectionLogTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.directory = scratch_directory(self)
        self.path = self.directory / "logs.txt"

    def open(self, content=b"", part_bytes=10_000, parts=3):
        self.path.write_bytes(content)
        self.log = ConnectionLog(
            self.clock, self.clock.seconds, Disk().run, self.directory, part_bytes, parts
        )

    def connect(self, name="bob"):
        self.log.add(name, "CONNECT")
        return self.successResultOf(self.log.saver.flush())

    def parsed(self, name="logs.txt"):
        return list(Logs.FromString((self.directory / name).read_bytes()).log)

    def test_an_existing_log_is_appended_to(self):
        self.open(SAMPLE)
        self.connect()
        self.assertEqual(self.parsed(), [*ENTRIES, BOB])

    def test_a_rename_reaches_older_parts_and_entries_that_the_disk_refused(self):
        self.open(SAMPLE, part_bytes=len(SAMPLE))
        self.connect()
        full_disk = self.patch(Path, "open", lambda path, mode: FillsUp(path, mode))
        self.connect("ann")
        self.patch(self.log.saver, "flush", lambda: succeed(full_disk.restore()))
        self.successResultOf(Deferred.fromCoroutine(self.log.rename("ann", "Sam")))
        self.clock.advance(RETRY_SECONDS)
        expected = [*ENTRIES, BOB, BOB.replace("bob", "ann")]
        self.assertEqual(
            list(read_entries(self.path)), [entry.replace("ann", "Sam") for entry in expected]
        )

    def test_a_tail_torn_at_any_offset_is_cut_off(self):
        longest = Logs(
            log=["2026-01-01T00:00:00Z: " + "🚢" * 32 + " - CONNECT"]
        ).SerializeToString()
        for length in range(1, len(longest)):
            self.open(SAMPLE + longest + longest[:length])
            self.assertEqual(self.path.read_bytes(), SAMPLE + longest)
        self.assertEqual(list(self.directory.iterdir()), [self.path])

    def test_other_damage_is_set_aside(self):
        self.open(SAMPLE + b"\0\0\0" + SAMPLE)
        self.assertEqual(self.parsed(), ENTRIES)
        self.assertEqual((self.directory / "logs.txt.damaged").read_bytes(), b"\0\0\0" + SAMPLE)

    def test_rotation_keeps_so_many_parts_each_valid(self):
        self.open(part_bytes=80)
        for name in "abcdefg":
            self.connect(name)
        parts = ["logs.txt.2", "logs.txt.1", "logs.txt"]
        self.assertEqual(
            sorted(each.name for each in self.directory.iterdir()),
            [*parts[::-1], "logs.txt.dropped"],
        )
        entries = [entry for part in parts for entry in self.parsed(part)]
        self.assertEqual([entry.split()[1] for entry in entries], list("cdefg"))
        self.assertEqual(list(read_entries(self.path)), entries)

    def test_half_a_write_is_undone_and_made_again(self):
        self.open(SAMPLE)
        patch = self.patch(Path, "open", lambda path, mode: FillsUp(path, mode))
        saved = self.connect()
        patch.restore()
        self.assertEqual((saved, self.path.read_bytes()), (False, SAMPLE))
        self.clock.advance(RETRY_SECONDS)
        self.assertEqual(self.parsed(), [*ENTRIES, BOB])
