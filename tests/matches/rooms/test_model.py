"""Any order of joining, leaving, dropping, waiting, moving, crashing and a disk that fills."""

import json
import re
from collections import Counter

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from twisted.trial.unittest import SynchronousTestCase

from battle.matches.rooms.match import Match
from battle.matches.rooms.publisher import MINOR_NEWS_SECONDS
from battle.matches.rooms.views import snapshot
from battle.wire.envelopes import Envelope
from tests.matches.rooms.harness import World, read_both_ways

PLAYERS = 3
who = st.integers(0, PLAYERS - 1)
rules = st.sampled_from(["arctic", "skirmish", "gomoku"])


def whole(match):
    return match and (match.id, match.state, match.log, match.result, match.play.view(None, True))


def timeless(room):
    return re.sub(r'"(snapshot|timeLeftMs|forfeitInMs)": \w+', "", json.dumps(room, sort_keys=True))


class Rooms(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World(turn_seconds=10, idle_room_seconds=100, finished_room_seconds=50)
        self.everyone = [self.world.player(f"player {n}") for n in range(PLAYERS)]
        self.tabs = [[client] for client in self.everyone]
        self.clients = list(self.everyone)
        self.logs_shown = {}
        self.results_shown = {}

    def tab(self, player):
        if not self.tabs[player]:
            self.open_tab(player)
        return self.tabs[player][-1]

    @rule(player=who)
    def open_tab(self, player):
        self.tabs[player].append(self.world.resume(self.everyone[player]))
        self.clients.append(tab := self.tabs[player][-1])
        if tab.room and (match := tab.room.get("match")):
            assert len(match["log"]) >= len(self.logs_shown.get(match["id"], []))
            assert "result" in match or match["id"] not in self.results_shown

    @rule(player=who)
    def drop(self, player):
        while self.tabs[player]:
            self.tabs[player].pop().hang_up()

    @rule(player=who, rules=rules, how=st.sampled_from(["createRoom", "quickMatch", "playBot"]))
    def open_room(self, player, rules, how):
        self.tab(player).send(**{how: {"rules": rules}})

    @initialize(rules=rules)
    def begin_with_a_match(self, rules):
        self.pair_up(0, rules)

    @rule(player=who, rules=rules)
    def pair_up(self, player, rules):
        for each in (player, (player + 1) % PLAYERS):
            self.tab(each).send(quickMatch={"rules": rules})

    @rule(player=who, other=who, how=st.sampled_from(["joinRoom", "watchRoom"]))
    def enter(self, player, other, how):
        if room := self.tab(other).room:
            self.tab(player).send(**{how: {"code": room["code"]}})

    @rule(
        players=st.lists(who, min_size=1, max_size=3),
        request=st.sampled_from(
            ["leave", "ready", "rematch", "resign", "mute", "watchLobby", "removeGuest"]
        ),
        settle=st.booleans(),
    )
    def ask(self, players, request, settle):
        """Unsettled, it races with whatever comes next, which may be a crash."""
        for client in [self.tab(player) for player in players]:
            client.post(**{request: {}})
        if settle:
            self.world.settle()

    @rule(player=who, text=st.sampled_from("ab"))
    def talk(self, player, text):
        self.tab(player).send(say={"text": text})
        self.tab(player).send(rename={"name": text})

    @rule(rounds=st.sampled_from([1, 7]))
    def play(self, rounds):
        for _ in range(rounds):
            for client in [tabs[-1] for tabs in self.tabs if tabs]:
                for reply in client.send(suggest={}):
                    if "suggestion" in reply:
                        client.send(move=reply["suggestion"])
            self.world.wait(0.5)

    @rule(seconds=st.sampled_from([1, 11, 31, 130]))
    def wait(self, seconds):
        self.world.wait(seconds)

    @rule(full=st.booleans())
    def fill_disk(self, full):
        self.world.fill_disk(full)

    @rule(resigning=st.none() | who, settle=st.booleans(), returning=st.sets(who))
    def crash(self, resigning, settle, returning):
        if resigning is not None:
            self.ask([resigning], "resign", settle)
        self.nothing_that_was_shown_is_ever_taken_back()
        self.world.crash(down_for=5)
        self.tabs = [[] for _ in self.tabs]
        for player in sorted(returning):
            self.open_tab(player)

    @invariant()
    def nothing_that_was_shown_is_ever_taken_back(self):
        for client in self.clients:
            assert "server_error" not in [
                each.get("error", {}).get("code") for each in client.heard
            ]
            if client.room and (match := client.room.get("match")):
                longest = self.logs_shown.setdefault(match["id"], match["log"])
                shorter, longer = sorted((longest, match["log"]), key=len)
                assert longer[: len(shorter)] == shorter
                self.logs_shown[match["id"]] = longer
                if result := match.get("result"):
                    assert self.results_shown.setdefault(match["id"], result) == result
        saved = self.world.sql("SELECT id FROM matches")
        assert self.results_shown.keys() <= {match for (match,) in saved}

    @invariant()
    def a_player_has_one_seat_at_most(self):
        lobby = self.world.lobby
        rooms = lobby.directory.rooms.values()
        seated = [(player, room) for room in rooms for player in room.people]
        assert dict(seated) == {
            each: lobby.directory.room_of(each) for each in lobby.directory.seated
        }
        assert len(dict(seated)) == len(seated)

    @rule()
    def folding_the_log_gives_the_live_state_and_so_do_the_views(self):
        world = self.world
        world.wait(MINOR_NEWS_SECONDS)
        if world.store.failing:
            return
        world.sql("BEGIN")
        saved_rooms = world.store.rooms.claim_rooms()
        world.sql("ROLLBACK")
        assert [saved.code for saved in saved_rooms] == list(world.lobby.directory.rooms)
        for saved in saved_rooms:
            live = world.lobby.rooms.hosts[saved.code].room
            assert saved.state == live.saved_state()
            assert whole(saved.match and Match(live.game, saved.match)) == whole(live.match)
        for client in (tab for tabs in self.tabs for tab in tabs if tab.room):
            live = world.lobby.rooms.hosts[client.code].room
            fresh = read_both_ways(
                Envelope(snapshot(live, client.room.get("you"), world.clock.seconds()))
            )["room"]
            assert timeless(client.room) == timeless(fresh)

    @invariant()
    def no_view_holds_a_secret(self):
        for client in self.clients:
            if not client.room:
                continue
            you, match = client.room.get("you"), client.room.get("match", {})
            assert you is not None or client.room["chat"] == []
            assert not any(each.token in str(client.room) for each in self.everyone)
            if "duel" in match and "result" not in match:
                for owner, waters in enumerate(match["duel"]["waters"]):
                    for shot, known in zip(waters["shots"], waters["contents"], strict=True):
                        if known == "*" or (known != "." and owner != you):
                            assert shot in "#^*"

    def teardown(self):
        try:
            self.world.fill_disk(False)
            self.world.wait(2)
            self.folding_the_log_gives_the_live_state_and_so_do_the_views()
            self.check_that_everything_ends()
            self.check_the_records()
        finally:
            self.world.close()

    def check_that_everything_ends(self):
        """Whether or not the players stay connected."""
        world = self.world
        world.wait(400)
        assert world.lobby.directory.rooms == world.lobby.rooms.hosts == {}
        for player in range(PLAYERS):
            self.drop(player)
        assert world.lobby.connections.players == {}
        assert len(world.clock.getDelayedCalls()) == 1, "only the hourly sweep is due"
        unfinished = "SELECT code FROM rooms"
        assert world.sql(unfinished).fetchall() == []

    def check_the_records(self):
        stored = {}
        for player in range(PLAYERS):
            profile = self.tab(player).send(getProfile={})[0]["profile"]
            stored |= {match["id"]: match["result"] for match in profile["matches"]}
            counted = [match for match in profile["matches"] if match["result"]["counted"]]
            won = Counter(match["result"]["winner"] == match["you"] for match in counted)
            assert sum(record["wins"] for record in profile["records"]) == won[True]
            assert sum(record["losses"] for record in profile["records"]) == won[False]
        assert self.logs_shown.keys() <= stored.keys()
        assert all(stored[match] == result for match, result in self.results_shown.items())


class ModelTests(SynchronousTestCase):
    def test_no_room_is_stuck_no_timer_leaks_and_no_result_counts_twice(self):
        run_state_machine_as_test(
            Rooms,
            settings=settings(
                max_examples=40,
                stateful_step_count=20,
                derandomize=True,
                database=None,
                deadline=None,
                suppress_health_check=list(HealthCheck),
            ),
        )
