from twisted.internet.defer import Deferred

from battle.common.refusal import Refusal
from battle.database.moderation import NameChange
from battle.matches.rooms.commands import Rename
from tests.matches.rooms.harness import RoomsTestCase


class ErasureTests(RoomsTestCase):
    def test_only_the_rooms_that_show_a_player_are_disturbed(self):
        host, guest, other = map(self.world.player, ("ann", "bob", "cy"))
        for client in (host, other):
            client.send(createRoom={})
        guest.send(joinRoom={"code": host.code})
        guest.send(say={"text": "rude"})
        guest.send(leave={})
        rooms, sent = self.world.lobby.rooms, []
        send = rooms.send
        self.patch(rooms, "send", lambda *message: sent.append(message) or send(*message))
        guest.send(deleteMe={})
        self.assertEqual([code for code, each in sent if isinstance(each, Rename)], [host.code])
        self.assertEqual(host.room["chat"], [])

    def test_a_crash_just_as_they_are_told_leaves_them_erased(self):
        leaver, _ = self.world.battle()
        leaver.post(deleteMe={})
        while not leaver.dropped:
            self.world.clock.advance(1)
            self.world.thread.run_one()
        self.world.crash()
        self.assertEqual(self.world.resume(leaver).latest("error")["code"], "unknown_token")

    def test_a_room_that_cannot_be_reached_leaves_it_to_be_asked_for_again(self):
        leaver, _ = self.world.battle()

        async def unreachable(code, command):
            raise Refusal("busy", "Its node does not answer.")

        self.patch(self.world.lobby.rooms, "send", unreachable)
        self.assertEqual(leaver.refusal(deleteMe={}), "busy")
        self.assertIsNotNone(self.world.resume(leaver).token)

    def test_a_seat_taken_in_the_middle_of_a_rename_gets_the_new_name(self):
        world, rude = self.world, self.world.player("rude")

        async def plan():
            return [NameChange(rude.session.player.id, (), "Sam")]

        done = Deferred.fromCoroutine(world.lobby.renaming.carry_out(plan))
        rude.send(createRoom={})
        self.successResultOf(done)
        self.assertEqual(rude.room["seats"][0]["name"], "Sam")
