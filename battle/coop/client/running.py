"""Runs one coroutine on a reactor, for commands that end by returning or raising."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet import asyncioreactor
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure

from battle.common.clock import use_monotonic_time

Result = TypeVar("Result")

# On Windows, Ctrl-C does not end a wait for sockets, so it is noticed only when the loop wakes.
WINDOWS_WAKE_SECONDS = 0.2


def run_on_reactor(main: Callable[[Any], Coroutine[Any, Any, Result]]) -> Result:
    """The reactor is asyncio's, as prompt_toolkit needs. Ctrl-C raises KeyboardInterrupt here."""
    # This loop is the default everywhere but on Windows, whose default loop cannot run Twisted.
    loop = asyncio.SelectorEventLoop()
    asyncio.set_event_loop(loop)
    asyncioreactor.install(loop)
    from twisted.internet import reactor as installed

    reactor: Any = installed
    use_monotonic_time(reactor)
    if sys.platform == "win32":
        LoopingCall(lambda: None).start(WINDOWS_WAKE_SECONDS)
    outcomes: list[Result | Failure] = []

    def start() -> None:
        ended = Deferred.fromCoroutine(main(reactor)).addBoth(outcomes.append)
        ended.addBoth(lambda _: reactor.stop())

    reactor.callLater(0, start)
    reactor.run()
    if not outcomes:
        raise KeyboardInterrupt
    [outcome] = outcomes
    if isinstance(outcome, Failure):
        outcome.raiseException()
    return outcome
