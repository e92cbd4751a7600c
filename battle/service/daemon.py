"""The running server: its parts are started in order, and stopped in the reverse."""

import gc
import os
import time
from contextlib import AsyncExitStack
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IListeningPort, IProtocolFactory
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.data_directory import claim_data_dir
from battle.common.refusal import Refusal
from battle.common.side_thread import SideThread
from battle.common.text import counted
from battle.coop.files.connection_log import ConnectionLog
from battle.coop.files.game_file import GameFile
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.server.factory import CoopEntrance, CoopFactory
from battle.coop.server.limits import CoopLimits
from battle.service import listeners
from battle.service.admin import AdminService
from battle.service.open_files import fit_to_open_files, raise_open_file_limit
from battle.service.settings import Listener, Settings
from battle.service.storage import StorageService
from battle.service.web import WebService


class Refused(SystemExit, Exception):
    """Ends a refused start with one line of text.

    It is also an Exception, because only then does twistd tell a waiting parent process and tidy
    up.
    """


class BattleshipService(Service):
    _log = Logger()

    def __init__(self, reactor: Any, settings: Settings) -> None:
        self._reactor = reactor
        self._settings = settings
        # MultiService would stop its children all at once; this waits for each in turn.
        self._started = AsyncExitStack()

    def startService(self) -> None:
        Service.startService(self)
        failures: list[Failure] = []
        starting = Deferred.fromCoroutine(self._start())
        if starting.called:
            starting.addErrback(failures.append)
        else:
            # Only an endpoint plugin that listens asynchronously can fail this late.
            starting.addErrback(self._stop_reactor)
        for failure in failures:
            if isinstance(failure.value, Refusal):
                raise Refused(failure.value.message)
            failure.raiseException()

    def stopService(self) -> Deferred[None]:
        Service.stopService(self)
        return Deferred.fromCoroutine(self._started.aclose())

    def _stop_reactor(self, failure: Failure) -> None:
        self._log.critical("{reason}", reason=failure.getErrorMessage())
        self._reactor.addSystemEventTrigger("after", "shutdown", os._exit, 1)
        self._reactor.callWhenRunning(self._reactor.stop)

    async def _start(self) -> None:
        settings = self._settings = fit_to_open_files(self._settings, raise_open_file_limit())
        self._started.enter_context(claim_data_dir(settings.data_dir))
        storage = StorageService(self._reactor, settings)
        # The co-op game's files load as many objects that stay for good. Collections would walk
        # through them again and again.
        gc.disable()
        try:
            coop = self._open_coop(storage) if settings.serves_coop else None
        finally:
            gc.freeze()
            gc.enable()
        web = None
        if settings.serves_web:
            web = WebService(self._reactor, settings, storage, coop)
        admin = AdminService(self._reactor, settings, storage, coop, web)
        ports = AsyncExitStack()
        for listener in settings.listeners:
            if port := await self._listen(listener, coop, web, admin):
                ports.push_async_callback(maybeDeferred, port.stopListening)
        # Only now may threads start: one would keep a refused start from exiting.
        storage.start()
        self._started.push_async_callback(storage.stop)
        if coop is not None:
            coop.start()
            self._started.push_async_callback(coop.stop)
        if web is not None:
            web.rooms.start()
            self._started.push_async_callback(web.stop)
        admin.start()
        self._started.push_async_callback(admin.stop)
        self._started.push_async_callback(ports.aclose)
        if web is not None:
            self._started.push_async_callback(web.rooms.drain)
        names = coop and counted(len(coop.leaderboard.standings), "name")
        self._log.info(
            "Ready. The data{about} is in {path}",
            about=f", with {names} on the leaderboard," if names else "",
            path=str(settings.data_dir),
        )

    def _open_coop(self, storage: StorageService) -> CoopFactory:
        reactor, directory = self._reactor, self._settings.data_dir
        limits = self._settings.limits(CoopLimits)
        disk = SideThread(reactor)
        self._started.callback(disk.stop)
        leaderboard = Leaderboard(reactor, time.time, disk.run, directory, limits.max_names)
        self._started.push_async_callback(leaderboard.saver.close)
        log = ConnectionLog(
            reactor, time.time, disk.run, directory, limits.log_bytes, limits.log_parts
        )
        self._started.push_async_callback(log.saver.close)
        next_board, trace = self._settings.next_board, self._settings.trace
        game_file = GameFile(disk.run, directory)
        with storage.database.opening():
            ended = [season.number for season in storage.database.seasons.ended()]
        coop = CoopFactory(
            reactor,
            next_board,
            leaderboard,
            log,
            game_file,
            storage.gate,
            storage.tally,
            limits,
            trace=trace,
        )
        leaderboard.follow_seasons(max(ended, default=0))
        return coop

    async def _listen(
        self,
        listener: Listener,
        coop: CoopFactory | None,
        web: WebService | None,
        admin: AdminService,
    ) -> IListeningPort | None:
        factory: IProtocolFactory
        if web is not None and listener.kind == "web":
            factory = web.factory
        else:
            assert coop is not None
            factory = CoopEntrance(
                coop,
                pushes_unasked=listener.kind == "broadcast",
                proxied=listeners.is_proxied(listener),
            )
        try:
            port, certificate = await listeners.listen(self._reactor, listener, factory)
        except Refusal as refusal:
            if listener.required:
                raise
            self._log.warn("{reason} Going on without it.", reason=refusal.message)
            return None
        admin.add_port(listener, port, certificate)
        if coop and listener.kind == "broadcast" and coop.broadcast_port is None:
            coop.broadcast_port = listeners.port_number(port)
        if coop and listener.kind == "web" and coop.web_port is None:
            coop.web_port = listeners.port_number(port)
        self._log.info("{line}", line=listeners.announcement(listener, port))
        return port
