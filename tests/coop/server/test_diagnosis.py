"""A broken client is told what is wrong, and a sound one is never disturbed."""

import os
import subprocess
import sys
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.logger import capturedLogs, formatEvent

from battle.coop.server import limits
from battle.coop.server.diagnosis import diagnose_unfinished
from battle.wire.framing import frame
from battle.wire.generated.request_pb2 import Request
from tests.coop.server.broken import NAME, SAMPLES, client_hello
from tests.coop.server.rig import CoopTestCase
from tests.coop.server.speaker import LEADER, NEW, delimited, kinds, parse_responses

NAMES = [
    letters[:length]
    for letters in ("alexandra " * 4, "Иван" * 8)
    for length in (*range(1, 20), 24, 32)
]
MENU_REQUESTS = [bytes([8, operation]) for operation in (1, 2, 4)]


def encoded(**fields):
    return Request(**fields).SerializeToString()


def shots():
    for row, column in [(0, 0), (1, 2), (8, 3), (-1, 7)]:
        fields = encoded(operationType=3), encoded(row=row), encoded(column=column)
        yield from map(b"".join, permutations(fields))


REQUESTS = [
    *(encoded(operationType=0, name=name) for name in NAMES),
    *(encoded(name=name) for name in NAMES),
    *MENU_REQUESTS,
    *shots(),
]


class DiagnosisTestCase(CoopTestCase):
    def wait(self, seconds=3):
        self.rig.clock.pump([0.5] * 2 * seconds)

    def diagnosed(self, data, cause, client=None):
        """The client that sent `data`, once it has been counted under `cause` and no other."""
        self.rig.coop.totals.diagnoses.clear()
        client = client or self.rig.connect()
        client.write(data)
        self.wait()
        self.assertEqual(self.rig.coop.totals.diagnoses, {cause: 1}, data)
        return client


class BrokenClientTests(DiagnosisTestCase):
    def test_each_sample_gets_one_log_line_whole_or_a_byte_at_a_time(self):
        for cause, data in SAMPLES:
            for chunks in ([data], [bytes([byte]) for byte in data]):
                self.use_server()
                client = self.rig.connect("192.0.2.1")
                with capturedLogs() as events:
                    for chunk in chunks:
                        client.write(chunk)
                    self.wait()
                [line] = (each for each in map(formatEvent, events) if "Login:" not in each)
                self.assertIn(f"192.0.2.1:50000: {cause}.", line)

    def test_any_request_with_no_length_gets_one_error_first_or_after_a_good_frame(self):
        for request in REQUESTS:
            for client in (self.rig.connect(), self.rig.named("ann")):
                self.diagnosed(request, "no_prefix", client)
                self.assert_error(client.read(), "no length before it", "writeDelimitedTo")
                self.assertEqual(client.closed, len(request) <= request[0], request)
                if not client.closed:
                    self.assertNotIn("looks like", client.ask(NEW).task)
                client.vanish()

    def test_any_request_after_a_little_endian_length_gets_one_error_and_may_go_on(self):
        for request in REQUESTS:
            client = self.diagnosed(len(request).to_bytes(4, "little") + request, "fixed_prefix")
            self.assert_error(client.read(), "writeInt", "writeDelimitedTo")
            self.assertEqual(kinds([client.name("ann")]), ["GREETING"])
            client.vanish()

    def test_each_zero_of_a_big_endian_length_is_an_empty_frame(self):
        *errors, greeting = self.diagnosed(b"\0\0\0\7" + NAME, "fixed_prefix").heard()
        self.assertEqual(kinds([*errors, greeting]), ["ERROR"] * 3 + ["GREETING"])
        self.assert_error(errors[0], "empty", "writeInt", "writeDelimitedTo")

    def test_java_objects(self):
        client = self.diagnosed(b"\xac\xed\0\5sr\0\x1d", "java_objects")
        self.assert_error(client.read(), "ObjectOutputStream", "writeDelimitedTo")
        self.assertTrue(client.closed)

    def test_text_of_any_length_or_script_gets_a_line_of_text(self):
        lines = [name + end for name in NAMES if len(name) > 1 for end in ("\n", "\r\n")]
        json = [f'{{"name": "{"a" * length}"}}\n' for length in range(100, 130)]
        for text in [*lines, *json, "ann", "1 2\n", "李\n", '\ufeff{\n "name": "ann"}', "\r\n"]:
            client = self.diagnosed(text.encode(), "text")
            [line] = client.transport.value().decode().splitlines()
            self.assertIn("binary protobuf", line)
            self.assertTrue(client.closed)
            client.vanish()

    def test_http_of_any_length_gets_a_400_with_the_web_port(self):
        self.rig.coop.web_port = 8081
        for method in (b"GET", b"POST", b"OPTIONS"):
            for agent in (b"", b"Mozilla" * 900):
                request = b"%s /a HTTP/1.1\r\nUser-Agent: %s\r\n\r\n" % (method, agent)
                client = self.diagnosed(request, "http")
                head, body = client.transport.value().split(b"\r\n\r\n")
                self.assertTrue(head.startswith(b"HTTP/1.1 400 ") and client.closed)
                self.assertIn(b"Content-Length: %d\r\n" % len(body), head)
                self.assertIn(b"The web port is 8081.", body)

    def test_tls_is_closed_and_silence_is_not_and_neither_is_sent_anything(self):
        tls, silent = self.diagnosed(client_hello(), "tls"), self.diagnosed(b"", "silent")
        self.assertEqual((tls.heard(), tls.closed, silent.heard()), ([], True, []))
        self.assertEqual(kinds([silent.name("ann")]), ["GREETING"])

    def test_a_malformed_frame_costs_one_error_and_not_the_requests_behind_it(self):
        for body in (b"\xff\xff", b"\0\0", b"text " * 8, b"\2" * 8):
            for behind in (b"", LEADER):
                for client in (self.rig.connect(), self.rig.named("ann")):
                    client.write(frame(body) + behind)
                    self.wait()
                    error, *later = client.heard()
                    self.assert_error(error, "writeDelimitedTo")
                    self.assertEqual((len(later), client.closed), (bool(behind), False))

    def test_a_client_that_closes_at_once_still_reaches_the_operator(self):
        client = self.rig.named("ann")
        client.write(b"\x08\x04")
        client.vanish()
        self.wait()
        self.assertEqual(self.rig.coop.totals.diagnoses, {"no_prefix": 1})

    def test_the_log_is_rate_limited_and_the_count_is_not(self):
        def lines_for(hosts):
            with capturedLogs() as events:
                for host in hosts:
                    self.rig.connect(host).write(b"\xac\xed\0\5")
            return len(events)

        self.assertEqual(lines_for(["192.0.2.1"] * 50), limits.DIAGNOSES_LOGGED_PER_ADDRESS)
        self.assertEqual(
            lines_for(f"192.0.2.{number}" for number in range(2, 102)),
            limits.DIAGNOSES_LOGGED_IN_ALL - limits.DIAGNOSES_LOGGED_PER_ADDRESS,
        )
        self.assertEqual(self.rig.coop.totals.diagnoses, {"java_objects": 150})

    def test_a_name_that_is_not_utf8_on_the_pure_python_back_end(self):
        program = (
            "from battle.coop.server.requests import read_request;"
            "read_request(b'\\x12\\2\\xff\\xfe')"
        )
        pure = os.environ | {"PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"}
        done = subprocess.run([sys.executable, "-c", program], env=pure, capture_output=True)
        self.assertIn(b"Refusal: The name is not valid UTF-8.", done.stderr)


# Printable numbers and names of these lengths are what make a frame look like text or a Request.
numbers = st.integers(-(2**31), 2**31 - 1) | st.integers(0, 127)
names = st.text(max_size=200) | st.text(st.characters(codec="ascii"), min_size=2, max_size=125)
fields = st.one_of(
    st.builds(encoded, operationType=st.integers(0, 4)),
    st.builds(encoded, name=names),
    st.builds(encoded, row=numbers),
    st.builds(encoded, column=numbers),
)
requests = st.lists(fields, min_size=1, max_size=5).map(b"".join)


class SoundClientTests(DiagnosisTestCase):
    @settings(max_examples=150)
    @given(requests)
    def test_no_beginning_of_a_framed_request_is_diagnosed(self, request):
        whole = frame(request)
        for length in range(len(whole)):
            self.assertIsNone(diagnose_unfinished(whole[:length]))

    def replies(self, chunks, pause):
        self.use_server(name_seconds=10**6)
        client = self.rig.connect()
        for chunk in chunks:
            client.write(chunk)
            self.rig.clock.advance(pause)
        return client.heard(), client.closed

    @settings(max_examples=40)
    @given(st.lists(requests, min_size=1, max_size=4), st.data())
    def test_splits_and_delays_change_no_reply(self, bodies, data):
        stream = b"".join(map(frame, bodies))
        cuts = sorted(data.draw(st.sets(st.integers(1, len(stream) - 1))))
        chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        self.assertEqual(self.replies(chunks, pause=5), self.replies([stream], pause=0))
        self.assertEqual(self.rig.coop.totals.diagnoses, {})

    def test_unknown_fields_work_however_slowly_they_come(self):
        for name in NAMES[: len(NAMES) // 2]:
            known = encoded(operationType=0, name=name)
            stream = frame(known + b"\x28\x01\x32\x02hi")
            replies, closed = self.replies([bytes([byte]) for byte in stream], pause=5)
            self.assertEqual((kinds(replies), closed), (["GREETING"], False))

    def test_unknown_fields_of_any_length_after_any_request_are_waited_for(self):
        for request in [*REQUESTS[::5], *MENU_REQUESTS]:
            for length in range(32):
                whole = frame(request + b"\x2a" + frame(b"a" * length))
                found = {diagnose_unfinished(whole[:end]) for end in range(len(whole))}
                self.assertEqual(found, {None}, whole)

    def test_a_frame_that_begins_like_text_works_if_the_rest_follows_soon(self):
        stream = frame(b"\x2a\x28" + b"a" * 40 + NAME)
        replies, closed = self.replies([stream[:20], stream[20:] + NEW[:1], NEW[1:]], pause=1)
        self.assertEqual((kinds(replies), closed), (["GREETING", "TASK"], False))


class TraceTests(CoopTestCase):
    def test_requests_replies_and_pushes_are_logged_as_hex_and_as_fields(self):
        self.use_server(trace=True)
        bob = self.rig.playing("bob", pushes=True, host="192.0.2.2")
        with capturedLogs() as events:
            self.rig.playing("ann").fire(0, 0)
        lines = [each for each in map(formatEvent, events) if each.startswith("Trace")]
        self.assertEqual(
            lines[:2],
            [
                "Trace 127.0.0.1:50000 sent 8 bytes: 07 08 00 12 03 61 6e 6e",
                'Trace 127.0.0.1:50000 request {operationType: NAME name: "ann"}',
            ],
        )
        self.assertIn('response {responseType: GREETING message: "Welcome', lines[3])
        in_hex, in_fields = (line for line in lines if "192.0.2.2" in line)
        self.assertEqual(parse_responses(bytes.fromhex(in_hex.split(": ")[1])), bob.heard())
        self.assertIn("ann fired at A1", in_fields)

    def test_what_a_client_sends_stays_on_one_harmless_line(self):
        self.use_server(trace=True)
        for data in (delimited(name="\n\x1b\u202e{x}"), frame(b"\x12\2\xff\xfe"), b"a" * 9000):
            with capturedLogs() as events:
                self.rig.connect().write(data)
            lines = [formatEvent(event) for event in events]
            self.assertGreaterEqual(len(lines), 4)
            self.assertTrue(all(line.isprintable() and len(line) < 4000 for line in lines))
