"""Several players in one game: news, pushes and the shared win."""

from twisted.internet.defer import Deferred

from tests.coop.server.rig import HIDDEN_IMAGE, SHIPS, WATER, CoopTestCase
from tests.coop.server.speaker import LEADER, NEW, kinds, shot


class JoiningTests(CoopTestCase):
    def test_the_game_stays_when_everyone_has_gone(self):
        ann = self.rig.playing("ann")
        image = ann.fire(*SHIPS[0]).image
        ann.vanish()
        self.assertEqual(len(self.rig.coop.connections), 0)
        self.assertEqual(self.rig.named("bob").ask(NEW).image, image)

    def test_the_log_has_one_start_for_a_rejoin_and_one_win_for_a_name(self):
        ann = self.rig.playing("ann")
        ann.ask(NEW)
        self.rig.clock.advance(61)
        self.rig.playing("ann")
        ann.fire_at(SHIPS)
        self.assertEqual(
            self.rig.logged(),
            [
                "2026-01-01T00:00:00Z: ann - CONNECT",
                "2026-01-01T00:00:00Z: ann - START",
                "2026-01-01T00:01:01Z: ann - CONNECT",
                "2026-01-01T00:01:01Z: ann - START",
                "2026-01-01T00:01:01Z: ann - WIN",
            ],
        )

    def test_an_audience_hears_of_every_change_to_the_roster(self):
        sizes = []
        audience = self.rig.coop.pushes[True]
        audience.players_changed = lambda: sizes.append(len(self.rig.coop.players))
        ann = self.rig.playing("ann")
        self.rig.playing("bob").vanish()
        ann.fire_at(SHIPS)
        self.assertEqual(sizes, [1, 2, 1, 0])


class NewsTests(CoopTestCase):
    def test_a_reply_lists_the_last_five_shots_and_a_count_once(self):
        ann, bob = self.rig.playing("ann"), self.rig.playing("bob")
        bob.fire_at([*WATER[:6], SHIPS[0]])
        self.assertEqual(ann.heard(), [])
        self.assertEqual(
            ann.fire(5, 5).task.splitlines()[1:-1],
            [
                "7 shots since you last heard, the last 5 of them:",
                "bob fired at row 0, column 6: miss.",
                "bob fired at row 1, column 0: miss.",
                "bob fired at row 1, column 1: miss.",
                "bob fired at row 1, column 2: miss.",
                "bob fired at row 0, column 0: hit.",
            ],
        )
        self.assertNotIn("fired", ann.fire(5, 6).task)

    def test_news_outlasts_a_refused_shot(self):
        ann, bob = self.rig.playing("ann"), self.rig.playing("bob")
        bob.fire(1, 1)
        ann.fire(9, 9)
        self.assertIn("1 shot since you last heard:\nbob fired", ann.fire(1, 1).task)

    def test_pushes_go_to_those_who_listen_in_their_own_numbering(self):
        asked = self.rig.playing("ann", pushes=True)
        unasked = self.rig.playing("bob", broadcast=True)
        at_the_menu = self.rig.named("cy", pushes=True)
        reply = self.rig.playing("ann", pushes=True).fire(0, 2)
        for client, where in [(asked, "A3"), (unasked, "row 0, column 2")]:
            push = client.read()
            self.assertEqual((kinds([push]), push.image), (["TASK"], reply.image))
            self.assertIn(f"ann fired at {where}: hit.", push.task)
            self.assertFalse(push.HasField("hit"))
        self.assertEqual(at_the_menu.heard(), [])
        self.assertNotIn("fired", asked.fire(1, 1).task)

    def test_nothing_but_a_newly_opened_cell_is_pushed(self):
        bob = self.rig.playing("bob")
        bob.fire(1, 1)
        ann = self.rig.playing("ann", pushes=True)
        bob.fire_at([(1, 1), (9, 9)])
        self.rig.playing("cy").vanish()
        self.assertEqual(ann.heard(), [])


class WinTests(CoopTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.rig.playing("ann")
        self.ann.fire_at(SHIPS[:-1])
        self.quiet = self.rig.playing("quiet")
        self.live = self.rig.playing("live", pushes=True)

    def wins(self):
        return {name: wins for name, (wins, _) in self.rig.saved().items()}

    def test_everyone_in_the_game_wins_once_per_name(self):
        self.rig.playing("ann")
        self.rig.playing("gone").vanish()
        self.rig.named("menu")
        self.ann.fire(*SHIPS[-1])
        self.assertEqual(self.wins(), {"ann": 1, "quiet": 1, "live": 1, "gone": 0, "menu": 0})

    def test_the_winning_cell_is_pushed_as_won_alone(self):
        self.ann.fire(*SHIPS[-1])
        won = self.live.read()
        self.assertEqual(kinds([won]), ["WON"])
        self.assertFalse(won.HasField("hit"))
        self.assertIn("ann hit the last ship cell at G4", won.message)
        self.assertEqual((won.image.count("x"), won.task), (12, won.message))

    def test_nobody_hears_won_until_it_is_on_disk_and_replies_keep_their_order(self):
        self.rig.disk.slow = True
        self.ann.write(shot(*SHIPS[-1]) + LEADER)
        self.quiet.write(shot(1, 1) + NEW)
        self.live.write(LEADER)
        clients = self.ann, self.quiet, self.live
        while self.rig.disk.waiting:
            self.assertEqual([client.heard() for client in clients], [[], [], []])
            self.rig.disk.finish_one()
        self.assertEqual(self.wins()["ann"], 1)
        self.assertEqual(
            [kinds(client.heard()) for client in clients],
            [["WON", "LEADER"], ["WON", "TASK"], ["WON", "LEADER"]],
        )

    def test_a_save_that_began_before_the_win_does_not_count(self):
        self.rig.disk.slow = True
        self.rig.clock.advance(0.5)
        earlier_writes = len(self.rig.disk.waiting)
        self.ann.write(shot(*SHIPS[-1]))
        for _ in range(earlier_writes):
            self.rig.disk.finish_one()
        self.assertEqual((self.ann.heard(), self.wins()["ann"]), ([], 0))
        self.rig.disk.finish_all()
        self.assertEqual((kinds(self.ann.heard()), self.wins()["ann"]), (["WON"], 1))

    def test_two_players_fire_the_last_shot_together(self):
        self.rig.disk.slow = True
        for client in (self.ann, self.quiet, self.live):
            client.write(shot(*SHIPS[-1]))
        self.rig.disk.finish_all()
        first, second = self.ann.read(), self.quiet.read()
        self.assertEqual(kinds([first, second]), ["WON", "WON"])
        self.assertEqual((first.hit, second.hit, second.HasField("hit")), (True, False, True))
        self.assertEqual(kinds(self.live.heard()), ["WON", "ERROR"])
        self.assertEqual(self.wins(), {"ann": 1, "quiet": 1, "live": 1})

    def test_a_newcomer_starts_a_fresh_game_and_no_late_shot_lands_on_it(self):
        self.rig.disk.slow = True
        self.ann.write(shot(*SHIPS[-1]))
        self.assertEqual(self.rig.named("late").ask(NEW).image, HIDDEN_IMAGE)
        for client in (self.ann, self.quiet, self.live):
            client.write(shot(1, 1) + shot(1, 2))
        self.rig.disk.finish_all()
        self.assertEqual(kinds(self.quiet.heard()), ["WON", "ERROR"])
        self.rig.clock.advance(1)
        self.assertEqual((self.rig.coop.game.shots, self.wins()["late"]), ([], 0))

    def test_a_winner_who_leaves_during_the_save_keeps_the_win(self):
        self.rig.disk.slow = True
        self.ann.write(shot(*SHIPS[-1]))
        self.ann.vanish()
        self.rig.disk.finish_all()
        self.assertEqual((self.wins()["ann"], kinds(self.live.heard())), (1, ["WON"]))

    def test_an_unheard_won_survives_leader(self):
        self.ann.fire(*SHIPS[-1])
        self.quiet.ask(LEADER)
        self.assertEqual(kinds(self.quiet.fire_at([(9, 9), (1, 1)])), ["WON", "ERROR"])

    def test_new_tells_of_an_unheard_won_in_its_task(self):
        self.ann.fire(*SHIPS[-1])
        self.assertIn("you got a win and 123 points", self.quiet.ask(NEW).task)
        self.assertEqual((kinds([self.quiet.fire(1, 1)]), self.wins()["quiet"]), (["TASK"], 1))

    def test_on_a_disk_that_refuses_won_says_so_and_the_save_is_retried(self):
        self.rig.clock.advance(1)
        obstacle = self.rig.directory / "leaderboard.json.tmp"
        obstacle.symlink_to(self.rig.directory / "missing" / "file")
        self.assertIn("not saved yet", self.ann.fire(*SHIPS[-1]).message)
        self.assertEqual((self.wins()["ann"], kinds([self.ann.ask(NEW)])), (0, ["TASK"]))
        self.rig.clock.advance(2)
        self.assertEqual(self.wins()["ann"], 1)
        self.assertNotIn("not saved", self.quiet.fire(1, 1).message)

    def test_stopping_lets_a_win_be_saved_and_heard_and_then_closes(self):
        self.rig.disk.slow = True
        self.ann.write(shot(*SHIPS[-1]))
        stopped = Deferred.fromCoroutine(self.rig.coop.stop())
        self.assertFalse(self.ann.closed)
        self.rig.disk.finish_all()
        self.assertEqual((kinds(self.ann.heard()), self.ann.closed), (["WON"], True))
        self.assertNoResult(stopped)
        for client in (self.ann, self.quiet, self.live):
            client.vanish()
        self.successResultOf(stopped)
        self.assertEqual(self.rig.clock.getDelayedCalls(), [])
