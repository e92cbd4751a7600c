from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Response(_message.Message):
    __slots__ = ("responseType", "leader", "task", "image", "hit", "message")
    class ResponseType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        GREETING: _ClassVar[Response.ResponseType]
        LEADER: _ClassVar[Response.ResponseType]
        TASK: _ClassVar[Response.ResponseType]
        WON: _ClassVar[Response.ResponseType]
        ERROR: _ClassVar[Response.ResponseType]
        BYE: _ClassVar[Response.ResponseType]
    GREETING: Response.ResponseType
    LEADER: Response.ResponseType
    TASK: Response.ResponseType
    WON: Response.ResponseType
    ERROR: Response.ResponseType
    BYE: Response.ResponseType
    RESPONSETYPE_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    HIT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    responseType: Response.ResponseType
    leader: _containers.RepeatedCompositeFieldContainer[Entry]
    task: str
    image: str
    hit: bool
    message: str
    def __init__(self, responseType: _Optional[_Union[Response.ResponseType, str]] = ..., leader: _Optional[_Iterable[_Union[Entry, _Mapping]]] = ..., task: _Optional[str] = ..., image: _Optional[str] = ..., hit: _Optional[bool] = ..., message: _Optional[str] = ...) -> None: ...

class Entry(_message.Message):
    __slots__ = ("name", "wins", "logins")
    NAME_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    LOGINS_FIELD_NUMBER: _ClassVar[int]
    name: str
    wins: int
    logins: int
    def __init__(self, name: _Optional[str] = ..., wins: _Optional[int] = ..., logins: _Optional[int] = ...) -> None: ...
