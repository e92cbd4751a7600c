"""The server's one database, which the co-op game's tally, the rooms and the operator share."""

import time
from typing import Any

from twisted.internet.task import LoopingCall

from battle.common.clock import WallTime
from battle.common.side_thread import SideThread
from battle.database.sqlite.database import SqliteDatabase
from battle.database.store import Store
from battle.people.attendance import Attendance
from battle.people.bans import Bans
from battle.people.gate import Gate
from battle.people.tally import AttendanceTally
from battle.service.database import open_database
from battle.service.settings import Settings

# How soon an idle server notices that its storage has gone. PostgreSQL also hangs up on a server
# that stays silent.
PROBE_SECONDS = 2


class StorageService:
    def __init__(self, reactor: Any, settings: Settings) -> None:
        self.database = database = open_database(settings)
        self._saving, self._reading, self._checking = (SideThread(reactor) for _ in range(3))
        self.store = Store(reactor, database, self._saving.run, self._reading.run)
        self.date: WallTime = time.time
        if settings.bus and not isinstance(database, SqliteDatabase):
            self.date = database.nodes.date
            with database.opening():
                database.nodes.set_date()
        self.gate = Gate(Bans(self.date), Attendance(reactor))
        with database.opening():
            self.gate.bans.replace(database.moderation.bans())
            self.gate.roster.replace(database.accounts.students.roster())
            self.tally = AttendanceTally(
                reactor, time.time, self.store, database.attendance.last_game()
            )
        self._probe = LoopingCall(self._probe_storage)
        self._probe.clock = reactor

    def start(self) -> None:
        if isinstance(self.database, SqliteDatabase):
            self._checking.run(self.database.check)
        self._probe.start(PROBE_SECONDS, now=False)

    async def stop(self) -> None:
        if isinstance(self.database, SqliteDatabase):
            self.database.stop_checking()
        self.tally.save()
        await self.store.close()
        self._probe.stop()
        for thread in (self._saving, self._reading, self._checking):
            thread.stop()

    def _probe_storage(self) -> None:
        if not isinstance(self.database, SqliteDatabase):
            self.database.interrupt_if_stuck()
        self.store.probe()
