"""What every database must do for the attendance tally."""

from battle.database.attendance import CountsBatch, DayCounts
from battle.database.sql.attendance import ROWS_AT_ONCE
from tests.database.contracts import DatabaseContract

MONDAY, TUESDAY = "2026-09-07", "2026-09-08"


class AttendanceContract(DatabaseContract):
    @property
    def attendance(self):
        return self.database.attendance

    def test_a_batch_that_a_retry_brings_again_is_added_once(self):
        self.assertIsNone(self.attendance.last_game())
        for run, number in (("a", 1), ("a", 2), ("a", 1), ("a", 2), ("b", 1)):
            counts = [DayCounts("ann", MONDAY, 1, 3, 2, 1, 10.5 * number)]
            self.attendance.add(CountsBatch(run, number, 7, counts))
        self.assertEqual(self.attendance.totals(), [("ann", 1, 3, 9, 6, 3, 21.0)])
        self.assertEqual(self.attendance.last_game(), 7)

    def test_a_rename_adds_up_each_day(self):
        days = (("ann", MONDAY, 1.0), ("ann", TUESDAY, 3.0), ("anne", TUESDAY, 2.0))
        counts = [DayCounts(name, day, logins=1, seen_at=seen) for name, day, seen in days]
        self.attendance.add(CountsBatch("a", 1, 0, counts))
        self.attendance.rename("ann", "anne")
        self.attendance.rename("anne", "anne")
        self.assertEqual(self.attendance.totals(), [("anne", 2, 3, 0, 0, 0, 3.0)])
        self.assertEqual(self.attendance.totals(TUESDAY, TUESDAY), [("anne", 1, 2, 0, 0, 0, 3.0)])
        self.assertEqual(list(map(self.attendance.mentions, ("ann", "anne"))), [False, True])

    def test_old_days_are_purged_a_few_rows_at_a_time(self):
        old = [DayCounts(str(number), MONDAY) for number in range(ROWS_AT_ONCE + 1)]
        self.attendance.add(CountsBatch("a", 1, 0, [*old, DayCounts("0", TUESDAY)]))
        self.assertEqual([self.attendance.purge(TUESDAY) for _ in range(3)], [ROWS_AT_ONCE, 1, 0])
        self.assertEqual([each[:2] for each in self.attendance.totals()], [("0", 1)])
