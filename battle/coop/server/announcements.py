"""The operator's words on their way to one TCP client."""

from collections import deque
from collections.abc import Callable

from battle.coop.server import replies

# For a client that sends nothing through a whole lesson. The oldest are dropped.
MAX_UNHEARD = 5


class UnheardAnnouncements:
    """Stands in for a connection's `send` until its next reply, which takes them along."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.lines: deque[str] = deque(maxlen=MAX_UNHEARD)
        self._send = send

    def __call__(self, reply: bytes) -> None:
        if self.lines:
            reply = replies.prefaced(reply, "".join(self.lines))
            self.lines.clear()
        self._send(reply)
