"""rename, remove, season and backup."""

import shutil

from twisted.logger import capturedLogs, formatEvent

from battle.admin import requests as r
from battle.common.names import ERASED_NAME
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.files.season_files import read_standings
from battle.matches.tournaments.reader import KEPT_SECONDS
from tests.admin.rig import AdminTestCase
from tests.coop.server.rig import SHIPS, Disk, Rig, scratch_directory
from tests.coop.server.speaker import NEW, QUIT
from tests.matches.rooms.harness import play_out


class HistoryTestCase(AdminTestCase):
    def win_coop(self, *names):
        team = [self.rig.playing(name) for name in names]
        team[0].fire_at(SHIPS)
        for client in team:
            client.ask(QUIT)

    def win_duel(self):
        """Gives ann, who has won, bob, and their match's id."""
        ann, bob = sorted(self.world.battle(), key=lambda each: each.latest("welcome")["name"])
        ann.send(say={"text": "I am ann"})
        play_out(ann, bob)
        return ann, bob, ann.match["id"]

    def names_in(self, match):
        return {seat["name"] for seat in self.web.get(f"/api/matches/{match}").json()["seats"]}

    def files(self):
        return b"".join(path.read_bytes() for path in self.data_dir.iterdir())


class RenameTests(HistoryTestCase):
    def test_coop_entries_merge_and_a_connected_player_wins_under_the_new_name(self):
        self.win_coop("Ann")
        self.win_coop("ann")
        client = self.rig.playing("ann")
        client.fire(*SHIPS[0])
        self.admin(r.RenamePerson("ann", "Ann"))
        self.assertEqual(self.rig.saved(), {"Ann": (2, 3)})
        self.assertNotIn(b'"ann"', self.files())
        self.assertIn("Your name is now Ann", client.ask(NEW).task)
        client.fire_at(SHIPS[1:])
        self.assertEqual(self.rig.saved(), {"Ann": (3, 3)})

    def test_the_log_has_every_entry_under_the_new_name(self):
        self.win_coop("rude", "cy")
        before = self.rig.logged()
        self.admin(r.RenamePerson("rude", "Sam"))
        self.assertEqual(self.rig.logged(), [entry.replace("rude", "Sam") for entry in before])
        self.assertNotIn(b"rude", self.files())

    def test_a_browser_player_changes_in_rooms_chat_replays_and_past_seasons(self):
        ann, bob, match = self.win_duel()
        self.win_coop("ann", "cy")
        self.admin(r.EndSeason("Spring"))
        self.assertEqual(self.standings("coop?season=spring"), {"ann": 1, "cy": 1})
        self.admin(r.RenamePerson("ann", "Anne"))
        room = bob.latest("room")
        self.assertEqual({seat["name"] for seat in room["seats"]}, {"Anne", "bob"})
        self.assertEqual(room["chat"][0]["name"], "Anne")
        self.assertEqual(ann.latest("profile")["name"], "Anne")
        self.assertEqual(self.names_in(match), {"Anne", "bob"})
        self.assertEqual(self.standings("battleship?season=Spring"), {"Anne": 1, "bob": 0})
        self.assertEqual(self.standings("coop?season=Spring"), {"Anne": 1, "cy": 1})

    def test_a_browser_in_the_coop_game_is_counted_no_second_login(self):
        browser = self.web.player("ann")
        browser.send(joinCoop={})
        self.admin(r.RenamePerson("ann", "Anne"))
        views = [each["coop"] for each in browser.catch_up() if "coop" in each]
        self.assertEqual((views[-1]["you"], views[-1]["names"]), ("Anne", ["Anne"]))
        self.assertEqual(self.rig.saved(), {"Anne": (0, 1)})

    def test_another_case_is_only_suggested_and_a_bad_name_is_refused(self):
        self.rig.named("Ann")
        self.assertIn("Did you mean Ann?", self.refused(r.RenamePerson("ANN", "Bo")).message)
        self.assertEqual(self.refused(r.RenamePerson("Ann", "a\nb")).code, "bad_name")

    def test_a_name_that_looks_like_an_id_means_its_bearer(self):
        self.win_coop("ann", "coop:ann")
        self.admin(r.RenamePerson("coop:ann", "joker"))
        self.assertEqual(set(self.rig.saved()), {"ann", "joker"})


class RemoveTests(HistoryTestCase):
    def test_nothing_of_them_stays_and_their_opponent_keeps_everything(self):
        ann, bob, match = self.win_duel()
        self.win_coop("ann", "ann - WIN")
        self.admin(r.EndSeason("Spring"))
        self.win_coop("ann", "cy")
        self.rig.playing("ann").fire(0, 0)
        self.admin(r.Remove(["ann"]))
        self.assertEqual(self.names_in(match), {ERASED_NAME, "bob"})
        self.assertEqual(self.standings("battleship?season=Spring"), {"bob": 0})
        self.assertEqual(self.standings("coop?season=Spring"), {"ann - WIN": 1})
        self.assertEqual(self.standings("coop"), {"cy": 1})
        self.assertEqual(len(bob.send(getProfile={})[-1]["profile"]["matches"]), 1)
        self.assertNotIn(b'"ann"', self.files())
        self.assertEqual(sum("ann" in entry for entry in self.rig.logged()), 3)
        self.assertNotRegex("\n".join(self.world.database.connection.iterdump()), r"\bann\b(?! -)")
        self.assertEqual(self.world.connect().refusal(hello={"token": ann.token}), "unknown_token")
        self.assertEqual(Rig(self.data_dir).coop.game.shots[0].shooter, ERASED_NAME)
        self.assertEqual(self.refused(r.Remove(["ann"])).code, "not_found")

    def test_it_is_neither_answered_nor_logged_until_it_is_on_disk(self):
        self.win_coop("ann")
        self.rig.disk.slow = True
        with capturedLogs() as events:
            removal = self.begin(r.Remove(["ann"]))
            while b'"ann"' in self.files():
                self.assertNoResult(removal)
                self.assertNotIn("The operator removed ann", map(formatEvent, events))
                self.rig.disk.finish_one()
                self.world.settle()
            self.rig.disk.slow = False
            self.rig.disk.finish_all()
            self.world.settle()
        self.successResultOf(removal)
        self.assertIn("The operator removed ann", map(formatEvent, events))

    def test_a_name_that_the_disk_still_has_is_never_said_to_be_gone(self):
        self.win_coop("ann")
        self.rig.coop.flush()
        (self.data_dir / "leaderboard.json.tmp").mkdir()
        for request in (r.Remove(["ann"]), r.Identify(["ann"]), r.Remove(["ann"])):
            self.assertEqual(self.refused(request).code, "storage_failed")
        self.assertIn("ann", self.rig.saved())

    def test_it_waits_for_a_backup(self):
        self.win_coop("ann")
        self.begin(r.Backup())
        removal = self.begin(r.Remove(["ann"]))
        self.assertIn("ann", self.rig.saved())
        self.hung_up.callback(None)
        self.world.settle()
        self.successResultOf(removal)


class TournamentTests(AdminTestCase):
    def test_a_rename_and_a_removal_show_in_one_and_it_can_be_cancelled(self):
        ann, bob = self.world.player("ann"), self.world.player("bob")
        ann.send(tournament={"create": {}})
        code = ann.latest("tournament")["id"]
        for each in (ann, bob):
            each.send(tournament={"id": code, "join": {}})
        self.admin(r.RenamePerson("ann", "Anne"))
        self.admin(r.Remove(["bob"]))
        self.world.wait(KEPT_SECONDS + 1)
        [listed] = self.admin(r.ListTournaments())["tournaments"]
        self.assertEqual((listed["id"], listed["organiser"]), (code, "Anne"))
        self.admin(r.CancelTournament(code.lower()))
        self.assertEqual(self.admin(r.ListTournaments()), {"tournaments": []})
        self.assertNotRegex(str(ann.send(tournament={"id": code, "watch": {}})), r"\b(ann|bob)\b")
        self.assertEqual(self.refused(r.CancelTournament(code)).code, "wrong_phase")

    def test_one_is_finished_once_its_games_are_played_out(self):
        ann, *others = map(self.world.player, ("ann", "bob", "cat"))
        ann.send(tournament={"create": {"breakSeconds": 0}})
        code = ann.latest("tournament")["id"]
        for each in (ann, *others):
            each.send(tournament={"id": code, "join": {}})
        ann.send(tournament={"id": code, "start": {}})
        self.world.wait(2)
        self.assertEqual(self.admin(r.FinishTournament(code))["phase"], "running")
        ann.send(resign={})
        self.world.wait(2)
        self.assertEqual(self.admin(r.FinishTournament(code))["phase"], "finished")


class SeasonTests(HistoryTestCase):
    def test_every_table_starts_afresh_and_a_name_is_used_once(self):
        self.win_duel()
        self.win_coop("cy")
        self.admin(r.EndSeason("Spring"))
        self.assertEqual((self.standings("coop"), self.standings("battleship")), ({}, {}))
        self.assertIn("already", self.refused(r.EndSeason(" SPRING ")).message)
        self.assertEqual(self.web.get("/api/leaderboards/coop?season=Fall").status, 404)

    def test_nothing_changes_if_the_database_refuses(self):
        self.win_coop("cy")
        self.world.fill_disk()
        self.assertEqual(self.refused(r.EndSeason("Spring")).code, "storage_failed")
        self.world.fill_disk(False)
        self.assertEqual(self.rig.saved(), {"cy": (1, 1)})

    def test_after_a_crash_at_any_write_the_files_follow_the_database(self):
        self.win_coop("cy")
        self.rig.coop.flush()
        game = self.rig.coop.leaderboard.last_game
        self.rig.disk.slow = True
        self.rig.coop.leaderboard.follow_seasons(1)
        self.rig.coop.leaderboard.saver.flush()
        for _ in range(2):
            self.check_recovery(game)
            self.rig.disk.finish_one()
        self.assertEqual(self.rig.disk.waiting, [])
        self.check_recovery(game)

    def check_recovery(self, game):
        left = shutil.copytree(self.data_dir, scratch_directory(self) / "data")

        def tables():
            return [[each.name for each in read_standings(left, season, 1)] for season in (1, None)]

        self.assertEqual(tables(), [["cy"], []])
        leaderboard = Leaderboard(self.rig.clock, self.rig.clock.seconds, Disk().run, left, 9)
        leaderboard.follow_seasons(1)
        leaderboard.count_login("dee")
        leaderboard.saver.flush()
        self.assertEqual((tables(), leaderboard.last_game), ([["cy"], ["dee"]], game))
