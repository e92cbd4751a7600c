"""The fast path: the two frames that nearly every move travels in (RFC 6455, section 5.2).

autobahn's general way of reading and writing them costs about as much as all the rest of a move.
It still has the handshake, control frames, fragments, text, and anything long, split or wrong.
"""

_FINAL_TEXT, _FINAL_BINARY = 0x81, 0x82
_MASKED = 0x80
_LONGEST_SHORT = 125
_SHORT_HEADER_BYTES = 6


def lone_binary_message(data: bytes) -> bytes | None:
    """The payload, if `data` is one short, whole, masked binary message and nothing more."""
    size = len(data) - _SHORT_HEADER_BYTES
    if not (0 < size <= _LONGEST_SHORT and data[0] == _FINAL_BINARY and data[1] == _MASKED | size):
        return None
    mask = (data[2:_SHORT_HEADER_BYTES] * (size // 4 + 1))[:size]
    return (int.from_bytes(data[_SHORT_HEADER_BYTES:]) ^ int.from_bytes(mask)).to_bytes(size)


def whole_frame(payload: bytes, binary: bool) -> bytes:
    first, size = _FINAL_BINARY if binary else _FINAL_TEXT, len(payload)
    if size <= _LONGEST_SHORT:
        return b"%c%c%b" % (first, size, payload)
    if size < 2**16:
        return b"%c\x7e%b%b" % (first, size.to_bytes(2), payload)
    return b"%c\x7f%b%b" % (first, size.to_bytes(8), payload)
