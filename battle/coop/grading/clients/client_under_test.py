"""Brings a client to its menu or into a game, and starts it afresh when it is in neither."""

from collections.abc import Callable
from enum import Enum, auto
from itertools import cycle

from battle.coop.grading.checks import Check
from battle.coop.grading.clients.spellings import CELLS, Spelling
from battle.coop.grading.clients.typist import Typist
from battle.coop.grading.describing import describe_request
from battle.coop.grading.findings import Casebook, Finding, Stopped, dialect, failed, passed
from battle.coop.grading.patience import STARTING
from battle.wire.generated.request_pb2 import Request

NAME = "Grader"


class Where(Enum):
    MENU = auto()
    GAME = auto()


class CannotReach(Exception):
    """The client cannot be brought to where a row begins. Its text says why."""


class ClientUnderTest:
    def __init__(self, launch: Callable[[], Typist], book: Casebook) -> None:
        self.book = book
        self.spelling: Spelling | None = None
        self.play_key: str | None = "2"
        # Where the last row left the client. None means that we cannot be sure, so it is restarted.
        self.place: Where | None = None
        self.cells = cycle(CELLS)
        self._launch = launch
        self._typist: Typist | None = None

    async def reach(self, place: Where) -> Typist:
        """Bring the client to `place`, starting it afresh if need be.

        This clears `self.place`. The caller sets it again if it knows where it has left the client.
        """
        typist, was, self.place = self._typist, self.place, None
        if typist is None or typist.trouble or was not in (place, Where.MENU):
            typist, was = await self._log_in(), None
        if place is Where.MENU or was is Where.GAME:
            return typist
        if self.play_key is None:
            raise CannotReach("no choice at its menu began a game")
        if await typist.insist([self.play_key], Request.NEW):
            await typist.settle()
            if not typist.trouble:
                return typist
        if was is None:
            raise CannotReach(f"it did not stay in a game: {typist.outcome}")
        return await self.reach(place)

    async def fire(self, typist: Typist) -> Request | None:
        if self.spelling is None:
            raise CannotReach("we did not find how it wants a shot typed: give --shot TEMPLATE")
        return await typist.insist(self.spelling.lines(next(self.cells)), Request.ROWCOL)

    async def close(self) -> None:
        if typist := self._typist:
            if typist.server.fault:
                self.book.record(Check.REQUESTS, failed(*typist.server.fault))
            self._typist = None
            await typist.close()

    async def _log_in(self) -> Typist:
        await self.close()
        typist = self._typist = self._launch()
        server, self.cells = typist.server, cycle(CELLS)

        def misframing() -> str:
            return next(filter(None, (each.misframing for each in server.connections)), "")

        await typist.await_start()
        if not server.requests:
            await typist.type([NAME])
        await typist.wait_for(lambda: server.requests or server.fault or misframing(), STARTING)
        if not server.connections:
            raise Stopped(f"the client never connected: {typist.trouble or 'it is still waiting'}")
        if not (server.requests or server.fault):
            await typist.wait_for(lambda: server.requests or server.fault)
        if not server.requests:
            said = "bytes that are not a framed Request" if misframing() else "nothing"
            fault = server.fault or (f"it connected, and sent {said}", misframing())
            self.book.record(Check.REQUESTS, failed(*fault))
            raise Stopped("the client does not log in")
        self.book.record(Check.REQUESTS, _judge_login(server.requests[0]))
        return typist


def _judge_login(first: Request) -> Finding:
    if first.operationType != Request.NAME or not first.name:
        return failed(f"its first request is {describe_request(first)}")
    if NAME.lower() not in str(first.name).lower():
        return dialect("its NAME does not hold the name that was typed")
    return passed("NAME first, and every request is framed and whole")
