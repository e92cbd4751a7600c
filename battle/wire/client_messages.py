"""What a client sends on a WebSocket: each subprotocol's bytes in, a checked message out."""

import json
from functools import cache
from typing import Annotated, Any

import msgspec
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.wire.envelopes import Plain
from battle.wire.generated import rooms_pb2 as pb

# The deepest message, a deployment, nests five deep.
MAX_NESTING = 8
# A parser's complaint quotes the input, which may be long.
MAX_COMPLAINT_LENGTH = 200

# Which field of ClientMessage is set, and its message. A move is plain data, as games read it.
Request = tuple[str, Any]

# Numbers outside these ranges are left to json_format, which knows protobuf's limits and defaults.
_Coordinate = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_State = Annotated[int, msgspec.Meta(gt=0, lt=2**32)]


class _Exact(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Square(_Exact):
    row: _Coordinate
    column: _Coordinate


class _Move(_Exact):
    state: _State
    fire: _Square | msgspec.UnsetType = msgspec.UNSET
    stone: _Square | msgspec.UnsetType = msgspec.UNSET


class _Common(_Exact, rename="camel"):
    """The messages that are sent most, which msgspec reads directly.

    Reading them with json_format would take a fifth of the time that a move takes.
    """

    move: _Move | msgspec.UnsetType = msgspec.UNSET
    ping: _Exact | msgspec.UnsetType = msgspec.UNSET
    watch_lobby: _Exact | msgspec.UnsetType = msgspec.UNSET


_read_common = msgspec.json.Decoder(_Common).decode


def as_plain(message: Message) -> Plain:
    """The message as plain data, with only the fields that are set."""
    plain = {}
    for field, value in message.ListFields():
        if field.message_type is None:
            plain[field.json_name] = value[:] if field.is_repeated else value
        else:
            plain[field.json_name] = (
                [*map(as_plain, value)] if field.is_repeated else as_plain(value)
            )
    return plain


def read_request(payload: bytes, binary: bool) -> Request:
    if binary:
        return as_request(_read_binary(payload))
    try:
        common = _read_common(payload)
    except (msgspec.DecodeError, ValueError):
        return as_request(read_any_json(payload))
    move, ping, watch_lobby = common.move, common.ping, common.watch_lobby
    if move and not (ping or watch_lobby or (move.fire and move.stone)):
        return "move", msgspec.to_builtins(move)
    if not move and bool(ping) != bool(watch_lobby):
        return ("ping", pb.Empty()) if ping else ("watch_lobby", pb.Switch())
    return as_request(read_any_json(payload))


def as_request(message: pb.ClientMessage) -> Request:
    if (kind := message.WhichOneof("kind")) is None:
        raise _malformed("it asks for nothing that this server knows")
    body = getattr(message, kind)
    return kind, as_plain(body) if kind == "move" else body


def _read_binary(payload: bytes) -> pb.ClientMessage:
    try:
        return pb.ClientMessage.FromString(payload)
    except DecodeError:
        raise _malformed("it is not a ClientMessage") from None


def read_any_json(payload: bytes) -> pb.ClientMessage:
    try:
        document = json.loads(payload.decode("utf-8-sig"))
    except RecursionError:
        raise _too_deep() from None
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise _malformed(f"it is not JSON ({error})") from None
    except ValueError:
        raise _malformed("a number in it is too long") from None
    if not isinstance(document, dict):
        raise _malformed('it must be a JSON object, such as {"hello": {"name": "ann"}}')
    _check_nesting(document)
    _check_shape(document, pb.ClientMessage.DESCRIPTOR)
    try:
        return json_format.ParseDict(document, pb.ClientMessage())
    # Some wrong types and lone surrogates get past json_format's own checks.
    except (json_format.ParseError, TypeError, ValueError, OverflowError, SystemError) as error:
        raise _malformed(str(error).partition("\n")[0].rstrip(". ")) from None


def _check_shape(document: dict[str, Any], descriptor: Any) -> None:
    """Refuse unknown fields, and anything but an object where a message belongs.

    json_format takes "" and [] for an empty message, so `{"resign": ""}` would resign.
    """
    fields = _fields_by_key(descriptor)
    for key, value in document.items():
        if (field := fields.get(key)) is None:
            raise _malformed(f'{descriptor.name} has no field "{key}"')
        if field.message_type and value is not None:
            for inner in value if field.is_repeated and isinstance(value, list) else [value]:
                if not isinstance(inner, dict):
                    raise _malformed(f'"{key}" takes an object, such as {{}}')
                _check_shape(inner, field.message_type)


@cache
def _fields_by_key(descriptor: Any) -> dict[str, Any]:
    return {key: field for field in descriptor.fields for key in (field.name, field.json_name)}


def _check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> Refusal:
    return _malformed(f"it nests more than {MAX_NESTING} deep")


def _malformed(fault: str) -> Refusal:
    return Refusal(
        "malformed", f"Cannot read the message: {printable(fault[:MAX_COMPLAINT_LENGTH])}."
    )
