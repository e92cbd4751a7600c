"""Where waiting for the disk happens."""

from collections.abc import Callable
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

Result = TypeVar("Result")
OffThread = Callable[[Callable[[], None]], Deferred[None]]


class DiskThread:
    """A thread of its own, so that no save queues behind other work in the reactor's pool."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(minthreads=0, maxthreads=1, name="disk")
        self._pool.start()

    def run(self, work: Callable[[], Result]) -> Deferred[Result]:
        return deferToThreadPool(self._reactor, self._pool, work)

    def stop(self) -> None:
        self._pool.stop()
