"""One worker process, as the daemon sees it."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import ProcessEndpoint, connectProtocol
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.interfaces import IReactorProcess
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure

# Otherwise NumPy's linear algebra starts a spinning thread for every core, in every worker.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerLost(Exception):
    """The process died, or could not be started."""


class Worker(Int32StringReceiver):
    """Does one job at a time. `ended` fires once the process is gone."""

    def __init__(self) -> None:
        self.ended: Deferred[None] = Deferred()
        self._outcome: Deferred[Any] | None = None

    def start(self, reactor: IReactorProcess, niceness: int) -> None:
        # The worker is a fresh interpreter with only three pipes, so it holds none of our sockets
        # or locks.
        command = [sys.executable, "-P", "-m", "battle.workers.child", str(niceness)]
        environment = {**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)}
        endpoint = ProcessEndpoint(reactor, sys.executable, command, environment)
        connectProtocol(endpoint, self).addErrback(self.connectionLost)

    def call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float | None
    ) -> Deferred[Any]:
        if self.ended.called:
            raise WorkerLost("The worker could not be started.")
        Int32StringReceiver.sendString(self, pickle.dumps((function, arguments, seconds)))
        self._outcome = Deferred()
        return self._outcome

    def kill(self) -> None:
        process: Any = self.transport
        with suppress(ProcessExitedAlready):
            process.signalProcess("KILL")

    def stringReceived(self, string: bytes) -> None:
        result, error = pickle.loads(string)
        self._settle(result if error is None else Failure(error))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.ended.callback(None)
        self._settle(Failure(WorkerLost(reason.getErrorMessage())))

    def _settle(self, result: object) -> None:
        outcome, self._outcome = self._outcome, None
        if outcome is not None:
            outcome.callback(result)
