"""What a Directory and a RoomLink must do, with one node or several.

A test case gives `world`, and `lobbies`: two that may be the same. Rooms open in the first, and
are looked for and sent commands through the second.
"""

from twisted.internet.defer import Deferred

from battle.common.refusal import Refusal
from battle.matches.rooms import commands as c
from battle.matches.rooms.room import RoomState

BADGE = {"declaredBot": False}


def sit(player):
    return c.Sit(player, {player: "name"}, BADGE, ())


class SeamContract:
    def connected(self, index):
        """A client of that lobby, and its player's id."""
        client = self.player_in(index)
        return client, client.session.player.id

    def finish(self, work):
        done = Deferred.fromCoroutine(work)
        self.world.wait(0.2)
        return done

    def open(self, code, player, rules="classic", **state):
        work = self.lobbies[0].rooms.open(RoomState(code, rules, **state), sit(player))
        self.successResultOf(self.finish(work))

    def send(self, code, command):
        return self.successResultOf(self.finish(self.lobbies[1].rooms.send(code, command)))

    def refusal(self, code, command):
        sent = self.finish(self.lobbies[1].rooms.send(code, command))
        return self.failureResultOf(sent, Refusal).value.code


class DirectoryContract(SeamContract):
    @property
    def directory(self):
        return self.lobbies[1].directory

    def test_it_follows_who_sits_where(self):
        (_, ann), (_, bob) = self.connected(0), self.connected(1)
        self.open("A", ann)
        version = self.directory.version
        self.send("A", sit(bob))
        self.assertEqual(self.directory.room_of(ann).people, (ann, bob))
        self.assertGreater(self.directory.version, version)
        self.send("A", c.Leave(ann))
        self.open("B", ann)
        self.assertEqual([self.directory.room_of(each).code for each in (ann, bob)], ["B", "A"])
        self.assertEqual(list(self.directory.rooms), ["A", "B"])
        self.send("A", c.Leave(bob))
        self.assertEqual((list(self.directory.rooms), list(self.directory.seated)), (["B"], [ann]))
        self.assertIsNone(self.directory.room_of(bob))

    def test_the_queue_has_quick_matches_whose_one_player_is_connected(self):
        (ann, ann_id), (_, bob), (_, cat), (_, dan) = map(self.connected, (0, 0, 0, 1))
        self.open("A", ann_id, quick=True)
        self.open("B", bob, "arctic", quick=True)
        self.open("C", cat)
        self.assertEqual([room.code for room in self.directory.waiting_for("classic")], ["A"])
        ann.hang_up()
        self.send("B", sit(dan))
        for rules in ("classic", "arctic"):
            self.assertEqual(self.directory.waiting_for(rules), [])
        self.assertTrue(self.directory.rooms["A"].deserted)

    def test_catching_up_on_what_does_not_exist_waits_for_nothing(self):
        self.successResultOf(self.finish(self.lobbies[1].rooms.catch_up_on_room("A")))
        self.successResultOf(self.finish(self.lobbies[1].rooms.catch_up_on_player("nobody")))


class RoomLinkContract(SeamContract):
    def setUp(self):
        super().setUp()
        (self.ann, self.ann_id), (self.bob, self.bob_id) = self.connected(0), self.connected(1)
        self.open("A", self.ann_id)
        self.send("A", sit(self.bob_id))

    def test_views_go_to_everybody_in_order(self):
        for text in "123":
            self.assertIsNone(self.send("A", c.Say(self.bob_id, text)))
        for client in (self.ann, self.bob):
            self.assertEqual([line["text"] for line in client.room["chat"]], list("123"))

    def test_an_answer_is_for_the_asker_alone(self):
        heard = len(self.ann.heard), len(self.bob.heard)
        room = self.send("A", c.Arrive(self.bob_id)).message["room"]
        self.assertEqual((room["snapshot"], room["you"]), (True, 1))
        self.assertEqual((len(self.ann.heard), len(self.bob.heard)), heard)

    def test_refusals_come_back(self):
        self.assertEqual(self.refusal("A", sit("cat")), "room_full")
        self.assertEqual(self.refusal("A", c.Resign("cat")), "not_seated")
        self.assertEqual(self.refusal("A", c.Move(self.bob_id, {})), "wrong_phase")
        self.assertEqual(self.refusal("B", c.Watch()), "no_such_room")

    def test_closing_tells_players_and_spectators(self):
        eve = self.player_in(1)
        eve.send(watchRoom={"code": "A"})
        self.send("A", c.Close("idle"))
        for client in (self.ann, self.bob, eve):
            self.assertEqual(client.heard[-1], {"left": {"reason": "idle"}})
        self.assertEqual(self.refusal("A", c.Watch()), "no_such_room")
