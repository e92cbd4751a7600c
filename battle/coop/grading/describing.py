"""Requests and replies as lines of a transcript."""

from battle.coop.client.replies import Reply
from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response


def describe_request(request: Request) -> str:
    fields = [
        f"{field.name}={value!r}"
        for field, value in request.ListFields()
        if field.name != "operationType"
    ]
    return " ".join([Request.OperationType.Name(request.operationType), *fields])


def describe(reply: Reply) -> str:
    kind = Response.ResponseType.Name(reply.kind)
    return f'{kind} "{reply.sentence[:120]}"' if reply.text else kind


def describe_in_full(reply: Reply) -> str:
    parts = [Response.ResponseType.Name(reply.kind)]
    if reply.hit is not None:
        parts.append(f"hit={str(reply.hit).lower()}")
    if reply.standings:
        parts.append(", ".join(f"{each.name}: {each.wins}" for each in reply.standings[:20]))
    elif reply.image:
        parts.append(f"[{'/'.join(reply.image)}]")
    if reply.text and not reply.standings:
        parts.append(f'"{reply.sentence[:120]}"')
    return " ".join(parts)
