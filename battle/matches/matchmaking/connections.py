"""Who is connected, and to which of their connections each room's views go."""

from collections.abc import Collection, Iterator, Sequence

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.rooms.commands import Unwatch
from battle.matches.rooms.link import RoomLink
from battle.people.bans import Bans
from battle.people.identity import Player
from battle.people.profiles import read_profile
from battle.wire.envelopes import Envelope

# Tabs and devices, and the dead connections that a phone leaves until they time out.
MAX_CONNECTIONS_PER_PLAYER = 16


class Connections:
    """The rooms' `Audience`."""

    # Set once the rooms, which need their audience, have been made.
    rooms: RoomLink

    def __init__(self, store: Store) -> None:
        self.players: dict[str, Player] = {}
        self.bans = Bans()
        self._store = store
        self._outboxes: dict[str, list[Outbox]] = {}
        self._spectators: dict[str, set[Outbox]] = {}

    def __iter__(self) -> Iterator[tuple[str, Outbox]]:
        for player, outboxes in self._outboxes.items():
            for outbox in outboxes:
                yield player, outbox

    @property
    def online(self) -> Collection[str]:
        """With several nodes, `players` has only this node's."""
        return self.players

    def count_of(self, player: str) -> int:
        return len(self._outboxes.get(player, ()))

    def check_may_add(self, player: str) -> None:
        self.bans.check_player(player)
        if self.count_of(player) >= MAX_CONNECTIONS_PER_PLAYER:
            raise Refusal(
                "too_many_connections",
                f"You are already connected {MAX_CONNECTIONS_PER_PLAYER} times: close a tab.",
            )

    def add(self, player: Player, outbox: Outbox, *, seated: bool) -> Player:
        """Gives the one object that all of the player's connections share.

        `seated` is whether its welcome comes with a room. On one node, that is never mistaken.
        """
        self._outboxes.setdefault(player.id, []).append(outbox)
        return self.players.setdefault(player.id, player)

    def remove(self, player: str, outbox: Outbox) -> None:
        self.stop_watching(outbox)
        self._outboxes[player].remove(outbox)
        if not self._outboxes[player]:
            del self._outboxes[player], self.players[player]

    def watch(self, outbox: Outbox, code: str) -> None:
        outbox.watching = code
        self._spectators.setdefault(code, set()).add(outbox)

    def stop_watching(self, outbox: Outbox) -> None:
        if code := outbox.watching:
            outbox.watching = None
            self._spectators[code].remove(outbox)
            in_background(self.rooms.send(code, Unwatch()))

    def dismiss(self, player: str, refusal: Refusal, device: str | None = None) -> None:
        """Close all of a player's connections, or those of one device."""
        for outbox in list(self._outboxes.get(player, ())):
            if device in (None, outbox.device):
                outbox.peer.dismiss(refusal)

    async def renamed(self, player: Player) -> None:
        for outbox in self._outboxes.get(player.id, ()):
            outbox.peer.renamed()
        await self._show_profile(player)

    async def _show_profile(self, player: Player) -> None:
        self.show(player.id, await read_profile(self._store, player))

    def show(self, player: str, envelope: Envelope) -> None:
        for outbox in self._outboxes.get(player, ()):
            outbox.show(envelope)

    def show_spectators(self, code: str, envelope: Envelope) -> None:
        for outbox in self._spectators.get(code, ()):
            outbox.show(envelope)

    def dismiss_spectators(self, code: str) -> None:
        for outbox in self._spectators.pop(code, ()):
            outbox.watching = None

    def seated(self, player: str) -> None:
        for outbox in self._outboxes.get(player, ()):
            self.stop_watching(outbox)

    def match_ended(self, players: Sequence[str]) -> None:
        for player in filter(None, map(self.players.get, players)):
            in_background(self._show_profile(player))
