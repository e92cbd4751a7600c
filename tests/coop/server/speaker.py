"""The client's side of the protocol, framed by protobuf's own code and not by ours."""

import io

from google.protobuf import proto

from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response


def delimited(**fields):
    output = io.BytesIO()
    proto.serialize_length_prefixed(Request(**fields), output)
    return output.getvalue()


def shot(row, column):
    return delimited(operationType=Request.ROWCOL, row=row, column=column)


LEADER = delimited(operationType=Request.LEADER)
NEW = delimited(operationType=Request.NEW)
QUIT = delimited(operationType=Request.QUIT)


def read_response(stream):
    """None at the end of the stream."""
    return proto.parse_length_prefixed(Response, stream)


def parse_responses(data):
    stream = io.BytesIO(data)
    return list(iter(lambda: read_response(stream), None))


def kinds(responses):
    return [Response.ResponseType.Name(response.responseType) for response in responses]


class Speaker:
    """Needs `write(data)` and `read()`."""

    def ask(self, data):
        self.write(data)
        return self.read()

    def name(self, name, pushes=False):
        asking = {"row": 1, "column": 1} if pushes else {}
        return self.ask(delimited(operationType=Request.NAME, name=name, **asking))

    def fire(self, row, column):
        return self.ask(shot(row, column))

    def fire_at(self, squares):
        return [self.fire(*square) for square in squares]
