"""Token buckets: `count` at once, refilled evenly over `seconds`."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Protocol

# This keeps a table to about 20 MB however many addresses call. The key that has been quiet for
# longest is forgotten first.
MAX_TRACKED_KEYS = 50_000


class Rate:
    __slots__ = ("_checked_at", "_count", "_per_second", "left")

    def __init__(self, count: int, seconds: float) -> None:
        self._count = count
        self._per_second = count / seconds
        self.left = float(count)
        self._checked_at = 0.0

    def allows(self, now: float, taking: int = 1) -> bool:
        """Whether the bucket has a token, which is then taken. Pass `taking=0` to look without
        taking.
        """
        left = min(self._count, self.left + (now - self._checked_at) * self._per_second)
        self._checked_at = now
        self.left = left - taking if left >= 1 else left
        return left >= 1

    def give_back(self) -> None:
        self.left += 1


class RatePerKey:
    """A bucket for each address or other key. The key None is exempt."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count = count
        self._seconds = seconds
        self._rates: OrderedDict[Hashable, Rate] = OrderedDict()

    def allows(self, key: Hashable | None, now: float, taking: int = 1) -> bool:
        return key is None or self.bucket(key).allows(now, taking)

    def bucket(self, key: Hashable) -> Rate:
        rate = self._rates.pop(key, None) or Rate(self._count, self._seconds)
        self._rates[key] = rate
        if len(self._rates) > MAX_TRACKED_KEYS:
            self._rates.popitem(last=False)
        return rate


class KeyedRate(Protocol):
    def allows(self, key: Hashable | None, now: float, taking: int = 1) -> bool: ...


# Makes a limit on a player or a room, from the limit's name, count and seconds. A cluster supplies
# its own, because all of its nodes must count against the same limit.
Rates = Callable[[str, int, float], KeyedRate]


def local_rate(name: str, count: int, seconds: float) -> KeyedRate:
    return RatePerKey(count, seconds)
