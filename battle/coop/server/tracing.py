"""`--trace`: a connection that logs all that it receives and sends."""

import io
import re
from contextlib import suppress

from google.protobuf import proto, text_format
from google.protobuf.message import DecodeError, Message
from twisted.logger import Logger

from battle.common.text import counted, printable
from battle.coop.server.connection import CoopConnection
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response
from battle.wire.sender import Sender, TappedSender

# These allow a TASK on the largest board. A whole leaderboard would be a line of half a megabyte.
MAX_TRACED_BYTES = 1024
MAX_TRACED_CHARACTERS = 2048

_LETTER_OR_DIGIT = re.compile("3[0-9]|[46][1-9a-f]|[57][0-9a]")


class TracedConnection(CoopConnection):
    _log = Logger()

    def dataReceived(self, data: bytes) -> None:
        # Raw bytes are logged as they arrive, since a broken client's may never make a frame.
        if data:
            self._trace(f"sent {self._incoming(data)}")
        super().dataReceived(data)

    def frame_received(self, body: bytes) -> None:
        try:
            request = Request.FromString(body)
            if self._coop.gate.roster.has_codes:
                # A broken client may have put its secret code in a field that we do not know.
                request.DiscardUnknownFields()
                if request.name:
                    request.name = "***"
            self._trace(f"request {_fields(request)}")
        except (DecodeError, UnicodeDecodeError):
            self._trace(f"unreadable frame of {self._incoming(body)}")
        super().frame_received(body)

    def _new_sender(self) -> Sender:
        return TappedSender(self.transport, self, self._trace_reply)

    def _trace_reply(self, data: bytes) -> None:
        self._trace(f"is sent {_hex(data)}")
        with suppress(DecodeError, ValueError):  # Our answers to text and HTTP are not protobuf.
            if response := proto.parse_length_prefixed(Response, io.BytesIO(data)):
                self._trace(f"response {_fields(response)}")

    def _incoming(self, data: bytes) -> str:
        """Received bytes in hex. If students have codes, every letter and digit is hidden, since a
        code may come in pieces or outside any frame.
        """
        return _hex(data, hide_text=self._coop.gate.roster.has_codes)

    def _trace(self, what: str) -> None:
        self._log.info("Trace {peer} {what}", peer=self.peer, what=what)


def _hex(data: bytes, *, hide_text: bool = False) -> str:
    cut = " ..." if len(data) > MAX_TRACED_BYTES else ""
    shown = data[:MAX_TRACED_BYTES].hex(" ")
    if hide_text:
        shown = _LETTER_OR_DIGIT.sub("**", shown)
    return f"{counted(len(data), 'byte')}: {shown}{cut}"


def _fields(message: Message) -> str:
    text = text_format.MessageToString(
        message, as_utf8=True, as_one_line=True, print_unknown_fields=True
    )
    cut = " ..." if len(text) > MAX_TRACED_CHARACTERS else ""
    return f"{{{printable(text[:MAX_TRACED_CHARACTERS])}{cut}}}"
