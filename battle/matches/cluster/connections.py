"""Who is connected to which node, and the way to their connections on all of them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.database.store import Store
from battle.matches.cluster.mesh import HERE, Mesh, Message
from battle.matches.matchmaking.connections import Connections
from battle.matches.matchmaking.outbox import Outbox
from battle.matches.rooms.commands import Arrive
from battle.people.identity import Player
from battle.people.profiles import read_profile
from battle.wire.envelopes import Envelope, Plain

# Connections are counted by their player's id, and by the code of the room that they watch.
Kind = Literal["tabs", "spectators"]


class Counted(Message, frozen=True):
    kind: Kind
    counts: dict[str, int]
    # The sender has no others.
    whole: bool = False


class Show(Message, frozen=True):
    kind: Kind
    key: str
    message: Plain


class DismissSpectators(Message, frozen=True):
    code: str


class Seated(Message, frozen=True):
    player: str


class MatchEnded(Message, frozen=True):
    player: str


class Renamed(Message, frozen=True):
    player: str
    name: str


class DeclaredBot(Message, frozen=True):
    player: str


class Dismiss(Message, frozen=True):
    player: str
    refusal: tuple[str, str]
    device: str | None


class Headcount:
    """For each key, how many connections each node has."""

    def __init__(self, kind: Kind, mesh: Mesh, here: Mapping[str, Collection[Outbox]]) -> None:
        self.nodes: dict[str, dict[int, int]] = {}
        # Is given the key, and the node if that has just gained its first connection for it.
        self.on_change: Callable[[str, int | None], None] = lambda *_: None
        self._kind = kind
        self._mesh = mesh
        self._here = here
        # Connections that wait for their first snapshot. They count, so that views are sent here.
        self._expected: Counter[str] = Counter()
        mesh.on_greeting.append(self._greet)
        mesh.on_parting.append(lambda node: self.hear(node, Counted(kind, {}, whole=True)))

    def total(self, key: str) -> int:
        return sum(self.nodes.get(key, {}).values())

    def on_node(self, node: int) -> dict[str, int]:
        return {key: counts[node] for key, counts in self.nodes.items() if node in counts}

    def recount(self, key: str) -> None:
        count = len(self._here.get(key, ())) or int(key in self._expected)
        if count != self.nodes.get(key, {}).get(HERE, 0):
            self._mesh.tell_all(Counted(self._kind, {key: count}))
            self._set(key, HERE, count)

    def expect(self, key: str, more: int) -> None:
        self._expected[key] += more
        if not self._expected[key]:
            del self._expected[key]
        self.recount(key)

    def hear(self, node: int, news: Counted) -> None:
        earlier = self.on_node(node) if news.whole else {}
        for key, count in (dict.fromkeys(earlier, 0) | news.counts).items():
            if count != earlier.get(key):
                self._set(key, node, count)

    def tell(self, key: str, message: Message) -> None:
        for node in self.nodes.get(key, ()):
            self._mesh.tell(node, message)

    def _greet(self, node: int) -> None:
        self._mesh.tell(node, Counted(self._kind, self.on_node(HERE), whole=True))

    def _set(self, key: str, node: int, count: int) -> None:
        counts = self.nodes.setdefault(key, {})
        is_first = count and node not in counts
        counts[node] = count
        if not count:
            del counts[node]
            if not counts:
                del self.nodes[key]
        self.on_change(key, node if is_first else None)


class SharedConnections(Connections):
    def __init__(self, clock: IReactorTime, store: Store, mesh: Mesh) -> None:
        super().__init__(store)
        self.tabs = Headcount("tabs", mesh, self._outboxes)
        self.spectators = Headcount("spectators", mesh, self._spectators)
        self._clock = clock
        self._mesh = mesh
        # These have had no snapshot yet. Their player may have a seat all the same, which this
        # node had not heard of, or whose owner it could not reach.
        self._without_room: set[Outbox] = set()
        # News from another node goes to the plain methods, which do not pass it on again.
        here: Any = super()
        mesh.on(Counted, lambda node, news: getattr(self, news.kind).hear(node, news))
        mesh.on(Show, lambda _, news: self._show_here(news.kind, news.key, Envelope(news.message)))
        mesh.on(DismissSpectators, lambda _, news: self.dismiss_spectators_here(news.code))
        mesh.on(Seated, lambda _, news: here.seated(news.player))
        mesh.on(MatchEnded, lambda _, news: here.match_ended([news.player]))
        mesh.on(Renamed, self._hear_renamed)
        mesh.on(DeclaredBot, self._hear_declared_bot)
        mesh.on(Dismiss, lambda _, it: here.dismiss(it.player, Refusal(*it.refusal), it.device))

    @property
    def online(self) -> Collection[str]:
        return self.tabs.nodes

    def count_of(self, player: str) -> int:
        return self.tabs.total(player)

    @contextmanager
    def expecting(self, headcount: Headcount, key: str) -> Iterator[None]:
        """Views must flow from the snapshot on, but a connection is added only once it has that."""
        headcount.expect(key, 1)
        try:
            yield
        finally:
            self._clock.callLater(0, headcount.expect, key, -1)

    def add(self, player: Player, outbox: Outbox, *, seated: bool) -> Player:
        shared = super().add(player, outbox, seated=seated)
        if not seated:
            self._without_room.add(outbox)
        self.tabs.recount(player.id)
        if player.declared_bot:
            self.tabs.tell(player.id, DeclaredBot(player.id))
        return shared

    def remove(self, player: str, outbox: Outbox) -> None:
        super().remove(player, outbox)
        self._without_room.discard(outbox)
        self.tabs.recount(player)

    def watch(self, outbox: Outbox, code: str) -> None:
        super().watch(outbox, code)
        self.spectators.recount(code)

    def stop_watching(self, outbox: Outbox) -> None:
        if code := outbox.watching:
            super().stop_watching(outbox)
            self.spectators.recount(code)

    def dismiss(self, player: str, refusal: Refusal, device: str | None = None) -> None:
        # Nothing would make up for its loss, and a device that was removed would stay connected.
        news = Dismiss(player, (refusal.code, refusal.message), device)
        for node in self._mesh.peers:
            in_background(self._mesh.insist(node, news))
        super().dismiss(player, refusal, device)

    async def renamed(self, player: Player) -> None:
        self.tabs.tell(player.id, Renamed(player.id, player.name))
        await super().renamed(player)

    async def _hear_renamed(self, _: int, news: Renamed) -> None:
        if player := self.players.get(news.player):
            player.name = news.name
            await super().renamed(player)

    def _hear_declared_bot(self, _: int, news: DeclaredBot) -> None:
        if player := self.players.get(news.player):
            player.declared_bot = True

    def match_ended(self, players: Sequence[str]) -> None:
        for player in players:
            self.tabs.tell(player, MatchEnded(player))
        super().match_ended(players)

    async def _show_profile(self, player: Player) -> None:
        self._show_here("tabs", player.id, await read_profile(self._store, player))

    def show(self, player: str, envelope: Envelope) -> None:
        for node in self.tabs.nodes.get(player, ()):
            self.show_on(node, "tabs", player, envelope)

    def show_spectators(self, code: str, envelope: Envelope) -> None:
        for node in self.spectators.nodes.get(code, ()):
            self.show_on(node, "spectators", code, envelope)

    def show_on(self, node: int, kind: Kind, key: str, envelope: Envelope) -> None:
        if node == HERE:
            self._show_here(kind, key, envelope)
        else:
            self._mesh.tell(node, Show(kind, key, envelope.message), envelope.source)

    def dismiss_spectators(self, code: str) -> None:
        self.spectators.tell(code, DismissSpectators(code))
        self.dismiss_spectators_here(code)

    def dismiss_spectators_here(self, code: str) -> None:
        super().dismiss_spectators(code)
        self.spectators.recount(code)

    def seated(self, player: str) -> None:
        self.tabs.tell(player, Seated(player))
        super().seated(player)

    def _show_here(self, kind: Kind, key: str, envelope: Envelope) -> None:
        for outbox in (self._outboxes if kind == "tabs" else self._spectators).get(key, ()):
            if outbox in self._without_room and kind == "tabs" and "room" in envelope.message:
                self._show_first_view(key, outbox, envelope)
            else:
                outbox.show(envelope)

    def _show_first_view(self, player: str, outbox: Outbox, envelope: Envelope) -> None:
        """An update is no use to it, so that is exchanged for a snapshot."""

        async def ask_for_snapshot() -> None:
            snapshot = await self.rooms.send(view["code"], Arrive(player))
            if snapshot and outbox in self._without_room:
                self._show_first_view(player, outbox, snapshot)

        view = envelope.message["room"]
        if view["snapshot"]:
            self._without_room.remove(outbox)
            outbox.show(envelope)
        else:
            # The room may be this node's own, and in the middle of a command.
            self._clock.callLater(0, lambda: in_background(ask_for_snapshot()))
