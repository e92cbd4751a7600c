"""The way to a player's or a room's connections, on whichever nodes they are."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from twisted.internet.interfaces import IReactorTime

from battle.common.background import in_background
from battle.common.refusal import Refusal
from battle.matches.cluster.frames import Message
from battle.matches.cluster.headcount import Counted, Headcount, Kind
from battle.matches.cluster.mesh import HERE, Mesh
from battle.matches.matchmaking.connections import AskForRoom, LocalConnections
from battle.matches.matchmaking.outbox import Outbox
from battle.people.identity import Player
from battle.wire.envelopes import Envelope, Plain


class Show(Message, frozen=True, tag="show"):
    kind: Kind
    key: str
    message: Plain


class DismissSpectators(Message, frozen=True, tag="dismiss spectators"):
    code: str


class Seated(Message, frozen=True, tag="seated"):
    player: str


class MatchEnded(Message, frozen=True, tag="match ended"):
    player: str


class Renamed(Message, frozen=True, tag="renamed"):
    player: str
    name: str


class DeclaredBot(Message, frozen=True, tag="declared bot"):
    player: str


class Dismiss(Message, frozen=True, tag="dismiss"):
    player: str
    refusal: tuple[str, str]
    device: str | None


class ClusterConnections:
    """Each change goes to this node's connections, and to the nodes that have others."""

    def __init__(self, clock: IReactorTime, mesh: Mesh, here: LocalConnections) -> None:
        self.players = here.players
        self.tabs = Headcount("tabs", clock, mesh, here.tabs)
        self.spectators = Headcount("spectators", clock, mesh, here.spectators)
        self._clock = clock
        self._mesh = mesh
        self._here = here
        # These connections have been sent no snapshot of a room yet. Their player may still have a
        # seat, which this node had not heard of, or whose owner it could not reach.
        self._without_room: dict[Outbox, AskForRoom] = {}
        mesh.on(Counted, lambda node, it: getattr(self, it.kind).hear(node, it))
        mesh.on(Show, self._hear_show)
        mesh.on(DismissSpectators, lambda _, it: self.dismiss_spectators_here(it.code))
        mesh.on(Seated, lambda _, it: here.seated(it.player))
        mesh.on(MatchEnded, lambda _, it: here.match_ended([it.player]))
        mesh.on(Renamed, self._hear_renamed)
        mesh.on(DeclaredBot, self._hear_declared_bot)
        mesh.on(Dismiss, lambda _, it: here.dismiss(it.player, Refusal(*it.refusal), it.device))

    def __iter__(self) -> Iterator[tuple[str, Outbox]]:
        return iter(self._here)

    @property
    def online(self) -> Collection[str]:
        return self.tabs.nodes

    def count_of(self, player: str) -> int:
        return self.tabs.total(player)

    def add(self, player: Player, outbox: Outbox, ask_for_room: AskForRoom | None) -> Player:
        shared = self._here.add(player, outbox, ask_for_room)
        if ask_for_room:
            self._without_room[outbox] = ask_for_room
        self.tabs.recount(player.id)
        if player.declared_bot:
            self.tabs.tell(player.id, DeclaredBot(player.id))
        return shared

    def remove(self, player: str, outbox: Outbox) -> None:
        self._here.remove(player, outbox)
        self._without_room.pop(outbox, None)
        self.tabs.recount(player)

    def watch(self, outbox: Outbox, code: str, on_stop: Callable[[], None]) -> None:
        """`on_stop` is not used, since the room's owner follows the count of spectators instead."""
        self._here.watch(outbox, code, partial(self.spectators.recount, code))
        self.spectators.recount(code)

    def stop_watching(self, outbox: Outbox) -> None:
        self._here.stop_watching(outbox)

    def dismiss(self, player: str, refusal: Refusal, device: str | None = None) -> None:
        # This is repeated until each node confirms it. No greeting would make up for its loss, and
        # a revoked device would stay connected.
        news = Dismiss(player, (refusal.code, refusal.message), device)
        for node in self._mesh.peers:
            in_background(self._mesh.insist(node, news))
        self._here.dismiss(player, refusal, device)

    async def renamed(self, player: Player) -> None:
        self.tabs.tell(player.id, Renamed(player.id, player.name))
        await self._here.renamed(player)

    def match_ended(self, players: Sequence[str]) -> None:
        for player in players:
            self.tabs.tell(player, MatchEnded(player))
        self._here.match_ended(players)

    def seated(self, player: str) -> None:
        self.tabs.tell(player, Seated(player))
        self._here.seated(player)

    def show(self, player: str, envelope: Envelope) -> None:
        for node in self.tabs.nodes.get(player, ()):
            self.show_on(node, "tabs", player, envelope)

    def show_spectators(self, code: str, envelope: Envelope) -> None:
        for node in self.spectators.nodes.get(code, ()):
            self.show_on(node, "spectators", code, envelope)

    def show_on(self, node: int, kind: Kind, key: str, envelope: Envelope) -> None:
        if node == HERE:
            self._hand_out(kind, key, envelope, Outbox.show)
        else:
            self._mesh.tell(node, Show(kind, key, envelope.message), envelope.source)

    def dismiss_spectators(self, code: str) -> None:
        self.spectators.tell(code, DismissSpectators(code))
        self.dismiss_spectators_here(code)

    def dismiss_spectators_here(self, code: str) -> None:
        self._here.dismiss_spectators(code)
        self.spectators.recount(code)

    async def _hear_renamed(self, _: int, news: Renamed) -> None:
        if player := self.players.get(news.player):
            player.name = news.name
            await self._here.renamed(player)

    def _hear_declared_bot(self, _: int, news: DeclaredBot) -> None:
        if player := self.players.get(news.player):
            player.declared_bot = True

    def _hear_show(self, _: int, news: Show) -> None:
        """Deliver a view from another node.

        That node has saved it, so no commit here is awaited.
        """
        self._hand_out(news.kind, news.key, Envelope(news.message), Outbox.tell)

    def _hand_out(
        self, kind: Kind, key: str, envelope: Envelope, send: Callable[[Outbox, Envelope], None]
    ) -> None:
        for outbox in (self._here.tabs if kind == "tabs" else self._here.spectators).get(key, ()):
            if outbox in self._without_room and kind == "tabs" and "room" in envelope.message:
                self._show_first_view(outbox, envelope)
            else:
                send(outbox, envelope)

    def _show_first_view(self, outbox: Outbox, envelope: Envelope) -> None:
        """Give a connection its first view of a room. If that is an update, fetch a snapshot."""
        view, ask_for_room = envelope.message["room"], self._without_room[outbox]

        async def exchange() -> None:
            if (snapshot := await ask_for_room(view["code"])) and outbox in self._without_room:
                self._show_first_view(outbox, snapshot)

        if view["snapshot"]:
            del self._without_room[outbox]
            outbox.show(envelope)
        else:
            # This waits a turn, because the room may be this node's own and in the middle of a
            # command.
            self._clock.callLater(0, lambda: in_background(exchange()))
