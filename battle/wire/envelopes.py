"""What the server sends on a WebSocket: plain data in, each subprotocol's bytes out."""

from typing import Any, Protocol

import msgspec
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from battle.common.refusal import Refusal
from battle.wire.generated import rooms_pb2 as pb

JSON = "battleship.json"
PROTOBUF = "battleship.protobuf"

# A message of rooms.proto as its JSON has it: keys in camelCase, and zeros written out.
Plain = dict[str, Any]


def _with_json_names(message: Any) -> Any:
    """A copy of a generated class whose fields have their JSON names.

    It encodes to the same bytes, and its constructor takes a `Plain` message as it is.
    """
    file = descriptor_pb2.FileDescriptorProto.FromString(message.DESCRIPTOR.file.serialized_pb)
    for twin in file.message_type:
        fields = message.DESCRIPTOR.file.message_types_by_name[twin.name].fields_by_name
        for field in twin.field:
            field.name = fields[field.name].json_name
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(message.DESCRIPTOR.full_name))


_ServerMessage = _with_json_names(pb.ServerMessage)
as_json = msgspec.json.Encoder().encode


class Source(Protocol):
    @property
    def withdrawn(self) -> bool:
        """Whether its messages that have not left yet must be dropped."""

    @property
    def unfinished(self) -> bool:
        """Whether the next commit will fill in a part of its messages."""


class Envelope:
    """A message that is encoded once for each subprotocol, however many connections get it.

    The encodings are cached, so the message must not change after it is first sent.
    """

    __slots__ = ("_binary", "_text", "message", "source")

    def __init__(self, message: Plain, source: Source | None = None) -> None:
        self.message = message
        self.source = source
        self._binary = self._text = b""

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Envelope":
        return cls({"error": {"code": refusal.code, "message": refusal.message}})

    def encoded(self, binary: bool) -> bytes:
        if binary:
            if not self._binary:
                self._binary = _ServerMessage(**self.message).SerializeToString()
            return self._binary
        if not self._text:
            self._text = as_json(self.message)
        return self._text
