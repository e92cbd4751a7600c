"""Protobuf's JSON mapping of what we send, zeros included.

json_format gives the same, and a test holds us to that. But it looks into every field's type for
every message, so one reconnect late in a match would hold the reactor for tens of milliseconds.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

Convert = Callable[[Any], Any]

_ALREADY_JSON = (
    FieldDescriptor.TYPE_BOOL,
    FieldDescriptor.TYPE_INT32,
    FieldDescriptor.TYPE_STRING,
    FieldDescriptor.TYPE_UINT32,
)


def as_json(message: Message) -> dict[str, Any]:
    document = {}
    for name, key, may_be_absent, convert in _fields(message.DESCRIPTOR):
        if not may_be_absent or message.HasField(name):
            value = getattr(message, name)
            document[key] = convert(value) if convert else value
    return document


@cache
def _fields(descriptor: Any) -> list[tuple[str, str, bool, Convert | None]]:
    return [
        (field.name, field.json_name, field.has_presence, _converter(field))
        for field in descriptor.fields
    ]


def _converter(field: Any) -> Convert | None:
    convert: Convert | None = None
    if field.message_type:
        convert = as_json
    elif field.enum_type:
        convert = {value.number: value.name for value in field.enum_type.values}.__getitem__
    elif field.type not in _ALREADY_JSON:
        raise NotImplementedError(f"{field.full_name} has a type that is not mapped here")
    if field.is_repeated:
        return partial(_each, convert) if convert else lambda values: values[:]
    return convert


def _each(convert: Convert, values: Any) -> list[Any]:
    return [convert(value) for value in values[:]]
