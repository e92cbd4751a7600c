"""who, announce, kick, ban and new-game, and the log's lines about who comes and goes."""

from twisted.internet.error import ConnectionLost
from twisted.logger import capturedLogs, formatEvent

from battle.admin import requests as r
from battle.admin.console import MAX_TEXT_LENGTH
from battle.coop.server.announcements import MAX_UNHEARD
from battle.people.attendance import LINES_PER_MINUTE
from battle.wire.coop import ANNOUNCEMENT, GAME_CANCELLED, LIVE_UPDATES_ON
from tests.admin.rig import AdminTestCase
from tests.coop.server.rig import HIDDEN_IMAGE, SHIPS
from tests.coop.server.speaker import LEADER, NEW
from tests.web.rooms_rig import PROXY

HELLO = f"{ANNOUNCEMENT}hello\n"


class WhoTests(AdminTestCase):
    def test_everybody_is_listed_with_what_they_do_and_what_went_wrong(self):
        self.rig.playing("ann", host="::ffff:192.0.2.1").fire(9, 9)
        self.rig.connect().write(b"\0")
        self.web.player("bob", host=PROXY, X_Forwarded_For="192.0.2.7").send(createRoom={})
        self.web.open().send(resign={})
        ann, broken, bob, stranger = self.admin(r.Who())["connections"]
        self.assertEqual((ann["address"], ann["port"]), ("192.0.2.1", 50000))
        self.assertEqual((ann["name"], ann["doing"]), ("ann", "playing co-op"))
        self.assertIn("off the board", ann["lastError"])
        self.assertEqual((broken["name"], broken["doing"]), ("", "has given no name"))
        self.assertIn("fixed_prefix", broken["lastError"])
        self.assertEqual((bob["address"], bob["port"]), ("192.0.2.7", None))
        self.assertIn("waiting in room", bob["doing"])
        self.assertIn("Say hello first", stranger["lastError"])

    def test_what_a_sound_browser_asks_leaves_no_error(self):
        bob = self.web.player("bob")
        (answer,) = bob.send(tournament={"watch": {}})
        self.assertEqual(answer["error"]["code"], "not_found")
        self.web.open().send(hello={"token": "expired"})
        self.assertEqual(
            [each["lastError"] for each in self.admin(r.Who())["connections"]], ["", ""]
        )

    def test_silence_is_an_error_only_while_it_lasts(self):
        client = self.rig.connect()
        self.rig.clock.pump([1] * 3)
        self.assertIn("silent", self.admin(r.Who())["connections"][0]["lastError"])
        client.name("ann")
        self.assertEqual(self.admin(r.Who())["connections"][0]["lastError"], "")


class AnnounceTests(AdminTestCase):
    def test_a_client_that_takes_no_pushes_gets_it_once_in_whatever_it_asks_next(self):
        shooter, reader, joiner = self.rig.playing("a"), self.rig.named("b"), self.rig.named("c")
        newcomer = self.rig.connect()
        self.admin(r.Announce(" hello\r\n"))
        for client in (shooter, reader, joiner, newcomer):
            self.assertEqual(client.heard(), [])
        self.assertTrue(shooter.fire(0, 0).task.startswith(HELLO))
        self.assertNotIn("hello", shooter.fire(0, 1).task)
        table = reader.ask(LEADER)
        self.assertTrue(table.message.startswith(HELLO) and table.image.startswith(HELLO))
        task = joiner.ask(NEW)
        self.assertTrue(task.task.startswith(HELLO) and not task.HasField("message"))
        greeting = newcomer.name("d", True).message
        self.assertTrue(greeting.startswith(HELLO) and greeting.endswith(LIVE_UPDATES_ON))

    def test_the_others_get_it_at_once(self):
        playing, idle = self.rig.playing("a", pushes=True), self.rig.named("b", pushes=True)
        browser = self.web.open()
        self.assertEqual(self.admin(r.Announce("hello")), {"connections": 3})
        push = playing.read()
        self.assertTrue(push.task.startswith(HELLO) and push.image and not push.HasField("hit"))
        self.assertEqual(idle.read().message, HELLO)
        self.assertEqual(browser.catch_up(), [{"announcement": {"text": "hello"}}])

    def test_limits(self):
        client = self.rig.named("ann")
        for _ in range(MAX_UNHEARD + 3):
            self.admin(r.Announce("x" * MAX_TEXT_LENGTH))
        self.assertEqual(client.ask(NEW).task.count(ANNOUNCEMENT), MAX_UNHEARD)
        self.assertIn("too long", self.refused(r.Announce("x" * (MAX_TEXT_LENGTH + 1))).message)
        self.assertIn("blank", self.refused(r.Announce(" \n")).message)


class KickTests(AdminTestCase):
    def test_a_name_that_two_have_lists_both_and_an_id_picks_one(self):
        terminal, browser = self.rig.playing("Ann"), self.web.player("Ann")
        first, _ = self.refused(r.Kick("ann")).candidates
        self.assertFalse(terminal.closed or browser.catch_up())
        self.admin(r.Kick(first["id"], "Behave."))
        bye = terminal.read()
        self.assertEqual((bye.responseType, terminal.closed), (bye.BYE, True))
        self.assertIn("Behave.", bye.message)
        self.assertEqual(browser.catch_up(), [])

    def test_all_of_a_players_tabs_close(self):
        one, other = self.web.player("Ann"), self.web.open()
        other.send(hello={"token": one.token})
        self.admin(r.Kick("Ann"))
        for tab in (one, other):
            error, closed = tab.catch_up()
            self.assertEqual((error["error"]["code"], closed), ("kicked", {"closed": 1008}))
        self.assertEqual(self.refused(r.Kick("Ann")).code, "not_found")


class BanTests(AdminTestCase):
    def test_a_person_is_kept_out_for_the_time_given_but_their_classmates_are_not(self):
        school = {"host": "192.0.2.1"}
        rude, classmate = self.web.player("Rude", **school), self.rig.playing("ann", **school)
        self.assertEqual(self.admin(r.AddBan("Rude", seconds=60))["disconnected"], 1)
        self.assertEqual(rude.catch_up()[0]["error"]["code"], "banned")
        error, closed = self.web.open().send(hello={"token": rude.token})
        self.assertEqual((error["error"]["code"], closed), ("banned", {"closed": 1008}))
        self.assertEqual(self.web.open().refusal(hello={"name": "Rude"}), "banned_name")
        self.assertIn("banned", self.rig.connect().name(" Rude\u200b").message)
        self.assertFalse(classmate.closed)
        self.world.wait(61)
        self.assertEqual(self.admin(r.ListBans()), {"bans": []})
        self.assertIn("welcome", self.web.open().send(hello={"token": rude.token})[0])

    def test_one_of_two_namesakes_is_banned_alone(self):
        first, second = self.web.player("Ann"), self.web.player("Ann")
        self.assertEqual(len(self.refused(r.AddBan("Ann")).candidates), 2)
        self.admin(r.AddBan(self.admin(r.Who())["connections"][0]["id"]))
        self.assertEqual((len(first.catch_up()), second.catch_up()), (2, []))
        self.assertIn("Welcome", self.rig.connect().name("Ann").message)

    def test_a_network(self):
        inside, outside = (self.rig.named("a", host=h) for h in ("::ffff:192.0.2.9", "192.0.3.9"))
        self.admin(r.AddBan(" 192.0.2.7/24", address=True))
        self.assertEqual((inside.closed, outside.closed), (True, False))
        self.assertIn("banned your address", self.rig.connect("192.0.2.1").read().message)
        self.assertIn(b'"banned"', self.web.open("192.0.2.1").opening)
        self.admin(r.Unban("192.0.2.0/24"))
        self.assertFalse(self.rig.connect("192.0.2.1").closed)
        self.assertEqual(self.refused(r.Unban("192.0.2.0/24")).code, "not_found")
        self.assertIn("neither", self.refused(r.AddBan("school", address=True)).message)

    def test_a_name_with_a_variant_form_or_like_an_address_is_let_back(self):
        for name in ("ann \N{HEAVY BLACK HEART}\N{VARIATION SELECTOR-16}", "192.0.2.1"):
            self.web.player(name)
            self.admin(r.AddBan(name))
            self.admin(r.Unban(name))
            self.assertEqual(self.admin(r.ListBans()), {"bans": []})


class NewGameTests(AdminTestCase):
    def test_everybody_is_told_and_goes_on_in_the_new_game(self):
        blocking, live = self.rig.playing("ann"), self.rig.playing("bob", pushes=True)
        browser = self.web.player("cy")
        old = browser.send(joinCoop={})[-1]["coop"]["game"]
        blocking.fire_at(SHIPS[:-1])
        live.heard(), browser.catch_up()
        self.assertEqual(self.admin(r.NewGame())["players"], 3)
        push = live.read()
        self.assertEqual((push.image, push.HasField("hit")), (HIDDEN_IMAGE, False))
        self.assertIn(GAME_CANCELLED, push.task)
        view = browser.catch_up()[-1]["coop"]
        self.assertEqual((view["previous"]["game"], view["previous"]["cancelled"]), (old, True))
        self.assertEqual(blocking.heard(), [])
        late = blocking.fire(*SHIPS[-1])
        self.assertEqual((late.responseType, late.image), (late.TASK, HIDDEN_IMAGE))
        self.assertTrue(late.HasField("hit") and GAME_CANCELLED in late.task)
        self.assertEqual(set(self.standings("coop").values()), {0})
        self.assertIn("ann, bob, cy", blocking.fire_at(SHIPS)[-1].message)


class AttendanceTests(AdminTestCase):
    def test_each_login_and_disconnect_has_a_line(self):
        with capturedLogs() as events:
            self.rig.named("ann", host="192.0.2.1").vanish(ConnectionLost)
            kicked = self.rig.named("bob")
            self.admin(r.Kick("bob"))
            kicked.vanish()
        self.assertEqual(
            list(map(formatEvent, events)),
            [
                "Login: ann from 192.0.2.1:50000 (co-op)",
                "Disconnect: ann from 192.0.2.1:50000 (co-op): the connection broke",
                "Login: bob from 127.0.0.1:50000 (co-op)",
                "The operator kicked bob",
                "Disconnect: bob from 127.0.0.1:50000 (co-op): The operator has disconnected you.",
            ],
        )

    def test_a_flood_is_counted_and_hides_no_login(self):
        with capturedLogs() as events:
            for _ in range(LINES_PER_MINUTE + 50):
                self.rig.connect().vanish()
            self.rig.named("ann")
            self.world.wait(60)
        login, summary = map(formatEvent, events[LINES_PER_MINUTE:])
        self.assertIn("Login: ann", login)
        self.assertIn("50 disconnects with no name", summary)
