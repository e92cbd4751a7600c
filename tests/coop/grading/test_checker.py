import json
from copy import deepcopy
from itertools import product

from twisted.internet.defer import succeed
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.coop.client.probe import MAX_UNREAD_REPLIES, Probe
from battle.coop.grading.checks import Check, Side, checks_of
from battle.coop.grading.findings import Result
from battle.coop.grading.report import as_json, is_ok
from battle.coop.grading.servers.server_rows import check_server
from battle.coop.grading.servers.sweep import REPEATS
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Entry, Response
from tests.coop.client.fakes import SHIPS, Wire, error
from tests.coop.grading.rig import Rig
from tests.coop.grading.student_server import StudentServer

DIALECT, FAILED, SKIPPED = Result.DIALECT, Result.FAILED, Result.SKIPPED
PROMISED_SECONDS = 30
# The checker fires in a random order, and no verdict may depend on it.
SEEDS = range(3)
ROWS = [check.name.lower() for check in checks_of(Side.SERVER)]
NEED_SHOTS = [row for row in ROWS[4:] if row != "quit"]
NEED_A_TEAM = dict.fromkeys(("join", "push", "team_won", "team_listed"), SKIPPED)
NEED_A_SCORE = dict.fromkeys(("win_listed", "team_listed", "second_login"), SKIPPED)
CODES = {"ACDE-FGHJ-KMNP": "Ann Lee", "QRTU-WXY2-3479": "Bob"}


class Case(SynchronousTestCase):
    def check(self, server, hint="", **options):
        rig = Rig(server, **options)
        self.wires, self.transcript = rig.wires, rig.subject.book.lines
        seconds = PROMISED_SECONDS + 300 * options.get("lag", 0)
        return rig.run(check_server(rig.subject, lambda: succeed(hint)), seconds)

    def finds(self, server, **expected):
        """Every check that `expected` leaves out has passed. Its other keys are for the rig."""
        options = {key: expected.pop(key) for key in list(expected) if key not in ROWS}
        findings = self.check(server, **options)
        results = {check.name.lower(): finding.result for check, finding in findings.items()}
        details = [finding.detail for finding in findings.values()]
        self.assertEqual(results, dict.fromkeys(ROWS, Result.PASSED) | expected, details)
        self.assertEqual(is_ok(findings), not {FAILED, SKIPPED} & set(expected.values()))
        return findings

    def always_fails(self, server, **phrases):
        """Exactly these checks fail, each with its phrase in the detail."""
        for seed in SEEDS:
            findings = self.check(deepcopy(server), seed=seed)
            failures = {
                check.name.lower(): detail
                for check, (result, detail, *_) in findings.items()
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
            self.always_fails(StudentServer(marks=marks, origin=origin, hit="unset"))
        self.always_fails(StudentServer(hit="unset", image_on_won=False, image_on_new=False))

    def test_won_too_early_whatever_else_is_withheld(self):
        for hit, image, after in product(("true", "unset"), (True, False), (2, 11)):
            server = StudentServer(won_after=after, hit=hit, image_on_won=image)
            self.always_fails(server, won=f"too early: sent with at most {after} of the 12")

    def test_a_repeated_hit_that_counts_is_not_blamed_on_won(self):
        for hit, image in product(("true", "unset", "again"), (True, False)):
            server = StudentServer(repeat="counted", hit=hit, image_on_won=image)
            self.always_fails(server, repeat="counts again")

    def test_both_faults_at_once(self):
        self.always_fails(StudentServer(repeat="counted", won_after=5), repeat="again", won="early")
        self.always_fails(StudentServer(hit="again", won_after=6), repeat="again", won="early")

    def test_a_repeated_hit_that_turns_into_a_miss(self):
        self.always_fails(StudentServer(repeat="redrawn"), repeat="changes its mark")

    def test_a_crash_just_past_any_edge(self):
        edges = {0: [(0, 7), (7, 0), (-1, 0), (0, -1)], 1: [(1, 8), (8, 1), (0, 1), (1, -1)]}
        for origin, cells in edges.items():
            for row, column in cells:
                server = StudentServer(origin=origin, crashes_at=(row, column))
                numbering = {"numbering": DIALECT} if origin else {}
                findings = self.finds(server, off_board=FAILED, **numbering)
                self.assertIn(f"row {row}, column {column}", findings[Check.OFF_BOARD].detail)

    def test_the_second_game(self):
        self.always_fails(StudentServer(second_game="silence"), second_game="no reply")
        self.always_fails(StudentServer(second_game="error"), second_game="got ERROR")
        for habit in ("old marks", "old misses"):
            self.always_fails(StudentServer(second_game=habit), second_game="old marks")

    def test_new_that_is_ignored_after_leader(self):
        findings = self.finds(StudentServer(new_after_leader=False), new=FAILED)
        self.assertIn("works on a fresh connection", findings[Check.NEW].detail)

    def test_wrong_framing(self):
        framings = {
            "4-byte length": lambda body: len(body).to_bytes(4) + body,
            "2-byte length": lambda body: len(body).to_bytes(2) + body,
            "little-endian": lambda body: len(body).to_bytes(4, "little") + body,
            "no length": lambda body: body,
        }
        for phrase, framing in framings.items():
            self.always_fails(StudentServer(framing=framing), name=phrase)

    def test_boards_that_are_not_shared(self):
        self.always_fails(
            StudentServer(boards="separate"), shared_board="separate", join="separate"
        )
        self.always_fails(StudentServer(boards="wiped"), shared_board="wiped", join="wiped")
        server = StudentServer(boards="separate", off_board="silence")
        self.always_fails(server, shared_board="separate", join="separate", off_board="no reply")


class TeamTests(Case):
    def test_only_the_last_shooter_is_credited(self):
        for leader in ("entries", "image"):
            # An earlier check has left a win under each name.
            scores = [["battleship-mate", 1], ["battleship-check", 1]]
            server = StudentServer(credits="shooter", leader=leader, scores=scores)
            self.always_fails(server, team_listed="no win for battleship-mate")

    def test_a_teammate_is_never_told(self):
        self.always_fails(StudentServer(tells="never"), team_won="no WON came")

    def test_a_close_without_quit_is_tried_last(self):
        for fault in ("close", "close in a game"):
            self.finds(StudentServer(dies=fault), disconnect=FAILED)

    def test_a_login_that_loses_or_doubles_a_score(self):
        for habit in ("wipes", "resets", "adds an entry"):
            self.finds(StudentServer(login=habit), second_login=FAILED)

    def test_one_client_at_a_time(self):
        findings = self.finds(StudentServer(serves="one"), shared_board=FAILED, **NEED_A_TEAM)
        self.assertIn("thread", findings[Check.SHARED_BOARD].cause)

    def test_no_pushes_are_a_dialect(self):
        self.finds(StudentServer(pushes="none", tells="next shot"), push=DIALECT)

    def test_pushes_to_the_shooter_too_however_late(self):
        habits = ("all after", "all before", "copies")
        for pushes, lag, seed in product(habits, (0, 0.05, 0.5), SEEDS):
            self.finds(StudentServer(pushes=pushes), lag=lag, seed=seed)

    def test_pushes_to_the_shooter_hide_no_fault(self):
        self.always_fails(StudentServer(pushes="all after", off_board="miss"), off_board="got TASK")
        self.always_fails(StudentServer(pushes="copies", hit="again"), repeat="true again")

    def test_a_list_of_only_the_best_is_not_taken_for_a_lost_win(self):
        server = StudentServer()
        top = [Entry(name=f"ace{number}", wins=9) for number in range(10)]
        server._leader = lambda *_: [Response(responseType=Response.LEADER, leader=top)]
        self.finds(server, **NEED_A_SCORE)


class NameTests(Case):
    def test_the_given_name_is_the_one_in_the_log(self):
        server = StudentServer()
        self.finds(server, names=["Ann"])
        self.assertEqual(set(server.disk["log"].split()), {"Ann", "battleship-mate"})

    def test_two_codes(self):
        self.finds(StudentServer(codes=CODES), names=list(CODES))
        self.assert_no_code_in()

    def test_one_code_plays_on_both_connections(self):
        findings = self.finds(
            StudentServer(codes=CODES), names=list(CODES)[:1], team_listed=DIALECT
        )
        self.assertIn("repeat --name", findings[Check.TEAM_LISTED].detail)

    def test_a_code_is_not_shown_even_if_the_server_repeats_it(self):
        for server in (StudentServer(credits="nobody"), StudentServer(codes={"other": "Cy"})):
            findings = self.check(server, names=list(CODES))
            self.assertIn("<name 1>", as_json([("sea:1", findings)]))
            self.assert_no_code_in(str(findings))

    def assert_no_code_in(self, report=""):
        self.assertNotRegex(report + "".join(self.transcript), "ACDE|KMNP|QRTU|3479")


class GameInProgressTests(Case):
    def test_nothing_is_fired(self):
        for marks in ("Xx ", ".X "):
            server = StudentServer(marks=marks, opened={(6, 6)})
            findings = self.finds(server, **dict.fromkeys(NEED_SHOTS, SKIPPED))
            self.assertEqual(self.shots, [])
            self.assertIn("--finish", findings[Check.WON].detail)

    def test_without_an_image_on_new_one_shot_shows_it(self):
        server = StudentServer(image_on_new=False, opened={(0, 6)})
        self.finds(server, new=DIALECT, **dict.fromkeys(NEED_SHOTS, SKIPPED))
        self.assertEqual(len(self.shots), 1)

    def test_finish_goes_ahead(self):
        for seed in SEEDS:
            server = StudentServer(opened={(6, 6), *SHIPS[:6]}, repeat="error")
            self.finds(server, seed=seed, finish=True, repeat=DIALECT)

    def test_refused_shots_at_open_cells_are_no_fault(self):
        all_but_one = set(product(range(7), repeat=2)) - {SHIPS[0]}
        findings = self.check(StudentServer(opened=all_but_one, repeat="error"), finish=True)
        self.assertNotIn(FAILED, [each.result for each in findings.values()], findings)

    def test_a_check_leaves_the_board_ready_for_the_next(self):
        server = StudentServer()
        self.finds(server)
        self.finds(server)
        self.assertEqual(server.wins, 2)


class CheckerTests(Case):
    def test_a_faithful_server_gets_one_polite_game(self):
        server = StudentServer()
        self.finds(server)
        self.assertEqual(server.wins, 1)
        self.assertLessEqual(len(self.shots), 49 + 5 + 2 * REPEATS)
        said_quit = [wire.requests[-1].operationType == Request.QUIT for wire in self.wires]
        self.assertEqual(said_quit, [True] * (len(said_quit) - 5) + [False] * 4 + [True])

    def test_other_marks(self):
        findings = self.finds(StudentServer(marks=".X "), marks=DIALECT)
        self.assertCountEqual(
            findings[Check.MARKS].detail.split(", "), ["'.' hidden", "' ' miss", "'X' hit"]
        )

    def test_a_server_that_counts_from_1_and_takes_one_connection(self):
        server = StudentServer(origin=1, hit="unset", leader="image", quit="silence")
        dialects = dict.fromkeys(("numbering", "hit", "leader", "quit"), DIALECT)
        later = dict.fromkeys(("second_login", "after_exit", "disconnect"), SKIPPED)
        failures = dict.fromkeys(("shared_board", "after_quit"), FAILED)
        self.finds(server, connections=1, **NEED_A_TEAM, **dialects, **later, **failures)

    def test_a_server_that_goes_silent_off_the_board_is_called_again(self):
        server = StudentServer(off_board="silence", repeat="error", image_on_won=False)
        self.finds(server, off_board=FAILED, repeat=DIALECT, won=DIALECT)

    def test_a_server_that_accepts_anything(self):
        server = StudentServer(off_board="miss", hit="again", leader="invented")
        self.finds(
            server,
            off_board=FAILED,
            repeat=FAILED,
            win_listed=FAILED,
            team_listed=FAILED,
            second_login=SKIPPED,
        )

    def test_a_prompt_in_message_and_a_stray_error(self):
        server = StudentServer(prompt_in="message", stray_error=True)
        self.finds(server, new=DIALECT, rowcol=DIALECT, won=DIALECT)

    def test_no_image_on_new(self):
        self.finds(
            StudentServer(image_on_new=False, side=9),
            new=DIALECT,
        )

    def test_won_never(self):
        self.finds(
            StudentServer(won_after=None),
            won=FAILED,
            team_won=SKIPPED,
            second_game=SKIPPED,
            **NEED_A_SCORE,
        )

    def test_a_hit_field_that_lies(self):
        self.finds(StudentServer(hit="never"), hit=FAILED)
        findings = self.check(StudentServer(hit="always"))
        self.assertEqual(findings[Check.HIT].result, FAILED)

    def test_a_teammate_who_is_first_to_every_cell_is_no_fault_of_the_servers(self):
        server = StudentServer()
        answer = server._rowcol

        def after_a_teammate(request, wire):
            if {request.row, request.column} <= set(range(server.side)):
                server.opened |= {(request.row, request.column), (0, 6)}
            return answer(request, wire)

        server._rowcol = after_a_teammate
        self.finds(server)

    def test_leaderboards(self):
        self.finds(StudentServer(leader="twice"), leader=DIALECT)
        for habit in ("silence", "close"):
            self.finds(StudentServer(leader=habit), leader=FAILED, **NEED_A_SCORE)

    def test_quit_answered_by_closing(self):
        self.finds(StudentServer(quit="close"), quit=DIALECT)

    def test_every_silence_at_once_is_over_in_time(self):
        server = StudentServer(leader="silence", off_board="silence", quit="silence")
        self.finds(server, leader=FAILED, off_board=FAILED, quit=DIALECT, **NEED_A_SCORE)

    def test_a_server_that_refuses_every_shot(self):
        server = StudentServer()
        server._rowcol = lambda request, wire: [error("No.")]
        detail = self.check(server)[Check.ROWCOL]
        self.assertEqual(detail[:2], (FAILED, 'expected TASK, got ERROR "No."'))

    def test_a_silent_server(self):
        findings = self.check(None)
        self.assertEqual(findings[Check.NAME][:2], (FAILED, "no reply in 9 seconds"))
        self.assertEqual(findings[Check.WON].result, SKIPPED)

    def test_a_silent_port_that_is_known_to_be_another_kind(self):
        detail = self.check(None, hint="It is a web port.")[Check.NAME].detail
        self.assertEqual(detail, "no reply in 9 seconds. It is a web port.")

    def test_an_absent_server_in_json(self):
        report = json.loads(as_json([("sea:1", self.check(None, connections=0))]))
        [server] = report["servers"]
        self.assertEqual((report["version"], server["server"], server["ok"]), (1, "sea:1", False))
        self.assertEqual(
            server["checks"][0],
            {
                "check": "connect",
                "requirement": 16,
                "result": "failed",
                "detail": "Nobody is there.",
            },
        )

    def test_a_flood_is_cut_off(self):
        probe = Probe(Clock())
        Wire(Clock(), probe).send(*[error("Spam.")] * (MAX_UNREAD_REPLIES + 1))
        self.assertIn("flood", probe.fault)
