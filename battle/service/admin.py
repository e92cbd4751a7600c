"""The operator's socket, and what it may see and change of the server's set-up."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from twisted.internet.defer import maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IListeningPort
from twisted.logger import Logger

from battle.admin import server
from battle.admin.console import Console
from battle.admin.node import Node
from battle.admin.orders import Order
from battle.admin.projector import ProjectorRoute
from battle.admin.teacher_routes import TeacherRoutes
from battle.common.dates import iso_date
from battle.common.refusal import Refusal
from battle.common.side_thread import SideThread
from battle.coop.server.factory import CoopFactory
from battle.people.renaming import Renaming
from battle.rules.coop.boards import Board
from battle.service import listeners
from battle.service.board_source import DrawnBoards
from battle.service.certificates import Certificate
from battle.service.settings import Listener, Settings
from battle.service.storage import StorageService
from battle.service.web import WebService
from battle.wire.envelopes import Plain

_log = Logger()


class _Open(NamedTuple):
    listener: Listener
    port: IListeningPort
    certificate: Certificate

    def view(self) -> Plain:
        expires = self.certificate.expires
        return {
            "kind": self.listener.kind,
            "address": listeners.where(self.listener, self.port),
            "port": listeners.port_number(self.port),
            "certificateExpires": expires and iso_date(int(expires.timestamp())),
        }


class AdminService:
    """Runs the admin socket, and implements `battle.admin.node.Setup` for its commands."""

    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        storage: StorageService,
        coop: CoopFactory | None,
        web: WebService | None,
    ) -> None:
        self.data_dir = settings.data_dir
        self._reactor = reactor
        self._boards = settings.next_board
        self._open: list[_Open] = []
        self._port: IListeningPort | None = None
        self._thread = SideThread(reactor)
        date, store = storage.date, storage.store
        rooms = web.rooms if web else None
        sockets = rooms.sockets if rooms else None
        self._node = Node(reactor, date, self, store, storage.gate, coop, sockets)
        broadcast = rooms.node.broadcaster(self._node) if rooms and rooms.node else self._broadcast
        lobby = rooms.lobby if rooms else None
        self._renaming = lobby.renaming if lobby else Renaming(reactor, store)
        self._console = Console(date, store, lobby, self._renaming, broadcast)
        if web:
            TeacherRoutes(web.rooms.lobby, self._console, web.pool).add_to(web.app)
            ProjectorRoute(reactor, broadcast).add_to(web.app)

    def start(self) -> None:
        self._renaming.resume()
        try:
            self._port = server.listen(self._reactor, self.data_dir, self._console)
        except (CannotListenError, OSError) as error:
            # Some shared folders cannot hold a Unix socket, which is no reason to stop people
            # playing.
            _log.warn("`battleship admin` will not work: {error}", error=error)

    async def stop(self) -> None:
        self._renaming.stop()
        if self._port is not None:
            await maybeDeferred(self._port.stopListening)
        self._thread.stop()

    def add_port(self, listener: Listener, port: IListeningPort, certificate: Certificate) -> None:
        self._open.append(_Open(listener, port, certificate))

    def listeners(self) -> list[Plain]:
        return [each.view() for each in self._open]

    def board_named(self, name: str) -> Board:
        if not isinstance(self._boards, DrawnBoards):
            raise Refusal("not_found", f"There is no file {name}, and the boards are dealt.")
        return self._boards.named(name)

    async def reload(self) -> Plain:
        boards = self._boards if isinstance(self._boards, DrawnBoards) else None
        secure = [each for each in self._open if each.certificate.is_used]
        steps: list[Callable[[], None]]
        steps = [partial(listeners.renew, each.listener, each.certificate) for each in secure]
        faults = []
        for step in [*steps, boards.read] if boards else steps:
            try:
                await self._thread.run(step)
            except Refusal as refusal:
                _log.warn("{fault}", fault=refusal.message)
                faults.append(refusal.message)
        if faults:
            kept = "What was in use there stays in use; the rest was read again."
            raise Refusal("bad_reload", " ".join([*faults, kept]))
        return {"boards": boards.names if boards else [], "listeners": [e.view() for e in secure]}

    async def _broadcast(self, order: Order) -> list[Any]:
        return [await self._node.obey(order)]
