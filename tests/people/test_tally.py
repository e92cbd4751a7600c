import os
import time

from battle.admin import requests as r
from battle.common.clock import DAY, HOUR
from battle.people.tally import SAVE_SECONDS
from tests.admin.rig import AdminTestCase
from tests.coop.server.rig import NEW_YEAR_2026, SHIPS, WATER, Rig


class TallyTests(AdminTestCase):
    def setUp(self):
        self.addCleanup(time.tzset)
        self.use_zone("UTC")
        super().setUp()

    def use_zone(self, zone):
        before = os.environ.get("TZ")
        self.addCleanup(lambda: os.environ.update(TZ=before) if before else os.environ.pop("TZ"))
        os.environ["TZ"] = zone
        time.tzset()

    def tallied(self, *days):
        """Each name's days, logins, shots, hits and wins."""
        self.rig.clock.advance(SAVE_SECONDS)
        self.world.settle()
        return {each.name: each[1:-1] for each in self.world.database.attendance.totals(*days)}

    def crash(self):
        self.world.crash()
        self.rig = Rig(self.data_dir, world=self.world)

    def win(self, name):
        player = self.rig.playing(name)
        for square in SHIPS:
            player.fire(*square)

    def test_a_shot_counts_if_it_opens_a_cell_and_a_win_for_those_who_fired(self):
        ann, _ = self.rig.playing("ann"), self.rig.playing("lurker")
        for square in (WATER[0], WATER[0], (50, 50), *SHIPS):
            ann.fire(*square)
        self.assertEqual(self.tallied(), {"ann": (1, 1, 13, 12, 1), "lurker": (1, 1, 0, 0, 0)})

    def test_being_seen_makes_a_day_without_a_login(self):
        self.world.store.attendance.note_seen("ann", "2026-01-01", NEW_YEAR_2026)
        self.assertEqual(self.tallied(), {"ann": (1, 0, 0, 0, 0)})

    def test_a_shot_is_answered_before_the_database_is_asked(self):
        self.rig.playing("ann").fire(*WATER[0])
        self.world.settle()
        self.assertEqual(self.world.database.attendance.totals(), [])
        self.assertEqual(self.tallied(), {"ann": (1, 1, 1, 0, 0)})

    def test_a_day_ends_at_the_server_s_midnight(self):
        self.use_zone("PST8")
        for hours in (0, 7.99, 0.02):
            self.rig.clock.advance(hours * HOUR)
            self.rig.named("ann")
        self.assertEqual(self.tallied(), {"ann": (2, 3, 0, 0, 0)})
        self.assertEqual(self.tallied("", "2025-12-31"), {"ann": (1, 2, 0, 0, 0)})
        [ann] = self.world.database.attendance.totals()
        self.assertAlmostEqual(ann.seen_at, NEW_YEAR_2026 + 8.01 * HOUR, 3)

    def test_a_flood_that_empties_the_log_leaves_the_tally(self):
        self.rig = Rig(self.data_dir, world=self.world, log_bytes=200, log_parts=1)
        self.rig.named("ann")
        self.rig.clock.advance(DAY)
        for _ in range(20):
            self.rig.named("flood")
            self.rig.clock.advance(1)
        self.assertNotIn("ann", "".join(self.rig.logged()))
        self.assertEqual(self.tallied(), {"ann": (1, 1, 0, 0, 0), "flood": (1, 20, 0, 0, 0)})

    def test_a_rename_adds_up_and_a_removal_erases_what_is_not_saved_yet_too(self):
        for name in ("ann", "anne", "bob"):
            self.rig.named(name)
        self.tallied()
        self.rig.playing("ann").fire(*SHIPS[0])
        self.rig.named("bob")
        self.rig.coop.rename("ann", "anne")
        self.rig.coop.rename("bob", None)
        self.assertEqual(self.tallied(), {"anne": (1, 3, 1, 1, 0)})

    def test_a_name_that_only_the_tally_holds_can_be_removed(self):
        self.rig.coop.tally.count_login("ghost")
        self.admin(r.Remove(["ghost"]))
        self.assertEqual(self.tallied(), {})

    def test_a_win_is_counted_once_wherever_a_crash_falls(self):
        self.win("ann")
        self.crash()
        self.assertEqual(self.tallied()["ann"][-1], 1, "the files had it, and the database not")
        self.crash()
        self.assertEqual(self.tallied()["ann"][-1], 1, "both had it")
        leaderboard, game = self.data_dir / "leaderboard.json", self.data_dir / "game.json"
        before = leaderboard.read_bytes()
        self.win("ann")
        unsettled = game.read_bytes()
        self.tallied()
        leaderboard.write_bytes(before)
        game.write_bytes(unsettled)
        self.crash()
        self.assertEqual(self.tallied()["ann"][-1], 2, "the leaderboard alone lacked it")

    def test_a_new_tally_begins_with_what_the_log_holds_and_only_once(self):
        self.win("ann")
        self.rig.clock.advance(DAY)
        self.rig.named("ann")
        self.tallied()
        self.world.sql("DELETE FROM attendance")
        self.world.sql("DELETE FROM attendance_batch")
        for _ in range(2):
            self.crash()
            self.assertEqual(self.tallied(), {"ann": (2, 2, 0, 0, 1)})

    def test_nothing_is_lost_while_the_disk_is_full(self):
        self.world.fill_disk()
        for _ in range(3):
            self.rig.named("ann")
            self.assertEqual(self.tallied(), {})
        self.world.fill_disk(False)
        self.world.wait(2)
        self.assertEqual(self.tallied(), {"ann": (1, 3, 0, 0, 0)})
