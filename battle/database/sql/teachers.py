"""Teachers, and what they alone may read."""

from battle.database.devices import SavedCode
from battle.database.sql.devices import SqlDevices
from battle.database.sql.statements import Execute, lock_players
from battle.database.teachers import SavedTeacher


class SqlTeachers:
    def __init__(self, execute: Execute) -> None:
        self._execute = execute

    def all(self) -> list[SavedTeacher]:
        rows = self._execute(
            "SELECT id, name, added_at, (SELECT count(*) FROM devices WHERE player = id),"
            " (SELECT max(devices.seen_at) FROM devices WHERE player = id),"
            " (SELECT expires_at FROM codes WHERE player = id AND kind = 'link')"
            " FROM teachers JOIN players ON id = teachers.player ORDER BY added_at, name"
        )
        return [SavedTeacher(*row) for row in rows]

    def invite(self, name: str, link: SavedCode) -> None:
        self._execute(
            "INSERT INTO players (id, name, seen_at, visitor) VALUES (?, ?, ?, 0)"
            " ON CONFLICT DO NOTHING",
            (link.player, name, link.made_at),
        )
        self._execute(
            "INSERT INTO teachers VALUES (?, ?) ON CONFLICT DO NOTHING", (link.player, link.made_at)
        )
        SqlDevices(self._execute).save_code(link)

    def revoke(self, player: str) -> None:
        # The lock ensures that a device being added right now is deleted too.
        lock_players(self._execute, [player])
        for table in ("teachers", "devices", "codes"):
            self._execute(f"DELETE FROM {table} WHERE player = ?", (player,))

    def rooms_with_chat(self, count: int) -> list[str]:
        # Only a line of chat has this key, and the search spares parsing all the other rooms.
        query = "SELECT state FROM rooms WHERE state LIKE ? ORDER BY code LIMIT ?"
        return [state for (state,) in self._execute(query, ('%"author":%', count))]
