"""What crosses the bus, and the rules that let nodes of two releases work side by side.

A kind of message keeps its tag for good, and gains fields only at its end and with a default. A
node skips the kinds and fields that it does not know. Any other change raises VERSION, and then
all the nodes must be stopped for the upgrade.
"""

from typing import Any

import msgspec

VERSION = 1


class Message(msgspec.Struct, frozen=True, array_like=True):
    pass


class Greeting(Message, frozen=True, tag="greeting"):
    """Starts the conversation afresh: what follows depends on nothing that was sent before."""


class Gone(Message, frozen=True, tag="gone"):
    """That node's lease has ended. This is sent before any news of its rooms' next owner."""

    node: int


class Answered(Message, frozen=True, tag="answer"):
    question: int
    value: Any = None
    refusal: tuple[str, str] | None = None


class Frame(msgspec.Struct, array_like=True):
    version: int
    # The sender's address.
    sender: str
    number: int
    # Whether the sender has had every frame of the receiver's since a greeting.
    in_step: bool
    # Each Message, still encoded, with its question number, which is 0 if it needs no answer.
    messages: list[tuple[int, msgspec.Raw]]


encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Frame).decode


def read_frame(payload: bytes) -> Frame:
    if (frame := _decode(payload)).version != VERSION:
        raise msgspec.DecodeError(f"it has version {frame.version} of the bus, not {VERSION}")
    return frame
