"""One lobby on several nodes, on a fake clock: its races, its limits and its lost messages."""

from random import Random

import pytest
from msgspec.structs import replace
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.database.interfaces import FIRST_EPOCH
from battle.matches.lobby.lobby import REMARKS
from battle.matches.matchmaking.connections import MAX_CONNECTIONS_PER_PLAYER
from tests.live.test_tournament import next_stone
from tests.matches.rooms.contracts import DirectoryContract, RoomLinkContract

pytest.importorskip("psycopg", reason="needs the drivers (pip install -e '.[cluster]')")
pytest.importorskip("txredisapi", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.matches.cluster.owners import Listed
from battle.matches.cluster.relay import PATIENCE_SECONDS
from tests.cluster.world import Nodes


def errors(*clients):
    return [each["error"]["code"] for client in clients for each in client.heard if "error" in each]


class OnSeveralNodes(SynchronousTestCase):
    @pytest.fixture(autouse=True)
    def _database(self, database_url):
        self.url = database_url

    def setUp(self):
        self.world = Nodes(self.url, turn_seconds=5, away_seconds=5)
        self.addCleanup(self.world.close)
        self.lobbies, self.bus = self.world.lobbies, self.world.bus

    def player_in(self, index):
        return self.world.on(index).player()

    def lose_everything(self):
        self.bus.delay, self.bus.fault = lambda _: None, "it is away"

    def mend(self):
        self.bus.delay, self.bus.fault = self.bus.at_once, ""
        self.world.wait(2)

    def gomoku(self):
        """Its room is on node 0, like its first player. The second is on node 1."""
        ann, bob = self.player_in(0), self.player_in(1)
        for client in (ann, bob):
            client.send(quickMatch={"rules": "gomoku"})
        return ann, bob


class DirectoryTests(DirectoryContract, OnSeveralNodes):
    pass


class RoomLinkTests(RoomLinkContract, OnSeveralNodes):
    pass


class RaceTests(OnSeveralNodes):
    def test_everybody_who_asks_for_a_quick_match_at_one_moment_is_paired(self):
        clients = [self.world.player(f"p{number}") for number in range(30)]
        for client in clients:
            client.post(quickMatch={"rules": "gomoku"})
        self.world.wait(3)
        self.assertEqual({client.room["phase"] for client in clients}, {"PLAYING"})
        self.assertEqual([len(lobby.directory.rooms) for lobby in self.lobbies], [15] * 3)
        self.assertEqual(errors(*clients), [])

    def test_two_tabs_cannot_take_two_seats(self):
        ann, bob = self.player_in(0), self.player_in(2)
        tab = self.world.on(1).resume(ann)
        bob.send(createRoom={})
        ann.post(createRoom={})
        tab.post(joinRoom={"code": bob.code})
        self.world.wait(0.2)
        self.assertEqual(errors(ann, tab), ["already_seated"])
        self.assertEqual(ann.room, tab.room)

    def test_a_refused_guest_is_free_at_once(self):
        host, *guests = map(self.player_in, range(3))
        host.send(createRoom={})
        for guest in guests:
            guest.post(joinRoom={"code": host.code})
        self.world.settle()
        (late,) = (guest for guest in guests if errors(guest) == ["room_full"])
        self.assertEqual(late.send(createRoom={})[0]["room"]["you"], 0)

    def test_a_client_that_is_quicker_than_the_bus_finds_its_room(self):
        ann, bob = self.player_in(0), self.player_in(1)
        self.bus.delay = lambda _: 0.3
        ann.send(createRoom={})
        bob.post(joinRoom={"code": ann.code})
        tab = self.world.on(2).resume(ann)
        self.world.wait(2)
        self.assertEqual((bob.code, tab.latest("welcome")["seated"]), (ann.code, True))

    def test_every_spectator_on_the_rooms_node_gets_a_snapshot_first(self):
        ann, _ = self.gomoku()
        for _ in range(2):
            self.world.wait(1)
            first = self.player_in(0).send(watchRoom={"code": ann.code})[0]
            self.assertTrue(first["room"]["snapshot"])

    def test_a_player_who_changes_rooms_during_a_hello_is_welcomed_to_the_new_one(self):
        ann = self.player_in(0)
        ann.send(createRoom={})
        self.bus.delay = lambda payload: None if b"Arrive" in payload else 0.001
        tab = self.world.on(1).resume(ann)
        ann.send(leave={})
        ann.send(createRoom={})
        self.mend()
        self.assertEqual((tab.latest("welcome")["seated"], tab.code), (True, ann.code))

    def test_a_tab_welcomed_without_its_room_gets_a_snapshot_before_any_update(self):
        ann, bob = self.gomoku()
        unaware = self.patch(self.lobbies[1].directory, "room_of", lambda _: None)
        tab = self.world.on(1).resume(bob)
        unaware.restore()
        self.assertFalse(tab.latest("welcome")["seated"])
        for line in ("one", "two"):
            ann.send(say={"text": line})
            self.world.wait(1)
        views = [each["room"] for each in tab.heard if "room" in each]
        self.assertEqual([view["snapshot"] for view in views], [True, False])
        self.assertEqual(tab.room["chat"], bob.room["chat"])


class PlayerTests(OnSeveralNodes):
    def test_a_player_is_away_only_when_their_last_tab_anywhere_has_gone(self):
        ann, bob = self.gomoku()
        tab = self.world.on(2).resume(bob)
        self.assertEqual([len(lobby.connections.online) for lobby in self.lobbies], [2] * 3)
        bob.hang_up()
        self.assertFalse(ann.opponent["away"])
        tab.hang_up()
        self.assertTrue(ann.opponent["away"])

    def test_a_new_name_or_a_declaration_reaches_every_tab(self):
        ann = self.player_in(0)
        self.world.on(1).player(token=ann.token, bot=True).send(rename={"name": "anna"})
        (profile,) = (each["profile"] for each in ann.heard if "profile" in each)
        self.assertEqual((profile["name"], profile["declaredBot"]), ("anna", True))

    def test_limits_on_a_player_count_all_nodes(self):
        ann = self.player_in(0)
        ann.send(createRoom={})
        tabs = [self.world.resume(ann) for _ in range(MAX_CONNECTIONS_PER_PLAYER)]
        self.assertEqual(errors(*tabs), ["too_many_connections"])
        for tab in tabs[: REMARKS + 1]:
            tab.send(say={"text": "hi"})
        self.assertEqual((len(ann.room["chat"]), errors(tabs[REMARKS])), (REMARKS, ["too_fast"]))

    def test_a_device_that_is_removed_while_its_hello_waits_for_a_room_is_dismissed(self):
        for removal in ("revokeDevice", "deleteMe"):
            ann, _ = self.gomoku()
            code = ann.send(newRecoveryCode={})[0]["recoveryCode"]["code"]
            phone = self.world.on(0).player(code=code)
            self.bus.delay = lambda payload: 0.5 if b"arrive" in payload.lower() else 0.001
            late = self.world.on(2).resume(phone)
            device = {"id": phone.latest("welcome")["device"]}
            ann.send(**{removal: device if removal == "revokeDevice" else {}})
            self.assertEqual((phone.dropped, late.heard), (True, []))
            self.mend()
            self.assertEqual((late.dropped, errors(late)), (True, ["revoked"]))

    def test_spectators_of_a_node_that_has_gone_are_not_counted(self):
        ann, _ = self.gomoku()
        for index in (1, 2, 2):
            self.player_in(index).send(watchRoom={"code": ann.code})
        self.world.wait(1)
        self.assertEqual(ann.room["spectators"], 3)
        self.lobbies[2].stop()
        self.world.wait(1.5)
        self.assertEqual(ann.room["spectators"], 1)


class LossTests(OnSeveralNodes):
    def test_no_time_counts_against_anybody_while_the_bus_is_away(self):
        ann, bob = self.gomoku()
        self.lose_everything()
        self.world.wait(20)
        self.mend()
        self.assertEqual((ann.room["phase"], bob.match["log"]), ("PLAYING", []))
        self.assertFalse(bob.match["paused"])

    def test_a_request_is_refused_when_its_room_stays_out_of_reach(self):
        _, bob = self.gomoku()
        self.lose_everything()
        bob.post(resign={})
        self.world.wait(PATIENCE_SECONDS + 1)
        self.assertEqual(errors(bob), ["busy"])

    def test_a_line_of_chat_is_never_said_twice(self):
        ann, bob = self.gomoku()
        self.bus.delay = lambda payload: None if b"answer" in payload else 0.001
        bob.post(say={"text": "hi"})
        self.world.wait(3)
        self.mend()
        self.assertEqual((len(ann.room["chat"]), len(bob.room["chat"])), (1, 1))

    def test_a_room_that_closed_unheard_is_found_closed(self):
        ann, eve = self.player_in(0), self.player_in(1)
        tab = self.world.on(2).resume(ann)
        ann.send(createRoom={})
        eve.send(watchRoom={"code": ann.code})
        self.lose_everything()
        ann.send(leave={})
        self.mend()
        self.assertEqual((tab.room, eve.room), (None, None))
        self.assertEqual([lobby.directory.rooms for lobby in self.lobbies], [{}] * 3)

    def test_a_removed_device_is_disconnected_although_the_news_was_lost(self):
        ann = self.player_in(0)
        tab = self.world.on(1).resume(ann)
        dismissed = []
        tab.dismiss = dismissed.append
        self.lose_everything()
        self.lobbies[0].connections.dismiss(ann.session.player.id, Refusal("erased", "Gone."))
        self.world.wait(3)
        self.mend()
        self.assertEqual({refusal.code for refusal in dismissed}, {"erased"})

    def test_a_match_is_the_same_for_all_though_one_frame_in_five_is_lost(self):
        ann, bob = self.gomoku()
        eve, rng = self.player_in(2), Random(1)
        eve.send(watchRoom={"code": ann.code})
        self.bus.delay = lambda _: None if rng.random() < 0.2 else 0.001
        answered = set()
        while "result" not in ann.match:
            self.assertLess(self.world.clock.seconds(), 300)
            for client in (ann, bob):
                if client.to_move and client.match["state"] not in answered:
                    answered.add(client.match["state"])
                    client.send(move=next_stone(client, rng))
            self.world.wait(0.3)
            for client in (bob, eve):
                seen = client.match["log"]
                self.assertEqual(seen, ann.match["log"][: len(seen)])
        self.mend()
        self.assertEqual((ann.match["result"]["reason"], errors(ann, bob)), ("five", []))
        self.assertEqual(ann.match["log"], bob.match["log"])
        self.assertEqual(ann.match["log"], eve.match["log"])


class FencingTests(OnSeveralNodes):
    def test_no_view_crosses_the_bus_before_its_commit(self):
        ann, bob = self.gomoku()
        if bob.to_move:
            bob.play_suggestion()
        ann.send(suggest={})
        seen = bob.match["log"]
        ann.post(move=ann.latest("suggestion"))
        # Time passes and the bus runs, but the databases' thread does not.
        self.world.clock.pump([0.01] * 20)
        self.assertEqual(bob.match["log"], seen)
        self.world.settle()
        self.assertEqual(len(bob.match["log"]), len(seen) + 1)

    def test_a_former_owner_cannot_list_a_room_over_its_new_one(self):
        ann, _ = self.gomoku()
        former, new, third = self.world.nodes
        self.world.database.nodes.release(ann.code, FIRST_EPOCH)
        new.owned.adopt(self.world.databases[1].nodes.call_roll(3, True, []).claimed)
        self.world.settle()
        stale = replace(third.lobby.directory.rooms[ann.code], phase="WAITING")
        former.mesh.tell_all(Listed([(FIRST_EPOCH, stale)]))
        self.world.settle()
        self.assertEqual(third.owners.of[ann.code], (new.mesh.node, FIRST_EPOCH + 1))
        self.assertEqual(third.lobby.directory.rooms[ann.code].phase, "PLAYING")

    def test_unreadable_rooms_in_a_takeover_close_alone(self):
        hosts = [self.player_in(0) for _ in range(2)]
        for host in hosts:
            host.send(createRoom={})
        (ann, bob), (cat, dan) = self.gomoku(), self.gomoku()
        sql, told = self.world.database.connection.execute, self.world.on(1).resume(hosts[0])
        sql("UPDATE rooms SET state = '{' WHERE code = ?", (hosts[0].code,))
        sql("UPDATE rooms SET setup = '{' WHERE code = ?", (ann.code,))
        self.lobbies[0].stop()
        self.world.wait(2)
        self.assertEqual(len(self.flushLoggedErrors()), 2)
        hosted = {code for lobby in self.lobbies[1:] for code in lobby.rooms.hosts}
        self.assertEqual(hosted, {hosts[1].code, cat.code})
        self.assertEqual((told.room, bob.room, dan.room["phase"]), (None, None, "PLAYING"))
        self.assertEqual([set(lobby.directory.rooms) for lobby in self.lobbies[1:]], [hosted] * 2)
        self.assertEqual(bob.send(createRoom={})[0]["room"]["you"], 0)

    def test_a_database_that_has_gone_back_in_time_takes_no_move(self):
        ann, bob = self.gomoku()
        if bob.to_move:
            bob.play_suggestion()
        ann.send(suggest={})
        sql = self.world.database.connection.execute
        sql("UPDATE nodes SET renewals = 0")
        sql("DELETE FROM moves")
        ann.send(move=ann.latest("suggestion"))
        self.assertEqual(list(sql("SELECT * FROM moves")), [])
        self.world.wait(3)
        self.assertEqual([node.mesh.node for node in self.world.nodes], [4, 5, 6])
        self.assertEqual(self.world.on(2).resume(ann).match["log"], [])

    def test_a_former_owner_that_has_not_heard_shows_and_saves_nothing(self):
        ann, bob = self.gomoku()
        if bob.to_move:
            bob.play_suggestion()
        ann.send(suggest={})
        seen = ann.match["log"]
        self.lose_everything()
        self.world.nodes[0].lease.stop()
        self.world.wait(1)
        ann.send(move=ann.latest("suggestion"))
        self.assertEqual((ann.match["log"], self.lobbies[0].rooms.hosts), (seen, {}))
        self.mend()
        self.assertEqual(self.world.on(2).resume(ann).match["log"], seen)

    def test_a_node_that_stalls_as_it_takes_a_room_over_seats_nobody_later(self):
        ann = self.player_in(0)
        ann.send(createRoom={})
        (saved,) = self.world.database.rooms.load([ann.code])
        ann.send(leave={})
        self.world.nodes[1].owned.adopt([saved])
        self.world.wait(2)
        ann.send(createRoom={})
        self.assertEqual((errors(ann), ann.room["phase"]), ([], "WAITING"))

    def test_rooms_are_not_stranded_by_a_claim_whose_answer_was_lost(self):
        ann, _ = self.gomoku()
        nodes = self.world.databases[1].nodes
        self.world.end_lease(0)
        self.lobbies[0].stop()
        self.assertEqual(len(nodes.call_roll(2, True, []).claimed), 1)
        self.world.wait(1)
        self.assertEqual(list(self.lobbies[1].rooms.hosts), [ann.code])

    def test_leases_that_all_went_stale_together_are_not_ended(self):
        execute = self.world.databases[0].connection.execute
        execute(
            "UPDATE nodes SET renewed_at = now() - interval '1 hour', steady_since = '2000-1-1'"
        )
        self.world.wait(1)
        self.assertEqual(list(execute("SELECT max(id), count(*) FROM nodes")), [(3, 3)])
