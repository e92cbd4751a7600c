"""The roster of a class."""

import json
from collections.abc import Sequence

from battle.database.devices import SavedDevice
from battle.database.sql.devices import SqlDevices
from battle.database.sql.statements import Execute, as_text, lock_players
from battle.database.students import BOT_SUFFIX, SavedRoster, SavedStudent


class SqlStudents:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def roster(self) -> SavedRoster:
        (closed,) = self._execute("SELECT count(*) FROM closed").fetchone()
        rows = self._execute(
            "SELECT id, name, listed_name, section, cells, code_hash, enrolled FROM students"
            " JOIN players ON id = students.player"
            " JOIN codes ON codes.player = id AND kind = 'student' ORDER BY position, id"
        )
        return SavedRoster(
            bool(closed),
            [
                SavedStudent(player, name, listed, section, json.loads(cells), code, bool(enrolled))
                for player, name, listed, section, cells, code, enrolled in rows
            ],
            frozenset(player for (player,) in self._execute("SELECT player FROM teachers")),
        )

    def enrol(self, students: Sequence[SavedStudent], date: float) -> None:
        self.open()
        self._execute("INSERT INTO closed VALUES (?)", (date,))
        for position, each in enumerate(students):
            self._execute(
                "INSERT INTO players (id, name, seen_at, visitor) VALUES (?, ?, ?, 0)"
                " ON CONFLICT DO NOTHING",
                (each.player, each.name, date),
            )
            self._execute(
                "INSERT INTO students VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (player) DO UPDATE SET"
                " listed_name = excluded.listed_name, section = excluded.section,"
                " cells = excluded.cells, position = excluded.position, enrolled = 1",
                (each.player, each.listed_name, each.section, as_text(each.cells), position),
            )
            self._add_code(each.player, each.code_hash, date)

    def add_bot_device(self, student: str, bot_name: str, device: SavedDevice) -> None:
        self._execute(
            "INSERT INTO players (id, name, seen_at, declared_bot) VALUES (?, ?, ?, 1)"
            " ON CONFLICT (id) DO UPDATE SET expired = 0",
            (student + BOT_SUFFIX, bot_name, device.seen_at),
        )
        SqlDevices(self._execute).add(student + BOT_SUFFIX, device)

    def open(self) -> None:
        self._execute("DELETE FROM closed")
        self._execute("UPDATE students SET enrolled = 0")

    def replace_codes(self, code_hashes: dict[str, str], date: float) -> None:
        for player, code_hash in code_hashes.items():
            # The lock ensures that a device being added with the old code right now is deleted too.
            lock_players(self._execute, [player])
            for table in ("devices", "codes"):
                self._execute(
                    f"DELETE FROM {table} WHERE player IN (?, ?)", (player, player + BOT_SUFFIX)
                )
            self._add_code(player, code_hash, date)

    def _add_code(self, player: str, code_hash: str, date: float) -> None:
        self._execute(
            "INSERT INTO codes (player, kind, code_hash, made_at) VALUES (?, 'student', ?, ?)"
            " ON CONFLICT (player, kind) DO NOTHING",
            (player, code_hash, date),
        )
