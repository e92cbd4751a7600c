import segno
from twisted.internet.defer import Deferred

from battle.common.codes import ALPHABET
from battle.common.qr import MAX_PAGE_LENGTH
from battle.people.devices import (
    LINK_SECONDS,
    MAX_LABEL_LENGTH,
    NEW_CODES_PER_PLAYER,
)
from battle.people.guesses import SLOW_ANSWER_SECONDS, WRONG_CODES_PER_ADDRESS
from tests.matches.rooms.harness import RoomsTestCase, trade_misses

PAGE = "https://example.org/"


def link(client, page=PAGE):
    return client.send(linkDevice={"page": page})[0]["deviceLink"]


def recovery(client):
    return client.send(newRecoveryCode={})[0]["recoveryCode"]["code"]


def device(client):
    return client.latest("welcome")["device"]


class CodeTests(RoomsTestCase):
    def test_a_link_makes_another_device_the_same_player_once(self):
        ann = self.world.player(device="Firefox on Linux")
        ann.send(playBot={})
        code = link(ann)["code"]
        typed = f" {code.lower().replace('-', ' ')}\r\n"
        phone = self.world.player("ignored", code=typed, device="Safari on iPhone")
        self.assertEqual((phone.latest("welcome")["name"], phone.code), ("ann", ann.code))
        self.assertNotEqual(phone.token, ann.token)
        self.assertEqual(
            [(each["id"], each["label"]) for each in ann.latest("devices")["devices"]],
            [(device(phone), "Safari on iPhone"), (device(ann), "Firefox on Linux")],
        )
        self.assertEqual(self.world.connect().refusal(hello={"code": code}), "unknown_code")
        self.world.crash()
        self.assertEqual(self.world.resume(phone).latest("welcome")["name"], "ann")

    def test_of_two_that_race_for_a_link_one_gets_it(self):
        code = link(self.world.player())["code"]
        racers = [self.world.connect() for _ in "ab"]
        for racer in racers:
            racer.post(hello={"code": code})
        self.world.settle()
        self.assertEqual([bool(racer.token) for racer in racers], [True, False])

    def test_the_code_is_in_the_fragment_and_the_qr_code_is_of_that_url(self):
        made = link(self.world.player(), f" {PAGE}#old ")
        self.assertEqual(made["url"], f"{PAGE}#link={made['code']}")
        rows = segno.make_qr(made["url"]).matrix
        self.assertEqual(
            [[mark == "#" for mark in row[4:-4]] for row in made["qr"][4:-4]],
            [[bool(dark) for dark in row] for row in rows],
        )

    def test_a_page_is_a_short_web_address(self):
        ann = self.world.player()
        for page in ("", "javascript:1", f"{PAGE}\x1b", PAGE.ljust(MAX_PAGE_LENGTH + 1, "a")):
            self.assertEqual(ann.refusal(linkDevice={"page": page}), "bad_page")
        self.assertIn("qr", link(ann, PAGE.ljust(MAX_PAGE_LENGTH, "a")))

    def test_peeking_names_the_owner_until_the_link_expires_or_is_replaced(self):
        ann, bob, stranger = self.world.player(), self.world.player("bob"), self.world.connect()
        old, new = ({"code": link(ann)["code"]} for _ in "ab")
        self.assertEqual(bob.refusal(peekCode=old), "unknown_code")
        self.world.wait(LINK_SECONDS - 1)
        for client in (ann, bob, stranger):
            owner = {"name": "ann", "you": client is ann}
            self.assertEqual(client.send(peekCode=new), [{"codeOwner": owner}])
        self.world.wait(1)
        self.assertEqual(stranger.refusal(hello=new), "unknown_code")

    def test_a_recovery_code_works_again_and_again_and_no_secret_is_stored(self):
        ann = self.world.player()
        secrets = [recovery(ann), link(ann)["code"], ann.token]
        self.world.crash(down_for=100 * 24 * 3600)
        for _ in "ab":
            again = self.world.player("", code=secrets[0])
            self.assertEqual(again.latest("welcome")["name"], "ann")
        stored = "".join(self.world.database.connection.iterdump()).replace("-", "")
        self.assertFalse([each for each in secrets if each.replace("-", "") in stored])

    def test_wrong_codes_slow_an_address_down_and_lock_nobody_out(self):
        right = {"code": recovery(self.world.player())}
        for address in (None, "203.0.113.7"):
            guesser, owner = self.world.connect(address), self.world.connect(address)
            for _ in range(WRONG_CODES_PER_ADDRESS[0]):
                self.assertIn("codeOwner", guesser.send(peekCode=right)[0])
                self.assertEqual(guesser.refusal(peekCode={"code": "AAAA"}), "unknown_code")
            self.assertEqual(guesser.send(peekCode={"code": "AAAA"}) + owner.send(hello=right), [])
            self.world.wait(SLOW_ANSWER_SECONDS)
            self.assertEqual(guesser.heard[-1]["error"]["code"], "unknown_code")
            self.assertIn("welcome", owner.heard[0])

    def test_a_client_may_draw_its_recovery_code_and_all_its_devices_hear(self):
        ann = self.world.player()
        phone, old = self.world.player(code=link(ann)["code"]), recovery(ann)
        self.assertTrue(phone.latest("devices")["recoveryMadeAt"])
        for weak in ("ACDE", "0" * 24, "-"):
            self.assertEqual(ann.refusal(newRecoveryCode={"code": weak}), "bad_code")
        self.assertIn("codeOwner", ann.send(peekCode={"code": old})[0])
        for _ in "ab":
            ann.send(newRecoveryCode={"code": ALPHABET.lower()})
        self.assertEqual(self.world.player("", code=ALPHABET).latest("welcome")["name"], "ann")
        self.assertEqual(ann.refusal(peekCode={"code": old}), "unknown_code")
        self.assertIn("That recovery code is mistyped", ann.latest("error")["message"])

    def test_making_codes_is_limited(self):
        ann = self.world.player()
        for _ in range(NEW_CODES_PER_PLAYER[0]):
            recovery(ann)
        self.assertEqual(ann.refusal(linkDevice={"page": PAGE}), "too_fast")


class DeviceTests(RoomsTestCase):
    def test_a_revoked_devices_connections_end_and_the_others_go_on(self):
        ann = self.world.player()
        phone = self.world.player(code=link(ann)["code"])
        tab, unused = self.world.resume(phone), link(phone)["code"]
        (reply,) = ann.send(revokeDevice={"id": device(phone)})
        self.assertEqual([each["id"] for each in reply["devices"]["devices"]], [device(ann)])
        self.assertEqual([each.dropped for each in (ann, phone, tab)], [False, True, True])
        self.assertEqual(tab.latest("error")["code"], "revoked")
        self.assertEqual(self.world.resume(phone).latest("error")["code"], "unknown_token")
        self.assertEqual(self.world.connect().refusal(hello={"code": unused}), "unknown_code")

    def test_neither_a_strangers_device_nor_the_only_way_in_can_be_revoked(self):
        ann, bob = self.world.player(), self.world.player("bob")
        self.assertEqual(ann.refusal(revokeDevice={"id": device(bob)}), "unknown_device")
        self.assertEqual(ann.refusal(revokeDevice={"id": device(ann)}), "last_device")
        recovery(ann)
        self.assertEqual(ann.refusal(revokeDevice={"id": device(ann)}), "revoked")

    def test_two_devices_that_revoke_each_other_at_once_leave_one(self):
        ann = self.world.player()
        phone = self.world.player(code=link(ann)["code"])
        ann.post(revokeDevice={"id": device(phone)})
        phone.post(revokeDevice={"id": device(ann)})
        self.world.settle()
        self.assertEqual(self.world.resume(ann).latest("welcome")["name"], "ann")

    def test_a_device_that_takes_a_good_code_leaves_its_last_players_list(self):
        ann, bob = self.world.player(), self.world.player("bob")
        pc = self.world.player(code=link(ann)["code"])
        wrong = {"code": "AAAA", "replaces": pc.token}
        self.assertEqual(self.world.connect().refusal(hello=wrong), "unknown_code")
        self.assertFalse(pc.dropped)
        self.world.player(code=link(bob)["code"], replaces=pc.token)
        self.assertEqual(pc.latest("error")["code"], "replaced")
        self.assertEqual([each["id"] for each in ann.latest("devices")["devices"]], [device(ann)])
        self.assertEqual(ann.refusal(revokeDevice={"id": device(ann)}), "last_device")

    def test_a_device_that_is_revoked_or_deleted_while_its_hello_waits_is_dismissed(self):
        for removal in ("revokeDevice", "deleteMe"):
            ann = self.world.player()
            phone = self.world.player(code=link(ann)["code"])
            late, waiting = self.world.connect(), Deferred()
            rooms = self.world.lobby.rooms
            self.patch(rooms, "catch_up_on_player", lambda _, waiting=waiting: waiting)
            late.send(hello={"token": phone.token})
            del rooms.catch_up_on_player
            ann.send(**{removal: {"id": device(phone)} if removal == "revokeDevice" else {}})
            late.post(getProfile={})
            waiting.callback(None)
            self.world.settle()
            self.assertTrue(late.dropped)
            self.assertEqual([next(iter(each)) for each in late.heard], ["welcome", "error"])
            self.assertEqual(late.latest("error")["code"], "revoked")

    def test_a_hello_labels_its_device_and_shows_when_it_was_seen(self):
        ann = self.world.player()
        self.world.wait(2 * 3600)
        self.world.player(token=ann.token, device=" Edge\r\non " + "x" * 99)
        self.world.resume(ann)
        (listed,) = ann.send(getDevices={})[0]["devices"]["devices"]
        self.assertEqual(listed["label"], "Edge on ".ljust(MAX_LABEL_LENGTH, "x"))
        self.assertEqual([listed[key][11:16] for key in ("addedAt", "seenAt")], ["00:00", "02:00"])

    def test_deleting_oneself_resigns_and_leaves_nothing(self):
        leaver, stayer = self.world.battle()
        trade_misses(leaver, stayer, 1)
        code, tab, player = recovery(leaver), self.world.resume(leaver), leaver.session.player.id
        leaver.send(deleteMe={})
        self.assertEqual([each.latest("error")["code"] for each in (leaver, tab)], ["erased"] * 2)
        self.assertEqual(stayer.latest("profile")["ratings"][0]["rating"]["value"], 1662)
        self.assertEqual(self.world.resume(leaver).latest("error")["code"], "unknown_token")
        self.assertEqual(self.world.connect().refusal(hello={"code": code}), "unknown_code")
        stayer.send(leave={})
        self.assertNotIn(player, "".join(self.world.database.connection.iterdump()))
