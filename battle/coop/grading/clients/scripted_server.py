"""The server that a client is tested against. It keeps to the protocol, and takes every shot."""

from collections.abc import Callable
from typing import Any, cast

from twisted.internet.interfaces import ITCPTransport
from twisted.internet.protocol import ServerFactory

from battle.common.refusal import Refusal
from battle.coop.client.replies import read_reply
from battle.coop.grading.describing import describe_in_full, describe_request
from battle.coop.server.diagnosis import diagnose_refused, diagnose_unfinished, recognise
from battle.coop.server.limits import MAX_REQUEST_BYTES
from battle.coop.server.remedies import ADVICE
from battle.coop.server.requests import read_request
from battle.rules.coop.game import HIDDEN, HIT, MISS
from battle.wire.framing import FramedProtocol, frame
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Entry, Response

HOST = "127.0.0.1"
# Some clients show a leaderboard's entries and some its text. The two hold different names, so the
# output tells us which.
LISTED_NAMES = ("Marisol", "Thaddeus", "Oyelaran")
NAMES_IN_TEXT = ("Ingeborg", "Kazimir", "Perpetua")
ERROR_WORD = "kraken"
# A client that has sent this many is in a loop, and gets no more answers.
MOST_REQUESTS = 200

# The board of a game that others began. Its rows differ enough to be recognised however a client
# draws them, and only cells on its edges are open, where no typed shot lands.
_JOINED = ("xxx XX ", "XXXXXXX", "xXXXXX ", "XXXXXXX", " XXXXXX", "XXXXXXX", "Xx X  X")
_TEAMMATES_SHOT = (5, 0)
_WON = ("xxx XX ", "XXXXxXX", "xXXXxX ", "XxXXxXX", " xXXXXX", "xXXXXXX", "Xx X  x")
_PROMPT = "Select a row and a column."

ShotAnswer = Callable[["ScriptedServer", Request], Response]


class ScriptedServer(ServerFactory):
    def __init__(self, reactor: Any, note: Callable[[str, str], None]) -> None:
        self.requests: list[Request] = []
        # What was wrong with the client's bytes, and the likely cause.
        self.fault: tuple[str, str] | None = None
        self.connections: list[_Connection] = []
        self.image: list[str] = list(_JOINED)
        self.previous_image = self.image
        # How the next shot is answered. Those after it are misses.
        self.next_answer: ShotAnswer = ScriptedServer.miss
        self.note = note
        self._listener = reactor.listenTCP(0, self, interface=HOST)
        self.port: int = self._listener.getHost().port

    def buildProtocol(self, addr: object) -> "_Connection | None":
        if len(self.connections) >= MOST_REQUESTS:
            return None
        self.connections.append(_Connection(self))
        return self.connections[-1]

    def go_away(self) -> None:
        """Vanish as a distant server would: the client's next write succeeds, and its next read
        ends.
        """
        self._listener.stopListening()
        for connection in self.connections:
            connection.discard_frames()
            cast(ITCPTransport, connection.transport).loseWriteConnection()

    def close(self) -> None:
        self._listener.stopListening()
        for connection in self.connections:
            cast(ITCPTransport, connection.transport).abortConnection()

    def push(self) -> None:
        self._open(*_TEAMMATES_SHOT, HIT)
        self.connections[-1].send(self._task())

    def miss(self, shot: Request) -> Response:
        self._open(shot.row, shot.column, MISS)
        return self._task(hit=False)

    def hit(self, shot: Request) -> Response:
        self._open(shot.row, shot.column, HIT)
        return self._task(hit=True)

    def error(self, shot: Request) -> Response:
        message = f"A {ERROR_WORD} is in the way: choose another cell."
        return Response(responseType=Response.ERROR, message=message)

    def won(self, shot: Request) -> Response:
        self.image = list(_JOINED)
        image = "".join(f"{row}\n" for row in _WON)
        return Response(responseType=Response.WON, image=image, message="You won!", hit=True)

    def answer(self, request: Request) -> Response:
        match request.operationType:
            case Request.NAME:
                return Response(responseType=Response.GREETING, message=f"Hello {request.name}.")
            case Request.LEADER:
                entries = [Entry(name=name, wins=4, logins=5) for name in LISTED_NAMES]
                text = "".join(f"{name} 4\n" for name in NAMES_IN_TEXT)
                return Response(
                    responseType=Response.LEADER, leader=entries, message=text, image=text
                )
            case Request.NEW:
                return self._task()
            case Request.ROWCOL:
                answer, self.next_answer = self.next_answer, ScriptedServer.miss
                return answer(self, request)
        return Response(responseType=Response.BYE, message="Goodbye.")

    def _open(self, row: int, column: int, mark: str) -> None:
        self.previous_image = list(self.image)
        if 0 <= row < len(self.image) and 0 <= column < len(line := self.image[row]):
            opened = mark if line[column] == HIDDEN else line[column]
            self.image[row] = line[:column] + opened + line[column + 1 :]

    def _task(self, hit: bool | None = None) -> Response:
        image = "".join(f"{row}\n" for row in self.image)
        return Response(responseType=Response.TASK, task=_PROMPT, image=image, hit=hit)


class _Connection(FramedProtocol):
    max_frame_bytes = MAX_REQUEST_BYTES

    def __init__(self, server: ScriptedServer) -> None:
        self._server = server

    @property
    def misframing(self) -> str:
        """Advice on the unfinished bytes received, or "" if they could still become a request."""
        cause = diagnose_unfinished(self._unread)
        return ADVICE[cause] if cause else ""

    def send(self, response: Response) -> None:
        self._server.note("server", f"-> {describe_in_full(read_reply(response))}")
        cast(ITCPTransport, self.transport).write(frame(response.SerializeToString()))

    def close(self) -> None:
        self.discard_frames()
        cast(ITCPTransport, self.transport).loseConnection()

    def frame_received(self, body: bytes) -> None:
        server = self._server
        read_request(body)
        server.requests.append(request := Request.FromString(body))
        if len(server.requests) >= MOST_REQUESTS:
            self.hold_frames()
            return
        server.note("server", f"<- {describe_request(request)}")
        self.send(server.answer(request))
        if request.operationType == Request.QUIT:
            self.close()

    def frame_refused(self, refusal: Refusal, onward: bytes) -> bool:
        cause = diagnose_refused(onward, refusal.code, first=not self._server.requests)
        self._refuse(refusal.message, ADVICE[cause] if cause else "", onward)
        return True

    def length_refused(self, reason: str, onward: bytes) -> None:
        cause = recognise(onward)
        self._refuse(reason, ADVICE[cause] if cause else "", onward)

    def _refuse(self, reason: str, cause: str, data: bytes) -> None:
        if self._server.fault is None:
            self._server.fault = (f"the bytes {data[:16].hex(' ')}. {reason}".rstrip("."), cause)
            self.send(Response(responseType=Response.ERROR, message=reason))
