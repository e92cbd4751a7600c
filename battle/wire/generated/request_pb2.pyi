from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Message(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONNECT: _ClassVar[Message]
    START: _ClassVar[Message]
    WIN: _ClassVar[Message]
CONNECT: Message
START: Message
WIN: Message

class Request(_message.Message):
    __slots__ = ("operationType", "name", "row", "column")
    class OperationType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        NAME: _ClassVar[Request.OperationType]
        LEADER: _ClassVar[Request.OperationType]
        NEW: _ClassVar[Request.OperationType]
        ROWCOL: _ClassVar[Request.OperationType]
        QUIT: _ClassVar[Request.OperationType]
    NAME: Request.OperationType
    LEADER: Request.OperationType
    NEW: Request.OperationType
    ROWCOL: Request.OperationType
    QUIT: Request.OperationType
    OPERATIONTYPE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    operationType: Request.OperationType
    name: str
    row: int
    column: int
    def __init__(self, operationType: _Optional[_Union[Request.OperationType, str]] = ..., name: _Optional[str] = ..., row: _Optional[int] = ..., column: _Optional[int] = ...) -> None: ...

class Logs(_message.Message):
    __slots__ = ("log",)
    LOG_FIELD_NUMBER: _ClassVar[int]
    log: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, log: _Optional[_Iterable[str]] = ...) -> None: ...
