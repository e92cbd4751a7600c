import json
from copy import deepcopy
from itertools import product
from random import Random

from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.coop.client.probe import MAX_UNREAD_REPLIES, Probe
from battle.coop.grading.findings import Check, Result, is_sound
from battle.coop.grading.report import as_json
from battle.coop.grading.sweep import REPEATS
from battle.coop.grading.visit import check_server
from battle.wire.generated.request_pb2 import Request
from tests.coop.client.fakes import SHIPS, FakeServer, Wire, error

DIALECT, FAILED, SKIPPED = Result.DIALECT, Result.FAILED, Result.SKIPPED
PROMISED_SECONDS = 30
# The checker fires in a random order, and no verdict may depend on it.
SEEDS = range(6)
NEED_SHOTS = [check.name.lower() for check in Check][4:-1]


class Case(SynchronousTestCase):
    def check(self, server, connections=9, seed=0, hint="", finish=False):
        clock, self.wires = Clock(), []

        async def connect(observer):
            if len(self.wires) == connections:
                raise Refusal("unreachable", "Nobody is there.")
            self.wires.append(Wire(clock, observer, server))

        checking = Deferred.fromCoroutine(
            check_server(clock, connect, lambda: succeed(hint), Random(seed), finish=finish)
        )
        while not checking.called and clock.seconds() < PROMISED_SECONDS:
            for wire in list(self.wires):
                wire.pump()
            clock.advance(0.1)
        self.assertEqual(clock.getDelayedCalls(), [])
        return self.successResultOf(checking)

    def finds(self, server, connections=9, seed=0, finish=False, **expected):
        """Every check that `expected` leaves out has passed."""
        findings = self.check(server, connections, seed, finish=finish)
        results = {check.name.lower(): finding.result for check, finding in findings.items()}
        self.assertEqual(results, dict.fromkeys(results, Result.PASSED) | expected, findings)
        self.assertEqual(is_sound(findings), FAILED not in expected.values())
        return findings

    def always_fails(self, server, **phrases):
        """Exactly these checks fail, each with its phrase in the detail."""
        for seed in SEEDS:
            findings = self.check(deepcopy(server), seed=seed)
            failures = {
                check.name.lower(): detail
                for check, (result, detail) in findings.items()
                if result is FAILED
            }
            self.assertEqual(failures.keys(), phrases.keys(), (server, seed, failures))
            for check, phrase in phrases.items():
                self.assertIn(phrase, failures[check], (server, seed))

    @property
    def shots(self):
        sent = [request for wire in self.wires for request in wire.requests]
        return [(each.row, each.column) for each in sent if each.operationType == Request.ROWCOL]


class FaultTests(Case):
    def test_honest_dialects_fail_nothing(self):
        for marks, origin in (("X! ", 0), (".X ", 1), ("X+o", 0)):
            self.always_fails(FakeServer(marks=marks, origin=origin, hit="unset"))
        self.always_fails(FakeServer(hit="unset", image_on_won=False, image_on_new=False))

    def test_won_too_early_whatever_else_is_withheld(self):
        for hit, image, after in product(("true", "unset"), (True, False), (2, 11)):
            server = FakeServer(won_after=after, hit=hit, image_on_won=image)
            self.always_fails(server, won=f"too early: sent with at most {after} of the 12")

    def test_a_repeated_hit_that_counts_is_not_blamed_on_won(self):
        for hit, image in product(("true", "unset", "again"), (True, False)):
            server = FakeServer(repeat="counted", hit=hit, image_on_won=image)
            self.always_fails(server, repeat="counts again")

    def test_both_faults_at_once(self):
        self.always_fails(FakeServer(repeat="counted", won_after=5), repeat="again", won="early")
        self.always_fails(FakeServer(hit="again", won_after=2), repeat="again", won="early")

    def test_a_repeated_hit_that_turns_into_a_miss(self):
        self.always_fails(FakeServer(repeat="redrawn"), repeat="changes its mark")

    def test_a_crash_just_past_any_edge(self):
        edges = {0: [(0, 7), (7, 0), (-1, 0), (0, -1)], 1: [(1, 8), (8, 1), (0, 1), (1, -1)]}
        for origin, cells in edges.items():
            for row, column in cells:
                server = FakeServer(origin=origin, crashes_at=(row, column))
                numbering = {"numbering": DIALECT} if origin else {}
                findings = self.finds(server, off_board=FAILED, **numbering)
                self.assertIn(f"row {row}, column {column}", findings[Check.OFF_BOARD].detail)

    def test_the_second_game(self):
        self.always_fails(FakeServer(second_game="silence"), second_game="no reply")
        self.always_fails(FakeServer(second_game="error"), second_game="got ERROR")
        for habit in ("old marks", "old misses"):
            self.always_fails(FakeServer(second_game=habit), second_game="old marks")

    def test_new_that_is_ignored_after_leader(self):
        findings = self.finds(FakeServer(new_after_leader=False), new=FAILED)
        self.assertIn("works on a fresh connection", findings[Check.NEW].detail)

    def test_wrong_framing(self):
        framings = {
            "4-byte length": lambda body: len(body).to_bytes(4) + body,
            "2-byte length": lambda body: len(body).to_bytes(2) + body,
            "little-endian": lambda body: len(body).to_bytes(4, "little") + body,
            "no length": lambda body: body,
        }
        for phrase, framing in framings.items():
            self.always_fails(FakeServer(framing=framing), name=phrase)

    def test_boards_that_are_not_shared(self):
        self.always_fails(FakeServer(boards="separate"), shared_board="separate board")
        self.always_fails(FakeServer(boards="wiped"), shared_board="wiped")
        server = FakeServer(boards="separate", off_board="silence")
        self.always_fails(server, shared_board="separate board", off_board="no reply")


class GameInProgressTests(Case):
    def test_nothing_is_fired(self):
        for marks in ("Xx ", ".X "):
            server = FakeServer(marks=marks, opened={(6, 6)})
            findings = self.finds(server, **dict.fromkeys(NEED_SHOTS, SKIPPED))
            self.assertEqual(self.shots, [])
            self.assertIn("--finish", findings[Check.WON].detail)

    def test_without_an_image_on_new_one_shot_shows_it(self):
        server = FakeServer(image_on_new=False, opened={(0, 6)})
        self.finds(server, new=DIALECT, **dict.fromkeys(NEED_SHOTS, SKIPPED))
        self.assertEqual(len(self.shots), 1)

    def test_finish_goes_ahead(self):
        for seed in SEEDS:
            server = FakeServer(opened={(6, 6), *SHIPS[:6]}, repeat="error")
            self.finds(server, seed=seed, finish=True, repeat=DIALECT)

    def test_refused_shots_at_open_cells_are_no_fault(self):
        all_but_one = set(product(range(7), repeat=2)) - {SHIPS[0]}
        findings = self.check(FakeServer(opened=all_but_one, repeat="error"), finish=True)
        self.assertTrue(is_sound(findings), findings)

    def test_a_check_leaves_the_board_ready_for_the_next(self):
        server = FakeServer()
        self.finds(server)
        self.finds(server)
        self.assertEqual(server.wins, 2)


class CheckerTests(Case):
    def test_a_faithful_server_gets_one_polite_game(self):
        server = FakeServer()
        self.finds(server)
        self.assertEqual(server.wins, 1)
        self.assertLessEqual(len(self.shots), 49 + 5 + 2 * REPEATS)
        self.assertEqual(
            [wire.requests[-1].operationType for wire in self.wires], [Request.QUIT] * 2
        )

    def test_other_marks(self):
        findings = self.finds(FakeServer(marks=".X "), marks=DIALECT)
        self.assertCountEqual(
            findings[Check.MARKS].detail.split(", "), ["'.' hidden", "' ' miss", "'X' hit"]
        )

    def test_a_server_that_counts_from_1_and_takes_one_connection(self):
        server = FakeServer(origin=1, hit="unset", leader="image", quit="silence")
        dialects = dict.fromkeys(("numbering", "hit", "leader", "quit"), DIALECT)
        self.finds(server, 1, shared_board=SKIPPED, **dialects)

    def test_a_server_that_goes_silent_off_the_board_is_called_again(self):
        server = FakeServer(off_board="silence", repeat="error", image_on_won=False)
        self.finds(server, off_board=FAILED, repeat=DIALECT, won=DIALECT)

    def test_a_server_that_accepts_anything(self):
        server = FakeServer(off_board="miss", hit="again", leader="invented")
        self.finds(server, off_board=FAILED, repeat=FAILED, win_listed=FAILED)

    def test_a_prompt_in_message_and_a_stray_error(self):
        server = FakeServer(prompt_in="message", stray_error=True)
        self.finds(server, new=DIALECT, rowcol=DIALECT, won=DIALECT)

    def test_no_image_on_new(self):
        self.finds(
            FakeServer(image_on_new=False, side=9),
            new=DIALECT,
            shared_board=SKIPPED,
            second_game=SKIPPED,
        )

    def test_won_never(self):
        self.finds(FakeServer(won_after=None), won=FAILED, win_listed=SKIPPED, second_game=SKIPPED)

    def test_a_hit_field_that_lies(self):
        self.finds(FakeServer(hit="never"), hit=FAILED)
        findings = self.check(FakeServer(hit="always"))
        self.assertEqual(findings[Check.HIT].result, FAILED)

    def test_a_teammate_who_is_first_to_every_cell_is_no_fault_of_the_servers(self):
        server = FakeServer()
        answer = server._rowcol

        def after_a_teammate(request, wire):
            if {request.row, request.column} <= set(range(server.side)):
                server.opened |= {(request.row, request.column), (0, 6)}
            return answer(request, wire)

        server._rowcol = after_a_teammate
        self.finds(server)

    def test_leaderboards(self):
        self.finds(FakeServer(leader="twice"), leader=DIALECT)
        for habit in ("silence", "close"):
            self.finds(FakeServer(leader=habit), leader=FAILED, win_listed=SKIPPED)

    def test_quit_answered_by_closing(self):
        self.finds(FakeServer(quit="close"), quit=DIALECT)

    def test_every_silence_at_once_is_over_in_time(self):
        server = FakeServer(leader="silence", off_board="silence", quit="silence")
        self.finds(server, leader=FAILED, off_board=FAILED, win_listed=SKIPPED, quit=DIALECT)

    def test_a_server_that_refuses_every_shot(self):
        server = FakeServer()
        server._rowcol = lambda request, wire: [error("No.")]
        detail = self.check(server)[Check.ROWCOL]
        self.assertEqual(detail, (FAILED, 'expected TASK, got ERROR "No."'))

    def test_a_silent_server(self):
        findings = self.check(None)
        self.assertEqual(findings[Check.NAME], (FAILED, "no reply in 3 seconds"))
        self.assertEqual(findings[Check.WON].result, SKIPPED)

    def test_a_silent_port_that_is_known_to_be_another_kind(self):
        detail = self.check(None, hint="It is a web port.")[Check.NAME].detail
        self.assertEqual(detail, "no reply in 3 seconds. It is a web port.")

    def test_an_absent_server_in_json(self):
        report = json.loads(as_json([("sea:1", self.check(None, connections=0))]))
        [server] = report["servers"]
        self.assertEqual((report["version"], server["server"], server["ok"]), (1, "sea:1", False))
        self.assertEqual(
            server["checks"][0],
            {"check": "connect", "result": "failed", "detail": "Nobody is there."},
        )

    def test_a_flood_is_cut_off(self):
        probe = Probe(Clock())
        Wire(Clock(), probe).send(*[error("Spam.")] * (MAX_UNREAD_REPLIES + 1))
        self.assertIn("flood", probe.fault)
