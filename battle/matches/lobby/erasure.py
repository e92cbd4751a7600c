"""Renaming or erasing a player, and having the open rooms follow the database."""

from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.matches.lobby.lobby import Lobby
from battle.matches.rooms import commands as c

_ERASED = Refusal("erased", "This player has been removed from the server.")
# The room has closed, or they have left it, since we looked.
_GONE = ("no_such_room", "not_seated")


async def rename_player(store: Store, lobby: Lobby | None, player: str, name: str) -> None:
    await store.transact(store.moderation.rename, player, name)
    if lobby:
        await show_new_name(lobby, player)


async def erase_player(store: Store, lobby: Lobby | None, player: str) -> None:
    if lobby:
        await unseat(lobby, player)
    await store.transact(store.moderation.rename, player, None)
    if lobby:
        lobby.connections.dismiss(player, _ERASED)
        await show_new_name(lobby, player)


async def unseat(lobby: Lobby, player: str) -> None:
    """Their running match is resigned."""
    if room := lobby.directory.room_of(player):
        await _send(lobby, room.code, c.Leave(player))


async def show_new_name(lobby: Lobby, player: str) -> None:
    """Reads are answered in order, so whoever read the old name for a seat has sat down by now."""
    names = await lobby.store.read(lobby.store.moderation.shown_names, player)
    changed = {player, *names}
    for room in lobby.directory.showing(changed):
        for each in changed.intersection(room.names):
            await _send(lobby, room.code, c.Rename(each, names.get(each)))
    if player not in names:
        await unseat(lobby, player)


async def _send(lobby: Lobby, code: str, command: c.Command) -> None:
    try:
        await lobby.rooms.send(code, command)
    except Refusal as refusal:
        if refusal.code not in _GONE:
            raise
