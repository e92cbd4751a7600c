import errno
import json
import os
from itertools import product

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from battle.common.data_directory import claim_data_dir
from battle.common.refusal import Refusal
from battle.common.saver import RETRY_SECONDS
from battle.coop.files import leaderboard_file
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.files.leaderboard_file import (
    encode_record,
    read_leaderboard,
    rename_in_file,
    write_records,
)
from battle.rules.coop.standings import CoopRecord, Standings
from tests import SAMPLES
from tests.coop.server.rig import Disk, scratch_directory

SAMPLE = (SAMPLES / "leaderboard-v1.json").read_bytes()


class LeaderboardTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.disk = Clock(), Disk()
        self.directory = scratch_directory(self)
        self.path = self.directory / "leaderboard.json"

    def open(self, content=None, max_names=100):
        if content is not None:
            self.path.write_bytes(content)
        return Leaderboard(self.clock, self.clock.seconds, self.disk.run, self.directory, max_names)

    def open_with(self, names, max_names=100):
        records = (CoopRecord(name, logins=1, seen="2025-01-01T00:00:00Z") for name in names)
        leaderboard_file.write_records(self.path, [*map(leaderboard_file.encode_record, records)])
        return self.open(max_names=max_names)

    def saved_names(self):
        return [player["name"] for player in json.loads(self.path.read_bytes())["players"]]

    def test_version_1_opens_whole_however_an_editor_saved_it(self):
        edited = json.dumps(json.loads(SAMPLE), indent=2).replace("\n", "\r\n")
        edited = edited.replace('"ann"', '" ann "').replace("\\u00eb", "e\u0308")
        for content in (SAMPLE, edited.encode("utf-8-sig"), edited.encode("utf-16")):
            board = self.open(content)
            board.saver.note_change()
            board.saver.flush()
            self.assertEqual(self.path.read_bytes(), SAMPLE.replace(b": 1,", b": 2,", 1))
            self.assertEqual([each.points for each in board.standings.top(9)], [180, 0])

    def test_the_sample_that_counts_seasons_is_written_back_as_it_was(self):
        sample = (SAMPLES / "leaderboard-v1-seasons.json").read_bytes()
        board = self.open(sample)
        board.follow_seasons(2)
        board.saver.note_change()
        board.saver.flush()
        self.assertEqual(
            (self.path.read_bytes(), board.seasons), (sample.replace(b": 1,", b": 2,", 1), 2)
        )

    def test_version_2_keeps_who_alone_has_played_under_a_name(self):
        sample = (SAMPLES / "leaderboard-v2.json").read_bytes()
        board = self.open(sample)
        board.saver.note_change()
        board.saver.flush()
        self.assertEqual(self.path.read_bytes(), sample)
        own = Deferred.fromCoroutine(board.names_only_of("0123456789abcdef"))
        self.assertEqual(self.successResultOf(own), {"ann"})

    def test_a_name_is_moved_merged_or_erased_in_a_file_however_it_is_laid_out(self):
        names = ['a"', "b, }", "李"]
        for size, old, new in product((1, 2, 3), names, [*names, "new", None]):
            if old == new or old not in names[:size]:
                continue
            standings = Standings(CoopRecord(name, 1, 2, 3, "2026") for name in names[:size])
            write_records(self.path, list(map(encode_record, standings)))
            self.path.write_text(json.dumps(json.loads(self.path.read_text()), indent=2))
            rename_in_file(self.path, old, new)
            standings.rename(standings.find(old), new)
            saved = read_leaderboard(self.path).records
            self.assertEqual(Standings(saved).table(9), standings.table(9))

    def test_a_file_that_cannot_be_read_whole_is_refused_and_left_alone(self):
        for content, reason in [
            (b"", "it is empty"),
            (SAMPLE[:-9], "line 3"),
            (b"[" * 100_000, "recursion"),
            (b"[]", '"version"'),
            (b"\xff\xff", "not UTF-8"),
            (SAMPLE.replace(b'"version": 1', b'"version": 3'), "newer release"),
            (SAMPLE.replace(b"1,", b'1, "last_game": -1,', 1), 'bad "last_game"'),
            (SAMPLE.replace(b"1,", b'1, "last_game": "7",', 1), 'bad "last_game"'),
            (SAMPLE.replace(b'"wins": 2', b'"wins": -2'), 'player 1 has a bad "wins"'),
            (SAMPLE.replace(b'"wins": 0', b'"wins": true'), 'player 2 has a bad "wins"'),
            (SAMPLE.replace(b'"ann"', b'"\\ud800"'), 'bad "name"'),
            (SAMPLE.replace(b'"wins": 2,', b""), "exactly the fields"),
            (SAMPLE.replace('Zoë \\"李\\"'.encode(), b"ann"), "'ann' is listed twice"),
        ]:
            message = self.assertRaises(Refusal, self.open, content).message
            for phrase in (reason, str(self.path), "backup"):
                self.assertIn(phrase, message)
            self.assertEqual(self.path.read_bytes(), content)

    def test_a_file_longer_than_one_write_is_valid(self):
        self.patch(leaderboard_file, "LINES_PER_WRITE", 2)
        board = self.open()
        board.count_win("abcde", 1)
        board.saver.flush()
        self.assertEqual(self.saved_names(), list("abcde"))

    def test_the_file_is_synced_before_its_rename_and_the_directory_after(self):
        renamed_at_sync = []
        self.patch(os, "fsync", lambda _: renamed_at_sync.append(self.path.exists()))
        self.open().count_login("ann")
        self.clock.advance(0.5)
        self.assertEqual(renamed_at_sync, [False, True])

    def test_overlapping_saves_merge_into_one(self):
        board = self.open()
        self.disk.slow = True
        saves = []
        for name in "abcd":
            board.count_win([name], 1)
            saves.append(board.saver.flush())
        self.disk.finish_one()
        self.assertEqual([save.called for save in saves], [True, False, False, False])
        self.disk.finish_one()
        self.assertEqual([self.successResultOf(save) for save in saves], [True] * 4)
        self.assertEqual((self.disk.writes, self.saved_names()), (2, list("abcd")))

    def test_on_a_full_disk_the_old_file_stays_and_the_save_is_retried(self):
        def full(_):
            raise OSError(errno.ENOSPC, "No space left on device")

        board = self.open(SAMPLE)
        patch = self.patch(os, "fsync", full)
        board.count_win(["bob"], 1)
        self.assertFalse(self.successResultOf(board.saver.flush()))
        self.clock.pump([RETRY_SECONDS] * 3)
        self.assertEqual((self.path.read_bytes(), self.disk.writes), (SAMPLE, 4))
        self.assertEqual(list(self.directory.iterdir()), [self.path])
        patch.restore()
        self.clock.advance(RETRY_SECONDS)
        self.assertEqual((self.saved_names()[-1], board.saver.failing), ("bob", False))

    def test_closing_saves_and_leaves_no_timer(self):
        board = self.open()
        board.count_login("ann")
        self.successResultOf(Deferred.fromCoroutine(board.saver.close()))
        self.assertEqual((self.saved_names(), self.clock.getDelayedCalls()), (["ann"], []))

    def test_who_is_longest_unseen_survives_a_restart(self):
        board = self.open()
        for name in ("regular", "junk", "regular"):
            board.count_login(name)
            self.clock.advance(1)
        self.open(max_names=2).count_login("newcomer")
        self.clock.advance(1)
        self.assertEqual(self.saved_names(), ["regular", "newcomer"])

    def test_names_that_look_alike_are_counted_under_the_first_spelling(self):
        board = self.open()
        for name in ("an\u00adn", "ann", "ann\u200b", "ann\u3164"):
            self.assertEqual(board.count_login(name), "ann")
        for name in ("❤\ufe0f", "❤"):
            self.assertEqual(board.count_login(name), "❤\ufe0f")
        self.assertEqual([each.logins for each in board.standings.top(9)], [4, 2])

    def test_stored_names_stay_reachable_though_alike_or_no_longer_allowed(self):
        names = ["an\u00adn", "ann", "ann\u3164", "x" + "\u0301" * 31, "b\u200dob"]
        board = self.open_with(names)
        self.assertEqual([board.count_login(f" {name}\n") for name in names], names)
        self.assertEqual(board.count_login("a\u200bnn"), "ann")
        self.assertEqual(board.count_login("bob"), "b\u200dob")
        self.assertRaises(Refusal, board.count_login, "y" + "\u0301" * 31)
        board.saver.flush()
        self.assertEqual(self.saved_names(), names)

    def test_a_forgotten_name_gives_way_to_the_next_that_looks_like_it(self):
        board = self.open_with(["b\u200dob", "bo\u200db"], max_names=2)
        board.count_login("ann")
        self.assertEqual(board.spelling_of("bob"), "bo\u200db")
        board.count_login("cy")
        self.assertEqual(board.spelling_of("bob"), "bob")

    def test_the_last_game_counted_is_saved_with_its_wins(self):
        board = self.open(SAMPLE)
        self.assertEqual(board.last_game, 0)
        self.disk.slow = True
        board.count_win(["bob"], 1, 17)
        board.saver.flush()
        board.count_win(["cy"], 1, 18)
        self.disk.finish_one()
        self.assertEqual((self.open().last_game, self.saved_names()[-1]), (17, "bob"))

    def test_points_rank_before_wins_and_the_name_breaks_ties(self):
        board = self.open()
        for names, points in [(["ann"], 10), (["ann"], 10), (["zed", "cy"], 50), (["bob"], 30)]:
            board.count_win(names, points)
        board.saver.flush()
        for standings in (board.standings, self.open().standings):
            ranked = [(standings.rank(each), each.name) for each in standings.top(9)]
            self.assertEqual(ranked, [(1, "cy"), (1, "zed"), (3, "bob"), (4, "ann")])

    def test_logins_rewrite_a_large_file_at_under_a_megabyte_a_second_but_a_win_at_once(self):
        board = self.open_with(f"player {number}" for number in range(20_000))
        for _ in range(20):
            board.count_login("player 7")
            self.clock.advance(1)
        self.assertTrue(0 < self.disk.writes * self.path.stat().st_size / 20 < 1_000_000)
        board.count_login("player 7")
        board.count_win(["ann"], 1)
        self.clock.advance(0.5)
        self.assertIn("ann", self.saved_names())

    def test_the_directory_has_one_owner_at_a_time(self):
        directory = self.directory / "made" / "when missing"
        with claim_data_dir(directory):
            refusal = self.assertRaises(Refusal, claim_data_dir, directory)
        self.assertIn("Another server", refusal.message)
        claim_data_dir(directory).close()

    def test_a_directory_that_cannot_be_written_is_refused(self):
        # Root may write anywhere, so permissions alone would not show it.
        self.patch(os, "access", lambda *_, **__: False)
        refusal = self.assertRaises(Refusal, claim_data_dir, self.directory)
        self.assertIn("not writable", refusal.message)
