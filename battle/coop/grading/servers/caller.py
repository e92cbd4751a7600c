"""A server under test, and the players who call it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from twisted.internet.interfaces import IReactorTime

from battle.common.codes import clean_code
from battle.common.refusal import Refusal
from battle.coop.client.link import Connect, name_request
from battle.coop.client.probe import NoReply, Probe
from battle.coop.client.replies import Lines, Reply
from battle.coop.grading.checks import Check
from battle.coop.grading.describing import describe_in_full, describe_request
from battle.coop.grading.findings import Casebook, Result
from battle.coop.grading.patience import FIRST_REPLY, TRAILING, Patience
from battle.coop.grading.pictures import bare_grid
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

# Each name is one word, since some servers split their stored leaderboard at spaces or commas.
USUAL_NAMES = ("battleship-check", "battleship-mate")
# A name with this many letters and digits may be a student's code, even a mistyped one.
_SHORTEST_SECRET = 8

Fits = Callable[[Reply], bool]
# Says what is at a port that does not answer, if it can tell.
Hint = Callable[[], Awaitable[str]]


@dataclass
class ServerUnderTest:
    """A server, with what is needed to test it. `finish` lets us play out a game that
    others began.
    """

    clock: IReactorTime
    connect: Connect
    patience: Patience
    rng: Random
    given_names: Sequence[str] = ()
    finish: bool = False
    book: Casebook = field(default_factory=Casebook)
    usual_names: Sequence[str] = USUAL_NAMES

    @property
    def names(self) -> list[str]:
        """The player's name, and then the teammate's."""
        return [*self.given_names, *self.usual_names[len(self.given_names) :]]

    def masked(self, text: str) -> str:
        """A given name may be a code, so it is replaced in all that we keep of a conversation."""
        for number, name in enumerate(self.given_names, start=1):
            if len(code := clean_code(name)) >= _SHORTEST_SECRET:
                spelt = "|".join([re.escape(name), r"\W*".join(map(re.escape, code))])
                text = re.sub(spelt, f"<name {number}>", text, flags=re.IGNORECASE)
        return text


class _NotingProbe(Probe):
    def __init__(self, server: ServerUnderTest, role: str) -> None:
        super().__init__(server.clock)
        self._server = server
        self._role = role
        self.tasks_heard = 0

    def reply_received(self, reply: Reply) -> None:
        masked = self._server.masked

        def lines(given: Lines) -> Lines:
            return tuple(map(masked, given))

        image = lines(reply.image)
        reply = replace(
            reply,
            task=lines(reply.task),
            message=lines(reply.message),
            image=image if reply.kind == Response.LEADER else bare_grid(image),
            standings=tuple(each._replace(name=masked(each.name)) for each in reply.standings),
        )
        self._server.book.note(self._role, f"<- {describe_in_full(reply)}")
        self.tasks_heard += reply.kind == Response.TASK
        super().reply_received(reply)

    def link_lost(self, fault: str | None) -> None:
        if not self.closed:
            self._server.book.note(self._role, f"<- {fault or '(the connection is closed)'}")
        super().link_lost(fault)


class Caller:
    """One of our players, on a connection that can be replaced.

    Servers push boards and wins at any moment, some to the shooter too, so the next message is not
    always the answer. Each request therefore says which replies fit it. Any other message is taken
    as the answer only if nothing better comes in time.
    """

    def __init__(self, server: ServerUnderTest, name: str, role: str = "player") -> None:
        self.name = name
        self.probe = _NotingProbe(server, role)
        self.greeting: Reply | None = None
        self.unanswered = False
        self._server = server
        self._role = role

    @property
    def shown_name(self) -> str:
        return self._server.masked(self.name)

    async def call(self) -> None:
        await self.leave()
        self.probe, self.greeting = _NotingProbe(self._server, self._role), None
        self._server.book.note(self._role, "connects")
        await self._server.connect(self.probe)

    async def log_in(self) -> Reply:
        # Only the teammate asks our own server for pushes. The player speaks as other clients do.
        request = name_request(self.name)
        if self._role != "teammate":
            request = Request(operationType=Request.NAME, name=self.name)
        answers = (Response.GREETING, Response.ERROR)
        reply = await self.ask(request, lambda reply: reply.kind in answers, FIRST_REPLY)
        self.greeting = reply if reply.kind == Response.GREETING else None
        return reply

    async def enter(self) -> Reply:
        """Connect afresh and send NAME, and return the answer."""
        try:
            await self.call()
        except Refusal as refusal:
            raise NoReply("the connection was not accepted") from refusal
        return await self.log_in()

    async def is_admitted(self) -> bool:
        with suppress(NoReply):
            await self.enter()
        return self.greeting is not None

    async def join_afresh(self) -> Reply | None:
        """The TASK that answers NEW on a new connection, if one does."""
        with suppress(NoReply):
            if await self.is_admitted() and (reply := await self.join()).kind == Response.TASK:
                return reply
        return None

    async def ask_leaderboard(self) -> Reply:
        return await self.ask(Request(operationType=Request.LEADER), of_kind(Response.LEADER))

    async def join(self, fits: Fits | None = None) -> Reply:
        return await self.ask(Request(operationType=Request.NEW), fits or of_kind(Response.TASK))

    async def quit(self, times: float = 1) -> Reply:
        return await self.ask(Request(operationType=Request.QUIT), of_kind(Response.BYE), times)

    async def leave(self) -> None:
        """Leave with QUIT. A bare close may kill the server, so that is tested separately, last."""
        if self.probe.is_open:
            found = self._server.book.findings.get(Check.QUIT)
            silent = self.unanswered or (found and found.result is not Result.PASSED)
            with suppress(NoReply):
                await self.quit(TRAILING if silent else 1)
        self.probe.close()

    def vanish(self, *, reset: bool) -> None:
        self._server.book.note(self._role, f"{'resets' if reset else 'closes'} its connection")
        if reset and self.probe.link:
            self.probe.closed = True
            self.probe.link.abort()
        self.probe.close()

    def send(self, request: Request) -> None:
        shown = Request.FromString(request.SerializeToString())
        if shown.name:
            shown.name = self.shown_name
        self._server.book.note(self._role, f"-> {describe_request(shown)}")
        if self.probe.link and not self.probe.closed:
            self.probe.link.send(request)

    async def ask(self, request: Request, fits: Fits, times: float = 1) -> Reply:
        # A board that came before the request was sent cannot be its answer.
        self.probe.discard(of_kind(Response.TASK))
        self.send(request)
        self.unanswered = True
        reply = await self.answer(fits, times)
        self.unanswered = False
        return reply

    async def hear(self, fits: Fits, times: float = 1) -> Reply | None:
        """Wait for a fitting message without sending anything. Returns None if none comes."""
        with suppress(NoReply):
            if fits(reply := await self.answer(fits, times)):
                return reply
        return None

    async def answer(self, fits: Fits, times: float = 1) -> Reply:
        patience, unfitting = self._server.patience, None
        for seconds in patience.slices(times):
            try:
                while not fits(reply := await self.probe.hear(seconds)):
                    unfitting = reply
            except NoReply:
                if not self.probe.closed:
                    continue
                if unfitting is None:
                    raise
                break
            patience.note_answer()
            return reply
        if unfitting is None:
            raise NoReply(f"no reply in {times * patience.seconds:.3g} seconds")
        return unfitting


def of_kind(kind: Response.ResponseType) -> Fits:
    return lambda reply: reply.kind == kind
