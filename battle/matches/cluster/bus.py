"""Redis, for publishing and subscribing only. What is sent while it is away is dropped."""

from collections.abc import Callable
from typing import Any, Protocol
from urllib.parse import unquote

import hiredis
import txredisapi
from twisted.internet import endpoints
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory
from twisted.internet.ssl import optionsForClientTLS
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.urls import split_url, without_secrets

DEFAULT_PORT = 6379
# How often Redis is asked for its role or, while it is away, dialled.
CHECK_SECONDS = 0.5
PATIENCE_SECONDS = 3

_log = Logger()


class Bus(Protocol):
    # Why nothing can be sent just now. It is empty while the bus works.
    fault: str

    def listen(self, channel: str, hear: Callable[[bytes], None]) -> None:
        """Listen to this channel in place of any other."""

    def publish(self, channel: str, payload: bytes) -> None: ...

    def redial(self) -> None:
        """Connect afresh, since Redis's host name may lead to another server by now."""


class _RedisLine(txredisapi.SubscriberProtocol):  # type: ignore[misc]
    def __init__(self, hear: Callable[[bytes], None]) -> None:
        super().__init__(charset=None, convertNumbers=False)
        self.fault = ""
        self._hear = hear

    def messageReceived(self, pattern: None, channel: bytes, message: bytes) -> None:
        self._hear(message)

    def dataReceived(self, data: bytes) -> None:
        try:
            super().dataReceived(data)
        except (txredisapi.InvalidData, hiredis.ProtocolError):
            self.cut(Failure(ConnectionError("it is not Redis")))

    def connectionLost(self, reason: Failure) -> None:
        self.fault = self.fault or reason.getErrorMessage()
        super().connectionLost(reason)

    def cut(self, reason: Failure) -> None:
        self.fault = self.fault or reason.getErrorMessage()
        self.transport.abortConnection()


class RedisBus:
    def __init__(self, reactor: Any, url: str) -> None:
        self.fault = "it has not connected to Redis yet"
        self._reactor = reactor
        self._url = split_url(url)
        self._name = without_secrets(url)
        # Version 3 of Redis's protocol lets one connection both publish and subscribe.
        self._hello: tuple[str, ...] = ("HELLO", "3")
        if password := self._url.password:
            self._hello += ("AUTH", unquote(self._url.username or "default"), unquote(password))
        self._channel = ""
        self._hear: Callable[[bytes], None] = lambda _: None
        self._line: _RedisLine | None = None
        # The causes that have been logged in this outage.
        self._complaints: set[str] = set()
        self._stopped = False

    def start(self) -> None:
        Deferred.fromCoroutine(self._stay_connected())

    def stop(self) -> None:
        self._stopped = True
        self.redial()

    def listen(self, channel: str, hear: Callable[[bytes], None]) -> None:
        self._channel, self._hear = channel, hear
        self.redial()

    def publish(self, channel: str, payload: bytes) -> None:
        if (line := self._line) and line.connected:
            line.publish(channel, payload).addErrback(line.cut)

    def redial(self) -> None:
        self._line = None

    async def _stay_connected(self) -> None:
        while not self._stopped:
            line = _RedisLine(self._hear)
            try:
                await self._connect(line)
                await self._use(line)
            except Exception as error:
                self._line = None
                self._complain(line.fault or str(error))
                await deferLater(self._reactor, CHECK_SECONDS)
            finally:
                if line.transport:
                    line.transport.abortConnection()

    async def _use(self, line: _RedisLine) -> None:
        """Returns when it is time to dial again, and raises if the connection is no good."""
        channel = self._channel
        line.transport.setTcpNoDelay(True)
        await self._check_role(line)
        await self._answer(line.subscribe([channel]))
        # A user may be allowed to subscribe, and yet not to publish.
        await self._answer(line.publish(f"{channel}:test", b""))
        if self._complaints:
            _log.info("{name} works again.", name=self._name)
        self._line, self.fault, self._complaints = line, "", set()
        while self._line and channel == self._channel and not self._stopped:
            await deferLater(self._reactor, CHECK_SECONDS)
            await self._check_role(line)

    async def _check_role(self, line: _RedisLine) -> None:
        """Reject a replica.

        After a failover the old primary keeps its clients, but passes none of their messages on.
        """
        if (await self._answer(line.execute_command(*self._hello)))[b"role"] != b"master":
            raise ConnectionError("it is a replica, and nodes need the primary")

    def _answer(self, question: Deferred[Any]) -> Deferred[Any]:
        silence = Failure(ConnectionError("it does not answer"))
        return question.addTimeout(PATIENCE_SECONDS, self._reactor, lambda *_: silence)

    async def _connect(self, line: _RedisLine) -> None:
        factory = Factory.forProtocol(lambda: line)
        factory.noisy = False
        host, port = self._url.hostname or "localhost", self._url.port or DEFAULT_PORT
        # Docker's names may have an underscore, which HostnameEndpoint refuses.
        kind: Any = endpoints.TCP4ClientEndpoint if "_" in host else endpoints.HostnameEndpoint
        endpoint = kind(self._reactor, host, port, PATIENCE_SECONDS)
        if self._url.scheme == "rediss":
            endpoint = endpoints.wrapClientTLS(optionsForClientTLS(host), endpoint)
        await endpoint.connect(factory)

    def _complain(self, cause: str) -> None:
        # Redis before version 6 goes on to quote the command's arguments, with the password.
        cause = cause.partition(", with args")[0].rstrip(".")
        self.fault = f"it cannot use {self._name}: {cause}"
        if cause not in self._complaints and not self._stopped:
            self._complaints.add(cause)
            said = "Cannot use {name}: {cause}. Play between nodes is paused; trying again."
            _log.error(said, name=self._name, cause=cause)
