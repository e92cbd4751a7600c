"""A thread for blocking work, such as writing to disk or hashing a password."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

# Runs a function away from the reactor's thread, in the order of the calls.
InThread = Callable[[Callable[[], Any]], Deferred[Any]]


class SideThread:
    """A thread of its own, so that its work never queues behind that of the reactor's pool."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(minthreads=0, maxthreads=1)
        self._pool.start()

    def run(self, work: Callable[[], Any]) -> Deferred[Any]:
        return deferToThreadPool(self._reactor, self._pool, work)

    def stop(self) -> None:
        self._pool.stop()
