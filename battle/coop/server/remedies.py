"""What a broken client's author is told, in a form that their client can show."""

from battle.coop.server import replies
from battle.coop.server.diagnosis import Cause

_CURE = (
    "Send each Request after its length as a varint: in Java, request.writeDelimitedTo(out), "
    "and Response.parseDelimitedFrom(in) for the reply."
)

ADVICE = {
    Cause.NO_PREFIX: f"It looks like a Request with no length before it, as from writeTo. {_CURE}",
    Cause.FIXED_PREFIX: "It looks like a length of two or four bytes, as from writeShort or "
    f"writeInt. {_CURE}",
    Cause.JAVA_OBJECTS: "It looks like an ObjectOutputStream: write to the socket's own stream "
    f"instead. {_CURE}",
    Cause.TEXT: f"It looks like text, but this port takes binary protobuf messages. {_CURE}",
    Cause.HTTP: "It looks like HTTP, but this port is for the co-op game's protobuf clients.",
    Cause.TLS: "It looks like TLS, but this port is plain TCP. Connect without TLS.",
    Cause.SILENT: "It has sent nothing yet. Unless it is waiting for someone to type a name, it "
    "has not flushed its output, or expects the server to speak first.",
    Cause.MALFORMED: f"The length probably does not match the bytes after it. {_CURE}",
}


def last_words(cause: Cause, web_port: int | None) -> bytes:
    text = f"The Battleship server cannot read what you sent. {ADVICE[cause]}"
    match cause:
        case Cause.TLS:
            return b""
        case Cause.TEXT:
            return f"{text}\r\n".encode()
        case Cause.HTTP if web_port is None:
            return _bad_request(f"{text} This server has no web port.\n")
        case Cause.HTTP:
            return _bad_request(f"{text} The web port is {web_port}.\n")
    return replies.error(text)


def _bad_request(text: str) -> bytes:
    return (
        "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\n"
        f"Content-Length: {len(text)}\r\nConnection: close\r\n\r\n{text}"
    ).encode()
