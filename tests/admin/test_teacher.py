"""Teachers, their table and their commands, over HTTP."""

import io
import json

from openpyxl import load_workbook
from twisted.internet.error import ConnectionLost
from twisted.logger import capturedLogs, formatEvent

from battle.admin import requests as r
from battle.admin.projector import KEPT_SECONDS
from battle.admin.teachers import TEACHER_LINK_SECONDS
from battle.coop.server.limits import DIAGNOSIS_SECONDS
from battle.people.classes.listed import ListedStudent
from battle.people.departures import MAX_NAMELESS, NAMED_SECONDS, NAMELESS_SECONDS
from tests.admin.rig import AdminTestCase
from tests.coop.server.rig import SHIPS, WATER
from tests.coop.server.speaker import QUIT
from tests.web.peer import Peer


class TeacherTestCase(AdminTestCase):
    def setUp(self):
        super().setUp()
        self.teacher = self.sign_in(self.admin(r.InviteTeacher("Ms Hopper"))["code"])

    def sign_in(self, code):
        socket = self.web.open()
        socket.send(hello={"code": code})
        return socket

    def enrol(self, *names):
        """Gives their codes."""
        listed = [ListedStudent(name, "AB"[number % 2]) for number, name in enumerate(names)]
        return [each["code"] for each in self.admin(r.LoadRoster(listed))["students"]]

    def http(self, method, path, body="", token=None, host="127.0.0.1"):
        peer = Peer(self.web.site, host)
        token = self.teacher.token if token is None else token
        reply = peer.ask(method, path, body, Device_Token=token)
        self.world.settle()
        reply = reply or peer.reply()
        peer.leave()
        return reply

    def command(self, name, token=None, path="/api/teacher", **fields):
        return self.http("POST", path, json.dumps({"command": name, **fields}), token)

    def table(self):
        """Each name's state, and what each of their connections does or how it ended."""
        return {
            row["name"]: (row["state"], *(each["doing"] or each["how"] for each in row["visits"]))
            for row in self.command("Lesson").json()["people"]
        }

    def nameless(self):
        rows = self.command("Lesson").json()["nameless"]
        return [(bool(each["id"]), each["lastError"].partition(".")[0]) for each in rows]


class AccessTests(TeacherTestCase):
    def test_a_link_is_good_once_and_for_a_day(self):
        first, second = (self.admin(r.InviteTeacher()) for _ in range(2))
        self.assertEqual((first["name"], second["name"]), ("Teacher", "Teacher 2"))
        self.assertEqual(self.command("Lesson", self.sign_in(first["code"]).token).status, 200)
        self.world.date_error += TEACHER_LINK_SECONDS + 1
        for link in (first, second):
            self.assertEqual(self.sign_in(link["code"]).heard[-1]["error"]["code"], "unknown_code")

    def test_a_known_name_gets_another_device_and_a_student_s_is_refused(self):
        self.sign_in(self.admin(r.InviteTeacher("ms hopper"))["code"])
        [listed] = self.admin(r.ListTeachers())["teachers"]
        self.assertEqual((listed["name"], listed["devices"]), ("Ms Hopper", 2))
        self.enrol("Ann")
        self.assertEqual(self.refused(r.InviteTeacher("ANN")).code, "bad_name")

    def test_nobody_else_may_command_not_even_a_namesake_or_a_student(self):
        namesake = self.web.player("Ms Hopper")
        self.assertEqual(
            [self.command("Lesson", t).status for t in ("", namesake.token)], [401, 403]
        )
        student = self.sign_in(*self.enrol("Ann"))
        for path in ("/api/teacher", "/api/teacher/marks.csv"):
            self.assertEqual(self.command("ExportMarks", student.token, path).status, 403)

    def test_all_but_a_lesson_s_commands_stay_in_the_shell(self):
        allowed = {each.__name__ for each in r.TeacherRequest.__subclasses__()}
        self.assertEqual(
            allowed,
            {"Announce", "Kick", "NewGame", "NewCodes", "Lesson", "ReadChat", "ExportMarks"},
        )
        for name, fields in (
            ("Backup", {}),
            ("InviteTeacher", {}),
            ("Remove", {"who": ["Ms Hopper"]}),
            ("AddBan", {"who": "192.0.2.1", "address": True}),
        ):
            self.assertEqual(self.command(name, **fields).status, 403)
        self.assertEqual(self.command("NewGame", path="/api/teacher/marks.csv").status, 403)

    def test_a_bad_body_is_refused(self):
        for body in (
            b"",
            b"[]",
            b'{"command": "Nothing"}',
            b'{"command": "Announce", "text": "\xff"}',
        ):
            self.assertEqual(self.http("POST", "/api/teacher", body).status, 400)

    def test_revoking_signs_out_at_once_and_spoils_an_unused_link(self):
        link = self.admin(r.InviteTeacher("Ms Hopper"))
        self.admin(r.RevokeTeacher("MS HOPPER"))
        self.teacher.catch_up()
        self.assertEqual(self.teacher.latest("error")["code"], "revoked")
        self.assertEqual(self.command("Lesson").status, 401)
        self.assertIn("error", self.sign_in(link["code"]).heard[-1])
        self.assertEqual(self.refused(r.RevokeTeacher("Ms Hopper")).code, "not_found")

    def test_the_log_says_who_acted(self):
        with capturedLogs() as events:
            self.command("Announce", text="Five minutes")
        self.assertRegex(formatEvent(events[0]), r"^The teacher Ms Hopper \(\w+\) announced: Five")


class TableTests(TeacherTestCase):
    def test_every_student_has_a_row_and_those_who_left_keep_theirs(self):
        ann, bob, cy, dee, _ = self.enrol("Ann", "Bob", "Cy", "Dee", "Eve")
        self.rig.playing(ann)
        crashing, quitting = self.rig.playing(bob), self.rig.named(cy)
        crashing.fire(50, 50)
        crashing.vanish(ConnectionLost)
        quitting.ask(QUIT)
        quitting.vanish()
        self.sign_in(dee)
        self.assertEqual(
            self.table(),
            {
                "Ann": ("here", "playing co-op"),
                "Bob": ("left", "the connection broke"),
                "Cy": ("left", "sent QUIT"),
                "Dee": ("here", "in the lobby"),
                "Eve": ("absent",),
            },
        )
        [visit] = self.command("Lesson").json()["people"][1]["visits"]
        self.assertIn("off the board", visit["lastError"])
        self.rig.clock.advance(NAMED_SECONDS)
        self.world.clock.advance(NAMED_SECONDS)
        self.assertEqual(self.table()["Bob"], ("absent",))

    def test_a_crash_shows_beside_an_open_browser_until_the_client_is_back(self):
        [code] = self.enrol("Ann")
        self.sign_in(code)
        self.rig.named(code).vanish()
        self.assertEqual(self.table(), {"Ann": ("here", "in the lobby", "closed by the client")})
        self.rig.named(code)
        self.assertEqual(self.table(), {"Ann": ("here", "in the lobby", "at the menu")})

    def test_broken_connections_with_no_name_are_listed_for_a_while(self):
        self.enrol("Ann")
        self.web.player("stranger")
        self.rig.connect().vanish()
        for _ in range(2):
            (broken := self.rig.connect()).write(bytes.fromhex("ac ed 00 05"))
            broken.vanish()
        self.assertEqual(self.nameless(), [(False, "java_objects")])
        self.world.clock.advance(NAMELESS_SECONDS)
        self.assertEqual(self.nameless(), [])

    def test_a_flood_of_them_pushes_no_student_out(self):
        self.rig.named(*self.enrol("Ann")).vanish()
        for number in range(2 * MAX_NAMELESS):
            (broken := self.rig.connect(f"192.0.2.{number}")).write(bytes.fromhex("ac ed 00 05"))
            broken.vanish()
        self.assertEqual((self.table()["Ann"][0], len(self.nameless())), ("left", MAX_NAMELESS))

    def test_a_client_that_waited_for_its_person_to_type_is_not_left_silent(self):
        [code] = self.enrol("Ann")
        client = self.rig.connect()
        self.rig.clock.pump([DIAGNOSIS_SECONDS, 1])
        self.assertEqual(self.nameless(), [(True, "silent")])
        client.name(code)
        client.vanish()
        lesson = self.command("Lesson").json()
        self.assertEqual(
            (lesson["nameless"], lesson["people"][0]["visits"][0]["lastError"]), ([], "")
        )

    def test_without_a_roster_it_lists_whoever_came_but_nobody_erased(self):
        self.rig.named("gone").vanish()
        self.rig.named("Zoe").vanish()
        rude, browser = self.rig.named("rude"), self.web.player("nasty")
        self.web.player("ann")
        self.admin(r.Remove(["gone", "rude", "nasty"]))
        rude.vanish()
        browser.peer.leave()
        self.assertEqual(list(self.table()), ["ann", "Zoe"])


class ReadingTests(TeacherTestCase):
    def test_the_chat_of_open_rooms_is_read_and_the_box_says_so(self):
        ann, _ = self.world.battle()
        self.world.player("quiet").send(createRoom={})
        ann.send(say={"text": "psst"})
        [room] = self.command("ReadChat").json()["rooms"]
        self.assertEqual(room["players"], ["ann", "bob"])
        self.assertEqual(room["chat"], [{"name": "ann", "text": "psst"}])
        self.assertTrue(self.web.get("/api/config").json()["teachersReadChat"])
        self.admin(r.RevokeTeacher("Ms Hopper"))
        self.assertFalse(self.web.get("/api/config").json()["teachersReadChat"])

    def test_marks_are_up_to_the_moment(self):
        ann, _, _ = self.enrol("Ann", "Bob", "=1+1")
        self.rig.playing(ann).fire(*SHIPS[0])
        csv = self.command("ExportMarks", path="/api/teacher/marks.csv", section="a").text
        rows = [line.split(",")[:6] for line in csv.replace('"', "").splitlines()[1:]]
        self.assertEqual(rows, [["Ann", "1", "1", "1", "1", "0"], ["'=1+1", *"00000"]])
        book = self.command("ExportMarks", path="/api/teacher/marks.xlsx", since="2026-06-01").body
        self.assertEqual(
            [row[1] for row in load_workbook(io.BytesIO(book)).active.values][1:], [0] * 3
        )
        backwards = self.command("ExportMarks", since="2026-06-01", until="2026-05-01")
        self.assertEqual(backwards.status, 400)


class ProjectorTests(TeacherTestCase):
    def listeners(self):
        return [
            {"kind": "listen", "address": "*:9099", "port": 9099},
            {"kind": "web", "address": "192.0.2.7:8080", "port": 8080},
        ]

    def look(self, **how):
        self.world.clock.advance(KEPT_SECONDS)
        return self.http("GET", "/api/coop", **{"token": ""} | how)

    def test_it_shows_no_hidden_ship_and_joins_nothing(self):
        self.assertIsNone(self.look().json()["playing"])
        self.assertIsNone(self.rig.coop.game)
        ann = self.rig.playing("ann")
        ann.fire_at([WATER[0], SHIPS[0]])
        shown = self.look().json()["playing"]
        self.assertEqual(
            ("".join(shown["board"]), shown["names"]), ("x...o".ljust(49, "."), ["ann"])
        )
        ann.fire_at(SHIPS[1:])
        shown = self.look().json()
        self.assertEqual((shown["playing"], shown["won"]["points"]), (None, 121))

    def test_only_this_machine_is_told_its_address_on_the_network(self):
        hosts = [self.look(host=host).json()["networkHost"] for host in ("127.0.0.1", "192.0.2.9")]
        self.assertEqual(hosts, ["192.0.2.7", None])

    def test_a_roster_keeps_strangers_from_it(self):
        self.enrol("Ann")
        self.assertEqual((self.look().status, self.look(token=None).status), (401, 200))
