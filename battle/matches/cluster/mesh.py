"""Messages between nodes. They keep their order and wait for their commit, but may be lost.

Theory of operation
-------------------
Each lease has a random address, which is the name of its channel. Nodes learn addresses only from
the database's roll, and drop frames from any other. So a node on a copy of the database is never
heard, even on the same Redis.

Redis may drop anything, and nothing is kept for resending. Instead, a node numbers its frames to
each peer, and sends one at least every beat, so that a loss soon shows as a gap. After a gap the
receiver heeds nothing, and says so in its own frames, until the sender greets it again. With a
greeting, every part of the sender tells all that the peer should know: rooms, connections, views.

While a peer is silent, or either side waits for a greeting, it is out of touch, and the rooms that
need it pause. Whether it is dead is for its lease to say: see lease.py.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial, reduce
from itertools import count
from operator import or_
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.rates import Rate
from battle.common.refusal import Refusal
from battle.common.timer import Timer
from battle.database.postgres.nodes import Member
from battle.database.store import Store
from battle.matches.cluster import frames
from battle.matches.cluster.bus import Bus
from battle.matches.cluster.frames import Answered, Frame, Gone, Greeting, Message
from battle.wire.envelopes import Envelope, Source

# This id means "this node". The ids of real nodes start at 1.
HERE = 0
BEAT_SECONDS = 0.5
SILENT_SECONDS = 2
ANSWER_SECONDS = 1.5

M = TypeVar("M", bound=Message)
_log = Logger()


class Unanswered(Refusal):
    def __init__(self) -> None:
        super().__init__("busy", "Another part of the server does not answer just now: try again.")


class MeshEvent(Enum):
    GREETING = "We greet the node, and each part must tell it all that it should know from here."
    GREETED = "The node has greeted us."
    TOUCH = "The node has gone out of touch, or is no longer so."
    PARTED = "The node is no longer our peer."
    ROLL = "This node has read the roll."
    ADMITTED = "This node has found the others, and begins to serve."
    EVICTED = "This node has lost its lease, and all that it knew of the cluster is void."


class Touch(Enum):
    NEW = auto()  # It has yet to greet us.
    MET = auto()  # It has greeted us, but has yet to confirm our greeting.
    IN_STEP = auto()
    STALLED = auto()  # It is silent, or has missed some of our frames.
    LOST = auto()  # We have missed some of its frames, or it never greeted us.


_HEEDED = Touch.MET, Touch.IN_STEP, Touch.STALLED
_OUT_OF_TOUCH = Touch.STALLED, Touch.LOST
# What may happen with a peer, and to which state that leads. In any other state nothing changes.
_CHANGES = {
    "greeted us": {Touch.NEW: Touch.MET, Touch.LOST: Touch.STALLED},
    "has all our messages": dict.fromkeys(_HEEDED, Touch.IN_STEP),
    "has missed messages": {Touch.IN_STEP: Touch.STALLED},
    "sent messages that were lost": dict.fromkeys(_HEEDED, Touch.LOST),
    "is silent": {Touch.NEW: Touch.LOST, **dict.fromkeys(_HEEDED, Touch.STALLED)},
}


@dataclass(eq=False)
class Neighbour:
    id: int
    address: str
    heard_at: float
    touch: Touch = Touch.NEW
    greeted_at: float = 0
    # The numbers of the latest frames that were sent to it and received from it.
    sent: int = 0
    received: int = 0
    outgoing: list[tuple[int, msgspec.Raw]] = field(default_factory=list)


class Mesh:
    def __init__(self, clock: IReactorTime, bus: Bus, store: Store) -> None:
        self.node: int | None = None
        # Whether it may own rooms, which it may not until it has found the others.
        self.serving = False
        self.peers: dict[int, Neighbour] = {}
        self.out_of_touch: set[int] = set()
        self._clock = clock
        self._bus = bus
        self._store = store
        self._followers: dict[MeshEvent, list[Callable[[int], object]]] = defaultdict(list)
        self._handlers: dict[type[Message], Callable[[int, Any], Any]] = {}
        # `_roll` has the other nodes' ids by address. `_gone` has the nodes that are known to have
        # gone, which an older roll may still list.
        self._roll: dict[str, int] = {}
        self._gone: set[int] = set()
        self._numbers = count(1)
        # The open questions by number, each with its answer to come, the node asked and a deadline.
        self._questions: dict[int, tuple[Deferred[Any], int, float]] = {}
        self._due: set[Neighbour] = set()
        self._flushing = Timer(clock, self._flush)
        self._beats = LoopingCall(self._beat)
        self._beats.clock = clock
        self._complaints = Rate(10, 600)
        self._take_new_address()
        self.on(Greeting, lambda node, _: self._announce(MeshEvent.GREETED, node))
        self.on(Gone, lambda _, gone: self._hear_gone(gone))
        self.on(Answered, self._hear_answer)

    def peers_that_are(self, *states: Touch) -> set[int]:
        return {node for node, peer in self.peers.items() if peer.touch in states}

    def when(self, event: MeshEvent, follower: Callable[[int], object]) -> None:
        self._followers[event].append(follower)

    def on(self, kind: type[M], handler: Callable[[int, M], Any]) -> None:
        """Set the handler, which may be a coroutine. Its result or Refusal answers a question."""
        self._handlers[kind] = handler
        self._decode = msgspec.msgpack.Decoder(reduce(or_, self._handlers)).decode

    def join(self, node: int) -> None:
        self.node = node
        self._beats.start(BEAT_SECONDS, now=False)

    def admit(self) -> None:
        self.serving = True
        self._announce(MeshEvent.ADMITTED, HERE)

    def leave(self) -> None:
        if self.node is not None:
            self.node, self.serving = None, False
            self._beats.stop()
            self._flushing.cancel()
            for node in list(self.peers):
                self._part(node)
            self._take_new_address()

    def evict(self, why: str) -> None:
        _log.warn("This node {why}. It gives up its rooms, and will join afresh.", why=why)
        self._announce(MeshEvent.EVICTED, HERE)
        self.leave()

    def call_roll(self, members: Sequence[Member]) -> None:
        """Match the peers to the roll.

        A node that is not serving yet is met only once it speaks.
        """
        others = [each for each in members if each.id != self.node and each.id not in self._gone]
        self._roll = {each.address: each.id for each in others}
        for node in self.peers.keys() - self._roll.values():
            self._hear_gone(Gone(node))
        for each in others:
            if each.reach and each.id not in self.peers:
                self._meet(each.id, each.address)
        self._announce(MeshEvent.ROLL, HERE)

    def tell(self, node: int, message: Message, source: Source | None = None) -> None:
        if peer := self.peers.get(node):
            self._store.when_saved(partial(self._queue, peer, 0, message, source))

    def tell_all(self, message: Message) -> None:
        for node in self.peers:
            self.tell(node, message)

    def ask(
        self, node: int, message: Message, seconds: float = ANSWER_SECONDS, at_once: bool = False
    ) -> Deferred[Any]:
        """Send a question, and return its answer.

        It is sent once this node's writes so far are saved, or `at_once` if it depends on none of
        them.
        """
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
        """Repeat a message until the node has confirmed it, or has gone."""
        while node in self.peers:
            with suppress(Unanswered):
                await self.ask(node, message)
                return

    def _take_new_address(self) -> None:
        self.address = f"battleship:{secrets.token_hex(16)}"
        self._roll, self._gone = {}, set()
        self._bus.listen(self.address, self._receive)

    def _announce(self, event: MeshEvent, node: int) -> None:
        for follower in self._followers[event]:
            follower(node)

    def _meet(self, node: int, address: str) -> Neighbour:
        peer = self.peers[node] = Neighbour(node, address, self._clock.seconds())
        self._greet(peer)
        return peer

    def _greet(self, peer: Neighbour) -> None:
        peer.greeted_at = self._clock.seconds()
        self.tell(peer.id, Greeting())
        self._announce(MeshEvent.GREETING, peer.id)

    def _part(self, node: int) -> None:
        self._due.discard(self.peers.pop(node))
        self._announce(MeshEvent.PARTED, node)
        self.out_of_touch.discard(node)
        self._announce(MeshEvent.TOUCH, node)
        self._give_up(lambda asked, _: asked == node)

    def _note(self, peer: Neighbour, what: str) -> None:
        if (touch := _CHANGES[what].get(peer.touch, peer.touch)) is peer.touch:
            return
        node, peer.touch = peer.id, touch
        self._flush_soon(peer)
        if touch in _OUT_OF_TOUCH and node not in self.out_of_touch:
            _log.warn("Node {node} {what}. Rooms that need it are paused.", node=node, what=what)
            self.out_of_touch.add(node)
            self._announce(MeshEvent.TOUCH, node)
        elif touch is Touch.IN_STEP and node in self.out_of_touch:
            self.out_of_touch.remove(node)
            self._announce(MeshEvent.TOUCH, node)
            # Questions that are still open were probably lost during the break. Failing them now
            # lets their askers try again sooner. Those with a long deadline may just be slow, and
            # are left alone.
            soon = self._clock.seconds() + ANSWER_SECONDS
            self._give_up(lambda asked, deadline: asked == node and deadline < soon)

    def _queue(
        self, peer: Neighbour, question: int, message: Message, source: Source | None = None
    ) -> None:
        if self.peers.get(peer.id) is peer and not (source and source.withdrawn):
            peer.outgoing.append((question, msgspec.Raw(frames.encode(message))))
            self._flush_soon(peer)

    def _flush_soon(self, peer: Neighbour) -> None:
        self._due.add(peer)
        self._flushing.keep_set(True, 0)

    def _flush(self) -> None:
        while self._due:
            peer = self._due.pop()
            peer.sent += 1
            messages, peer.outgoing = peer.outgoing, []
            frame = Frame(frames.VERSION, self.address, peer.sent, peer.touch in _HEEDED, messages)
            self._bus.publish(peer.address, frames.encode(frame))

    def _beat(self) -> None:
        now = self._clock.seconds()
        for peer in list(self.peers.values()):
            # A node that cannot save takes no moves, so to the others it is as good as silent.
            if not self._store.failing:
                self._flush_soon(peer)
            if now - peer.heard_at > SILENT_SECONDS:
                self._note(peer, "is silent")
        self._give_up(lambda _, deadline: deadline <= now)

    def _give_up(self, hopeless: Callable[[int, float], bool]) -> None:
        numbers = [number for number, asked in self._questions.items() if hopeless(*asked[1:])]
        for answer, _, _ in [self._questions.pop(number) for number in numbers]:
            answer.errback(Unanswered())

    def _receive(self, payload: bytes) -> None:
        try:
            frame = frames.read_frame(payload)
        except msgspec.DecodeError as error:
            self._complain("a frame", error)
            return
        if (node := self._roll.get(frame.sender)) is None or node in self._gone:
            return
        peer = self.peers.get(node) or self._meet(node, frame.sender)
        if frame.number != peer.received + 1:
            self._note(peer, "sent messages that were lost")
        peer.received, peer.heard_at = frame.number, self._clock.seconds()
        for question, encoded in frame.messages:
            self._read(peer, question, encoded)
            if node not in self.peers:
                return
        # Frames sent before our last greeting arrived still ask for one, and must not each be given
        # another.
        greeted_lately = peer.heard_at - peer.greeted_at < BEAT_SECONDS / 2
        if not (frame.in_step or greeted_lately or self._store.failing):
            self._greet(peer)
        self._note(peer, "has all our messages" if frame.in_step else "has missed messages")

    def _read(self, peer: Neighbour, question: int, encoded: msgspec.Raw) -> None:
        result: Any
        try:
            message = self._decode(encoded)
            if type(message) is Greeting:
                self._note(peer, "greeted us")
            if peer.touch not in _HEEDED:
                return
            result = self._handlers[type(message)](peer.id, message)
        except msgspec.DecodeError as error:
            self._complain(f"a message of node {peer.id}", error)
            result = Failure(Refusal("server_error", "Another node needs an upgrade to do that."))
        except Exception:
            result = Failure()
        if isinstance(result, Coroutine):
            Deferred.fromCoroutine(result).addBoth(self._answer, peer.id, question)
        else:
            self._answer(result, peer.id, question)

    def _complain(self, what: str, error: Exception) -> None:
        if self._complaints.allows(self._clock.seconds()):
            _log.warn("Skipping {what} that this node cannot read: {error}", what=what, error=error)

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

    def _hear_answer(self, _: int, answer: Answered) -> None:
        if asked := self._questions.pop(answer.question, None):
            if answer.refusal:
                asked[0].errback(Refusal(*answer.refusal))
            else:
                asked[0].callback(answer.value)

    def _hear_gone(self, gone: Gone) -> None:
        if gone.node == self.node:
            self.evict("has lost its lease")
        elif gone.node not in self._gone:
            _log.info("Node {node} has gone.", node=gone.node)
            self._gone.add(gone.node)
            self.tell_all(gone)
            if peer := self.peers.get(gone.node):
                # Tell that node itself, for it may be alive and cut off from the database alone.
                self._queue(peer, 0, gone)
                self._flush()
                self._part(gone.node)
