"""Rated matches, quick match by rating, declared bots and a room's own clock."""

from math import sqrt

from battle.common.clock import DAY
from battle.matches.matchmaking.partners import REACHES, WIDENING_SECONDS
from battle.matches.rooms.transitions import OUTSTAYED_SECONDS
from tests.matches.rooms.harness import RoomsTestCase, trade_misses
from tests.web.rooms_rig import Web

GOMOKU = {"rules": "gomoku"}
BETWEEN_NEWCOMERS = 162


def stone(client, row, column):
    client.send(move={"state": client.match["state"], "stone": {"row": row, "column": column}})


def beat(winner, loser):
    """By resignation, after a stone each."""
    for column, client in enumerate(sorted((winner, loser), key=lambda each: not each.to_move)):
        stone(client, 7, column)
    loser.send(resign={})


def rematch(*clients):
    for client in clients:
        client.send(rematch={})


def rated(client):
    return client.match["result"]["rating"]


def change(client):
    return rated(client)["changes"][client.seat]["change"]


def ratings(client):
    profile = client.send(getProfile={})[0]["profile"]
    return {each["game"]: (each["rating"]["value"], each["matches"]) for each in profile["ratings"]}


class RatedMatchTests(RoomsTestCase):
    def test_the_first_view_of_the_result_has_the_change_and_a_rematch_the_new_ratings(self):
        winner, loser = self.world.pair("gomoku")
        eve = self.world.spectator(winner.code)
        beat(winner, loser)
        for client in (winner, loser, eve):
            (room,) = [
                each["room"]
                for each in client.heard
                if each.get("room", {}).get("phase") == "FINISHED"
            ]
            self.assertEqual(
                room["match"]["result"]["rating"]["changes"][loser.seat],
                {"rating": {"value": 1338, "provisional": True}, "change": -BETWEEN_NEWCOMERS},
            )
        self.assertEqual(winner.latest("profile")["ratings"][0]["history"][0]["value"], 1662)
        replay = Web(self, self.world).get(f"/api/matches/{winner.match['id']}").json()
        self.assertEqual(replay["result"]["rating"], rated(winner))
        rematch(winner, loser)
        self.assertEqual(eve.room["terms"]["badges"][winner.seat]["rating"]["value"], 1662)

    def test_a_kill_before_or_after_the_commit_changes_the_rating_once(self):
        winner, loser = self.world.battle()
        trade_misses(winner, loser, 1)
        loser.post(resign={})
        self.world.crash()
        winner, loser = map(self.world.resume, (winner, loser))
        self.assertEqual((ratings(winner), winner.room["phase"]), ({}, "PLAYING"))
        loser.send(resign={})
        self.world.crash()
        winner = self.world.resume(winner)
        self.assertEqual(change(winner), BETWEEN_NEWCOMERS)
        self.assertEqual(ratings(winner), {"battleship": (1662, 1)})

    def test_a_commit_that_is_tried_again_changes_the_rating_once(self):
        winner, loser = self.world.battle()
        trade_misses(winner, loser, 1)
        self.world.fill_disk()
        loser.send(resign={})
        self.world.wait(3)
        self.assertNotIn("result", winner.match)
        self.world.fill_disk(False)
        self.world.wait(2)
        self.assertEqual(change(winner), BETWEEN_NEWCOMERS)
        self.assertEqual(ratings(winner), {"battleship": (1662, 1)})

    def test_no_way_of_going_saves_a_rating(self):
        def outstay(stayer, leaver):
            leaver.hang_up()
            self.world.wait(OUTSTAYED_SECONDS)
            stayer.hang_up()

        for go in (
            lambda _, leaver: leaver.send(leave={}),
            lambda _, leaver: leaver.hang_up(),
            outstay,
        ):
            stayer, leaver = self.world.battle()
            trade_misses(stayer, leaver, 1)
            go(stayer, leaver)
            self.world.wait(31)
            self.assertEqual(ratings(self.world.resume(leaver)), {"battleship": (1338, 1)})

    def test_two_who_lose_the_network_together_keep_their_ratings(self):
        pair = self.world.battle()
        trade_misses(*pair, 1)
        for client in pair:
            client.hang_up()
            self.world.wait(OUTSTAYED_SECONDS - 1)
        self.world.wait(30)
        back = self.world.resume(pair[0])
        self.assertEqual((rated(back)["unrated"], ratings(back)), ("aborted", {}))

    def test_a_match_is_aborted_before_its_second_move(self):
        first, second = self.world.battle()
        first.miss(second)
        second.send(resign={})
        self.assertEqual((rated(first)["unrated"], ratings(first)), ("aborted", {}))

    def test_a_pairs_fourth_match_of_a_day_is_marked_from_its_start(self):
        pair, marks = self.world.pair("gomoku"), []
        for _ in range(4):
            beat(*pair)
            marks.append((pair[0].room["terms"]["rated"], rated(pair[0])["lastToday"]))
            rematch(*pair)
        self.assertEqual(marks, [(True, False), (True, False), (True, True), (False, True)])
        pair[0].send(resign={})
        for client in pair:
            client.send(quickMatch=GOMOKU)
        self.assertFalse(pair[0].room["terms"]["rated"])
        beat(*pair)
        self.assertEqual(
            (rated(pair[0])["unrated"], ratings(pair[0])["gomoku"][1]), ("pair_limit", 3)
        )
        self.world.date_error += DAY
        rematch(*pair)
        beat(*pair)
        self.assertGreater(change(pair[0]), 0)

    def test_rooms_entered_by_code_and_built_in_bots_are_not_rated(self):
        for opening in ("createRoom", "quickMatch"):
            host, guest = self.world.player(), self.world.player("bob")
            host.send(**{opening: GOMOKU})
            guest.send(joinRoom={"code": host.code})
            beat(host, guest)
            self.assertNotIn("rating", host.match["result"])
        host.send(playBot=GOMOKU)
        self.assertEqual((host.room["terms"]["rated"], ratings(host)), (False, {}))

    def test_the_table_is_served_once_somebody_is_no_longer_provisional(self):
        web, champion = Web(self, self.world), self.world.player("champion")
        path = "/api/leaderboards/gomoku?by=Rating"
        for _ in range(5):
            self.assertEqual(web.get(path).json(), {"entries": []})
            other = self.world.player()
            for client in (champion, other):
                client.send(quickMatch=GOMOKU)
            beat(champion, other)
            other.hang_up()
        (entry,) = web.get(path).json()["entries"]
        self.assertEqual(
            rated(champion)["changes"][champion.seat]["rating"],
            {"value": entry["rating"], "provisional": False},
        )
        self.assertEqual((entry["name"], entry["matches"]), ("champion", 5))
        self.assertEqual(web.get(f"{path}&ladder=bots").json(), {"entries": []})
        for wrong in ("gomoku?by=luck", "gomoku?by=rating&ladder=cats", "coop?by=rating"):
            self.assertEqual(web.get(f"/api/leaderboards/{wrong}").status, 400)

    def test_a_deviation_grows_while_its_player_is_idle(self):
        web, champion = Web(self, self.world), self.world.player("champion")
        for _ in range(5):
            other = self.world.player()
            for client in (champion, other):
                client.send(quickMatch=GOMOKU)
            beat(champion, other)
            other.hang_up()

        def deviation():
            (entry,) = web.get("/api/leaderboards/gomoku?by=rating").json()["entries"]
            (own,) = champion.send(getProfile={})[0]["profile"]["ratings"]
            self.assertEqual(own["deviation"], entry["deviation"])
            return entry["deviation"]

        fresh = deviation()
        self.world.clock.advance(300 * DAY)
        self.world.settle()
        idle = sqrt(fresh**2 + 300 * (0.06 * 173.7178) ** 2)
        self.assertApproximates(deviation(), idle, 1)
        # The next match starts from that deviation too, so it takes away only a part of the growth.
        other = self.world.player()
        for client in (champion, other):
            client.send(quickMatch=GOMOKU)
        beat(champion, other)
        self.assertTrue(fresh < deviation() < idle)


class QuickMatchTests(RoomsTestCase):
    def seek(self, rating):
        client = self.world.player(str(rating))
        row = (client.session.player.id, rating)
        self.world.sql(
            "INSERT INTO season_ratings VALUES (?, 0, 'gomoku', 0, 1, ?, 80, 0.06, 9, 0)", row
        )
        client.send(quickMatch=GOMOKU)
        return client

    def test_two_alone_start_at_once_however_far_apart(self):
        self.world.player("idle")
        self.world.pair("classic")
        self.seek(900)
        self.assertEqual(self.seek(2400).room["phase"], "PLAYING")

    def test_among_others_the_nearest_is_chosen(self):
        self.world.pair("gomoku")
        for rating in (1000, 1400, 1600):
            self.seek(rating)
        self.assertEqual(self.seek(1520).opponent["name"], "1600")

    def test_the_reach_widens_each_second_until_anybody_will_do(self):
        self.world.pair("gomoku")
        for seconds, gap in enumerate((*REACHES[:-1], 2000)):
            waiting, seeker = self.seek(1000), self.seek(1000 + gap)
            if seconds:
                self.world.wait(seconds * WIDENING_SECONDS - 0.2)
                self.assertEqual(seeker.room["phase"], "WAITING")
                self.world.wait(0.2)
            self.assertEqual((seeker.room["phase"], seeker.code), ("PLAYING", waiting.code))

    def test_whoever_gives_up_or_goes_meanwhile_is_not_paired(self):
        self.world.pair("gomoku")
        waiting = self.seek(1000)
        self.seek(2000).send(leave={})
        self.seek(3000).hang_up()
        self.world.wait(5)
        self.assertEqual(waiting.room["phase"], "WAITING")


class DeclaredBotTests(RoomsTestCase):
    def test_a_declaration_is_for_good_and_shows_as_a_badge(self):
        script = self.world.player()
        self.world.player(token=script.token, bot=True)
        self.assertTrue(script.send(getProfile={})[0]["profile"]["declaredBot"])
        self.world.crash()
        again = self.world.player(token=script.token, bot=False)
        self.assertTrue(again.latest("welcome")["declaredBot"])
        again.send(createRoom={})
        (listed,) = again.send(watchLobby={})[0]["lobby"]["rooms"]
        self.assertTrue(listed["terms"]["badges"][0]["declaredBot"])

    def test_quick_match_mixes_the_kinds_only_if_both_ask_and_then_is_unrated(self):
        for person_asks, bot_asks in ((False, True), (True, False), (True, True)):
            person, bot = self.world.player(), self.world.player("script", bot=True)
            person.send(quickMatch=GOMOKU | {"mixed": person_asks})
            bot.send(quickMatch=GOMOKU | {"mixed": bot_asks})
            self.assertEqual(person.code == bot.code, person_asks and bot_asks)
            if person.code != bot.code:
                for client in (person, bot):
                    client.send(leave={})
        self.assertFalse(person.room["terms"]["rated"])
        beat(person, bot)
        self.assertEqual((rated(person)["unrated"], ratings(person)), ("mixed", {}))

    def test_two_bots_are_rated(self):
        bots = [self.world.player(name, bot=True) for name in "xy"]
        for bot in bots:
            bot.send(quickMatch=GOMOKU)
        beat(*bots)
        self.assertEqual(change(bots[0]), BETWEEN_NEWCOMERS)

    def test_a_bot_enters_a_persons_room_only_if_let_in(self):
        for room, welcome in (({}, False), ({"mixed": True}, True), ({"password": "x"}, True)):
            host, bot = self.world.player(), self.world.player("script", bot=True)
            host.send(createRoom=room)
            (reply,) = bot.send(joinRoom={"code": host.code, "password": "x"})
            self.assertEqual(reply.get("error", {}).get("code"), None if welcome else "people_only")

    def test_a_win_against_one_counts_as_against_bots(self):
        bot, person = self.world.player("script", bot=True), self.world.player()
        bot.send(createRoom={"rules": "classic"})
        person.send(joinRoom={"code": bot.code})
        for client in (bot, person):
            client.send(ready={})
        for client in (bot, person):
            client.play_suggestion()
        trade_misses(*sorted((bot, person), key=lambda each: not each.to_move), 5)
        bot.send(resign={})
        (record,) = person.latest("profile")["records"]
        self.assertEqual((record["againstBots"], record["wins"]), (True, 1))


class OwnClockTests(RoomsTestCase):
    def test_a_room_keeps_its_clock_through_a_restart_and_a_rematch(self):
        host, guest = self.world.player(), self.world.player("bob")
        host.send(createRoom=GOMOKU | {"turnSeconds": 600})
        self.world.crash()
        host, guest = map(self.world.resume, (host, guest))
        guest.send(joinRoom={"code": host.code})
        self.world.wait(599)
        self.assertEqual((host.room["terms"]["turnSeconds"], host.room["phase"]), (600, "PLAYING"))
        self.world.wait(2)
        self.assertEqual(host.match["result"]["reason"], "timeout")
        rematch(host, guest)
        self.assertEqual(host.match["timeAllowedMs"], 600_000)

    def test_it_is_five_to_six_hundred_seconds(self):
        ann = self.world.player()
        for kind in ("createRoom", "playBot"):
            for seconds in (0, 4, 601):
                self.assertEqual(
                    ann.refusal(**{kind: {"turnSeconds": seconds}}), "bad_turn_seconds"
                )
        ann.send(playBot=GOMOKU | {"turnSeconds": 5})
        self.assertEqual(ann.match["timeAllowedMs"], 5000)
