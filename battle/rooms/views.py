"""A room as one reader may know it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from battle.rooms.chat import Line
from battle.wire.envelopes import Envelope
from battle.wire.generated import rooms_pb2 as pb

if TYPE_CHECKING:
    from battle.rooms.room import Room


def snapshot(room: "Room", reader: int | None) -> Envelope:
    """`reader` is a seat, or None for the spectators."""
    envelope = update(room, reader, bytes(room.match.log) if room.match else b"", room.chat)
    envelope.message.room.snapshot = True
    return envelope


def update(room: "Room", reader: int | None, log: bytes, chat: Iterable[Line]) -> Envelope:
    message = pb.ServerMessage()
    view = message.room
    view.code = room.code
    view.rules = room.game.rules
    view.game = room.game.name
    view.phase = room.phase
    view.private = bool(room.password)
    view.quick = room.quick
    view.spectators = len(room.spectators)
    for index, seat in enumerate(room.seats):
        shown = view.seats.add(name=seat.name)
        if seat.present and not seat.ready:
            continue
        shown.bot = seat.bot
        shown.ready = seat.willing and not room.referee
        shown.away = seat.away
        shown.left = seat.left
        if room.referee and (grace := room.referee.forfeit_in_ms(index)) is not None:
            shown.forfeit_in_ms = grace
    if reader is not None:
        view.you = reader
        muting = view.muted = room.seats[reader].muting
        for line in chat:
            if line.seat == reader or not muting:
                view.chat.add(name=line.name, text=line.text, yours=line.seat == reader)
    if room.match:
        match = view.match
        match.MergeFromString(log)
        room.match.show(match, reader)
        if room.referee:
            room.referee.show_clock(match)
    return Envelope(message)


def left(reason: str) -> Envelope:
    return Envelope(pb.ServerMessage(left=pb.Left(reason=reason)))
