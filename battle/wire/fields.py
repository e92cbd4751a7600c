"""Protobuf's encoding of a field, for the messages that are joined from encoded parts."""

from functools import lru_cache

from google.protobuf.message import Message

_LENGTH_DELIMITED = 2


@lru_cache(maxsize=2048)
def varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def field_tag(holder: type[Message], name: str) -> bytes:
    """The encoded tag of a length-delimited field: a string, a message or a packed list."""
    return varint(holder.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)


def field(tag: bytes, body: bytes) -> bytes:
    return tag + varint(len(body)) + body
