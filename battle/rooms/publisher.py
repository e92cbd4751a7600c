"""Sends a room's changes to everybody in it, with one view for each audience."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from battle.rooms import views
from battle.rooms.chat import Line
from battle.rooms.outbox import Outbox

if TYPE_CHECKING:
    from battle.rooms.room import Room


class Publisher:
    def __init__(self, room: "Room") -> None:
        self._room = room
        self._log_shown = 0
        # Good from one move to the next, until anything else happens.
        self._surroundings: dict[int | None, bytes] = {}

    def match_taken_up(self, log: bytearray) -> None:
        self._log_shown = len(log)

    def move(self) -> None:
        room, kept, progress = self._room, self._surroundings, self._new_progress()
        if room.seats[0].away or room.seats[1].away:
            # They hold the time left to come back.
            kept.clear()
        for reader, outboxes in self._audiences():
            if reader not in kept:
                kept[reader] = views.surroundings(room, reader)
            view = views.assemble(room, reader, kept[reader], progress)
            for outbox in outboxes:
                outbox.show(view)

    def change(self, chat: Iterable[Line] = (), skip: Outbox | None = None) -> None:
        room, progress = self._room, self._new_progress()
        self._surroundings.clear()
        for reader, outboxes in self._audiences():
            view = views.assemble(room, reader, views.surroundings(room, reader, chat), progress)
            for outbox in outboxes:
                if outbox is not skip:
                    outbox.show(view)

    def everything(self, only_to: int | None = None) -> None:
        self._surroundings.clear()
        for reader, outboxes in self._audiences():
            if only_to is None or only_to == reader:
                view = views.snapshot(self._room, reader)
                for outbox in outboxes:
                    outbox.show(view)

    def _new_progress(self) -> bytes:
        log = self._room.match.log if self._room.match else b""
        shown, self._log_shown = self._log_shown, len(log)
        return views.progress(self._room, bytes(log[shown:]))

    def _audiences(self) -> Iterator[tuple[int | None, Iterable[Outbox]]]:
        for index, seat in enumerate(self._room.seats):
            if seat.player and seat.player.outboxes:
                yield index, seat.player.outboxes
        if self._room.spectators:
            yield None, self._room.spectators
