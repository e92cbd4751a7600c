"""The attendance tally: a row for each name and day."""

from msgspec.structs import astuple

from battle.database.attendance import Attended, CountsBatch
from battle.database.sql.statements import Execute

# Each row takes seven values, and a statement of an older SQLite may have 999.
ROWS_AT_ONCE = 128

_ADD_TO_EXISTING = (
    " ON CONFLICT (name, day) DO UPDATE SET logins = attendance.logins + excluded.logins,"
    " shots = attendance.shots + excluded.shots, hits = attendance.hits + excluded.hits,"
    " wins = attendance.wins + excluded.wins, seen_at = CASE"
    " WHEN excluded.seen_at > attendance.seen_at THEN excluded.seen_at ELSE attendance.seen_at END"
)


class SqlAttendance:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def add(self, batch: CountsBatch) -> None:
        is_new = self._execute(
            "INSERT INTO attendance_batch VALUES (1, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET run = excluded.run, number = excluded.number, last_game = excluded.last_game"
            " WHERE attendance_batch.run <> excluded.run"
            " OR attendance_batch.number < excluded.number",
            (batch.run, batch.number, batch.last_game),
        ).rowcount
        if not is_new:
            return
        for start in range(0, len(batch.counts), ROWS_AT_ONCE):
            some = batch.counts[start : start + ROWS_AT_ONCE]
            rows = ", ".join(["(?, ?, ?, ?, ?, ?, ?)"] * len(some))
            values = [value for counts in some for value in astuple(counts)]
            self._execute(f"INSERT INTO attendance VALUES {rows}{_ADD_TO_EXISTING}", values)

    def note_seen(self, name: str, day: str, date: float) -> None:
        self._execute(
            f"INSERT INTO attendance VALUES (?, ?, 0, 0, 0, 0, ?){_ADD_TO_EXISTING}",
            (name, day, date),
        )

    def last_game(self) -> int | None:
        row = self._execute("SELECT last_game FROM attendance_batch").fetchone()
        return int(row[0]) if row else None

    def totals(self, first_day: str = "", last_day: str = "9999") -> list[Attended]:
        rows = self._execute(
            "SELECT name, count(*), sum(logins), sum(shots), sum(hits), sum(wins), max(seen_at)"
            " FROM attendance WHERE day BETWEEN ? AND ? GROUP BY name",
            (first_day, last_day),
        )
        return [Attended(*row) for row in rows]

    def mentions(self, name: str) -> bool:
        query = "SELECT 1 FROM attendance WHERE name = ? LIMIT 1"
        return self._execute(query, (name,)).fetchone() is not None

    def rename(self, old: str, new: str | None) -> None:
        if new == old:
            return
        if new is not None:
            self._execute(
                "INSERT INTO attendance SELECT ?, day, logins, shots, hits, wins, seen_at"
                f" FROM attendance WHERE name = ?{_ADD_TO_EXISTING}",
                (new, old),
            )
        self._execute("DELETE FROM attendance WHERE name = ?", (old,))

    def purge(self, before_day: str) -> int:
        return self._execute(
            "DELETE FROM attendance WHERE (name, day) IN"
            " (SELECT name, day FROM attendance WHERE day < ? LIMIT ?)",
            (before_day, ROWS_AT_ONCE),
        ).rowcount
