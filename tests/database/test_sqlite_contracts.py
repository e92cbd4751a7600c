from twisted.trial.unittest import SynchronousTestCase

from battle.database.interfaces import FIRST_EPOCH, Appearance, Expiry
from battle.database.sqlite.database import SqliteDatabase
from battle.database.sqlite.room_log import MOVES_BETWEEN_SWEEPS, SWEPT_AT_ONCE
from tests.coop.server.rig import scratch_directory
from tests.database.account_contracts import DevicesContract, RatingsContract
from tests.database.admin_contracts import AdminContract
from tests.database.attendance_contract import AttendanceContract
from tests.database.contracts import AccountsContract, RoomLogContract, finished, won
from tests.database.reading_contract import ReadingContract
from tests.database.tournament_contract import TournamentsContract


class InSqlite:
    def setUp(self):
        self.path = scratch_directory(self) / "matches.db"
        self.open()
        self.addCleanup(lambda: self.database.close())

    def open(self):
        self.database = SqliteDatabase(self.path)
        self.sql = self.database.connection.execute
        self.sql("PRAGMA synchronous = OFF")

    def restart(self):
        self.database.close()
        self.open()

    def steps(self, work):
        steps = []
        self.database.connection.set_progress_handler(lambda: steps.append(1), 10)
        work()
        return len(steps)


class ReadingTests(InSqlite, ReadingContract, SynchronousTestCase):
    def test_a_finished_read_does_not_keep_the_journal_from_emptying(self):
        self.add("ann")
        self.assertEqual(self.read_name("ann"), "ann")
        self.add("bob")
        self.assertEqual(self.sql("PRAGMA wal_checkpoint(TRUNCATE)").fetchone(), (0, 0, 0))


class RoomLogTests(InSqlite, RoomLogContract, SynchronousTestCase):
    def test_old_moves_are_swept_out_from_behind_those_of_a_slow_match(self):
        self.begin("slow")
        self.play(["slow"], range(2 * SWEPT_AT_ONCE))
        for number in range(20):
            self.begin(code := str(number))
            self.play([code], range(MOVES_BETWEEN_SWEEPS))
            self.accounts.record_match(finished(f"in {code}"), [])
            if number % 2:
                self.rooms.delete(code, FIRST_EPOCH)
            else:
                self.rooms.save(code, FIRST_EPOCH, "{}", finished(f"rematch in {code}"))
        (rows,) = self.sql("SELECT count(*) FROM moves").fetchone()
        self.assertLess(rows, 4 * SWEPT_AT_ONCE)
        self.assertEqual(len(self.moves()["slow"]), 2 * SWEPT_AT_ONCE)

    def test_a_move_in_each_of_many_matches_rewrites_only_a_few_pages(self):
        codes = [str(number) for number in range(200)]
        self.begin(*codes)
        self.play(codes, range(100))
        self.restart()
        self.play(codes, [100])
        _, pages, _ = self.sql("PRAGMA wal_checkpoint").fetchone()
        self.assertIn(pages, range(1, 7))


class RatingsTests(InSqlite, RatingsContract, SynchronousTestCase):
    pass


class DevicesTests(InSqlite, DevicesContract, SynchronousTestCase):
    pass


class AccountsTests(InSqlite, AccountsContract, SynchronousTestCase):
    def test_a_purge_costs_the_same_however_many_players_stay(self):
        def steps_with(players):
            for player in map(str, players):
                self.add(player)
                self.accounts.record_match(finished(player), [Appearance(player, 0, won(1))])
            return self.steps(lambda: self.accounts.purge(Expiry(99, 0, 99)))

        among_few = steps_with(range(50))
        self.assertLess(steps_with(range(50, 500)), 1.5 * among_few)


class TournamentsTests(InSqlite, TournamentsContract, SynchronousTestCase):
    pass


class AdminTests(InSqlite, AdminContract, SynchronousTestCase):
    pass


class AttendanceTests(InSqlite, AttendanceContract, SynchronousTestCase):
    pass
