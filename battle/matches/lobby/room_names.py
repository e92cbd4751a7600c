"""The rooms' part in a rename or an erasure: showing what the database now has."""

from collections.abc import Callable, Sequence

from battle.common.refusal import Refusal
from battle.database.moderation import NameChange
from battle.database.store import Store
from battle.matches.matchmaking.connections import Connections
from battle.matches.rooms import commands as c
from battle.matches.rooms.directory import Directory
from battle.matches.rooms.link import RoomLink
from battle.people.renaming import NameHolder

_ERASED = Refusal("erased", "This player has been removed from the server.")
# These refusals mean that the room has closed, or the player has left it, since we looked.
_GONE = ("no_such_room", "not_seated")


class RoomNames(NameHolder):
    """`check_health` raises a Refusal while some rooms may be out of reach."""

    def __init__(
        self,
        store: Store,
        directory: Directory,
        rooms: RoomLink,
        connections: Connections,
        check_health: Callable[[], None],
    ) -> None:
        self._store = store
        self._directory = directory
        self._rooms = rooms
        self._connections = connections
        self._check_health = check_health

    async def prepare(self, change: NameChange) -> None:
        self._check_health()
        if change.player and change.new is None:
            # They resign while they still have a rating, so that their opponent's win is rated.
            await self._unseat(change.player)

    async def follow(self, change: NameChange, number: int) -> None:
        if change.player:
            self._check_health()
            await self.show_name_of(change.player)

    def announce(self, changes: Sequence[NameChange]) -> None:
        for change in changes:
            if change.player and change.new is None:
                self._connections.dismiss(change.player, _ERASED)

    async def show_name_of(self, player: str) -> None:
        """Bring the player's name, and their tournaments' titles, up to date in every room.

        No seat is missed: reads are answered in order, so any that was given the old name has been
        taken by the time that this read returns.
        """
        names = await self._store.read(self._store.moderation.shown_names, player)
        changed = {player, *names}
        for room in self._directory.showing(changed):
            for each in changed.intersection(room.names):
                await self._send(room.code, c.Rename(each, names.get(each)))
        if player not in names:
            await self._unseat(player)

    async def _unseat(self, player: str) -> None:
        if room := self._directory.room_of(player):
            await self._send(room.code, c.Leave(player))

    async def _send(self, code: str, command: c.Command) -> None:
        try:
            await self._rooms.send(code, command)
        except Refusal as refusal:
            if refusal.code not in _GONE:
                raise
