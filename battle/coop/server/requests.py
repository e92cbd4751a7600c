"""From a frame's bytes to what it asks for."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from battle.common.refusal import Refusal
from battle.coop.server import wording
from battle.rules.squares import Square
from battle.wire.generated.request_pb2 import Request

_COORDINATES: Final = "row", "column"


@dataclass(frozen=True, slots=True)
class Asked:
    operation: int
    name: str | bytes
    square: Square
    # Some protobuf libraries never send a 0, so a row or a column that is left out reads as 0.
    left_out: tuple[str, ...]


# Every player sends the same few hundred requests: one for each cell of the largest board.
@lru_cache(maxsize=1024)
def read_request(body: bytes) -> Asked:
    try:
        request = Request.FromString(body)
    except UnicodeDecodeError:
        # Only protobuf's pure-Python back end checks this. The others hand the name over as bytes.
        raise Refusal("bad_name", "The name is not valid UTF-8.") from None
    except DecodeError:
        raise Refusal("not_protobuf", "These bytes are not a protobuf Request.") from None
    if not request.HasField("operationType"):
        _require_meant_as_name(request)
    left_out = tuple(field for field in _COORDINATES if not request.HasField(field))
    return Asked(request.operationType, request.name, Square(request.row, request.column), left_out)


def _require_meant_as_name(request: Request) -> None:
    """Refuse a request with no operation, unless it has a name.

    Protobuf reads an unknown operation, an absent one and an empty frame all as NAME, the default.
    """
    for field in UnknownFieldSet(request):  # type: ignore[attr-defined]
        if field.field_number == Request.OPERATIONTYPE_FIELD_NUMBER:
            raise Refusal("unknown_operation", wording.unknown_operation(field.data))
    if not request.ByteSize():
        raise Refusal("empty_request", "The request is empty: it needs an operationType.")
    if not request.HasField("name"):
        raise Refusal("no_operation", "The request has no operationType and no name.")
