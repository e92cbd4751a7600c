"""Runs bots in other processes, where they cannot hold the GIL against the reactor.

Each kind of job has workers and a queue of its own, so that a flood of one cannot starve another.
The kernel shares out the cores by niceness, and the daemon always comes first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from twisted.internet.defer import Deferred

from battle.common.adjustable import adjustable
from battle.workers.group import WorkerGroup
from battle.workers.process import Worker

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class WorkerLimits:
    search_workers: int = adjustable(2, "Processes in which bots may search at once.")


class Lane(Enum):
    """A kind of job. Its value is its workers' niceness, and how many jobs may wait per worker."""

    # Moves of a few milliseconds that a player waits for. A full queue is half a second's work.
    QUICK = (4, 150)
    # A full queue, at the shortest search, is two seconds' work: inside the shortest turn.
    SEARCH = (10, 40)
    # Jobs for which no player's clock is running.
    BACKGROUND = (13, 64)

    def __init__(self, niceness: int, max_waiting: int) -> None:
        self.niceness = niceness
        self.max_waiting = max_waiting


class WorkerPool:
    """Workers start when first needed. Functions must be at a module's top level, to be pickled.

    An answer fails with the function's own Refusal, with Refusal("busy") at once if the queue is
    full, or with WorkerLost if two workers died on it. Cancelling it drops the job.
    """

    def __init__(self, reactor: Any, limits: WorkerLimits) -> None:
        self._reactor = reactor
        self._groups = {}
        for lane in Lane:
            size = limits.search_workers if lane is Lane.SEARCH else 1
            hire = partial(self._hire, lane)
            self._groups[lane] = WorkerGroup(reactor, hire, size, size * lane.max_waiting)

    def run(
        self, lane: Lane, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Deferred[Result]:
        return self._groups[lane].submit(function, arguments, None)

    def search(
        self,
        function: Callable[[*Arguments, Callable[[], bool]], Result],
        *arguments: *Arguments,
        seconds: float,
    ) -> Deferred[Result]:
        """Call `function(*arguments, should_stop)`, to answer within `seconds` from now.

        When searches queue up, each is told to stop sooner, so that none is late.
        """
        return self._groups[Lane.SEARCH].submit(function, arguments, seconds)

    async def stop(self) -> None:
        """Cancel every job, and wait until the workers are gone."""
        for ended in [group.stop() for group in self._groups.values()]:
            await ended

    def _hire(self, lane: Lane) -> Worker:
        worker = Worker()
        worker.start(self._reactor, lane.niceness)
        return worker
