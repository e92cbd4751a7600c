"""A room as each reader may know it: a seat, or None for the spectators.

Setting fields is most of what a move costs. An encoded message is only its fields run together,
so a view is joined from parts, and a part that readers or moves share is encoded once.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from battle.rooms.chat import Line
from battle.wire.envelopes import Envelope
from battle.wire.fields import field, field_tag
from battle.wire.generated import rooms_pb2 as pb

if TYPE_CHECKING:
    from battle.rooms.room import Room

_ROOM_TAG = field_tag(pb.ServerMessage, "room")
_MATCH_TAG = field_tag(pb.Room, "match")
_SNAPSHOT = pb.Room(snapshot=True).SerializeToString()


def surroundings(room: "Room", reader: int | None, chat: Iterable[Line] = ()) -> bytes:
    """The fields of a Room, but for the match."""
    view = pb.Room(
        code=room.code,
        rules=room.game.rules,
        game=room.game.name,
        phase=room.phase,
        private=bool(room.password),
        quick=room.quick,
        you=reader,
        spectators=len(room.spectators),
    )
    for index, seat in enumerate(room.seats):
        view.seats.add(
            name=seat.name,
            bot=seat.bot,
            ready=seat.willing and not room.referee,
            away=seat.away,
            left=seat.left,
            forfeit_in_ms=room.referee.forfeit_in_ms(index) if room.referee else None,
        )
    if reader is not None:
        view.muted = room.seats[reader].muting
        for line in chat:
            if line.seat == reader or not view.muted:
                view.chat.add(name=line.name, text=line.text, yours=line.seat == reader)
    return view.SerializeToString()


def progress(room: "Room", log: bytes) -> bytes:
    """The fields of a Match that everybody knows: all but the game's own view."""
    if room.match is None:
        return b""
    view = pb.Match()
    room.match.show_progress(view)
    if room.referee:
        room.referee.show_clock(view)
    return view.SerializeToString() + log


def assemble(room: "Room", reader: int | None, surroundings: bytes, progress: bytes) -> Envelope:
    match = field(_MATCH_TAG, progress + room.match.game_view(reader)) if room.match else b""
    return Envelope(field(_ROOM_TAG, surroundings + match))


def snapshot(room: "Room", reader: int | None) -> Envelope:
    log = bytes(room.match.log) if room.match else b""
    whole = surroundings(room, reader, room.chat) + _SNAPSHOT
    return assemble(room, reader, whole, progress(room, log))


def left(reason: str) -> Envelope:
    return Envelope(pb.ServerMessage(left=pb.Left(reason=reason)))
