"""Renaming or erasing a player wherever rooms and matches show them.

The player's own row changes last, so that work which is cut short can be asked for again. Until it
has changed they can still take a seat under the old name, so it is all done a second time.
Tournaments hold only ids. The co-op game is not touched, since its names belong to nobody.
"""

from battle.common.names import ERASED_NAME
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.matches.lobby.lobby import Lobby
from battle.matches.rooms import commands as c

_ERASED = Refusal("erased", "This player has been removed from the server.")
# The room has closed, or they have left it, since we looked.
_GONE = ("no_such_room", "not_seated")


async def rename_player(store: Store, lobby: Lobby | None, player: str, name: str) -> None:
    await _rename(store, lobby, player, name)
    if lobby:
        await _rename(store, lobby, player, name)


async def erase_player(store: Store, lobby: Lobby | None, player: str) -> None:
    """Their running match is resigned."""
    await _erase(store, lobby, player)
    if lobby:
        # Not before it is on disk: a page that hears this forgets its token, and cannot ask again.
        lobby.connections.dismiss(player, _ERASED)
        await _erase(store, lobby, player)


async def _rename(store: Store, lobby: Lobby | None, player: str, name: str) -> None:
    if lobby:
        await _relabel_rooms(lobby, c.Relabel(player, name))
    await _relabel_matches(store, player, name)
    await store.transact(store.moderation.rename, player, name)


async def _erase(store: Store, lobby: Lobby | None, player: str) -> None:
    if lobby:
        await _relabel_rooms(lobby, c.Relabel(player, ERASED_NAME, drop_chat=True))
        if room := lobby.directory.room_of(player):
            await _send(lobby, room.code, c.Leave(player))
    await _relabel_matches(store, player, ERASED_NAME)
    await store.transact(store.moderation.erase, player)


async def _relabel_rooms(lobby: Lobby, change: c.Relabel) -> None:
    for code in lobby.directory.showing(change.player):
        await _send(lobby, code, change)


async def _relabel_matches(store: Store, player: str, name: str) -> None:
    after: int | None = 0
    while after is not None:
        after = await store.transact(store.moderation.relabel_matches, player, name, after)


async def _send(lobby: Lobby, code: str, command: c.Command) -> None:
    try:
        await lobby.rooms.send(code, command)
    except Refusal as refusal:
        if refusal.code not in _GONE:
            raise
