"""Whether bytes are on the way to a Request, which protobuf can say only once they are all there.

A Request here is as the proto defines it: its own fields in any order, and a known operation.
"""

from battle.wire.generated.request_pb2 import Request

_OPERATION_TAG, _NAME_TAG, _ROW_TAG, _COLUMN_TAG = 0x08, 0x12, 0x18, 0x20
_TAGS = _OPERATION_TAG, _NAME_TAG, _ROW_TAG, _COLUMN_TAG
_LAST_OPERATION = max(Request.OperationType.values())
_MAX_VARINT_BYTES = 10


def could_begin_frame(data: bytes) -> bool:
    size, body = _varint(data, 0)
    return body > len(data) or _end_of_fields(data[body : body + size], size) is not None


def could_begin_request(data: bytes) -> bool:
    return _end_of_fields(data, float("inf")) is not None


def is_whole_request(data: bytes) -> bool:
    return _end_of_fields(data, len(data)) == len(data) > 0


def _end_of_fields(data: bytes, size: float) -> int | None:
    """The earliest offset at which the last field begun could end.

    Returns None if these bytes cannot begin a Request of at most `size` bytes.
    """
    position = 0
    while position < len(data):
        tag, position = _varint(data, position)
        value, position = _varint(data, position)
        if tag not in _TAGS or (tag == _OPERATION_TAG and value > _LAST_OPERATION):
            return None
        if tag == _NAME_TAG:
            position += value
    return position if position <= size else None


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """A varint's value and end offset. If it is cut off, these are the least that they can be."""
    value, digits = 0, data[start : start + _MAX_VARINT_BYTES]
    for index, byte in enumerate(digits):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, start + index + 1
    return value, start + len(digits) + 1
