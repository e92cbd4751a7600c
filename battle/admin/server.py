"""The server's end of the operator's socket: one request to a connection."""

from pathlib import Path
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress, IListeningPort
from twisted.internet.protocol import ServerFactory, connectionDone
from twisted.logger import Logger
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from battle.admin.console import Console
from battle.admin.people import Ambiguous
from battle.admin.requests import Request
from battle.admin.socket_path import FILE_NAME, socket_path
from battle.common.refusal import Refusal
from battle.common.unions import any_kind_of
from battle.wire.envelopes import Plain

# Room for the largest roster.
MAX_REQUEST_BYTES = 16 * 1024 * 1024

_read_request = msgspec.json.Decoder(any_kind_of(Request)).decode
_log = Logger()


class AdminConnection(LineOnlyReceiver):
    delimiter = b"\n"
    MAX_LENGTH = MAX_REQUEST_BYTES
    title = "The operator"
    transport: Any

    def __init__(self, console: Console) -> None:
        self._console = console
        self._asked = False
        self._hung_up: Deferred[None] = Deferred()

    def lineReceived(self, line: bytes) -> None:
        if not self._asked:
            self._asked = True
            Deferred.fromCoroutine(self._serve(line))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        """A request that is under way is still finished after the operator hangs up."""
        self._hung_up.callback(None)

    def progress(self, text: str) -> None:
        self._send(progress=text)

    def answer_and_wait(self, result: Plain) -> Deferred[None]:
        self._send(result=result)
        return self._hung_up

    async def _serve(self, line: bytes) -> None:
        try:
            self._send(result=await self._console.serve(_read_request(line), self))
        except Refusal as refusal:
            more = {"candidates": refusal.candidates} if isinstance(refusal, Ambiguous) else {}
            self._send(error={"code": refusal.code, "message": refusal.message, **more})
        except msgspec.DecodeError as error:
            message = f"The server cannot read that ({error}). After an upgrade, restart it."
            self._send(error={"code": "malformed", "message": message})
        except Exception:
            _log.failure("While serving the operator:")
            message = "The server failed. The cause is in its log."
            self._send(error={"code": "server_error", "message": message})
        self.transport.loseConnection()

    def _send(self, **message: object) -> None:
        self.transport.write(msgspec.json.encode(message) + self.delimiter)


class AdminFactory(ServerFactory):
    noisy = False

    def __init__(self, console: Console) -> None:
        self._console = console

    def buildProtocol(self, addr: IAddress | None) -> AdminConnection:
        return AdminConnection(self._console)


def listen(reactor: Any, directory: Path, console: Console) -> IListeningPort:
    """Listen on the operator's socket.

    The caller holds the directory's lock, so a socket that is already there was left by a dead
    server and can be removed.
    """
    (directory / FILE_NAME).unlink(missing_ok=True)
    with socket_path(directory) as path:
        port = reactor.listenUNIX(path, AdminFactory(console), mode=0o600)
    # Twisted deletes this path when it stops listening. By then the short link that we bound
    # through is gone, so it is given the real path.
    port.port = str(directory / FILE_NAME)
    listening: IListeningPort = port
    return listening
