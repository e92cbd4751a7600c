"""An address's allowance, which no one client behind that address can use up.

A school is one address. The first half of its allowance goes to whoever asks. The second half is a
reserve, of which each client gets only a share, so a program that runs wild leaves most of the
reserve to the others.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from battle.common.rates import Rate, RatePerKey
from battle.common.refusal import Refusal

# A client's share is the whole allowance divided by this.
SHARES = 10

_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


class Allowance:
    """`count` at once for each address, refilled over `seconds`. The address None is exempt."""

    def __init__(self, count: int, seconds: float) -> None:
        self._reserve = count / 2
        self._addresses = RatePerKey(count, seconds)
        self._clients = RatePerKey(max(1, count // SHARES), seconds)

    def allows(self, address: str | None, client: Hashable, now: float) -> bool:
        return address is None or bool(self._take(address, client, now))

    @contextmanager
    def spending(
        self, address: str | None, client: Hashable, now: float, refusal: Refusal
    ) -> Iterator[None]:
        """Raises `refusal` if nothing is left. A request that fails in the block costs nothing."""
        taken = () if address is None else self._take(address, client, now)
        if address is not None and not taken:
            raise refusal
        try:
            yield
        except Exception:
            for bucket in taken:
                bucket.give_back()
            raise

    def _take(self, address: str, client: Hashable, now: float) -> tuple[Rate, ...]:
        """Take one from the allowance. Returns the buckets drawn on, or () if nothing is left."""
        whole = self._addresses.bucket(address)
        if not whole.allows(now):
            return ()
        if whole.left >= self._reserve:
            return (whole,)
        share = self._clients.bucket((address, client))
        if share.allows(now):
            return whole, share
        whole.give_back()
        return ()


def newcomer(name: str) -> str:
    """The client key under which a request for a new name is counted.

    Case and digits are ignored, because a runaway loop repeats a name or only changes its number.
    """
    return name.casefold().translate(_WITHOUT_DIGITS)
