"""The one request that is waiting for its reply, and the timer on it."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from battle.wire.generated.request_pb2 import Request


class Pending:
    def __init__(self, clock: IReactorTime) -> None:
        self.request: Request | None = None
        self._clock = clock
        self._timer: IDelayedCall | None = None

    def __bool__(self) -> bool:
        return self.request is not None

    def is_a(self, operation: Request.OperationType) -> bool:
        return self.request is not None and self.request.operationType == operation

    def begin(self, request: Request, seconds: float, timed_out: Callable[[], None]) -> None:
        self.settle()
        self.request = request
        self._timer = self._clock.callLater(seconds, timed_out)

    def settle(self) -> None:
        self.request = None
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
