"""What every database must do. A test case mixes these in, and gives `open` and `restart`."""

import json

from battle.database.interfaces import (
    FIRST_EPOCH,
    Appearance,
    Expiry,
    Fenced,
    Record,
    SavedMatch,
    SavedMove,
    SavedPlayer,
)

RESULT = {"winner": 0, "reason": "resigned"}
NOTHING = Expiry(0, 0, 0)


def finished(match_id, ended_at=10.0):
    return SavedMatch(match_id, {"rules": "classic"}, '[[0,["pass"]]]', RESULT, ended_at)


def won(score, game="battleship", against_bots=False):
    return Record(game, against_bots, 1, 0, 0, score, 2)


class DatabaseContract:
    """`self.database` is open, and `restart` opens it anew."""

    @property
    def rooms(self):
        return self.database.rooms

    @property
    def accounts(self):
        return self.database.accounts

    def begin(self, *codes):
        for code in codes:
            self.rooms.create(code, "{}")
            self.rooms.save(code, FIRST_EPOCH, "{}", SavedMatch(f"in {code}", {"room": code}))

    def play(self, codes, states, epoch=FIRST_EPOCH):
        self.rooms.append(
            [
                SavedMove(code, epoch, f"in {code}", state, state % 2, [code, state])
                for state in states
                for code in codes
            ]
        )

    def moves(self):
        return {room.code: json.loads(room.match.moves) for room in self.rooms.claim_rooms()}


class RoomLogContract(DatabaseContract):
    def test_rooms_come_back_oldest_first_as_last_saved(self):
        for code in "BCA":
            self.rooms.create(code, '{"n": 0}')
        self.rooms.save("B", FIRST_EPOCH, '{"n": "é\\u0000"}', None)
        self.rooms.delete("C", FIRST_EPOCH)
        self.restart()
        saved = [
            (room.code, json.loads(room.state), room.match) for room in self.rooms.claim_rooms()
        ]
        self.assertEqual(saved, [("B", {"n": "é\0"}, None), ("A", {"n": 0}, None)])

    def test_each_match_keeps_its_own_moves_in_order(self):
        self.begin("A", "B", "C")
        self.play("AB", [9, 10])
        self.play("A", [11])
        self.restart()
        self.assertEqual(
            self.moves(),
            {
                "A": [[1, ["A", 9]], [0, ["A", 10]], [1, ["A", 11]]],
                "B": [[1, ["B", 9]], [0, ["B", 10]]],
                "C": [],
            },
        )

    def test_a_room_has_only_its_latest_match_finished_or_not(self):
        self.begin("A", "B")
        self.play("AB", [1])
        self.accounts.record_match(ended := finished("in A")._replace(setup={"room": "A"}), [])
        self.rooms.save("B", FIRST_EPOCH, "{}", rematch := SavedMatch("again", {"first": 1}))
        self.assertEqual([room.match for room in self.rooms.claim_rooms()], [ended, rematch])

    def test_repeated_writes_add_nothing(self):
        for _ in range(2):
            self.begin("A", "B")
            self.play("A", [1, 2])
            self.rooms.delete("B", FIRST_EPOCH)
        self.assertEqual(self.moves(), {"A": [[1, ["A", 1]], [0, ["A", 2]]]})

    def test_an_earlier_owner_can_write_nothing(self):
        self.begin("A")
        (room,) = self.rooms.claim_rooms()
        for write in (
            lambda: self.play("A", [1]),
            lambda: self.rooms.save("A", FIRST_EPOCH, '{"n": 1}', None),
            lambda: self.rooms.delete("A", FIRST_EPOCH),
        ):
            error = self.assertRaises(Fenced, write)
            self.assertFalse(self.database.is_transient(error))
        self.play("A", [2], room.epoch)
        self.assertEqual(self.moves(), {"A": [[0, ["A", 2]]]})

    def test_a_closed_room_cannot_be_written_back(self):
        self.begin("A")
        self.rooms.delete("A", FIRST_EPOCH)
        self.assertRaises(Fenced, self.rooms.save, "A", FIRST_EPOCH, "{}", None)
        self.assertRaises(Fenced, self.play, "A", [1])

    def test_a_failed_transaction_undoes_its_own_part_and_no_more(self):
        def fail_after(code):
            with self.database.transaction():
                self.begin(code)
                with self.database.transaction():
                    self.begin(code * 2)
                raise KeyError

        self.assertRaises(KeyError, fail_after, "A")
        with self.database.transaction():
            with self.database.transaction():
                self.begin("B")
            self.assertRaises(KeyError, fail_after, "C")
            self.begin("D")
        self.restart()
        self.assertEqual(list(self.moves()), ["B", "D"])


class AccountsContract(DatabaseContract):
    def add(self, *players, seen_at=5.0):
        for player in players:
            self.accounts.add_player(SavedPlayer(player, player.upper(), seen_at), f"{player}'s")

    def known(self, players):
        return "".join(each for each in players if self.accounts.find_player(f"{each}'s"))

    def purge(self, expiry):
        while self.accounts.purge(expiry):
            pass

    def test_a_device_finds_its_player_as_last_named_and_seen(self):
        self.add("a", "b", "a")
        self.database.moderation.rename("a", "'; --")
        self.accounts.mark_seen(["a"], 7.5)
        self.restart()
        found = [self.accounts.find_player(f"{each}'s") for each in "abc"]
        self.assertEqual(
            [each and each[0] for each in found],
            [("a", "'; --", 7.5, False), ("b", "B", 5.0, False), None],
        )

    def test_a_match_counts_once_however_often_it_is_recorded(self):
        self.add("a", "b")
        for match_id in ("first", "second", "first"):
            seats = [Appearance("a", 1, won(10)), Appearance("b", 0, None)]
            self.accounts.record_match(finished(match_id), seats)
        self.restart()
        career = self.accounts.career("a", 5)
        self.assertEqual(career.records, [Record("battleship", False, 2, 0, 0, 20, 4)])
        self.assertEqual(
            [(seat, each.id) for seat, each in career.matches], [(1, "second"), (1, "first")]
        )
        second = finished("second")._replace(moves="[]", names=("B", "A"))
        self.assertEqual(self.accounts.career("b", 1), ([], [(0, second)], []))
        self.assertEqual(self.accounts.matches_played(), 2)
        first = finished("first")._replace(names=("B", "A"))
        self.assertEqual(self.accounts.finished_match("first"), first)
        self.assertIsNone(self.accounts.finished_match("third"))

    def test_totals_stop_at_what_the_protocol_can_carry(self):
        self.add("a")
        for match_id in "12":
            self.accounts.record_match(finished(match_id), [Appearance("a", 0, won(2**32 - 2))])
        self.assertEqual(self.accounts.career("a", 0).records[0].score, 2**32 - 1)

    def test_leaders_go_by_wins_and_then_by_score(self):
        self.add(*"abcde")
        for number, (player, record) in enumerate(
            [
                *zip("abcdd", map(won, (20, 30, 10, 1, 1)), strict=True),
                ("e", won(99, against_bots=True)),
                ("e", won(99, game="gomoku")),
            ]
        ):
            self.accounts.record_match(finished(str(number)), [Appearance(player, 0, record)])
        for count, expected in ((9, "DBAC"), (2, "DB")):
            leaders = self.accounts.leaders("battleship", False, count)
            self.assertEqual("".join(name for name, _ in leaders), expected)

    def test_visitors_and_players_expire_each_in_their_time(self):
        self.add("a", "v")
        self.add("b", "w", seen_at=50.0)
        self.accounts.record_match(finished("m"), [Appearance(each, 0, won(1)) for each in "ab"])
        for expiry, left in ((NOTHING, "abvw"), (Expiry(0, 0, 9), "abw"), (Expiry(0, 9, 0), "bw")):
            self.purge(expiry)
            self.assertEqual(self.known("abvw"), left)
        self.assertEqual(self.accounts.career("a", 5), ([], [], []))
        self.assertEqual(len(self.accounts.career("b", 5).matches), 1)

    def test_a_match_expires_unless_a_room_holds_it_and_its_records_stay(self):
        self.add("a")
        self.begin("A")
        for match_id, ended_at in (("in A", 1), ("old", 1), ("new", 20)):
            self.accounts.record_match(finished(match_id, ended_at), [Appearance("a", 0, won(1))])
        self.purge(Expiry(10, 0, 0))
        career = self.accounts.career("a", 5)
        self.assertEqual([match.id for _, match in career.matches], ["new", "in A"])
        self.assertEqual((career.records[0].wins, self.accounts.matches_played()), (3, 3))
