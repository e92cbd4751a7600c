"""Redis, for publishing and subscribing only. What is sent while it is away is dropped."""

from collections.abc import Callable
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit

import hiredis
from twisted.internet import protocol
from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.ssl import optionsForClientTLS
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.urls import without_secrets

DEFAULT_PORT = 6379
# How often it is pinged or, while it is away, dialled.
CHECK_SECONDS = 0.5
# A connection that has answered no ping for this long is given up.
SILENT_SECONDS = 3

_log = Logger()


class Bus(Protocol):
    @property
    def connected(self) -> bool: ...

    def listen(self, channel: str, hear: Callable[[bytes], None]) -> None:
        """In place of any other."""

    def publish(self, channel: str, payload: bytes) -> None: ...


class RedisBus:
    def __init__(self, reactor: Any, url: str) -> None:
        parts = urlsplit(url)
        host = parts.hostname or "localhost"
        self.connected = False
        self._name = without_secrets(url)
        self._clock = reactor
        self._endpoint: IStreamClientEndpoint = HostnameEndpoint(
            reactor, host, parts.port or DEFAULT_PORT, SILENT_SECONDS
        )
        if parts.scheme == "rediss":
            self._endpoint = wrapClientTLS(optionsForClientTLS(host), self._endpoint)
        # Version 3 of its protocol lets one connection both publish and subscribe.
        self._hello: tuple[str, ...] = ("HELLO", "3")
        if parts.password:
            self._hello += ("AUTH", unquote(parts.username or "default"), unquote(parts.password))
        self._channel = ""
        self._hear: Callable[[bytes], None] = lambda _: None
        self._line: _Line | None = None
        self._heard_at = 0.0
        # The causes that have been logged in this outage.
        self._complaints: set[str] = set()
        self._checks = LoopingCall(self._check)
        self._checks.clock = reactor

    def start(self) -> None:
        self._checks.start(CHECK_SECONDS)

    def stop(self) -> None:
        self._checks.stop()
        if self._line:
            self._line.cut()

    def listen(self, channel: str, hear: Callable[[bytes], None]) -> None:
        self._channel, self._hear = channel, hear
        if self._line and self.connected:
            self._line.send("UNSUBSCRIBE")
            self._line.send("SUBSCRIBE", channel)

    def publish(self, channel: str, payload: bytes) -> None:
        if self._line and self.connected:
            self._line.send("PUBLISH", channel, payload)

    def _check(self) -> None:
        if self._line is None:
            line = self._line = _Line(self._hello, self._received, self._lost)
            self._heard_at = self._clock.seconds()
            factory = protocol.Factory.forProtocol(lambda: line)
            factory.noisy = False
            self._endpoint.connect(factory).addErrback(self._lost)
        elif self._clock.seconds() - self._heard_at > SILENT_SECONDS:
            self._line.cut("it does not answer")
        elif self.connected:
            self._line.send("PING")

    def _received(self, reply: Any) -> None:
        if isinstance(reply, hiredis.PushNotification):
            if reply[0] == b"message":
                self._hear(reply[2])
        elif reply == b"PONG":
            if self._complaints:
                _log.info("{name} works again.", name=self._name)
            self._heard_at, self._complaints = self._clock.seconds(), set()
        elif isinstance(reply, dict):
            self.connected = True
            if self._channel:
                self.listen(self._channel, self._hear)

    def _lost(self, reason: Failure) -> None:
        cause = (self._line and self._line.fault) or reason.getErrorMessage().rstrip(".")
        self._line, self.connected = None, False
        if self._checks.running and cause not in self._complaints:
            self._complaints.add(cause)
            _log.error(
                "Cannot use {name}: {cause}. Play between nodes is paused; trying again.",
                name=self._name,
                cause=cause,
            )


class _Line(protocol.Protocol):
    transport: Any

    def __init__(
        self,
        hello: tuple[str, ...],
        received: Callable[[Any], None],
        lost: Callable[[Failure], None],
    ) -> None:
        self.fault = ""
        self._hello = hello
        self._received = received
        self._lost = lost
        self._reader = hiredis.Reader()

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.send(*self._hello)

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self._lost(reason)

    def send(self, *words: Any) -> None:
        self.transport.write(hiredis.pack_command(words))

    def cut(self, fault: str = "") -> None:
        self.fault = fault
        if self.transport:
            self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                if isinstance(reply, hiredis.ReplyError):
                    # Redis before 6 would go on to quote the password.
                    self.cut(str(reply).partition(", with args")[0].rstrip("."))
                    return
                self._received(reply)
        except hiredis.ProtocolError:
            self.cut("it is not Redis")
