"""When Python's full garbage collection runs.

It visits every object, which with thousands of players stops the server for a quarter of a second.
Connections and rooms are freed without it, so it waits until it is cheap or there is a need.
"""

import gc
import sys
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from battle.common.timer import Timer

# Young objects are still collected, in pauses of a few milliseconds.
THRESHOLDS = (5_000, 4, 2**30)
REVIEW_SECONDS = 60
# With no more than this many connections, a full collection takes under 20 ms.
FEW_CONNECTIONS = 200
# A connection and its half of a match hold fewer memory blocks than this.
BLOCKS_PER_CONNECTION = 400
# Once memory has grown by this much more than the connections explain, about 70 MB, a full
# collection is worth its pause.
MAX_UNEXPLAINED_BLOCKS = 1_000_000


class Collector:
    def __init__(self, clock: IReactorTime, count_connections: Callable[[], int]) -> None:
        self._count_connections = count_connections
        self._review = Timer(clock, self._collect_if_due)
        self._baseline = 0

    def start(self) -> None:
        # Whatever is loaded by now lives as long as the server, so collections can skip it.
        gc.freeze()
        gc.set_threshold(*THRESHOLDS)
        self._baseline = self._unexplained_blocks()
        self._review.set(REVIEW_SECONDS)

    def stop(self) -> None:
        self._review.cancel()

    def _unexplained_blocks(self) -> int:
        return sys.getallocatedblocks() - BLOCKS_PER_CONNECTION * self._count_connections()

    def _collect_if_due(self) -> None:
        self._review.set(REVIEW_SECONDS)
        grown = self._unexplained_blocks() - self._baseline
        if self._count_connections() <= FEW_CONNECTIONS or grown > MAX_UNEXPLAINED_BLOCKS:
            gc.collect()
            self._baseline = self._unexplained_blocks()
