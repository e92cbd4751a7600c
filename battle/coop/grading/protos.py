"""Whether the .proto files in a submission still define the assignment's messages."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)

from battle.common.text import counted
from battle.coop.grading.findings import Finding, failed, passed
from battle.wire.generated import request_pb2, response_pb2

_LARGEST_PROTO = 1 << 18
# Build tools unpack other people's protos into these.
_NOT_THE_STUDENTS = {"build", "target", "node_modules", "site-packages"}

_IGNORED = re.compile(r"""//[^\r\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"|\[[^\]\n]*\]""", re.DOTALL)
_MEMBER = re.compile(r"(?:(\w+) )?(?:(?:[\w.]*\.)?(\w+) )?(\w+) = (\d+)")


def check_protos(folder: Path, files: list[tuple[Path, int]]) -> Finding | None:
    """`files` are paths with their sizes. None if none of them is one of the two protos."""
    given = {"Request": request_pb2.DESCRIPTOR, "Response": response_pb2.DESCRIPTOR}
    compared = 0
    for path, size in sorted(files):
        if (
            path.suffix.lower() != ".proto"
            or not path.is_relative_to(folder)
            or size > _LARGEST_PROTO
        ):
            continue
        name = path.relative_to(folder)
        if _NOT_THE_STUDENTS.intersection(name.parts) or name.name.startswith("._"):
            continue
        data = path.read_bytes()
        theirs = set(_declared(data.decode(json.detect_encoding(data), "replace")))
        scopes = {_scope(each) for each in theirs}
        for message, descriptor in given.items():
            if message not in scopes and path.stem.lower() != message.lower():
                continue
            ours = set(_defined(descriptor))
            added = {each for each in theirs - ours if _scope(each) in set(map(_scope, ours))}
            changes = [f"lacks {each}" for each in sorted(ours - theirs)]
            changes += [f"adds {each}" for each in sorted(added)]
            if changes:
                return failed(f"{name.as_posix()} {'; '.join(changes[:4])}")
            compared += 1
    return passed(f"the same messages in {counted(compared, 'file')}") if compared else None


def _scope(member: str) -> str:
    return re.split(r"[.:]", member)[0]


def _declared(text: str) -> Iterator[str]:
    """Each field and enum value in a file, as `Request: optional string name = 2`."""
    scopes: list[str] = []
    for piece in re.split(r"(?<=[;{}])", _IGNORED.sub(" ", text)):
        words = piece[:-1].replace("=", " = ").split()[:8]
        if piece.endswith("{"):
            scopes.append("".join(words[1:2]))
        elif piece.endswith("}"):
            del scopes[-1:]
        elif scopes and (member := _MEMBER.fullmatch(" ".join(words)[:200])):
            *named, number = filter(None, member.groups())
            yield f"{'.'.join(scopes[:8])}: {' '.join(named)} = {int(number)}"


def _defined(descriptor: FileDescriptor) -> Iterator[str]:
    file = FileDescriptorProto.FromString(descriptor.serialized_pb)
    for enum in file.enum_type:
        yield from _values(enum.name, enum)
    for message in file.message_type:
        yield from _fields(message)
        for enum in message.enum_type:
            yield from _values(f"{message.name}.{enum.name}", enum)


def _values(scope: str, enum: EnumDescriptorProto) -> Iterator[str]:
    return (f"{scope}: {value.name} = {value.number}" for value in enum.value)


def _fields(message: DescriptorProto) -> Iterator[str]:
    for field in message.field:
        label = FieldDescriptorProto.Label.Name(field.label).removeprefix("LABEL_").lower()
        scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        kind = field.type_name.rpartition(".")[2] or scalar
        yield f"{message.name}: {label} {kind} {field.name} = {field.number}"
