"""A connection on which one thing is asked at a time, and no wait lasts for ever."""

from collections import deque
from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from battle.coop.client.link import Link
from battle.coop.client.replies import Reply
from battle.wire.generated.request_pb2 import Request

# Far more than a big team's pushes in one step; a server that floods us is cut off.
MAX_UNREAD_REPLIES = 1_000


class NoReply(Exception):
    """Its text says what happened instead."""


class Probe:
    def __init__(self, clock: IReactorTime) -> None:
        self.fault: str | None = None
        self.closed = False
        self._clock = clock
        self.link: Link | None = None
        self._unread: deque[Reply] = deque()
        self._news: Deferred[None] | None = None

    def link_made(self, link: Link) -> None:
        self.link = link

    def reply_received(self, reply: Reply) -> None:
        if len(self._unread) < MAX_UNREAD_REPLIES:
            self._unread.append(reply)
            self._wake()
        elif self.link:
            self.link.framing_failed("It sent a flood of replies that nobody asked for.")

    def link_lost(self, fault: str | None) -> None:
        self.closed, self.fault = True, fault
        self._wake()

    @property
    def is_open(self) -> bool:
        return self.link is not None and not self.closed

    def close(self) -> None:
        if self.link and not self.closed:
            self.closed = True
            self.link.close()

    def discard(self, is_stale: Callable[[Reply], bool]) -> None:
        self._unread = deque(reply for reply in self._unread if not is_stale(reply))

    async def ask(self, request: Request, seconds: float) -> Reply:
        if self.link and not self.closed:
            self.link.send(request)
        return await self.hear(seconds)

    async def hear(self, seconds: float) -> Reply:
        deadline = self._clock.seconds() + seconds
        while True:
            if self._unread:
                return self._unread.popleft()
            if self.closed:
                raise NoReply(self.fault or "the server closed the connection")
            if (left := deadline - self._clock.seconds()) <= 0:
                raise NoReply(f"no reply in {seconds} seconds")
            timer = self._clock.callLater(left, self._wake)
            self._news = Deferred()
            try:
                await self._news
            finally:
                if timer.active():
                    timer.cancel()

    def _wake(self) -> None:
        news, self._news = self._news, None
        if news is not None:
            news.callback(None)
