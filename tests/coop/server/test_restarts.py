"""The game outlives the server, and a win outlives a connection."""

import json
import secrets

from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionLost
from twisted.logger import capturedLogs, formatEvent

from battle.common.refusal import Refusal
from battle.coop.server.victories import KEPT_VICTORIES
from battle.rules.coop.team import SHARE_SECONDS
from battle.wire.coop import LIVE_UPDATES_ON, WON_WHILE_AWAY
from tests import SAMPLES
from tests.coop.server.rig import HIDDEN_IMAGE, SHIPS, WATER, CoopTestCase
from tests.coop.server.speaker import LEADER, NEW, QUIT, kinds, shot

SAMPLE = SAMPLES / "game-v1.json"


class RestartTestCase(CoopTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.rig.playing("ann")
        self.image = self.ann.fire_at(SHIPS[:-1])[-1].image

    def wait(self, seconds):
        self.rig.clock.pump([0.5] * 2 * seconds)

    def winners(self):
        return {name: wins for name, (wins, _) in self.rig.saved().items() if wins}

    def finish(self):
        self.assertEqual(kinds([self.rig.playing("bob").fire(*SHIPS[-1])]), ["WON"])

    def is_told(self, name):
        return WON_WHILE_AWAY in self.rig.connect().name(name).message


class ShareTests(RestartTestCase):
    def test_who_dropped_within_the_minute_wins_and_is_told_once(self):
        self.ann.vanish()
        self.wait(SHARE_SECONDS)
        self.finish()
        self.assertEqual(self.winners(), {"ann": 1, "bob": 1})
        self.assertEqual(
            self.rig.connect().name("ann", pushes=True).message.splitlines()[1:],
            [
                f"{WON_WHILE_AWAY}: bob hit the last ship cell, and you got a win and 123 points.",
                LIVE_UPDATES_ON,
            ],
        )
        self.assertFalse(self.is_told("ann") or self.is_told("bob"))

    def test_no_share_after_the_minute_after_quit_or_without_a_cell(self):
        self.ann.vanish()
        self.wait(SHARE_SECONDS + 1)
        quitter, idler = self.rig.playing("quitter"), self.rig.playing("idler")
        quitter.fire(*WATER[0])
        quitter.ask(QUIT)
        idler.fire(*WATER[0])
        for client in (quitter, idler):
            client.vanish()
        self.finish()
        self.assertEqual(self.winners(), {"bob": 1})

    def test_coming_back_and_then_quitting_gives_the_share_up(self):
        self.ann.vanish()
        self.rig.playing("ann").ask(QUIT)
        self.finish()
        self.assertEqual(self.winners(), {"bob": 1})

    def test_a_share_is_for_one_game(self):
        self.ann.vanish()
        self.finish()
        self.rig.playing("cy").fire_at(SHIPS)
        self.assertEqual(self.winners(), {"ann": 1, "bob": 1, "cy": 1})

    def test_a_win_between_name_and_new_is_told_in_the_task(self):
        self.ann.vanish()
        back = self.rig.named("ann")
        self.finish()
        self.assertTrue(back.ask(NEW).task.startswith(WON_WHILE_AWAY))

    def test_a_won_that_may_not_have_arrived_is_told_again(self):
        dead, gone, awake = (
            self.rig.playing(name, pushes=True) for name in ("dead", "gone", "awake")
        )
        self.finish()
        awake.write(LEADER)
        gone.vanish()
        for client in (self.ann, dead, awake):
            client.vanish(ConnectionLost)
        told = [name for name in ("ann", "dead", "gone", "awake") if self.is_told(name)]
        self.assertEqual(told, ["ann", "dead"])

    def test_nobody_is_told_before_the_win_is_on_disk(self):
        self.rig.disk.slow = True
        self.ann.write(shot(*SHIPS[-1]))
        self.ann.vanish()
        self.assertFalse(self.is_told("ann"))
        self.rig.disk.finish_all()
        self.assertTrue(self.is_told("ann"))

    def test_only_so_many_wins_are_remembered(self):
        self.finish()
        for _ in range(KEPT_VICTORIES):
            self.rig.playing("cy").fire_at(SHIPS)
        self.assertFalse(self.is_told("ann"))


class RestartTests(RestartTestCase):
    def test_a_second_after_a_shot_the_same_game_comes_back(self):
        self.wait(1)
        before = self.rig.coop.game
        self.restart()
        self.assertEqual(self.rig.named("bob").ask(NEW).image, self.image)
        after = self.rig.coop.game
        self.assertEqual((after.number, after.shots), (before.number, before.shots))

    def test_a_clean_stop_saves_at_once(self):
        stopped = Deferred.fromCoroutine(self.rig.coop.stop())
        self.ann.vanish()
        self.successResultOf(stopped)
        self.restart()
        self.finish()
        self.assertEqual(self.winners(), {"ann": 1, "bob": 1})

    def test_shots_do_not_wait_for_the_disk(self):
        self.rig.disk.slow = True
        self.wait(1)
        self.assertEqual(kinds(self.ann.fire_at(WATER[:3])), ["TASK"] * 3)

    def test_a_share_goes_on_with_the_time_that_it_had_left(self):
        for since_restart, winners in [(15, {"ann", "cy", "bob"}), (25, {"cy", "bob"})]:
            self.setUp()
            self.rig.playing("cy").fire(*WATER[0])
            self.ann.vanish()
            self.wait(SHARE_SECONDS - 20)
            self.restart()
            self.wait(since_restart)
            self.finish()
            self.assertEqual(set(self.winners()), winners)

    def test_quit_outlasts_a_restart(self):
        self.wait(1)
        self.ann.ask(QUIT)
        self.wait(1)
        self.restart()
        self.finish()
        self.assertEqual(self.winners(), {"bob": 1})

    def test_wherever_kills_fall_the_game_is_won_once(self):
        outcomes = set()
        for writes in range(5):
            for writes_after_restart in range(4):
                self.setUp()
                self.wait(1)
                self.rig.disk.slow = True
                self.ann.write(shot(*SHIPS[-1]))
                self.rig.playing("next").fire(*WATER[0])
                self.kill_after(writes)
                self.kill_after(writes_after_restart)
                self.rig.disk.finish_all()
                came_back = self.rig.named("ann").ask(NEW).image == self.image
                if came_back:
                    self.finish()
                outcomes.add((writes > 0, came_back, self.winners()["ann"]))
        self.assertEqual(outcomes, {(False, True, 1), (True, False, 1)})

    def kill_after(self, writes):
        for _ in range(writes):
            self.rig.clock.advance(0.5)
            if self.rig.disk.waiting:
                self.rig.disk.finish_one()
        self.restart(slow_disk=True)

    def block(self, name):
        obstacle = self.rig.directory / f"{name}.tmp"
        obstacle.mkdir()
        return obstacle

    def test_a_won_game_stays_won_though_its_own_file_could_not_be_written(self):
        self.wait(1)
        obstacle = self.block("game.json")
        self.finish()
        self.rig.playing("bob").fire_at(SHIPS)
        obstacle.rmdir()
        self.restart()
        self.assertEqual(self.rig.named("ann").ask(NEW).image, HIDDEN_IMAGE)
        self.assertEqual(self.winners(), {"ann": 1, "bob": 2})

    def test_wins_that_the_leaderboard_refused_are_credited_at_the_next_start(self):
        obstacle = self.block("leaderboard.json")
        self.finish()
        self.rig.playing("bob").fire_at(SHIPS)
        self.wait(3)
        obstacle.rmdir()
        for _ in range(2):
            self.restart()
            self.assertEqual(self.winners(), {"ann": 1, "bob": 2})
        self.assertTrue(self.is_told("ann"))

    def test_a_leaderboard_that_was_moved_away_stays_empty(self):
        self.finish()
        self.wait(1)
        (self.rig.directory / "leaderboard.json").unlink()
        self.restart()
        self.assertEqual(self.winners(), {})

    def test_the_number_of_a_game_that_was_never_saved_is_not_used_again(self):
        numbers = set()
        for skipped in (5, 9):
            self.patch(secrets, "randbelow", lambda _, skipped=skipped: skipped)
            self.restart()
            self.rig.playing("ann")
            numbers.add(self.rig.coop.game.number)
        self.assertEqual(numbers, {6, 10})


class GameFileTests(CoopTestCase):
    def setUp(self):
        super().setUp()
        self.path = self.rig.directory / "game.json"

    def test_the_sample_of_version_1_opens_whole_however_an_editor_saved_it(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.path.write_text(SAMPLE.read_text("utf-8"), encoding, newline="\r\n")
            self.restart()
            game = self.rig.coop.game
            self.assertEqual((game.number, game.image[:16]), (8, "xXXX XX\nXXXXXXX\n"))
            self.assertEqual([shot.shooter for shot in game.shots], ["ann", "Zoë"])
            self.assertEqual(self.rig.coop.team.shares(self.rig.clock.seconds())["Zoë"], 30)
            self.assertIn("123 points", self.rig.connect().name("bob").message)

    def test_a_damaged_file_is_moved_aside_with_a_warning(self):
        good = SAMPLE.read_bytes()
        changes = [
            (b'["ann",0,0]', b'["ann",0,9]'),
            (b'["ann",0,0]', b'["ann",0,4]'),
            (b'["ann",0,0]', b'["\\u001b",0,0]'),
            (b'"winners":["ann"', b'"winners":[" "'),
            (b'"xxxx..."', b'"xxx...."'),
            (b'"number":8', b'"number":7'),
            (b'"number":8', b'"number":99999999999'),
            (b'"ann":60', b'"ann":1e9'),
            (b'"version":1', b'"version":0'),
        ]
        broken = [b"", b"[]", b"\xff", b'{"a":' * 100_000, good[:-9]]
        for data in broken + [good.replace(*change) for change in changes]:
            self.path.write_bytes(data)
            with capturedLogs() as events:
                self.restart()
            self.assertIn("game.json is damaged", "".join(map(formatEvent, events)), data[:500])
            self.assertEqual(self.path.with_name("game.json.damaged").read_bytes(), data)
            self.assertEqual(self.rig.named("ann").ask(NEW).image, HIDDEN_IMAGE)

    def test_a_newer_or_unreadable_file_is_refused_and_left_alone(self):
        self.path.write_text(json.dumps({"version": 2}))
        self.assertIn("newer release", self.assertRaises(Refusal, self.restart).message)
        self.path.unlink()
        self.path.mkdir()
        self.assertIn("Cannot use", self.assertRaises(Refusal, self.restart).message)
