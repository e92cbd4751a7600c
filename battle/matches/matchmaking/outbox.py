"""One connection's way out, which keeps messages in order and shows nothing before it is saved."""

from collections import deque
from typing import Protocol

from battle.common.refusal import ExpectedRefusal, Refusal
from battle.database.store import Store
from battle.wire.envelopes import Envelope, Source

# Only a stalled disk lets this many messages pile up. The connection is then dropped, since after
# reconnecting one snapshot replaces them all.
MAX_HELD_MESSAGES = 1_000


class Peer(Protocol):
    def encode(self, envelope: Envelope) -> bytes: ...

    def deliver(self, message: bytes) -> None: ...

    def drop(self) -> None:
        """Cut the connection, and close its session later, not during this call."""

    def dismiss(self, refusal: Refusal) -> None:
        """Answer no more requests, say why once all is saved, and close."""

    def greeted(self, name: str) -> None:
        """Its hello has been accepted, for the player with this name."""

    def renamed(self) -> None:
        """Its player has a new name."""


class Outbox:
    def __init__(self, peer: Peer, store: Store) -> None:
        # The code of the room that it is a spectator of.
        self.watching: str | None = None
        # Which of its player's devices it is on.
        self.device = ""
        self.held: deque[tuple[bytes | Envelope, Source | None]] = deque()
        self.last_error = ""
        self.peer = peer
        self._store = store

    def show(self, envelope: Envelope) -> None:
        """Send once all that has happened so far is on disk."""
        if len(self.held) >= MAX_HELD_MESSAGES:
            self.peer.drop()
            return
        # It is encoded now, while it is in the CPU's cache, unless its ratings are still being
        # worked out.
        source = envelope.source
        message = envelope if source and source.unfinished else self.peer.encode(envelope)
        self.held.append((message, source))
        self._store.when_saved(self._release)

    def tell(self, envelope: Envelope) -> None:
        """Send something that does not depend on the database, in its turn."""
        if self.held:
            self.show(envelope)
        else:
            self.peer.deliver(self.peer.encode(envelope))

    def refuse(self, refusal: Refusal) -> None:
        if not isinstance(refusal, ExpectedRefusal):
            self.last_error = refusal.message
        if refusal.code == "banned":
            self.peer.dismiss(refusal)
            return
        envelope = Envelope.refusing(refusal)
        if self._store.failing:
            self.peer.deliver(self.peer.encode(envelope))
        else:
            self.tell(envelope)

    def _release(self) -> None:
        message, source = self.held.popleft()
        if source is None or not source.withdrawn:
            self.peer.deliver(message if isinstance(message, bytes) else self.peer.encode(message))
