"""Nodes that disagree, on a fake clock: about the bus's messages, or about which Redis is right."""

import msgspec
import pytest
from twisted.logger import capturedLogs, formatEvent

from battle.common.refusal import Refusal
from tests.cluster.test_lobby import OnSeveralNodes

pytest.importorskip("txredisapi", reason="needs the drivers (pip install -e '.[cluster]')")

from battle.database.postgres.nodes import LEASE_SECONDS
from battle.matches.cluster import frames


class Note(frames.Message, frozen=True, tag="note"):
    text: str


class LongerNote(frames.Message, frozen=True, tag="note"):
    text: str
    added_later: int


class Novelty(frames.Message, frozen=True, tag="novelty"):
    pass


class NewerNodeTests(OnSeveralNodes):
    def setUp(self):
        super().setUp()
        self.newer, self.older = (node.mesh for node in self.world.nodes[:2])
        self.notes = []
        self.older.on(Note, lambda _, note: self.notes.append(note.text))

    def test_unknown_kinds_and_fields_are_skipped_and_the_rest_of_the_frame_is_heeded(self):
        with capturedLogs() as events:
            for message in (Note("before"), Novelty(), LongerNote("after", 1)):
                self.newer.tell(self.older.node, message)
            self.world.wait(1)
        self.assertEqual(self.notes, ["before", "after"])
        (logged,) = map(formatEvent, events)
        self.assertIn("novelty", logged)

    def test_an_unknown_question_is_refused_at_once(self):
        answer = self.newer.ask(self.older.node, Novelty())
        self.world.settle()
        self.assertIn("upgrade", self.failureResultOf(answer, Refusal).value.message)

    def hear(self, version, sender):
        number = self.older.peers[self.newer.node].received + 1
        messages = [(0, msgspec.Raw(frames.encode(Note("hi"))))]
        self.bus.ends[1].hear(frames.encode(frames.Frame(version, sender, number, True, messages)))

    def test_only_frames_of_this_version_and_from_the_roll_are_heeded(self):
        with capturedLogs() as events:
            self.hear(frames.VERSION + 1, self.newer.address)
        self.assertIn(f"version {frames.VERSION + 1} of the bus", formatEvent(events[0]))
        self.hear(frames.VERSION, "battleship:a node on a copy of the database")
        self.assertEqual(self.notes, [])
        self.hear(frames.VERSION, self.newer.address)
        self.assertEqual(self.notes, ["hi"])


class RestoreTests(OnSeveralNodes):
    def test_the_lower_epochs_of_a_restored_database_are_believed(self):
        ann, _ = self.gomoku()
        sql = self.world.database.connection.execute
        sql("UPDATE rooms SET node = NULL, epoch = 8")
        self.world.wait(1)
        sql("UPDATE rooms SET epoch = 1")
        sql("UPDATE nodes SET renewals = 0")
        self.world.wait(3)
        self.assertEqual([node.owners.of[ann.code].epoch for node in self.world.nodes], [2] * 3)


class SplitTests(OnSeveralNodes):
    def troubled(self):
        return [bool(node.lease.trouble()) for node in self.world.nodes]

    def test_even_the_oldest_node_leaves_if_it_strays_and_stays_out_until_it_is_back(self):
        ann, bob = self.gomoku()
        self.bus.ends[0].server = "another"
        self.world.wait(5)
        self.assertEqual(self.troubled(), [True, False, False])
        self.assertRaises(Refusal, self.lobbies[0].check_health)
        self.world.wait(LEASE_SECONDS)
        ann = self.world.on(2).resume(ann)
        for _ in range(3):
            self.assertEqual(self.troubled(), [True, False, False])
            self.assertEqual([node.lease.leads() for node in self.world.nodes], [0, 1, 0])
            self.assertEqual((self.lobbies[0].rooms.hosts, bob.match["paused"]), ({}, False))
            self.world.wait(3)
        self.assertEqual([bool(end.redials) for end in self.bus.ends], [True, False, False])
        self.assertEqual(self.world.nodes[1].lease.report()["unreached"], [4])
        self.bus.ends[0].server = self.bus.ends[1].server
        self.world.wait(2)
        self.assertEqual(self.troubled(), [False] * 3)
        self.assertEqual(self.world.on(0).resume(ann).match["id"], bob.match["id"])

    def test_a_stray_node_welcomes_nobody_and_opens_no_room(self):
        ann = self.player_in(2)
        self.bus.ends[2].server = "another"
        self.world.wait(2 * LEASE_SECONDS)
        ann.post(createRoom={})
        bob = self.player_in(2)
        self.world.wait(3 * LEASE_SECONDS)
        self.assertEqual([each.latest("error")["code"] for each in (ann, bob)], ["busy"] * 2)
        self.assertIsNone(bob.token)

    def test_nobody_leaves_because_postgresql_was_away_for_all(self):
        # Nodes that cannot save fall silent, and the first roll comes before they are heard again.
        self.bus.delay = lambda _: None
        self.world.clock.pump([0.5] * 6 * LEASE_SECONDS)
        self.assertIn("renew its lease", self.world.nodes[0].lease.trouble())
        self.world.settle()
        self.mend()
        self.assertEqual([node.mesh.node for node in self.world.nodes], [1, 2, 3])

    def test_the_others_stay_healthy_when_the_anchor_dies(self):
        self.world.nodes[0].lease._next.cancel()
        self.bus.ends[0].server = "none"
        self.world.database.connection.execute(
            "UPDATE nodes SET renewed_at = now() - interval '3 seconds' WHERE id = 1"
        )
        for _ in range(LEASE_SECONDS):
            self.world.wait(1)
            self.assertEqual(self.troubled()[1:], [False, False])

    def test_nobody_leaves_because_redis_was_away_for_all(self):
        self.lose_everything()
        self.world.wait(3 * LEASE_SECONDS)
        self.assertEqual(self.troubled(), [True] * 3)
        self.mend()
        self.assertEqual(self.troubled(), [False] * 3)
        self.assertEqual([node.mesh.node for node in self.world.nodes], [1, 2, 3])
