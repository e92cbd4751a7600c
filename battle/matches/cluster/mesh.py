"""Messages between nodes: in order, never before what they tell of is saved, and maybe lost.

A node's frames to another are numbered. After a gap the receiver heeds nothing until the sender
has greeted it anew, with all that it needs to know. So nothing has to be kept for resending.
"""

from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import count
from operator import or_
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.store import Store
from battle.matches.cluster.bus import Bus
from battle.wire.envelopes import Envelope, Source

# Stands for this node among the others' ids, which start at 1.
HERE = 0
# A frame goes at least this often, even if empty, so that the loss of the last one shows.
BEAT_SECONDS = 0.5
SILENT_SECONDS = 2
ANSWER_SECONDS = 1.5

_log = Logger()


class Message(Struct, frozen=True, tag=True, array_like=True):
    """A field may be added only at the end and with a default, for nodes are upgraded in turn."""


class Greeting(Message, frozen=True):
    """What follows it depends on nothing that came before."""


class Gone(Message, frozen=True):
    """That node's lease has ended. Comes before any news of its rooms from their next owner."""

    node: int


class Answered(Message, frozen=True):
    question: int
    value: Any = None
    refusal: tuple[str, str] | None = None


class Unanswered(Refusal):
    def __init__(self) -> None:
        super().__init__("busy", "Another part of the server does not answer just now: try again.")


@dataclass(eq=False)
class _Peer:
    id: int
    heard_at: float
    # Each with the number of the question that it is, or 0.
    outgoing: list[tuple[int, Message]] = field(default_factory=list)
    # The numbers of the latest frames, each way.
    sent: int = 0
    received: int = 0
    # We have had every frame of its since a greeting.
    in_step: bool = False
    # Its latest frame said the same of ours.
    had_all_of_ours: bool = False
    # Since the last beat. Frames that crossed our greeting must not each bring another.
    greeted_lately: bool = False


M = TypeVar("M", bound=Message)


class Mesh:
    def __init__(self, clock: IReactorTime, bus: Bus, store: Store, cluster: str) -> None:
        self.node: int | None = None
        self.peers: dict[int, _Peer] = {}
        # Those that are silent, and those with which a gap has yet to be made up for.
        self.out_of_touch: set[int] = set()
        # Each of these must `tell` the node all that it should know from here.
        self.on_greeting: list[Callable[[int], None]] = []
        self.on_greeting_heard: list[Callable[[], None]] = []
        self.on_parting: list[Callable[[int], None]] = []
        self.on_touch: Callable[[], None] = lambda: None
        self.on_eviction: Callable[[], None] = lambda: None
        self._clock = clock
        self._bus = bus
        self._store = store
        self._channel = f"battleship:{cluster}:"
        self._gone: set[int] = set()
        self._handlers: dict[type[Message], Callable[[int, Any], Any]] = {}
        self._numbers = count(1)
        # Each with its node and its deadline.
        self._questions: dict[int, tuple[Deferred[Any], int, float]] = {}
        self._due: set[_Peer] = set()
        self._flushing = Timer(clock, self._flush)
        self._beats = LoopingCall(self._beat)
        self._beats.clock = clock
        self._encode = msgspec.msgpack.Encoder().encode
        self.on(Greeting, self._hear_greeting)
        self.on(Gone, self._hear_gone)
        self.on(Answered, self._hear_answer)

    @property
    def in_step(self) -> bool:
        """Whether this node knows all that the others have to tell."""
        return not self.out_of_touch and all(peer.in_step for peer in self.peers.values())

    def on(self, kind: type[M], handler: Callable[[int, M], Any]) -> None:
        """A handler may be a coroutine. To a question, what it gives or refuses is the answer."""
        self._handlers[kind] = handler
        known = reduce(or_, self._handlers)
        frame: Any = tuple[int, int, bool, list[tuple[int, known]]]  # type: ignore[valid-type]
        self._decode = msgspec.msgpack.Decoder(frame).decode

    def join(self, node: int) -> None:
        self.node = node
        self._bus.listen(f"{self._channel}{node}", self._receive)
        self._beats.start(BEAT_SECONDS, now=False)

    def leave(self) -> None:
        if self.node is not None:
            self.node = None
            self._beats.stop()
            self._flushing.cancel()
            for node in list(self.peers):
                self._part(node)

    def call_roll(self, alive: Collection[int], known_before: Collection[int]) -> None:
        """A node that was first heard of while the roll was being read may be missing from it."""
        for node in known_before:
            if node not in alive and node in self.peers:
                self._hear_gone(HERE, Gone(node))
        for node in alive:
            if node != self.node and node not in self.peers and node not in self._gone:
                self._meet(node)

    def tell(self, node: int, message: Message, source: Source | None = None) -> None:
        if peer := self.peers.get(node):
            self._store.when_saved(partial(self._queue, peer, 0, message, source))

    def tell_all(self, message: Message) -> None:
        for node in self.peers:
            self.tell(node, message)

    def ask(
        self, node: int, message: Message, seconds: float = ANSWER_SECONDS, at_once: bool = False
    ) -> Deferred[Any]:
        """`at_once` is for a question that depends on nothing that this node has yet to save."""
        if (peer := self.peers.get(node)) is None:
            raise Unanswered
        number, answer = next(self._numbers), Deferred[Any]()
        self._questions[number] = answer, node, self._clock.seconds() + seconds
        if at_once:
            self._queue(peer, number, message)
        else:
            self._store.when_saved(partial(self._queue, peer, number, message))
        return answer

    async def insist(self, node: int, message: Message) -> None:
        """Tell it until it has heard, or has gone."""
        while node in self.peers:
            with suppress(Unanswered):
                await self.ask(node, message)
                return

    def _meet(self, node: int) -> _Peer:
        peer = self.peers[node] = _Peer(node, self._clock.seconds())
        self._greet(peer)
        return peer

    def _greet(self, peer: _Peer) -> None:
        peer.greeted_lately = True
        self.tell(peer.id, Greeting())
        for greet in self.on_greeting:
            greet(peer.id)

    def _part(self, node: int) -> None:
        self._due.discard(self.peers.pop(node))
        for part in self.on_parting:
            part(node)
        self._regain_touch(node)
        self._give_up(lambda asked, _: asked == node)

    def _queue(
        self, peer: _Peer, question: int, message: Message, source: Source | None = None
    ) -> None:
        if self.peers.get(peer.id) is peer and not (source and source.withdrawn):
            peer.outgoing.append((question, message))
            self._flush_soon(peer)

    def _flush_soon(self, peer: _Peer) -> None:
        self._due.add(peer)
        self._flushing.keep_set(True, 0)

    def _flush(self) -> None:
        while self._due:
            peer = self._due.pop()
            peer.sent += 1
            frame, peer.outgoing = (self.node, peer.sent, peer.in_step, peer.outgoing), []
            self._bus.publish(f"{self._channel}{peer.id}", self._encode(frame))

    def _beat(self) -> None:
        now = self._clock.seconds()
        # A node that cannot save takes no moves, so to the others it is as good as silent.
        if not self._store.failing:
            for peer in self.peers.values():
                peer.greeted_lately = False
                self._flush_soon(peer)
        for peer in list(self.peers.values()):
            if now - peer.heard_at > SILENT_SECONDS:
                self._lose_touch(peer, "is silent")
        self._give_up(lambda _, deadline: deadline <= now)

    def _lose_touch(self, peer: _Peer, why: str) -> None:
        if peer.id not in self.out_of_touch:
            _log.warn("Node {node} {why}. Rooms that need it are paused.", node=peer.id, why=why)
            self.out_of_touch.add(peer.id)
            self.on_touch()

    def _regain_touch(self, node: int) -> None:
        if node in self.out_of_touch:
            self.out_of_touch.remove(node)
            self.on_touch()
            # Open questions fell into the gap. Failing them now lets their askers try again
            # sooner. Those with a long deadline may just be slow, and are left alone.
            soon = self._clock.seconds() + ANSWER_SECONDS
            self._give_up(lambda asked, deadline: asked == node and deadline < soon)

    def _give_up(self, hopeless: Callable[[int, float], bool]) -> None:
        numbers = [number for number, asked in self._questions.items() if hopeless(*asked[1:])]
        for answer, _, _ in [self._questions.pop(number) for number in numbers]:
            answer.errback(Unanswered())

    def _receive(self, payload: bytes) -> None:
        try:
            node, number, has_all_of_ours, messages = self._decode(payload)
        except msgspec.DecodeError as error:
            # The gap that this leaves is made up for like any other.
            _log.warn("Cannot read a message from another node: {error}", error=error)
            return
        if self.node is None or node in self._gone:
            return
        peer = self.peers.get(node) or self._meet(node)
        if peer.in_step and number != peer.received + 1:
            peer.in_step = False
            self._flush_soon(peer)
            self._lose_touch(peer, "sent messages that were lost")
        peer.received, peer.heard_at = number, self._clock.seconds()
        for question, message in messages:
            peer.in_step = peer.in_step or type(message) is Greeting
            if peer.in_step:
                self._handle(node, question, message)
            if node not in self.peers:
                return
        if not (has_all_of_ours or peer.greeted_lately):
            self._greet(peer)
        if peer.in_step and has_all_of_ours:
            self._regain_touch(node)
        elif peer.had_all_of_ours and not has_all_of_ours:
            self._lose_touch(peer, "has missed messages")
        peer.had_all_of_ours = has_all_of_ours

    def _handle(self, node: int, question: int, message: Message) -> None:
        try:
            result = self._handlers[type(message)](node, message)
        except Exception:
            result = Failure()
        if isinstance(result, Coroutine):
            Deferred.fromCoroutine(result).addBoth(self._answer, node, question)
        else:
            self._answer(result, node, question)

    def _answer(self, result: Any, node: int, question: int) -> None:
        answer, source = Answered(question, result), None
        if isinstance(result, Failure):
            refusal = result.value
            if not isinstance(refusal, Refusal):
                _log.failure("While answering node {node}:", result, node=node)
                refusal = Refusal("server_error", "The server failed. The cause is in its log.")
            answer = Answered(question, refusal=(refusal.code, refusal.message))
        elif isinstance(result, Envelope):
            answer, source = Answered(question, result.message), result.source
        if question:
            self.tell(node, answer, source)

    def _hear_greeting(self, *_: object) -> None:
        for then in self.on_greeting_heard:
            then()

    def _hear_answer(self, _: int, answer: Answered) -> None:
        if asked := self._questions.pop(answer.question, None):
            if answer.refusal:
                asked[0].errback(Refusal(*answer.refusal))
            else:
                asked[0].callback(answer.value)

    def _hear_gone(self, _: int, gone: Gone) -> None:
        if gone.node == self.node:
            self.on_eviction()
        elif gone.node not in self._gone:
            _log.info("Node {node} has gone.", node=gone.node)
            self._gone.add(gone.node)
            self.tell_all(gone)
            if peer := self.peers.get(gone.node):
                # Tell that node itself, for it may be alive and cut off from the database alone.
                self._queue(peer, 0, gone)
                self._flush()
                self._part(gone.node)
