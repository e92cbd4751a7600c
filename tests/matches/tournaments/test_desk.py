from battle.common.clock import DAY, HOUR
from battle.matches.tournaments import feed, limits
from battle.matches.tournaments.reader import KEPT_SECONDS
from tests.matches.tournaments.rig import MOMENT, TournamentTestCase, ask, create, playing, refused


class CreatingTests(TournamentTestCase):
    def test_everything_has_a_default(self):
        shown = ask(self.world.player(), "", create={})
        self.assertEqual(
            [shown[key] for key in ("title", "rules", "turnSeconds", "system", "breakSeconds")],
            ["ann's tournament", "arctic", 30, "swiss", 10],
        )
        self.assertEqual((shown["phase"], shown["yours"], "you" in shown), ("open", True, False))

    def test_it_is_read_as_people_type_it(self):
        ann = self.world.player()
        code = create(ann, title=" Cup\r\n", system=" Round Robin", openTo="BOTH ")
        shown = ask(ann, f" {code[:3]} {code[3:]}".lower(), watch={})
        self.assertEqual(
            (shown["title"], shown["system"], shown["openTo"]), ("Cup", "round-robin", "both")
        )

    def test_bad_plans_are_refused(self):
        ann = self.world.player()
        for plan, code in (
            ({"system": "knockout"}, "bad_tournament"),
            ({"openTo": "cats"}, "bad_tournament"),
            ({"rounds": limits.MAX_SWISS_ROUNDS + 1}, "bad_tournament"),
            ({"rounds": 3, "system": "round-robin"}, "bad_tournament"),
            ({"breakSeconds": limits.MAX_BREAK_SECONDS + 1}, "bad_tournament"),
            ({"title": "a\x1b[2J"}, "bad_name"),
            ({"rules": "chess"}, "unknown_rules"),
            ({"turnSeconds": 4}, "bad_turn_seconds"),
        ):
            self.assertEqual(refused(ann, "", create=plan), code)
        (reply,) = ann.send(tournament={"create": {"title": "a" * 33}})
        self.assertIn("The title is too long", reply["error"]["message"])
        self.assertEqual(refused(ann, "NOSUCH", join={}), "not_found")
        self.assertEqual(refused(ann, "", watch={}), "not_found")

    def test_an_organiser_an_address_and_the_server_have_their_shares(self):
        self.patch(limits, "NEW_PER_ADDRESS", 1)
        self.patch(limits, "MAX_UNFINISHED_PER_ORGANISER", 1)
        self.patch(limits, "MAX_UNFINISHED", 2)
        world = self.make_world()
        ann, bob, cat = world.player(), world.player("bob", "here"), world.player("cat", "here")
        first, _ = create(ann), create(bob)
        self.assertEqual(refused(ann, "", create={}), "too_many_tournaments")
        self.assertEqual(refused(cat, "", create={}), "too_many_tournaments")
        self.assertEqual(refused(world.player(), "", create={}), "server_full")
        ask(ann, first, cancel={})
        self.assertNotEqual(create(ann), first)

    def test_a_flood_of_requests_is_refused(self):
        ann = self.world.player()
        code = create(ann)
        replies = [ann.send(tournament={"id": code})[0] for _ in range(limits.REQUESTS)]
        self.assertEqual(replies[-1]["error"]["code"], "too_fast")


class EnteringTests(TournamentTestCase):
    def test_joining_twice_and_withdrawing_before_the_start(self):
        one, two = self.open(2)
        self.assertEqual(ask(one, self.code, join={})["you"], 1)
        self.assertEqual(ask(self.world.resume(one), "", watch={})["id"], self.code)
        self.assertNotIn("you", ask(two, self.code, withdraw={}))
        self.assertEqual(refused(self.organiser, self.code, start={}), "too_few_players")

    def test_people_and_bots_enter_only_what_is_for_them(self):
        for open_to, expected in (("people", [1, 0]), ("bots", [0, 1]), ("both", [1, 1])):
            person, bot = self.world.player(), self.world.connect()
            bot.send(hello={"name": "hal", "bot": True})
            code = create(person, openTo=open_to)
            for client, welcome in zip((person, bot), expected, strict=True):
                if welcome:
                    entrant = ask(client, code, join={})["standings"][-1]
                    self.assertEqual(entrant["bot"], client is bot)
                else:
                    self.assertEqual(refused(client, code, join={}), "not_eligible")

    def test_a_player_is_in_one_at_a_time(self):
        (one,) = self.open(1)
        other = create(self.organiser)
        self.assertEqual(refused(one, other, join={}), "already_entered")
        ask(one, self.code, withdraw={})
        self.assertEqual(ask(one, other, join={})["you"], 1)

    def test_one_request_withdraws_and_joins_or_does_neither(self):
        one, *_ = self.begin(3, title="Old", breakSeconds=60)
        for_bots, other = create(self.organiser, openTo="bots"), create(self.organiser)
        (reply,) = one.send(tournament={"id": other, "join": {}})
        self.assertIn(f"Old ({self.code})", reply["error"]["message"])
        self.assertEqual(refused(one, for_bots, withdrawAndJoin={}), "not_eligible")
        ask(self.organiser, self.code, watch={})
        self.assertEqual(self.column("status")[0], "in")
        for _ in range(2):
            self.assertEqual(ask(one, other, withdrawAndJoin={})["you"], 1)
        self.world.wait(MOMENT)
        self.assertEqual(self.column("status")[0], "withdrawn")

    def test_namesakes_are_numbered(self):
        self.open(1)
        for name in ("Sam", "sam", "Sam (#2)"):
            self.enter(name)
        self.world.wait(MOMENT)
        self.assertEqual(self.column("name"), ["1", "Sam (#2)", "sam (#3)", "Sam (#2) (#4)"])

    def test_the_last_place_goes_to_one_of_two_who_ask_at_once(self):
        self.patch(limits, "MAX_ENTRANTS", {"swiss": 2})
        self.open(1)
        ann, bob = self.world.player(), self.world.player()
        ann.post(tournament={"id": self.code, "join": {}})
        self.assertEqual(refused(bob, self.code, join={}), "tournament_full")
        self.assertFalse(ann.latest("tournament")["joinable"])

    def test_only_the_organiser_runs_it(self):
        one, _ = self.open(2)
        for request in (
            {"start": {}},
            {"remove": 2},
            {"cancel": {}},
            {"finish": {}},
            {"skipBreak": {}},
        ):
            self.assertEqual(refused(one, self.code, **request), "not_organiser")

    def test_somebody_removed_cannot_return(self):
        self.patch(limits, "MAX_BARRED", 1)
        one, two, *_ = self.open(4)
        ask(self.organiser, self.code, remove=1)
        self.assertEqual(refused(self.organiser, self.code, remove=1), "no_such_entrant")
        self.assertEqual(refused(self.organiser, self.code, remove=2), "too_many_removed")
        self.start()
        ask(self.organiser, self.code, remove=2)
        ask(two, self.code, withdraw={})
        self.assertEqual(self.column("status"), ["removed", "in", "in"])
        for client in (one, two):
            self.assertEqual(refused(client, self.code, join={}), "removed")
            self.assertTrue(ask(client, self.code, watch={})["removed"])

    def test_a_round_robin_and_a_last_round_take_no_latecomer(self):
        for plan in ({"system": "round-robin"}, {"rounds": 1}):
            self.begin(3, **plan)
            self.assertEqual(refused(self.world.player(), self.code, join={}), "wrong_phase")


class EndingTests(TournamentTestCase):
    def test_cancelling_lets_games_finish_and_begins_no_more(self):
        self.begin(4)
        ask(self.organiser, self.code, cancel={})
        self.finish_round()
        self.assertEqual((self.shown["phase"], self.column("results")), ("cancelled", [*"1100"]))
        self.assertFalse(any(map(playing, self.players)))
        self.assertEqual(refused(self.organiser, self.code, start={}), "wrong_phase")
        self.assertEqual(ask(self.players[0], self.code, join={})["phase"], "cancelled")

    def test_the_operator_lists_cancels_and_erases(self):
        self.begin(2, title="Rude", breakSeconds=60)
        desk = self.world.lobby.tournaments
        (listed,) = self.answer(desk.unfinished())
        self.assertEqual((listed["title"], listed["entrants"]), ("Rude", 2))
        self.answer(desk.cancel(self.code.lower()))
        self.answer(desk.cancel(self.code, erase=True))
        self.world.wait(61)
        self.assertEqual(
            (self.shown["phase"], self.shown["title"], self.shown["games"]),
            ("cancelled", "olga's tournament", []),
        )
        self.assertEqual(self.answer(desk.unfinished()), [])

    def test_one_is_cancelled_when_its_organiser_is_deleted_before_the_start(self):
        (one,) = self.open(1)
        self.organiser.send(deleteMe={})
        self.world.wait(KEPT_SECONDS + MOMENT)
        self.assertEqual(one.latest("tournament")["phase"], "cancelled")
        self.assertEqual(ask(one, create(one), join={})["you"], 1)

    def test_a_profile_lists_its_players_own_and_names_a_matchs_tournament(self):
        _, two = self.begin(2, title="Cup")
        self.finish_round()
        later = create(two)
        profile = two.send(getProfile={})[0]["profile"]
        listed = [(t["id"], t["phase"], t["yours"], t["rank"]) for t in profile["tournaments"]]
        self.assertEqual(listed, [(later, "open", True, 0), (self.code, "finished", False, 2)])
        fixture = {"tournament": self.code, "title": "Cup", "round": 1, "board": 1}
        self.assertEqual(profile["matches"][0]["fixture"], fixture)

    def test_unstarted_ones_expire_and_ended_ones_last_as_long_as_replays(self):
        self.open(0)
        ask(self.organiser, ended := create(self.organiser), cancel={})
        for days, expected in ((6, {self.code, ended}), (2, {ended}), (83, set())):
            self.world.crash()
            self.world.clock.advance(days * DAY)
            self.world.wait(HOUR)
            kept = {code for (code,) in self.world.sql("SELECT id FROM tournaments")}
            self.assertEqual(kept, expected)


class FeedTests(TournamentTestCase):
    def test_followers_hear_of_changes_and_of_nothing_else(self):
        one, two = self.open(2)
        two.send(tournament={"watch": {"off": True}})
        one.send(rename={"name": "uno"})
        one.hang_up()
        self.world.wait(KEPT_SECONDS + MOMENT)
        self.assertEqual((self.column("name"), self.column("away")), (["uno", "2"], [True, False]))
        self.assertEqual(two.latest("tournament")["standings"][0]["name"], "1")
        heard = len(self.organiser.heard)
        self.world.wait(3 * KEPT_SECONDS)
        self.assertEqual(len(self.organiser.heard), heard)

    def test_many_followers_take_turns_after_the_organiser(self):
        self.open(3)
        self.world.wait(MOMENT)
        self.patch(feed, "REFRESH_ROWS", 1)
        ask(self.organiser, self.code, watch={})
        self.enter("4")
        followers = [self.organiser, *self.players]
        for told in range(1, 5):
            self.world.wait(feed.REFRESH_SECONDS)
            sizes = [len(each.latest("tournament")["standings"]) for each in followers]
            self.assertEqual((sizes[0], sizes.count(4)), (4, told))
