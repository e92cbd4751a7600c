"""Holds the operator's announcements for a TCP client that gets no live updates."""

from collections import deque
from collections.abc import Callable

from battle.coop.server import replies

# A client may send nothing for a whole lesson, so only the latest few announcements are kept.
MAX_UNHEARD = 5


class UnheardAnnouncements:
    """Replaces a connection's `send`, and puts the waiting lines in front of its next reply."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.lines: deque[str] = deque(maxlen=MAX_UNHEARD)
        self._send = send

    def __call__(self, reply: bytes) -> None:
        if self.lines:
            reply = replies.prefaced(reply, "".join(self.lines))
            self.lines.clear()
        self._send(reply)
