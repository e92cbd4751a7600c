"""The RoomLink of several nodes: a command goes to whichever of them owns its room."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from twisted.internet.task import deferLater

from battle.common.refusal import Refusal
from battle.matches.cluster.directory import LOOK_AGAIN_SECONDS, PATIENCE_SECONDS
from battle.matches.cluster.mesh import HERE, Message, Unanswered
from battle.matches.cluster.owned_rooms import NotNow, OwnedRooms
from battle.matches.rooms import commands as c
from battle.matches.rooms.link import no_such_room
from battle.matches.rooms.room import RoomState
from battle.wire.envelopes import Envelope

# Done twice, these would say a line twice or remove the next guest. The rest can be repeated.
_ONLY_ONCE = (c.Say, c.RemoveGuest)
# How a repeated command is refused if it was only the answer that was lost.
_DONE_ALREADY = {
    (c.Move, "stale_move"),
    (c.Resign, "wrong_phase"),
    (c.Leave, "not_seated"),
    (c.Leave, "no_such_room"),
    (c.Close, "no_such_room"),
}


def _kinds(base: type[c.Command]) -> Iterator[type[c.Command]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds(kind)


if TYPE_CHECKING:
    AnyCommand = c.Command
else:
    AnyCommand = reduce(or_, _kinds(c.Command))


class Run(Message, frozen=True):
    code: str
    command: AnyCommand


class RelayedRooms(OwnedRooms):
    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self._clock = self._hosting.clock
        self._mesh.on(Run, lambda _, run: self.run(run.code, run.command))

    async def open(self, state: RoomState, sit: c.Sit) -> None:
        deadline = self._clock.seconds() + PATIENCE_SECONDS
        while True:
            with suppress(NotNow):
                return await super().open(state, sit)
            await self._wait(deadline)

    async def send(self, code: str, command: c.Command) -> Envelope | None:
        if type(command) is c.Move and code in self.hosts and not self._stopped:
            return self.hosts[code].handle(command)
        connections = self._connections
        match command:
            case c.Depart() | c.Unwatch():
                # The owner sees these from the counts of connections.
                return None
            case c.Arrive(player):
                with connections.expecting(connections.tabs, player):
                    return await self._deliver(code, command)
            case c.Watch():
                with connections.expecting(connections.spectators, code):
                    return await self._deliver(code, command)
            case c.Sit():
                with self._directory.joining(code):
                    return await self._deliver(code, command)
        return await self._deliver(code, command)

    async def _deliver(self, code: str, command: c.Command) -> Envelope | None:
        deadline, repeated = self._clock.seconds() + PATIENCE_SECONDS, False
        while True:
            try:
                return await self._try(code, command)
            except Unanswered:
                if isinstance(command, _ONLY_ONCE):
                    raise
                repeated = True
            except Refusal as refusal:
                if repeated and (type(command), refusal.code) in _DONE_ALREADY:
                    return None
                if refusal.code != NotNow.CODE:
                    raise
            await self._wait(deadline)

    async def _try(self, code: str, command: c.Command) -> Envelope | None:
        if (owner := self._directory.owners.get(code)) is None:
            raise no_such_room()
        if owner.node == HERE:
            return await super().send(code, command)
        if owner.node is None or owner.node in self._mesh.out_of_touch:
            raise NotNow
        at_once = type(command) is c.Move
        answer = await self._mesh.ask(owner.node, Run(code, command), at_once=at_once)
        return Envelope(answer) if answer else None

    async def _wait(self, deadline: float) -> None:
        if self._clock.seconds() >= deadline:
            raise Unanswered
        await deferLater(self._clock, LOOK_AGAIN_SECONDS)
