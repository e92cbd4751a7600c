"""One of the checker's players: the requests of the menu, on a connection that can be replaced."""

from twisted.internet.interfaces import IReactorTime

from battle.common.refusal import Refusal
from battle.coop.client.link import Connect
from battle.coop.client.probe import STEP_SECONDS, NoReply, Probe
from battle.coop.client.replies import Reply
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response


class Caller:
    def __init__(self, clock: IReactorTime, connect: Connect, name: str) -> None:
        self.probe = Probe(clock)
        self.pushes = False
        self._clock = clock
        self._connect = connect
        self._name = name

    async def call(self) -> None:
        self.probe.close()
        self.probe = Probe(self._clock)
        await self._connect(self.probe)

    async def log_in(self) -> Reply:
        # No live updates are asked for: this is the protocol as every other client speaks it.
        reply = await self.probe.ask(Request(operationType=Request.NAME, name=self._name))
        self.pushes = reply.confirms_live_updates(self._name)
        return reply

    async def call_and_log_in(self) -> bool:
        try:
            await self.call()
            if (await self.log_in()).kind == Response.GREETING:
                return True
        except (Refusal, NoReply):
            pass
        self.probe.close()
        return False

    async def join_afresh(self) -> Reply | None:
        """The TASK that answers NEW on a new connection, if one does."""
        try:
            if await self.call_and_log_in() and (reply := await self.join()).kind == Response.TASK:
                return reply
        except NoReply:
            pass
        return None

    async def ask_leaderboard(self) -> Reply:
        return await self.probe.ask(Request(operationType=Request.LEADER))

    async def join(self) -> Reply:
        request = Request(operationType=Request.NEW)
        return await self.probe.ask(request, lambda late: late.kind == Response.LEADER)

    async def quit(self, seconds: float = STEP_SECONDS) -> Reply:
        return await self.probe.ask(Request(operationType=Request.QUIT), self._is_news, seconds)

    def is_push(self, reply: Reply) -> bool:
        return self.pushes and reply.is_task_without_hit

    def _is_news(self, reply: Reply) -> bool:
        return self.is_push(reply) or (self.pushes and reply.kind == Response.WON)
