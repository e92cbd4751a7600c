from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from battle.wire.framing import frame
from tests.wire.collector import Collector, collect


class FramingTests(SynchronousTestCase):
    def test_lengths_are_varints(self):
        for size, prefix in [
            (0, b"\x00"),
            (127, b"\x7f"),
            (128, b"\x80\x01"),
            (16_383, b"\xff\x7f"),
            (16_384, b"\x80\x80\x01"),
        ]:
            self.assertEqual(frame(bytes(size)), prefix + bytes(size))

    def test_frames_run_together_and_split_at_every_offset(self):
        bodies = [b"", b"a", b"b" * 128, b"c" * 16_384, b"d"]
        stream = b"".join(map(frame, bodies))
        for offset in range(len(stream) + 1):
            self.assertEqual(collect([stream[:offset], stream[offset:]]), (bodies, []))

    def test_a_padded_length_is_read(self):
        self.assertEqual(collect([b"\x81\x80\x80\x80\x00a"]), ([b"a"], []))

    def test_a_length_over_the_limit_fails_before_its_body(self):
        self.assertEqual(
            collect([frame(b"ok") + b"\x04", frame(b"no")], limit=3),
            ([b"ok"], ["A message of 4 bytes is over the limit of 3."]),
        )

    def test_holds_nest_and_pause_reading(self):
        protocol, transport = Collector(10), StringTransport()
        protocol.makeConnection(transport)
        protocol.hold_frames()
        protocol.hold_frames()
        protocol.dataReceived(frame(b"a") + frame(b"b"))
        protocol.release_frames()
        self.assertEqual((protocol.frames, transport.producerState), ([], "paused"))
        protocol.release_frames()
        self.assertEqual((protocol.frames, transport.producerState), ([b"a", b"b"], "producing"))

    @given(st.lists(st.binary(max_size=300)), st.integers(1, 400))
    def test_any_bodies_come_out_as_they_went_in(self, bodies, step):
        stream = b"".join(map(frame, bodies))
        chunks = [stream[start : start + step] for start in range(0, len(stream), step)]
        self.assertEqual(collect(chunks), (bodies, []))

    @given(st.lists(st.binary(max_size=20)))
    def test_any_bytes_read_the_same_however_they_are_cut(self, chunks):
        frames, failures = collect(chunks, limit=200)
        self.assertEqual((frames, failures), collect([b"".join(chunks)], limit=200))
        self.assertLessEqual(len(failures), 1)
