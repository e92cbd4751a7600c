"""The RoomLink of several nodes: a command goes to whichever of them owns its room."""

from collections.abc import Callable, Coroutine
from contextlib import suppress

from twisted.internet.task import deferLater

from battle.common.refusal import Refusal
from battle.common.unions import any_kind_of
from battle.database.postgres.nodes import LEASE_SECONDS, Nodes
from battle.matches.cluster.connections import ClusterConnections
from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import HERE, Mesh, Unanswered
from battle.matches.cluster.owned_rooms import NotNow, OwnedRooms
from battle.matches.cluster.owners import Owners
from battle.matches.lobby.setup import LobbySetup
from battle.matches.rooms import commands as c
from battle.matches.rooms.link import no_such_room
from battle.matches.rooms.room import RoomState
from battle.wire.envelopes import Envelope

# A request waits this long for a room's owner, which is time for a takeover.
PATIENCE_SECONDS = 2 * LEASE_SECONDS
LOOK_AGAIN_SECONDS = 0.05

# These are never sent again when an answer is lost, since they would say a line twice or remove the
# next guest. All other commands can safely be repeated.
_ONLY_ONCE = (c.Say, c.RemoveGuest)
# A repeated command gets these refusals if its first attempt worked and only the answer was lost,
# so they count as success.
_DONE_ALREADY = {
    (c.Move, "stale_move"),
    (c.Resign, "wrong_phase"),
    (c.Leave, "not_seated"),
    (c.Leave, "no_such_room"),
    (c.Close, "no_such_room"),
}


class Run(Message, frozen=True, tag="run"):
    code: str
    command: any_kind_of(c.Command)  # type: ignore[valid-type]


class RelayedRooms:
    def __init__(
        self,
        setup: LobbySetup,
        nodes: Nodes,
        mesh: Mesh,
        owners: Owners,
        connections: ClusterConnections,
        owned: OwnedRooms,
    ) -> None:
        self.hosts = owned.local.hosts
        self._clock, self._store = setup.clock, setup.store
        self._nodes = nodes
        self._mesh = mesh
        self._owners = owners
        self._connections = connections
        self._owned = owned
        # The rooms to which players of this node are on their way.
        self._being_joined: list[str] = []
        mesh.on(Run, lambda _, run: owned.run(run.code, run.command))

    def halt(self, halted: bool) -> None:
        self._owned.attend_all()

    def stop(self) -> None:
        self._owned.local.stop()

    def may_join(self, code: str) -> bool:
        return code not in self._being_joined and self._reachable_owner(code) is not None

    async def catch_up_on_room(self, code: str) -> None:
        rooms = self._owners.directory.rooms
        if code not in rooms and await self._store.read(self._nodes.rooms.exists, code):
            await self._wait_until(lambda: code in rooms)

    async def catch_up_on_player(self, player: str) -> None:
        rooms = self._owners.directory.rooms
        if code := await self._store.read(self._nodes.room_of, player):
            await self._wait_until(lambda: code in rooms and player in rooms[code].people)

    async def open(self, state: RoomState, sit: c.Sit) -> None:
        deadline = self._clock.seconds() + PATIENCE_SECONDS
        while True:
            with suppress(NotNow):
                return await self._owned.open(state, sit)
            await self._wait(deadline)

    async def send(self, code: str, command: c.Command) -> Envelope | None:
        match command:
            case c.Depart() | c.Unwatch():
                # The owner sees these from the counts of connections.
                return None
            case c.Arrive(player):
                with self._connections.tabs.expecting(player):
                    return await self._deliver(code, command)
            case c.Watch():
                with self._connections.spectators.expecting(code):
                    return await self._deliver(code, command)
            case c.Sit():
                self._being_joined.append(code)
                try:
                    return await self._deliver(code, command)
                finally:
                    self._being_joined.remove(code)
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
        if code not in self._owners.of:
            raise no_such_room()
        if (node := self._reachable_owner(code)) is None:
            raise NotNow
        if node == HERE:
            done = self._owned.run(code, command)
            return await done if isinstance(done, Coroutine) else done
        answer = await self._mesh.ask(node, Run(code, command), at_once=type(command) is c.Move)
        return Envelope(answer) if answer else None

    def _reachable_owner(self, code: str) -> int | None:
        node = self._owners.of[code].node
        return None if node in self._mesh.out_of_touch else node

    async def _wait_until(self, caught_up: Callable[[], bool]) -> None:
        deadline = self._clock.seconds() + PATIENCE_SECONDS
        with suppress(Unanswered):
            while not caught_up():
                await self._wait(deadline)

    async def _wait(self, deadline: float) -> None:
        if self._clock.seconds() >= deadline:
            raise Unanswered
        await deferLater(self._clock, LOOK_AGAIN_SECONDS)
