"""The samples of matches.db that hold more than version 1 can. Each has all of the one before."""

import shutil

from battle.database.sqlite.migrations import SCHEMA_VERSION
from battle.people.classes.marks import MarksWanted, read_marks
from tests import SAMPLES
from tests.coop.server.rig import scratch_directory
from tests.matches.rooms.harness import RoomsTestCase, play_out
from tests.matches.tournaments.rig import MOMENT, ask
from tests.web.rooms_rig import Web

TOKENS = {
    "ann": "9mezPgUdwfE7eWGWGelNaDRGBgN4KlKL",
    "bob": "qYB9IqMX108XLZUEGpFsbzKhrxJbLUnM",
    "cat": "6elBfPD2fBtbQFhCh7TzUkDVy_mDP04Y",
    "dan": "XNKeftwoGnYGQxnQmf_23sLH56fy2ar6",
    "Ms Hopper": "iRKmDj3r8WaUW1ezKMgJtrQ2yNmRbH02",
}
CATS_RECOVERY_CODE = "273U-KQPM-XMPF-UJPK-WC3Y-RRRW"
TOURNAMENT = "7KUNYN"
CLASS_TOURNAMENT = "GKUN99"
FAYS_CODE = "4U9A-N3G2-7WYD"
# Ivy was left out when the roster was loaded again.
IVYS_CODE = "2U9Q-9YAQ-NR27"


class SampleTests(RoomsTestCase):
    def versions_from(self, first):
        for version in range(first, SCHEMA_VERSION + 1):
            path = scratch_directory(self) / "matches.db"
            self.world = self.make_world(path=shutil.copy(SAMPLES / f"matches-v{version}.db", path))
            yield self.world

    def greet(self, name):
        client = self.world.connect()
        client.send(hello={"token": TOKENS[name]})
        return client

    def test_each_is_of_the_version_in_its_name(self):
        for version in range(1, SCHEMA_VERSION + 1):
            header = (SAMPLES / f"matches-v{version}.db").read_bytes()
            self.assertEqual(int.from_bytes(header[60:64]), version)

    def test_a_ban_a_past_season_and_a_running_match(self):
        for world in self.versions_from(3):
            bans = {(ban.label, ban.reason) for ban in world.database.moderation.bans()}
            self.assertEqual(bans, {("eve", "rude")})
            spring = Web(self, world).get("/api/leaderboards/battleship?season=Spring").json()
            wins = [(entry["name"], entry["wins"]) for entry in spring["entries"]]
            self.assertEqual(wins, [("ann", 1), ("bob", 0)])
            ann, bob = self.greet("ann"), self.greet("bob")
            play_out(bob, ann)
            self.assertEqual(ann.match["result"]["winner"], bob.seat)

    def test_a_device_a_recovery_code_and_a_rating(self):
        for world in self.versions_from(4):
            cat = world.connect()
            cat.send(hello={"code": CATS_RECOVERY_CODE})
            (rating,) = cat.send(getProfile={})[0]["profile"]["ratings"]
            self.assertEqual((rating["rating"]["value"], len(rating["history"])), (1662, 1))
            devices = cat.send(getDevices={})[0]["devices"]["devices"]
            self.assertIn("Firefox on Linux", [device["label"] for device in devices])

    def test_a_tournament_in_mid_round(self):
        for world in self.versions_from(5):
            cat, dan = self.greet("cat"), self.greet("dan")
            dan.send(resign={})
            world.wait(MOMENT)
            shown = ask(cat, TOURNAMENT, watch={})
            self.assertEqual((shown["title"], shown["phase"]), ("Club night", "finished"))
            self.assertEqual([each["points"] for each in shown["standings"]], [1, 0])

    def test_a_roster_and_a_teacher(self):
        for world in self.versions_from(6):
            saved = world.database.accounts.students.roster()
            for lobby in getattr(world, "lobbies", [world.lobby]):
                lobby.gate.roster.replace(saved)
            fay = world.connect()
            fay.send(hello={"code": FAYS_CODE})
            self.assertEqual(fay.latest("welcome")["name"], "Fay Müller")
            self.assertEqual(self.greet("Ms Hopper").latest("welcome")["name"], "Ms Hopper")
            self.assertEqual(self.greet("ann").latest("error")["code"], "closed")
            self.assertEqual(world.connect().refusal(hello={"code": IVYS_CODE}), "unknown_code")

    def test_marks(self):
        for world in self.versions_from(6):
            database = world.database
            marks = read_marks(database.accounts.students, database.attendance, MarksWanted())
            fields = ("name", "section", "days", "logins", "shots", "hits", "wins")
            self.assertEqual(
                [(row["roster"]["ID"], *map(row.get, fields)) for row in marks],
                [
                    ("004101", "Fay Müller", "Lab A", 1, 1, 13, 12, 1),
                    ("004102", "Gus Ray", "Lab B", 1, 1, 0, 0, 0),
                    ("004103", "Hal Absent", "Lab A", 0, 0, 0, 0, 0),
                ],
            )

    def test_a_finished_tournament(self):
        for _ in self.versions_from(6):
            shown = ask(self.greet("Ms Hopper"), CLASS_TOURNAMENT, watch={})
            self.assertEqual((shown["title"], shown["phase"]), ("End of term", "finished"))
            self.assertEqual(
                [(each["rank"], each["name"], each["points"]) for each in shown["standings"]],
                [(1, "Fay Müller", 1), (2, "Gus Ray", 0)],
            )
