"""A lock that any number may wait for."""

from twisted.internet.defer import DeferredLock


class LoopingLock(DeferredLock):
    """A DeferredLock that hands itself on in a loop.

    Twisted's own lock calls the next waiter from inside `release`, so a long queue of waiters that
    finish at once overflows the stack.
    """

    _releases_due = 0

    def release(self) -> None:
        self._releases_due += 1
        if self._releases_due > 1:
            return
        while self._releases_due:
            super().release()
            self._releases_due -= 1
