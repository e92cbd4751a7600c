"""Who is connected, and to which of their connections each room's views go."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from typing import Protocol

from battle.common.background import in_background
from battle.common.clock import WallTime
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.rooms.link import Audience
from battle.people.identity import Player
from battle.people.profiles import read_profile
from battle.wire.envelopes import Envelope

# This allows for several tabs and devices, and for the dead connections that a phone leaves until
# they time out.
MAX_CONNECTIONS_PER_PLAYER = 16


# Given a room's code, gives the whole of that room as the player sees it.
AskForRoom = Callable[[str], Awaitable[Envelope | None]]


class Connections(Audience, Protocol):
    # The players with a connection to this process. Iterating over `self` gives those connections.
    players: dict[str, Player]

    def __iter__(self) -> Iterator[tuple[str, Outbox]]: ...

    @property
    def online(self) -> Collection[str]:
        """The players with a connection to any node."""

    def count_of(self, player: str) -> int: ...

    def add(self, player: Player, outbox: Outbox, ask_for_room: AskForRoom | None) -> Player:
        """Add a connection, and return the Player that all of the player's connections here share.

        `ask_for_room` is given if the connection was welcomed without a room, in case the player
        turns out to have one on another node.
        """

    def remove(self, player: str, outbox: Outbox) -> None: ...

    def watch(self, outbox: Outbox, code: str, on_stop: Callable[[], None]) -> None:
        """`on_stop` tells the room that this spectator has gone."""

    def stop_watching(self, outbox: Outbox) -> None: ...

    def dismiss(self, player: str, refusal: Refusal, device: str | None = None) -> None:
        """Close all of a player's connections, or those of one device."""

    async def renamed(self, player: Player) -> None: ...


class LocalConnections:
    def __init__(self, store: Store, wall_time: WallTime) -> None:
        self.players: dict[str, Player] = {}
        self.tabs: dict[str, list[Outbox]] = {}
        self.spectators: dict[str, dict[Outbox, Callable[[], None]]] = {}
        self._store = store
        self._wall_time = wall_time

    def __iter__(self) -> Iterator[tuple[str, Outbox]]:
        for player, outboxes in self.tabs.items():
            for outbox in outboxes:
                yield player, outbox

    @property
    def online(self) -> Collection[str]:
        return self.players

    def count_of(self, player: str) -> int:
        return len(self.tabs.get(player, ()))

    def add(self, player: Player, outbox: Outbox, ask_for_room: AskForRoom | None) -> Player:
        self.tabs.setdefault(player.id, []).append(outbox)
        return self.players.setdefault(player.id, player)

    def remove(self, player: str, outbox: Outbox) -> None:
        self.stop_watching(outbox)
        self.tabs[player].remove(outbox)
        if not self.tabs[player]:
            del self.tabs[player], self.players[player]

    def watch(self, outbox: Outbox, code: str, on_stop: Callable[[], None]) -> None:
        outbox.watching = code
        self.spectators.setdefault(code, {})[outbox] = on_stop

    def stop_watching(self, outbox: Outbox) -> None:
        if code := outbox.watching:
            outbox.watching = None
            on_stop = self.spectators[code].pop(outbox)
            if not self.spectators[code]:
                del self.spectators[code]
            on_stop()

    def dismiss(self, player: str, refusal: Refusal, device: str | None = None) -> None:
        for outbox in list(self.tabs.get(player, ())):
            if device in (None, outbox.device):
                outbox.peer.dismiss(refusal)

    async def renamed(self, player: Player) -> None:
        for outbox in self.tabs.get(player.id, ()):
            outbox.peer.renamed()
        await self._show_profile(player)

    async def _show_profile(self, player: Player) -> None:
        self.show(player.id, await read_profile(self._store, player, self._wall_time()))

    def show(self, player: str, envelope: Envelope) -> None:
        for outbox in self.tabs.get(player, ()):
            outbox.show(envelope)

    def show_spectators(self, code: str, envelope: Envelope) -> None:
        for outbox in self.spectators.get(code, ()):
            outbox.show(envelope)

    def dismiss_spectators(self, code: str) -> None:
        for outbox in self.spectators.pop(code, ()):
            outbox.watching = None

    def seated(self, player: str) -> None:
        for outbox in self.tabs.get(player, ()):
            self.stop_watching(outbox)

    def match_ended(self, players: Sequence[str]) -> None:
        for player in filter(None, map(self.players.get, players)):
            in_background(self._show_profile(player))
