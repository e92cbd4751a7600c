"""How long a silence must last before it counts against a program."""

from collections.abc import Callable, Iterator

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

# This is ample for one reply, and short enough that several silent steps take under half a minute.
USUAL_SECONDS = 3.0
SLICE_SECONDS = 0.05

# Waits are given as multiples of the patience. This one is for a stray message behind the one that
# was due, or for the rest of a prompt.
TRAILING = 0.1
# For a first reply, before which a JVM loads its classes.
FIRST_REPLY = 3.0
# For a program to start.
STARTING = 10.0

_TIMES_THE_SLOWEST = 4


class Patience:
    """Waits in slices, so that a stall of our own costs the program one slice at most."""

    def __init__(
        self,
        clock: IReactorTime,
        seconds: float = USUAL_SECONDS,
        usable: Callable[[float], float] = lambda seconds: seconds,
    ) -> None:
        """`usable` says how much of a slice counts, since on a busy machine the program may not
        have been able to run.
        """
        self.seconds = seconds
        self._clock = clock
        self._most = STARTING * seconds
        self._usable = usable
        self._waited = 0.0

    def slices(self, times: float = 1) -> Iterator[float]:
        self._waited = 0.0
        while self._waited < times * self.seconds:
            yield SLICE_SECONDS
            self._waited += self._usable(SLICE_SECONDS)

    def note_answer(self) -> None:
        """Note that the latest wait was answered. A slow program is given longer from now on."""
        self.seconds = min(max(self.seconds, _TIMES_THE_SLOWEST * self._waited), self._most)

    async def until(self, happened: Callable[[], object], times: float = 1) -> bool:
        for _ in self.slices(times):
            if happened():
                return True
            await self.one_slice()
        return bool(happened())

    async def one_slice(self) -> None:
        await deferLater(self._clock, SLICE_SECONDS)

    async def pause(self, times: float = TRAILING) -> None:
        await self.until(lambda: False, times)
