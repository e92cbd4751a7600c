"""Recognises a server that does not speak the protocol, from the first bytes that it sends."""

import re

from battle.wire.coop import DEFAULT_PORT

# Enough to tell all of the patterns below apart.
TELLING_BYTES = 5

WEB_PORT = f"It is a web port, for browsers: give the co-op port, usually {DEFAULT_PORT}."
TLS_PORT = "It is a TLS port: add --tls."

_REMEDY = "the protocol puts a varint there, as writeDelimitedTo does."
# A valid first reply that has a responseType begins like none of these.
_SIGNS = {
    rb"HTTP/": WEB_PORT,
    rb"\x15\x03[\x00-\x04]": TLS_PORT,
    rb"\xac\xed\x00\x05": "Its framing is an ObjectOutputStream: use writeDelimitedTo alone.",
    rb"\x00\x00..": f"Its framing is a 4-byte length before each reply: {_REMEDY}",
    rb"\x00..": f"Its framing is a 2-byte length before each reply: {_REMEDY}",
    rb".[\x00-\x07]\x00\x00": f"Its framing is a 4-byte little-endian length: {_REMEDY}",
    rb"\x08[\x00-\x05]": f"Its framing has no length before a reply: {_REMEDY}",
    # A valid reply with no responseType may look like text, but its second byte is a colon, the tag
    # of `message`.
    rb"[ -~](?!:)[ -~\r\n]{4}": "It sends text, not protobuf.",
}


def stranger_fault(first_bytes: bytes) -> str | None:
    for sign, fault in _SIGNS.items():
        if re.match(sign, first_bytes, re.DOTALL):
            return fault
    return None
