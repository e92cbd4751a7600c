"""A room as each reader may know it: a seat, or None for the spectators.

Setting a field from Python costs more than parsing dozens. So each part is encoded once, and a
view is parsed from the parts run together, which protobuf reads as their merger.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from battle.rooms.chat import Line
from battle.wire.envelopes import Envelope
from battle.wire.generated import rooms_pb2 as pb

if TYPE_CHECKING:
    from battle.rooms.room import Room


def surroundings(room: "Room", reader: int | None, chat: Iterable[Line] = ()) -> bytes:
    """All but the match."""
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
    return pb.ServerMessage(room=view).SerializeToString()


def progress(room: "Room", log: bytes) -> bytes:
    """What everybody knows of the match, but for the game's own view."""
    if room.match is None:
        return b""
    message = pb.ServerMessage()
    view = message.room.match
    view.MergeFromString(log)
    room.match.show_progress(view)
    if room.referee:
        room.referee.show_clock(view)
    return message.SerializeToString()


def assemble(room: "Room", reader: int | None, parts: bytes) -> Envelope:
    message = pb.ServerMessage.FromString(parts)
    if room.match:
        room.match.show_game(message.room.match, reader)
    return Envelope(message)


def snapshot(room: "Room", reader: int | None) -> Envelope:
    log = bytes(room.match.log) if room.match else b""
    envelope = assemble(room, reader, surroundings(room, reader, room.chat) + progress(room, log))
    envelope.message.room.snapshot = True
    return envelope


def left(reason: str) -> Envelope:
    return Envelope(pb.ServerMessage(left=pb.Left(reason=reason)))
