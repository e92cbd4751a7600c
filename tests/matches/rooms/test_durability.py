"""Crashes, a full disk, and how long things are kept."""

from dataclasses import replace

from twisted.internet.defer import Deferred
from twisted.logger import capturedLogs, formatEvent

from battle.common.clock import DAY, HOUR
from battle.database.interfaces import Span
from battle.database.sql.accounts import PURGE_BATCH
from battle.matches.lobby.retention import KEEP_VISITOR_DAYS, REST_SECONDS
from battle.matches.lobby.uptime import date_before
from battle.matches.matchmaking import outbox
from battle.matches.rooms import local
from battle.people.devices import hash_of
from tests.matches.rooms.harness import RoomsTestCase, play_out, trade_misses


class CrashTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle("arctic")

    def test_nobody_is_shown_a_move_before_it_is_committed(self):
        eve, tab, heard = self.world.player(), self.world.connect(), len(self.bob.heard)
        self.ann.post(move=self.ann.shot(*self.bob.own_squares(".")[0]))
        eve.post(watchRoom={"code": self.ann.code})
        tab.post(hello={"token": self.bob.token})
        self.world.clock.advance(1)
        self.assertEqual((self.bob.heard[heard:], eve.room, tab.room), ([], None, None))
        self.world.crash()
        self.assertEqual(self.world.resume(self.bob).match["log"], self.bob.match["log"])

    def test_moves_that_come_together_share_a_commit(self):
        pairs = [self.world.battle() for _ in range(3)]
        before = self.world.store.commits
        for first, _ in pairs:
            first.post(move=first.shot(0, 0))
        self.world.settle()
        self.assertEqual(self.world.store.commits, before + 1)
        self.assertTrue(all(second.to_move for _, second in pairs))

    def test_a_restart_keeps_the_match_and_gives_a_fresh_clock_and_grace(self):
        self.bob.send(say={"text": "brb"})
        self.bob.send(mute={})
        trade_misses(self.ann, self.bob, 3)
        self.bob.hang_up()
        self.world.wait(25)
        self.world.crash(down_for=3600)
        self.world.wait(20)
        ann = self.world.resume(self.ann)
        self.assertEqual(round(ann.match["timeLeftMs"] / 1000), 30)
        self.assertEqual(round(ann.opponent["forfeitInMs"] / 1000), 10)
        bob = self.world.resume(self.bob)
        self.assertEqual((bob.match["duel"], bob.room["muted"]), (self.bob.match["duel"], True))
        self.assertEqual(ann.room["chat"], self.ann.room["chat"])
        play_out(ann, bob)
        self.assertEqual(ann.match["result"]["reason"], "sunk")

    def test_a_result_is_counted_once_across_a_restart(self):
        play_out(self.ann, self.bob)
        self.world.crash()
        ann = self.world.resume(self.ann)
        self.assertEqual(ann.match, self.ann.match)
        self.world.wait(1000)
        self.assertEqual(ann.send(getProfile={}), [{"profile": self.ann.latest("profile")}])

    def test_a_commit_that_is_repeated_counts_once(self):
        trade_misses(self.ann, self.bob, 5)
        self.bob.post(resign={})
        self.world.clock.advance(0.01)
        commit, _ = self.world.thread.jobs[0]
        commit()
        self.world.settle()
        self.assertEqual(self.ann.latest("profile")["records"][0]["wins"], 1)

    def test_a_private_room_a_queue_and_a_bot_match_come_back(self):
        host, queued, solo = (self.world.player(name) for name in "abc")
        host.send(createRoom={"password": "secret"})
        queued.send(quickMatch={"rules": "skirmish"})
        solo.send(playBot={})
        self.world.crash()
        _, queued, solo = (self.world.resume(each) for each in (host, queued, solo))
        guest = self.world.player()
        self.assertEqual(
            guest.refusal(joinRoom={"code": host.code, "password": "x"}), "wrong_password"
        )
        guest.send(quickMatch={"rules": "skirmish"})
        self.assertEqual(guest.code, queued.code)
        self.world.wait(0.5)
        self.assertEqual(solo.match["log"], [{"seat": 1, "deployed": {}}])

    def test_stopping_commits_what_is_queued_and_leaves_no_timer(self):
        self.ann.post(move=self.ann.shot(*self.bob.own_squares(".")[0]))
        self.world.lobby.stop()
        for client in (self.ann, self.bob):
            client.session.close()
        closed = Deferred.fromCoroutine(self.world.store.close())
        self.world.thread.run()
        self.successResultOf(closed)
        self.assertEqual(self.world.clock.getDelayedCalls(), [])
        self.world.crash()
        self.assertTrue(self.world.resume(self.bob).to_move)

    def test_rooms_are_loaded_when_needed_and_the_rest_soon_after(self):
        self.patch(local, "LOADING_PAUSE_SECONDS", 0.5)
        others = [self.world.battle()[0] for _ in range(2 * local.LOADED_AT_ONCE)]
        self.world.crash()
        rooms = self.world.lobby.rooms
        self.assertEqual(self.world.lobby.listing.census().rooms["playing"], len(others) + 1)
        self.assertEqual(self.world.resume(others[-1]).match["log"], others[-1].match["log"])
        self.assertEqual(list(rooms.hosts), [others[-1].code])
        self.world.wait(1)
        self.assertEqual(len(rooms.hosts), len(others) + 1)

    def test_a_room_whose_moves_cannot_be_played_closes_alone(self):
        cat, _ = self.world.battle()
        self.world.sql("UPDATE moves SET move = '[0,[]]' WHERE match = ?", (self.ann.match["id"],))
        self.world.crash()
        self.assertEqual(len(self.flushLoggedErrors(ValueError)), 1)
        self.assertIsNone(self.world.resume(self.ann).room)
        self.assertTrue(self.world.resume(cat).to_move)

    def test_a_match_keeps_its_own_clock_and_its_duration_ignores_the_date(self):
        self.world.limits = replace(self.world.limits, turn_seconds=99)
        self.world.crash(down_for=100)
        ann = self.world.resume(self.ann)
        self.assertEqual(ann.match["timeAllowedMs"], 30_000)
        self.world.date_error = 3600
        ann.send(resign={})
        self.assertEqual(round(ann.match["result"]["durationMs"] / 1000), 100)


class RejectedWriteTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        (self.ann, self.bob), (self.cat, self.dan) = self.world.battle(), self.world.battle()
        self.eve = self.world.spectator(self.ann.code)
        self.code, self.log = self.ann.code, self.ann.match["log"]

    def fire_in_both(self):
        for shooter in (self.ann, self.cat):
            shooter.post(move=shooter.shot(0, 0))
        self.world.clock.advance(0.01)
        self.bob.post(say={"text": "while it is being written"})
        self.world.settle()
        self.assertTrue(self.dan.to_move)
        self.assertFalse(self.world.store.failing)
        for client in (self.ann, self.bob, self.eve):
            self.assertEqual(client.latest("room")["match"]["state"], self.dan.match["state"] - 1)
            self.assertEqual(client.heard[-1], {"left": {"reason": "failed"}})
        self.assertIn("room", self.ann.send(createRoom={})[0])

    def test_it_closes_its_own_room_and_shows_nothing_unsaved(self):
        self.world.sql(
            f"CREATE TEMP TRIGGER refuse BEFORE INSERT ON moves WHEN new.match ="
            f" '{self.ann.match['id']}' BEGIN SELECT raise(ABORT, 'never'); END"
        )
        self.fire_in_both()
        self.assertIn("could not save", self.bob.latest("error")["message"])
        self.assertEqual(self.world.lobby.totals.failures, 1)
        self.world.crash()
        self.assertNotIn(self.code, self.world.lobby.directory.rooms)
        self.assertTrue(self.world.resume(self.dan).to_move)

    def test_a_room_that_has_another_owner_is_let_go_and_left_as_it_is(self):
        self.world.sql("UPDATE rooms SET epoch = epoch + 1 WHERE code = ?", (self.code,))
        self.fire_in_both()
        self.world.crash()
        self.assertEqual(self.world.resume(self.bob).match["log"], self.log)


class FullDiskTests(RoomsTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.battle()
        self.world.fill_disk()
        self.ann.miss(self.bob)

    def test_the_players_are_told_and_nothing_unsaved_is_shown(self):
        for client in (self.ann, self.bob):
            self.assertEqual(client.heard[-1]["error"]["code"], "storage_failed")
        self.assertFalse(self.bob.to_move)
        self.assertEqual(self.bob.refusal(resign={}), "storage_failed")
        self.assertEqual(self.world.connect().refusal(hello={"name": "cat"}), "storage_failed")
        self.assertEqual(self.world.resume(self.bob).latest("error")["code"], "storage_failed")

    def test_no_time_counts_and_the_match_goes_on_when_there_is_space(self):
        self.ann.hang_up()
        self.world.wait(200)
        self.world.fill_disk(False)
        self.world.wait(1)
        self.assertTrue(self.bob.to_move)
        self.assertEqual(round(self.bob.match["timeLeftMs"] / 1000), 30)
        self.assertEqual(round(self.bob.opponent["forfeitInMs"] / 1000), 30)
        self.world.crash()
        self.assertEqual(self.world.resume(self.bob).match["log"], self.bob.match["log"])

    def test_stopping_does_not_wait_for_the_disk(self):
        self.world.lobby.stop()
        closed = Deferred.fromCoroutine(self.world.store.close())
        self.world.thread.run()
        self.successResultOf(closed)

    def test_what_is_held_for_a_connection_is_bounded(self):
        for _ in range(outbox.MAX_HELD_MESSAGES):
            self.bob.post(ping={})
        self.assertTrue(self.bob.dropped)


class RetentionTests(RoomsTestCase):
    def knows(self, client):
        return bool(self.world.store.accounts.find_player(hash_of(client.token)))

    def run_for(self, days):
        """With nobody connected."""
        self.world.crash()
        self.world.clock.advance(days * DAY)
        self.world.settle()

    def test_time_in_which_no_server_ran_does_not_count(self):
        visitor = self.world.player()
        self.run_for(KEEP_VISITOR_DAYS - 2)
        self.world.crash(down_for=400 * DAY)
        self.run_for(1)
        # The machine sleeps, or its date is set ahead.
        self.world.date_error += 400 * DAY
        self.world.wait(HOUR)
        self.assertTrue(self.knows(visitor))
        self.run_for(1)
        self.assertFalse(self.knows(visitor))

    def test_a_run_that_ends_before_its_first_hour_counts_too(self):
        self.world.clock.advance(HOUR / 2)
        self.world.lobby.stop()
        self.world.settle()
        [span] = self.world.store.accounts.uptime()
        self.assertAlmostEqual(span.ended_at - span.began_at, HOUR / 2, delta=1)

    def test_nodes_that_run_together_do_not_age_anything_twice(self):
        spans = [Span(90, 100), Span(20, 50), Span(30, 45), Span(10, 40), Span(5, 5)]
        dates = [date_before(200, seconds, spans) for seconds in (4, 15, 45, 52)]
        self.assertEqual(dates, [96, 45, 15, 3])

    def test_a_purge_is_logged_once_and_takes_old_attendance(self):
        for number in range(PURGE_BATCH + 1):
            self.world.player(f"visitor {number}")
        for day in ("2025-12-30", "2026-01-03"):
            self.world.store.attendance.note_seen("ann", day, 0)
        with capturedLogs() as events:
            self.run_for(365)
            self.world.wait(2 * HOUR)
        self.assertEqual(
            [formatEvent(event) for event in events if "Purged" in event["log_format"]],
            [f"Purged what had expired (players: {PURGE_BATCH + 1}, days of attendance: 1)."],
        )

    def test_visitors_matches_and_players_each_go_in_their_time(self):
        visitor, (ann, bob) = self.world.player(), self.world.battle()
        play_out(ann, bob)
        self.world.wait(301)

        def kept_after(days):
            self.run_for(days)
            replay = self.world.store.accounts.finished_match(
                ann.latest("profile")["matches"][0]["id"]
            )
            return self.knows(visitor), bool(replay), self.knows(ann)

        self.assertEqual(kept_after(KEEP_VISITOR_DAYS - 1), (True, True, True))
        self.assertEqual(kept_after(2), (False, True, True))
        self.assertEqual(kept_after(60), (False, False, True))
        self.world.resume(bob)
        self.assertEqual(kept_after(275), (False, False, False))
        self.assertTrue(self.knows(bob))
        for table, rows in (("devices", 1), ("appearances", 0), ("records", 1)):
            self.assertEqual(len(self.world.sql(f"SELECT * FROM {table}").fetchall()), rows)

    def test_a_long_purge_rests_between_batches_until_all_are_gone(self):
        visitors = [self.world.player(f"visitor {number}") for number in range(3 * PURGE_BATCH)]
        self.run_for(KEEP_VISITOR_DAYS + 1)
        for batches_left in (2, 1, 0):
            self.assertEqual(sum(map(self.knows, visitors)), batches_left * PURGE_BATCH)
            self.world.wait(REST_SECONDS)

    def test_a_match_stays_while_its_room_is_open(self):
        ann, _ = self.world.battle()
        ann.send(resign={})
        self.world.crash()
        self.world.sql("UPDATE matches SET ended_at = ended_at - ?", (100 * DAY,))
        self.world.crash()
        self.assertEqual(self.world.resume(ann).match, ann.match)

    def test_a_player_who_stays_connected_is_kept(self):
        ann = self.world.player()
        self.world.clock.advance(400 * DAY)
        self.world.settle()
        self.assertTrue(self.knows(ann))
