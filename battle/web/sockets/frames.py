"""A fast path for the usual WebSocket frame: one whole message (RFC 6455, section 5.2).

The `websockets` library's general way of reading and writing these costs a quarter of a move's
time. It still handles the handshake, control frames, fragments, and anything that is malformed.
"""

# This is the library's own choice between its C extension and its Python stand-in.
from websockets.frames import apply_mask  # type: ignore[attr-defined]

FINAL_TEXT, FINAL_BINARY = 0x81, 0x82
_MASKED = 0x80
_MASK_BYTES = 4
_LONGEST_SHORT = 125


def measure(data: bytes, start: int) -> tuple[int, int] | None:
    """Where the payload of the frame at `start` begins and ends, once its length has come."""
    if len(data) < start + 2:
        return None
    second = data[start + 1]
    size, payload = second & ~_MASKED, start + 2
    if size > _LONGEST_SHORT:
        payload += 2 if size == _LONGEST_SHORT + 1 else 8
        if len(data) < payload:
            return None
        size = int.from_bytes(data[start + 2 : payload])
    if second & _MASKED:
        payload += _MASK_BYTES
    return payload, payload + size


def whole_message(data: bytes, start: int, payload: int, end: int) -> bytes | None:
    """The unmasked payload, if this frame from a client holds a whole message, or else None."""
    if data[start] in (FINAL_TEXT, FINAL_BINARY) and data[start + 1] & _MASKED:
        return apply_mask(data[payload:end], data[payload - _MASK_BYTES : payload])
    return None


def whole_frame(payload: bytes, binary: bool) -> bytes:
    first, size = FINAL_BINARY if binary else FINAL_TEXT, len(payload)
    if size <= _LONGEST_SHORT:
        return b"%c%c%b" % (first, size, payload)
    if size < 2**16:
        return b"%c\x7e%b%b" % (first, size.to_bytes(2), payload)
    return b"%c\x7f%b%b" % (first, size.to_bytes(8), payload)
