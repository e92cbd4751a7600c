"""On several nodes, moving from one's own waiting room to another's takes time, and can fail."""

from dataclasses import replace
from random import Random

from battle.matches.matchmaking import matchmaker
from tests.cluster.test_lobby import PATIENCE_SECONDS, OnSeveralNodes, errors

GOMOKU = {"rules": "gomoku"}


class MovingTests(OnSeveralNodes):
    def begin_a_move(self):
        """The mover's room has closed, and the request for the partner's free seat was lost."""
        self.bus.delay = lambda payload: None if b"Sit" in payload else 0.001
        clients = [self.player_in(0), self.player_in(1)]
        for client in clients:
            client.post(quickMatch=GOMOKU)
        self.world.settle()
        partner, mover = sorted(clients, key=lambda client: client.code)
        self.world.wait(0.6)
        self.assertEqual(list(self.lobbies[2].directory.rooms), [partner.code])
        return mover, partner

    def assert_waits_in_an_open_room(self, client):
        self.assertEqual(len(self.lobbies[2].directory.rooms[client.code].seats), 1)
        self.assertEqual(errors(client), [])

    def test_asking_again_on_the_way_takes_no_second_seat(self):
        mover, partner = self.begin_a_move()
        mover.send(quickMatch=GOMOKU)
        self.mend()
        self.assertEqual((mover.code, mover.room["phase"]), (partner.code, "PLAYING"))
        self.assertEqual(len(self.lobbies[2].directory.rooms), 1)

    def test_whoever_gives_up_on_the_way_ends_with_no_seat(self):
        mover, _ = self.begin_a_move()
        mover.send(leave={})
        self.mend()
        self.assertEqual((mover.room, errors(mover)), (None, []))

    def test_nobody_is_seated_opposite_a_partner_who_has_gone(self):
        mover, partner = self.begin_a_move()
        partner.hang_up()
        self.mend()
        self.assert_waits_in_an_open_room(mover)

    def test_a_partner_who_stays_out_of_reach_costs_no_place_in_the_queue(self):
        mover, partner = self.begin_a_move()
        self.lose_everything()
        self.world.wait(PATIENCE_SECONDS + 1)
        self.assertTrue(any(mover.code in lobby.rooms.hosts for lobby in self.lobbies))
        self.mend()
        self.assertEqual((mover.code, errors(mover)), (partner.code, []))

    def test_whoever_can_be_given_no_seat_is_told(self):
        mover, partner = self.begin_a_move()
        partner.hang_up()
        for lobby in self.lobbies:
            lobby.matchmaker._limits = replace(lobby.limits, max_rooms=1)
        self.mend()
        self.assertEqual((mover.room, errors(mover)), (None, ["server_full"]))

    def test_a_seat_that_a_dead_node_reserved_is_waited_out(self):
        ann, database = self.player_in(0), self.world.databases[1]
        database.nodes.reserve_seats("GONE", [ann.session.player.id])
        ann.send(quickMatch=GOMOKU)
        self.world.wait(1)
        database.connection.execute("UPDATE seats SET reserved_until = now()")
        self.world.wait(1)
        self.assert_waits_in_an_open_room(ann)

    def test_a_crowd_of_all_ratings_is_paired_over_a_slow_bus(self):
        # With these codes, two pairs swap rooms with each other on the way.
        rng, codes = Random(1), Random(0)
        self.patch(
            matchmaker, "new_code", lambda _: "".join(codes.choice("BCDFGHJK") for _ in range(6))
        )
        clients = [self.world.player(f"p{number}") for number in range(24)]
        for client in clients:
            self.world.databases[0].connection.execute(
                "INSERT INTO season_ratings VALUES (?, 0, 'gomoku', 0, 1, ?, 80, 0.06, 9, 0)",
                (client.session.player.id, rng.randrange(20_000)),
            )
        self.bus.delay = lambda _: 0.2
        for client in clients:
            client.post(quickMatch=GOMOKU)
            self.world.wait(rng.choice((0, 0, 0.1)))
        self.world.wait(15)
        self.assertNotIn("WAITING", {client.room["phase"] for client in clients})
        self.assertEqual((len(self.lobbies[0].directory.rooms), errors(*clients)), (12, []))
