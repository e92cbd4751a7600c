"""A closed server, through the console and over both protocols."""

from twisted.logger import capturedLogs, formatEvent

from battle.admin import requests as r
from battle.common.clock import DAY
from battle.coop.server.limits import DIAGNOSIS_SECONDS
from battle.coop.server.tracing import TracedConnection
from battle.database.interfaces import Expiry
from battle.people.classes.class_list import Hints, read_class_list
from battle.people.classes.marks import MarksWanted, read_marks
from battle.people.guesses import SLOW_ANSWER_SECONDS, WRONG_CODES_PER_ADDRESS
from battle.wire.framing import frame
from tests.admin.rig import AdminTestCase
from tests.coop.server.rig import SHIPS
from tests.coop.server.speaker import LEADER, NEW, delimited, kinds

CLASS = "Name,ID\nAnn Lee,4101\nBob Ray,4102"
WRONG = "AAAA-AAAA-AAAA"


def roster(text, may_shut_out=False):
    return r.LoadRoster(read_class_list(text.encode(), Hints()).students, may_shut_out)


class RosterTestCase(AdminTestCase):
    def setUp(self):
        super().setUp()
        self.outsider = self.web.player("Outsider")
        self.tcp_outsider = self.rig.playing("Ann Lee")
        self.ann, self.bob = (each["code"] for each in self.admin(roster(CLASS))["students"])

    def signed_in(self, **hello):
        socket = self.web.open()
        socket.send(hello=hello)
        return socket

    def greeting(self, typed):
        return self.rig.connect().name(typed).message

    def marks(self, *fields):
        self.rig.coop.tally.save()
        self.world.settle()
        database = self.world.database
        rows = read_marks(database.accounts.students, database.attendance, MarksWanted())
        return {row["name"]: tuple(row[field] for field in fields) for row in rows}


class SigningInTests(RosterTestCase):
    def test_closing_sends_away_all_who_gave_no_code(self):
        self.assertEqual(self.outsider.catch_up()[0]["error"]["code"], "closed")
        self.assertEqual(kinds(self.tcp_outsider.heard()), ["BYE"])
        self.assertEqual(self.web.open().refusal(hello={"token": self.outsider.token}), "closed")

    def test_a_code_is_a_name_in_any_case_and_with_or_without_dashes(self):
        for typed in (
            self.ann,
            self.ann.lower().replace("-", ""),
            f" {self.ann.replace('-', ' ')}",
        ):
            self.assertIn("Ann Lee!", self.greeting(typed))
            for field in ("name", "code"):
                welcome = self.signed_in(**{field: typed}).latest("welcome")
                self.assertEqual((welcome["name"], welcome["student"]), ("Ann Lee", True))

    def test_anything_else_is_told_what_to_type(self):
        client = self.rig.connect()
        for typed in ("Ann Lee", WRONG, self.ann[:-1], ""):
            self.assertIn("type the code that your teacher gave you", client.name(typed).message)
        self.assertEqual(kinds([client.name(self.bob)]), ["GREETING"])

    def test_a_student_who_gets_their_code_right_at_last_is_not_shown_as_stuck(self):
        client = self.rig.connect()
        client.name("Bob Ray")
        client.name(self.bob)
        socket = self.signed_in(name="Bob Ray")
        socket.send(hello={"name": self.bob})
        here = self.admin(r.Who())["connections"]
        self.assertEqual([each["lastError"] for each in here if each["name"]], ["", ""])

    def test_guessing_is_slow_and_locks_nobody_out(self):
        for _ in range(WRONG_CODES_PER_ADDRESS[0]):
            self.greeting(WRONG)
        guesser, classmate, quitter, patient = (self.rig.connect() for _ in range(4))
        # They type just before they would be taken for silent.
        self.rig.clock.advance(DIAGNOSIS_SECONDS - 0.1)
        guesser.write(delimited(name=WRONG) * 2)
        classmate.write(delimited(name=self.bob) + NEW)
        quitter.write(delimited(name=self.ann))
        quitter.vanish()
        patient.write(delimited(name=self.ann))
        self.assertEqual(kinds([self.rig.connect("203.0.113.7").name(self.bob)]), ["GREETING"])
        self.rig.clock.advance(SLOW_ANSWER_SECONDS - 0.01)
        self.assertEqual(guesser.heard() + classmate.heard(), [])
        self.rig.clock.advance(0.02)
        self.assertEqual(kinds(guesser.heard()), ["ERROR"])
        self.assertEqual(kinds(classmate.heard()), ["GREETING", "TASK"])
        self.rig.clock.advance(self.rig.coop.limits.name_seconds)
        self.assertEqual((classmate.closed, self.rig.coop.totals.diagnoses), (False, {}))

    def test_no_code_is_stored_logged_or_traced(self):
        self.rig.coop._connection_class = TracedConnection
        plain = self.ann.replace("-", "").encode()
        with capturedLogs() as events:
            self.rig.playing(plain.decode()).fire_at(SHIPS)
            for data in (plain + b"\n", frame(b"\x08\0\x2a\x0c" + plain), frame(b"\xff" + plain)):
                self.rig.connect().write(data)
            self.signed_in(name=self.ann).send(joinCoop={})
            self.marks()
        self.rig.coop.flush()
        kept = [*map(formatEvent, events), *self.world.database.connection.iterdump()]
        kept += [path.read_text(errors="replace") for path in self.data_dir.iterdir()]
        self.assertIn('name: "***"', "".join(kept))
        for secret in (self.ann, plain.decode(), plain[:4].hex(" ")):
            self.assertNotIn(secret, "".join(kept))

    def test_a_student_cannot_rename_or_erase_themselves(self):
        ann = self.signed_in(code=self.ann)
        for message in ({"rename": {"name": "Bob Ray"}}, {"deleteMe": {}}, {"newRecoveryCode": {}}):
            self.assertEqual(ann.refusal(**message), "forbidden")

    def test_a_student_may_sign_their_only_device_out(self):
        ann = self.signed_in(code=self.ann)
        self.assertEqual(
            ann.send(revokeDevice={"id": ann.latest("welcome")["device"]})[0]["error"]["code"],
            "revoked",
        )
        self.assertIn("welcome", self.signed_in(code=self.ann).heard[0])

    def test_a_ban_holds_against_the_code_and_the_bot(self):
        self.admin(r.AddBan("Ann Lee"))
        self.assertIn("banned", self.greeting(self.ann))
        self.assertEqual(
            self.signed_in(code=self.ann, bot=True).heard[0]["error"]["code"], "banned"
        )

    def test_a_ban_and_its_lifting_spare_a_classmate_whose_name_looks_alike(self):
        loaded = self.admin(roster("Ian\nLan", may_shut_out=True))
        ian, lan = (each["code"] for each in loaded["students"])
        playing = self.rig.playing(lan)
        for typed in ("Ian", "ian", "coop:Ian"):
            self.admin(r.AddBan(typed))
            self.assertIn("banned", self.greeting(ian))
            self.assertIn("Lan!", self.greeting(lan))
            self.admin(r.Unban("Ian"))
        self.assertFalse(playing.closed)
        for name in ("Ian", "Lan"):
            self.admin(r.AddBan(name))
        self.admin(r.Unban("Ian"))
        self.assertIn("Ian!", self.greeting(ian))
        self.assertIn("banned", self.greeting(lan))

    def test_a_students_bot_is_a_player_of_its_own_that_follows_the_student(self):
        bot = self.signed_in(name=self.bob, bot=True)
        welcome = bot.latest("welcome")
        self.assertEqual((welcome["name"], welcome["declaredBot"]), ("Bob Ray's bot", True))
        self.assertEqual(self.marks("days")["Bob Ray"], (0,))
        self.assertFalse(self.signed_in(code=self.bob).latest("welcome")["declaredBot"])
        self.assertEqual(self.marks("days", "logins")["Bob Ray"], (1, 0))
        self.admin(r.RenamePerson("Bob Ray", "Rob"))
        self.assertEqual(self.signed_in(token=bot.token).latest("welcome")["name"], "Rob's bot")
        self.admin(r.Remove(["Rob"]))
        self.assertNotRegex("".join(self.world.database.connection.iterdump()), "Rob|Bob|4102")
        self.assertIn("type the code", self.greeting(self.bob))


class ChangingTests(RosterTestCase):
    def test_loading_again_keeps_codes_and_records_under_a_new_name(self):
        bob = self.rig.playing(self.bob)
        bob.fire_at(SHIPS)
        loaded = self.admin(roster("Name,ID\nCy,4103\nRobert Ray,4102\nAnn Lee,4101"))
        self.assertEqual([bool(each["code"]) for each in loaded["students"]], [True, False, False])
        self.assertEqual(loaded["renamed"], [{"name": "Bob Ray", "newName": "Robert Ray"}])
        self.assertIn("Robert Ray!", self.greeting(self.bob))
        self.assertEqual(self.marks("wins"), {"Cy": (0,), "Robert Ray": (1,), "Ann Lee": (0,)})
        self.assertEqual(self.rig.named(self.bob).ask(LEADER).leader[0].name, "Robert Ray")
        self.assertFalse(bob.closed)

    def test_two_students_can_swap_names_and_keep_their_own_marks(self):
        self.rig.playing(self.bob).fire(*SHIPS[0])
        self.admin(roster("Name,ID\nBob Ray,4101\nAnn Lee,4102"))
        self.assertEqual(self.marks("hits"), {"Bob Ray": (0,), "Ann Lee": (1,)})

    def test_nobody_is_shut_out_unasked_and_they_can_come_back(self):
        tcp, browser = self.rig.named(self.bob), self.signed_in(code=self.bob)
        without_bob = "Name,ID\nAnn Lee,4101\nCy,4103"
        self.assertIn("shut out: Bob Ray.", self.refused(roster(without_bob)).message)
        self.assertEqual((list(self.marks()), tcp.closed), (["Ann Lee", "Bob Ray"], False))
        self.assertEqual(self.admin(roster(without_bob, may_shut_out=True))["disconnected"], 2)
        self.assertEqual(list(self.marks()), ["Ann Lee", "Cy"])
        self.assertIn("type the code", self.greeting(self.bob))
        self.assertEqual(self.web.open().refusal(hello={"token": browser.token}), "closed")
        self.assertEqual(self.web.open().refusal(peekCode={"code": self.bob}), "unknown_code")
        self.admin(roster(CLASS, may_shut_out=True))
        self.assertIn("Bob Ray!", self.greeting(self.bob))
        self.assertEqual(self.marks("logins")["Bob Ray"], (2,))

    def test_a_new_code_ends_all_that_the_old_one_let_in(self):
        tcp, classmate = self.rig.named(self.ann), self.rig.named(self.bob)
        sockets = [self.signed_in(code=self.ann, bot=bot) for bot in (False, True)]
        link = sockets[0].send(linkDevice={"page": "http://example.test/"})[0]["deviceLink"]
        (ann,) = self.admin(r.NewCodes(["ann lee"]))["students"]
        self.assertEqual((kinds(tcp.heard()), classmate.closed), (["BYE"], False))
        for socket in sockets:
            self.assertEqual(socket.catch_up()[0]["error"]["code"], "revoked")
            self.assertEqual(
                self.web.open().refusal(hello={"token": socket.token}), "unknown_token"
            )
        for old in (self.ann, link["code"]):
            self.assertEqual(self.web.open().refusal(hello={"code": old}), "unknown_code")
        self.assertIn("type the code", self.greeting(self.ann))
        self.assertIn("Ann Lee!", self.greeting(ann["code"]))
        self.assertIn("Did you mean Ann Lee?", self.refused(r.NewCodes(["Ann"])).message)

    def test_on_a_server_opened_again_a_code_is_still_no_name(self):
        self.admin(r.OpenServer())
        self.assertIn("Zed!", self.greeting("Zed"))
        self.assertIn("Ann Lee!", self.greeting(self.ann))
        outsider = self.signed_in(token=self.outsider.token)
        self.assertEqual(outsider.refusal(rename={"name": self.ann}), "bad_name")
        self.assertEqual(
            [each["code"] for each in self.admin(roster(CLASS))["students"]], [None] * 2
        )

    def test_on_a_server_opened_again_a_mistyped_code_is_no_name_either(self):
        self.admin(r.OpenServer())
        for typed in (self.ann[:-1], f"Z{self.ann[1:]}", f"{self.ann}A", "fhxytdthg3hf"):
            self.assertIn("check it for a typo", self.greeting(typed))
            self.assertEqual(self.web.open().refusal(hello={"name": typed}), "bad_name")
        for name in ("Jake Redmayne", "Mary-Jane Kent", "Anne-Lise-Rose", "player 12345678"):
            self.assertIn(f"{name}!", self.greeting(name))

    def test_the_operator_cannot_give_two_students_one_name(self):
        self.assertEqual(self.refused(r.RenamePerson("Ann Lee", "bob ray")).code, "bad_name")

    def test_the_server_stays_closed_without_its_last_student(self):
        self.admin(r.Remove(["Ann Lee", "Bob Ray"]))
        self.assertIn("type the code", self.greeting("Zed"))

    def test_a_season_and_a_long_absence_leave_the_roster_alone(self):
        self.admin(r.EndSeason("Autumn"))
        later = self.world.clock.seconds() + 1000 * DAY
        self.world.database.accounts.purge(Expiry(later, later, later))
        self.assertEqual(self.signed_in(code=self.ann).latest("welcome")["name"], "Ann Lee")
