"""Some workers and the queue that they share."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.workers.process import Worker, WorkerLost

# However long the queue is, a search gets enough time to see an immediate win or threat.
MIN_SEARCH_SECONDS = 0.05
# A job that is this late is stuck, even on a machine that gives the worker next to no time.
STUCK_SECONDS = 30
# A job whose worker dies is given to another. If that dies too, the job is the likely cause.
MAX_ATTEMPTS = 2


@dataclass(eq=False)
class _Job:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float | None
    due: float
    answer: Deferred[Any] = field(init=False)
    attempts: int = 0


class WorkerGroup:
    _log = Logger()

    def __init__(
        self, clock: IReactorTime, hire: Callable[[], Worker], size: int, max_waiting: int
    ) -> None:
        self._clock = clock
        self._hire = hire
        self._size = size
        self._max_waiting = max_waiting
        self._waiting: deque[_Job] = deque()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Job] = {}
        self._stopped = False

    def submit(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float | None
    ) -> Deferred[Any]:
        job = _Job(function, arguments, seconds, due=self._clock.seconds() + (seconds or 0))
        job.answer = Deferred(lambda _: self._withdraw(job))
        if self._stopped or len(self._waiting) >= self._max_waiting:
            job.answer.errback(Refusal("busy", "The server is busy: try again in a moment."))
        else:
            self._waiting.append(job)
            self._assign()
        return job.answer

    def stop(self) -> Deferred[Any]:
        self._stopped = True
        workers = [*self._idle, *self._busy]
        for job in [*self._waiting, *self._busy.values()]:
            if not job.answer.called:
                job.answer.cancel()
        for worker in workers:
            worker.kill()
        return gatherResults([worker.ended for worker in workers])

    def _withdraw(self, job: _Job) -> None:
        if job in self._waiting:
            self._waiting.remove(job)

    def _assign(self) -> None:
        self._idle = [worker for worker in self._idle if not worker.ended.called]
        while self._waiting and len(self._busy) < self._size:
            self._begin(self._waiting.popleft(), self._idle.pop() if self._idle else self._hire())

    def _begin(self, job: _Job, worker: Worker) -> None:
        job.attempts += 1
        self._busy[worker] = job
        seconds = self._time_for(job)
        watchdog = self._clock.callLater((seconds or 0) + STUCK_SECONDS, worker.kill)
        outcome = maybeDeferred(worker.call, job.function, job.arguments, seconds)
        outcome.addBoth(self._finish, worker, watchdog)

    def _time_for(self, job: _Job) -> float | None:
        """The most time that a search can have if all those queued get the same and end
        when due.
        """
        if job.seconds is None:
            return None
        now = self._clock.seconds()
        share = min(
            (queued.due - now) / (1 + ceil(place / self._size))
            for place, queued in enumerate((job, *self._waiting))
        )
        return min(job.seconds, max(share, MIN_SEARCH_SECONDS))

    def _finish(self, outcome: object, worker: Worker, watchdog: IDelayedCall) -> None:
        if watchdog.active():
            watchdog.cancel()
        job = self._busy.pop(worker)
        self._idle.append(worker)
        wanted = not job.answer.called
        if wanted and isinstance(outcome, Failure) and outcome.check(WorkerLost):
            self._log.warn("A worker was lost: {reason}", reason=outcome.getErrorMessage())
            if job.attempts < MAX_ATTEMPTS:
                self._waiting.appendleft(job)
                wanted = False
        if wanted:
            job.answer.callback(outcome)
        self._assign()
