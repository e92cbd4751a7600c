"""Whom a rename or an erasure hits, that it is finished, and that it leaves no trace."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import count
from random import Random

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SkipTest

from battle.admin import orders as o
from battle.admin import requests as r
from battle.common.names import ERASED_NAME
from battle.database.interfaces import SavedPlayer
from battle.database.moderation import NameChange
from battle.database.sqlite import scrubbing
from battle.database.students import SavedStudent
from battle.people.renaming import REST_FACTOR, RETRY_SECONDS
from tests.admin.test_history import HistoryTestCase
from tests.coop.server.rig import SHIPS


class RenamingTestCase(HistoryTestCase):
    def win_in_browser(self, browser):
        browser.send(joinCoop={})
        game = browser.latest("coop")["game"]
        for row, column in SHIPS:
            browser.send(fireCoop={"game": game, "square": {"row": row, "column": column}})
        return browser

    def holding(self, name):
        paths = [*self.data_dir.iterdir(), *self.world.path.parent.iterdir()]
        return {path.name for path in paths if name.encode() in path.read_bytes()}


class WhoTests(RenamingTestCase):
    def samantha_and_another_sam(self):
        samantha, _, _ = self.win_duel()
        samantha.send(rename={"name": "Sam"})
        self.admin(r.EndSeason("Spring"))
        samantha.send(rename={"name": "Samantha"})
        self.win_coop("Sam")
        return samantha

    def test_a_name_that_somebody_once_had_does_not_mean_them(self):
        samantha = self.samantha_and_another_sam()
        self.assertEqual([ban["kind"] for ban in self.admin(r.AddBan("Sam"))["bans"]], ["name"])
        [removed] = self.admin(r.Remove(["Sam"]))["people"]
        self.assertIsNone(removed["player"])
        self.assertEqual(self.world.resume(samantha).latest("welcome")["name"], "Samantha")
        self.assertEqual(self.standings("battleship?season=Spring"), {"Samantha": 1, "bob": 0})

    def once_a_and_now_b(self):
        browser = self.win_in_browser(self.web.player("A"))
        browser.send(rename={"name": "B"})
        return browser

    def test_renaming_an_old_coop_name_does_not_take_the_next_win_along(self):
        browser = self.once_a_and_now_b()
        self.admin(r.RenamePerson("A", "C"))
        self.win_in_browser(browser)
        self.assertEqual(self.standings("coop"), {"B": 1, "C": 1})

    def test_removing_or_banning_an_old_coop_name_throws_nobody_out(self):
        browser = self.once_a_and_now_b()
        self.admin(r.AddBan("A"))
        self.admin(r.Remove(["A"]))
        self.win_in_browser(browser)
        self.assertEqual(self.standings("coop"), {"B": 1})

    def test_removing_a_player_takes_their_former_coop_name_and_nobody_elses(self):
        self.once_a_and_now_b()
        self.web.player("A")
        self.admin(r.Remove(["A"]))
        self.assertEqual(self.standings("coop"), {"A": 1})
        [shown] = self.admin(r.Identify(["B"]))["people"]
        self.assertEqual(shown["formerNames"], ["A"])
        self.admin(r.Remove(["B"], [shown]))
        self.assertEqual(self.standings("coop"), {})

    def test_a_student_has_their_coop_name_beside_a_namesake(self):
        self.web.player("Ann")
        self.win_coop("Ann")
        student = SavedStudent("student", "Ann", "Ann", "", {}, "hash")
        self.world.database.accounts.students.enrol([student], 0)
        self.admin(r.Remove(["student"]))
        self.assertEqual(self.rig.saved(), {})

    def test_several_go_together_or_not_at_all(self):
        self.win_coop("ann", "bob", "cy")
        self.assertEqual(self.refused(r.Remove(["ann", "nobody"])).code, "not_found")
        self.assertEqual(len(self.rig.saved()), 3)
        self.assertEqual(len(self.admin(r.Remove(["ann", "cy", "ann"]))["people"]), 2)
        self.assertEqual(set(self.rig.saved()), {"bob"})

    def test_a_yes_is_not_taken_for_somebody_who_has_the_name_by_then(self):
        first = self.web.player("Sam")
        shown = self.admin(r.Identify(["Sam"]))["people"]
        first.send(rename={"name": "Samantha"})
        self.web.player("Sam")
        self.assertEqual(self.refused(r.Remove(["Sam"], shown)).code, "not_confirmed")

    def test_a_ban_holds_in_any_case_and_against_look_alikes(self):
        connected = self.rig.named("Fartman"), self.web.player("FARTMAN")
        bystander = self.web.player("Fart")
        self.assertEqual(self.admin(r.AddBan("fartman"))["disconnected"], 2)
        self.assertEqual(
            self.world.connect().refusal(hello={"token": connected[1].token}), "banned"
        )
        for name in ("fArTmAn", "F\u0430rtrnan"):
            self.assertIn("banned", self.rig.connect().name(name).message)
            self.assertEqual(bystander.refusal(rename={"name": name}), "banned_name")
        self.admin(r.Unban("Fartman"))
        self.assertEqual(self.admin(r.ListBans()), {"bans": []})

    def test_pages_are_told_to_refresh(self):
        page = self.web.player("page")
        self.win_coop("ann")
        for request, season in (
            (r.RenamePerson("ann", "Anne"), ""),
            (r.EndSeason("Spring"), "Spring"),
            (r.Remove(["Anne"]), ""),
        ):
            self.admin(request)
            self.assertEqual(page.catch_up(), [{"refresh": {"endedSeason": season}}])


class DeleteMeTests(RenamingTestCase):
    def preview(self, browser):
        deletion = browser.send(previewDeletion={})[-1]["deletion"]
        return deletion["erasedCoopNames"], deletion["keptCoopNames"]

    def test_every_name_that_only_they_played_under_is_gone_when_they_are_told(self):
        browser = self.win_in_browser(self.web.player("Quimby"))
        self.admin(r.EndSeason("Spring"))
        browser.send(rename={"name": "Xavier"})
        self.win_in_browser(browser).send(joinCoop={})
        self.assertEqual(self.preview(browser), (["Quimby", "Xavier"], []))
        when_told, write = [], browser.transport.write

        def look_and_write(data):
            if b"erased" in data:
                when_told.append(self.holding("Quimby") | self.holding("Xavier"))
            write(data)

        self.patch(browser.transport, "write", look_and_write)
        browser.send(deleteMe={})
        self.assertEqual(when_told, [set()])

    def check_that_a_namesake_erases_nothing(self, table="coop"):
        impostor = self.web.player("Maya")
        impostor.send(joinCoop={})
        self.assertEqual(self.preview(impostor), ([], ["Maya"]))
        impostor.send(deleteMe={})
        self.assertEqual(impostor.latest("error")["code"], "erased")
        self.assertEqual(self.standings(table), {"Maya": 1})
        self.assertIn("Maya - WIN", "".join(self.rig.logged()))

    def test_a_classmates_wins_over_tcp_stay(self):
        self.win_coop("Maya")
        self.check_that_a_namesake_erases_nothing()

    def test_a_classmates_wins_in_a_browser_stay(self):
        self.win_in_browser(self.web.player("Maya"))
        self.check_that_a_namesake_erases_nothing()

    def test_a_classmates_wins_in_a_past_season_stay(self):
        self.win_coop("Maya")
        self.admin(r.EndSeason("Spring"))
        self.check_that_a_namesake_erases_nothing("coop?season=Spring")

    def test_a_classmates_wins_stay_though_the_name_was_taken_first(self):
        first = self.web.player("Maya")
        first.send(joinCoop={})
        self.win_coop("Maya")
        first.send(deleteMe={})
        self.assertEqual(self.standings("coop"), {"Maya": 1})

    def test_wins_that_the_operator_added_to_their_name_stay(self):
        browser = self.win_in_browser(self.web.player("Maya"))
        self.win_coop("maya")
        self.admin(r.RenamePerson("maya", "Maya"))
        self.assertEqual(self.preview(browser), ([], ["Maya"]))

    def test_a_crowd_of_leavers_cannot_keep_a_large_database_scrubbing(self):
        database, scrubs = self.world.database, []
        self.patch(database, "scrub", lambda: scrubs.append(self.world.clock.advance(1)))
        first, *crowd = (self.world.player(f"p{number}") for number in range(20))
        first.post(deleteMe={})
        self.world.settle()
        for each in crowd:
            each.post(deleteMe={})
        self.world.wait(REST_FACTOR - 1)
        self.assertEqual(len(scrubs), 1)
        self.world.wait(2)
        self.assertEqual((len(scrubs), database.moderation.names()), (2, []))


class TraceTests(RenamingTestCase):
    def test_no_file_holds_the_name_wherever_it_was(self):
        quimby = self.win_in_browser(self.web.player("Quimby"))
        self.admin(r.EndSeason("Spring"))
        season = self.data_dir / "leaderboard.season-1.json"
        season.write_text(json.dumps(json.loads(season.read_text()), indent=2))
        (self.data_dir / "game.json.damaged").write_text('[["Quimby", 1, 2], ["ann", 1')
        (self.data_dir / "logs.txt.damaged").write_text("2026-01-01T00:00:00Z: Quimby - WIN")
        quimby.send(tournament={"create": {"title": "Cup of Quimby"}})
        self.admin(r.AddBan("Quimby", seconds=1))
        self.world.wait(2)
        self.admin(r.Remove(["Quimby"]))
        self.assertEqual(self.holding("Quimby"), set())
        self.assertIn('"ann"', (self.data_dir / "game.json.damaged").read_text())

    def test_a_tournaments_room_follows_its_organiser(self):
        olga, *entrants = map(self.world.player, ("Olga", "ann", "bob"))
        olga.send(tournament={"create": {}})
        code = olga.latest("tournament")["id"]
        for each in entrants:
            each.send(tournament={"id": code, "join": {}})
        olga.send(tournament={"id": code, "start": {}})
        while not entrants[0].room:
            self.world.wait(1)
        olga.send(rename={"name": "Olivia"})
        self.assertEqual(entrants[0].room["fixture"]["title"], "Olivia's tournament")
        self.admin(r.Remove(["Olivia"]))
        self.assertEqual(entrants[0].room["fixture"]["title"], "Tournament")
        self.assertEqual(self.holding("Olga") | self.holding("Olivia"), set())

    def test_copies_that_sqlite_leaves_when_it_moves_rows_go_too(self):
        database, rng = self.world.database, Random(1)
        players = {f"Q{rng.randbytes(5).hex()}": rng.randbytes(8).hex() for _ in range(10_000)}
        with database.transaction():
            for name, player in players.items():
                saved = SavedPlayer(player, name + "!" * rng.randrange(9), 0)
                database.accounts.add_player(saved, player)

        def copies():
            self.world.sql("PRAGMA wal_checkpoint(TRUNCATE)")
            return Counter(re.findall("Q[0-9a-f]{10}", self.world.path.read_text("latin-1")))

        # A name is in its row, and in an index.
        copied = {name for name, times in copies().items() if times > 2}
        if not copied:
            raise SkipTest("This SQLite has left no copy.")
        with database.transaction():
            for name in copied:
                database.moderation.rename(players[name], None)
        database.scrub()
        self.assertEqual(set(copies()), set(players) - copied)

    def test_what_an_earlier_release_deleted_goes_with_the_upgrade(self):
        for statement in (
            "PRAGMA secure_delete = OFF",
            "CREATE TABLE old AS SELECT 'Quimby', zeroblob(200000), 'Quimby' AS again",
            "DROP TABLE old",
            "UPDATE renaming SET needs_vacuum = 1",
        ):
            self.world.sql(statement)
        self.world.crash()
        self.world.database.scrub()
        self.assertEqual(self.holding("Quimby"), set())

    def test_a_reader_that_keeps_the_journal_delays_the_end_and_the_operator_hears_it(self):
        self.patch(scrubbing, "WAIT_FOR_READERS_MS", 0)
        self.web.player("Quimby")
        with closing(sqlite3.connect(self.world.path)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM players").fetchall()
            self.assertIn("not finished yet", self.refused(r.Remove(["Quimby"])).message)
        self.assertNotEqual(self.holding("Quimby"), set())
        self.world.wait(RETRY_SECONDS + 1)
        self.assertEqual(self.holding("Quimby"), set())


class FinishingTests(RenamingTestCase):
    def cut_short(self, request, writes):
        """Kill the server after so many jobs of its threads. Tells whether it had answered."""
        thread, disk = self.world.thread, self.rig.disk
        disk.slow = True
        answer = Deferred.fromCoroutine(self.console.serve(request, self))
        answered = []
        answer.addCallback(answered.append)
        while writes and not answered:
            self.world.clock.advance(0.01)
            if disk.waiting or thread.jobs:
                (disk.finish_one if disk.waiting else thread.run_one)()
                writes -= 1
        self.restart()
        return bool(answered)

    def places(self, match):
        return [
            self.names_in(match) - {"bob"},
            set(self.standings("coop")),
            set(self.standings("coop?season=Spring")),
            {entry.split()[1] for entry in self.rig.logged()},
            {each.name for each in self.world.database.attendance.totals()},
        ]

    def test_a_rename_that_is_cut_anywhere_is_whole_or_not_begun_after_the_next_start(self):
        _, _, match = self.win_duel()
        self.win_coop("ann")
        self.admin(r.EndSeason("Spring"))
        self.win_coop("ann")
        name, finished_later = "ann", 0
        for writes in count():
            self.rig.coop.flush()
            answered = self.cut_short(r.RenamePerson(name, f"name{writes}"), writes)
            [now] = self.places(match)[0]
            self.assertEqual(self.places(match), [{now}] * 5)
            self.assertEqual(self.standings("coop"), {now: 1})
            if answered:
                break
            name, finished_later = now, finished_later + (now != name)
        self.assertGreater(finished_later, 5)

    def test_a_removal_that_is_cut_once_it_has_begun_is_finished_at_the_next_start(self):
        _, _, match = self.win_duel()
        self.win_coop("ann")
        self.admin(r.EndSeason("Spring"))
        self.win_coop("ann")
        for writes in count():
            self.assertFalse(self.cut_short(r.Remove(["ann"]), writes))
            if "ann" not in self.names_in(match):
                break
        self.assertEqual(self.places(match), [{ERASED_NAME}, set(), set(), set(), set()])
        self.assertEqual(self.holding("I am ann"), set())

    def test_a_change_by_another_node_comes_first_and_the_plan_is_made_again(self):
        self.win_coop("ann")
        moderation, planned = self.world.database.moderation, []

        async def plan():
            planned.append(set(self.standings_now()))
            if len(planned) == 1:
                moderation.begin_renaming(1, [NameChange(None, ("ann",), "bea")])
            return [NameChange(None, tuple(planned[-1]), "cy")]

        done = Deferred.fromCoroutine(self.world.lobby.renaming.carry_out(plan))
        self.world.settle()
        self.successResultOf(done)
        self.assertEqual((planned, set(self.rig.saved())), ([{"ann"}, {"bea"}], {"cy"}))

    def test_a_late_order_of_a_finished_removal_spares_the_names_next_bearer(self):
        self.win_coop("ann", "bob")
        self.admin(r.Remove(["ann"]))
        self.win_coop("ann")
        self.world.database.moderation.begin_renaming(2, [NameChange(None, ("bob",), None)])
        late = Deferred.fromCoroutine(self.node.obey(o.RenameInCoop("ann", None, None, 1)))
        self.world.settle()
        self.successResultOf(late)
        self.assertIn("ann", self.rig.saved())

    def standings_now(self):
        return [each.name for each in self.rig.coop.leaderboard.standings]
