"""Makes guessing a code slow, without ever refusing a right one.

A whole school may share one address, so a lock-out would let one pupil keep out the rest. Instead,
an address that has sent too many wrong codes waits for every answer. Right codes wait too, or a
guesser would learn from the silence and need not wait.
"""

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.common.rates import RatePerKey

# This is a count, and the seconds over which it refills.
WRONG_CODES_PER_ADDRESS = 10, 60
SLOW_ANSWER_SECONDS = 1


class Guesses:
    """Counts wrong codes by `address_key`. Loopback counts too, since a proxy may hide
    everybody.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._wrong = RatePerKey(*WRONG_CODES_PER_ADDRESS)

    def note_wrong(self, address: str | None) -> None:
        self._wrong.allows(address or "loopback", self._clock.seconds())

    def is_slowed(self, address: str | None) -> bool:
        return not self._wrong.allows(address or "loopback", self._clock.seconds(), 0)

    async def wait_if_slowed(self, address: str | None) -> None:
        if self.is_slowed(address):
            await deferLater(self._clock, SLOW_ANSWER_SECONDS)
