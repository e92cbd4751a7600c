"""Which names have a part in the running co-op game."""

from collections import Counter
from collections.abc import Iterable, Mapping

# Long enough to rejoin a wireless network, or to start a crashed client again.
SHARE_SECONDS = 60


class Team:
    """Whoever has opened a cell keeps a share in the win for a while after losing the line."""

    def __init__(self, openers: Iterable[str] = ()) -> None:
        self.present: Counter[str] = Counter()  # Each name's connections, in order of arrival.
        self.openers = set(openers)
        self.away_until: dict[str, float] = {}

    def arrive(self, name: str) -> None:
        self.present[name] += 1
        self.away_until.pop(name, None)

    def leave(self, name: str) -> None:
        self.present[name] -= 1
        if not self.present[name]:
            del self.present[name]

    def drop(self, name: str, now: float) -> None:
        self.leave(name)
        if name in self.openers and name not in self.present:
            self.away_until[name] = now + SHARE_SECONDS

    def switch(self, old: str, new: str) -> None:
        """One connection goes on under another name."""
        self.leave(old)
        self.arrive(new)
        if old in self.openers:
            self.openers.add(new)

    def rename(self, old: str, new: str | None) -> None:
        """Move all that belongs to `old` to `new`, or drop it if `new` is None."""
        connections, until = self.present.pop(old, 0), self.away_until.pop(old, None)
        opened = old in self.openers
        self.openers.discard(old)
        if new is None:
            return
        if opened:
            self.openers.add(new)
        if connections:
            self.present[new] += connections
            self.away_until.pop(new, None)
        elif until is not None and new not in self.present:
            self.away_until[new] = until

    def _forget_overdue(self, now: float) -> None:
        self.away_until = {name: until for name, until in self.away_until.items() if until >= now}

    def winners(self, now: float) -> tuple[str, ...]:
        self._forget_overdue(now)
        return (*self.present, *self.away_until)

    def shares(self, now: float) -> dict[str, float]:
        """The seconds that each share would last, if every connection were lost now."""
        self._forget_overdue(now)
        away = {name: min(until - now, SHARE_SECONDS) for name, until in self.away_until.items()}
        return away | {name: SHARE_SECONDS for name in self.openers if name in self.present}

    def resume(self, shares: Mapping[str, float], now: float) -> None:
        self.openers.update(shares)
        self.away_until = {name: now + seconds for name, seconds in shares.items()}
