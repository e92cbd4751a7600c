"""What is wrong with a client, judged from its bytes alone.

Every function here is pure, and takes bytes from the place where a frame's length should be. None
is called for a frame that came whole and was understood.
"""

import codecs
import re
from enum import StrEnum

from battle.coop.server.request_bytes import (
    could_begin_frame,
    could_begin_request,
    is_whole_request,
)


class Cause(StrEnum):
    NO_PREFIX = "no_prefix"
    FIXED_PREFIX = "fixed_prefix"
    JAVA_OBJECTS = "java_objects"
    TEXT = "text"
    HTTP = "http"
    TLS = "tls"
    SILENT = "silent"
    MALFORMED = "malformed"


MISFRAMINGS = (Cause.NO_PREFIX, Cause.FIXED_PREFIX)
OTHER_PROTOCOLS = (Cause.TEXT, Cause.HTTP, Cause.TLS)

# No valid request is this long. The limit bounds the work that a stranger's bytes can cause.
BYTES_EXAMINED = 256

_SIGNATURES = {
    Cause.JAVA_OBJECTS: re.compile(rb"\xac\xed\0"),
    # A handshake record of any version, whose first message is a ClientHello.
    Cause.TLS: re.compile(rb"\x16\x03[\0-\4]..\x01", re.DOTALL),
    Cause.HTTP: re.compile(rb"[A-Z]{3,7} (/|\S+ HTTP/)"),
    # A big-endian length; a little-endian one of four bytes; or a little-endian one of two, unless
    # those bytes could be a row or column of 0.
    Cause.FIXED_PREFIX: re.compile(
        rb"\0|.\0\0|.\0\x08\0|[^\x18\x20]\0\x08|[^\x08]\0\x12", re.DOTALL
    ),
    # The operation's tag and number. Read as a frame, its body would begin with the invalid field
    # number 0.
    Cause.NO_PREFIX: re.compile(rb"\x08[\0-\7]"),
}


def diagnose_unfinished(begun: bytes) -> Cause | None:
    """The cause of an incomplete frame, or None if more bytes could still make it a valid one."""
    if len(begun) < 2 or could_begin_frame(begun):
        return None
    return recognise(begun)


def diagnose_refused(onward: bytes, code: str, *, first: bool) -> Cause | None:
    """Why `read_request` refused a whole frame with `code`.

    `onward` is that frame and whatever came behind it, and `first` says that no frame has been
    answered yet.
    """
    cause = recognise(onward)
    # Text that ends just where its first byte says may well be in a frame.
    framed = cause is Cause.TEXT and len(onward) == 1 + onward[0] and not onward.endswith(b"\n")
    if cause in MISFRAMINGS or (cause in OTHER_PROTOCOLS and first and not framed):
        return cause
    return Cause.MALFORMED if cause or code == "not_protobuf" else None


def recognise(data: bytes) -> Cause | None:
    """The mistake that these bytes look like, given that they are not a framed Request."""
    head = data[:BYTES_EXAMINED]
    for cause, signature in _SIGNATURES.items():
        if signature.match(head):
            return cause
    if _is_text(head):
        return Cause.TEXT
    # A frame of 18 bytes begins like a name field, but a name has no control characters.
    if len(head) > 2 and head[0] == 0x12 and any(byte < 0x20 for byte in head[2 : 2 + head[1]]):
        return None
    return Cause.NO_PREFIX if could_begin_request(head) else None


def is_one_misframed_request(data: bytes) -> bool:
    """Whether all of it is a Request with no length before it, or with a little-endian one."""
    return len(data) <= BYTES_EXAMINED and any(
        is_whole_request(data[width:])
        for width in (0, 2, 4)
        if not width or int.from_bytes(data[:width], "little") == len(data) - width
    )


def _is_text(data: bytes) -> bool:
    try:
        # The last character may be cut off.
        text = codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return False
    return bool(text) and not re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f]", text)
