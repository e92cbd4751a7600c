"""Who has won what in the co-op game, in order."""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from battle.common.names import name_key
from battle.common.refusal import Refusal


@dataclass(slots=True, eq=False)
class CoopRecord:
    name: str
    wins: int = 0
    points: int = 0
    logins: int = 0
    seen: str = ""  # ISO 8601 in UTC, which sorts as text.
    # The id of the browser player who made every one of these logins. It is empty once anybody else
    # has used the name, and after a login over TCP, where we cannot tell who made it.
    only_player: str = ""


def standing_of(record: CoopRecord) -> tuple[int, str]:
    return -record.points, record.name


class Standings:
    def __init__(self, records: Iterable[CoopRecord] = ()) -> None:
        self._by_name = {record.name: record for record in records}
        self._ranking = sorted(self._by_name.values(), key=standing_of)
        winless = (record for record in self._by_name.values() if not record.wins)
        self._winless_oldest_first = OrderedDict.fromkeys(sorted(winless, key=attrgetter("seen")))
        # An index by `name_key`, of only the few names that differ from their key. A key has a
        # list, because a file from an older release may hold several names that look the same.
        self._by_key: dict[str, list[CoopRecord]] = {}
        for record in self._by_name.values():
            self._index(record)

    def __len__(self) -> int:
        return len(self._by_name)

    def __iter__(self) -> Iterator[CoopRecord]:
        """Best first."""
        return iter(self._ranking)

    def find(self, name: str) -> CoopRecord | None:
        return self._by_name.get(name)

    def find_alike(self, name: str) -> CoopRecord | None:
        """The record of exactly this name, or else of one that looks the same."""
        key = name_key(name)
        return self.find(name) or self.find(key) or next(iter(self._by_key.get(key, ())), None)

    def top(self, count: int, asker: str = "") -> list[CoopRecord]:
        """The best `count` records, with ties by name, and then the asker's if it is
        further down.
        """
        own = self.find(asker)
        return self._ranking[:count] + ([own] if own and self._place(own) >= count else [])

    def rank(self, record: CoopRecord) -> int:
        """Counted from 1. Those who have the same points share a rank."""
        return bisect_left(self._ranking, (-record.points, ""), key=standing_of) + 1

    def _place(self, record: CoopRecord) -> int:
        return bisect_left(self._ranking, standing_of(record), key=standing_of)

    def count_login(self, name: str, when: str, player: str = "") -> CoopRecord:
        record = self._shared_with(name, player)
        record.logins += 1
        record.seen = when
        if not record.wins:
            self._winless_oldest_first.move_to_end(record)
        return record

    def count_win(self, name: str, points: int, when: str) -> CoopRecord:
        # If the name was forgotten during the game to make room, it is added again even past the
        # limit on names, because a win must never be lost.
        record = self._by_name.get(name) or self.count_login(name, when)
        del self._ranking[self._place(record)]
        record.wins += 1
        record.points += points
        record.seen = when
        insort(self._ranking, record, key=standing_of)
        self._winless_oldest_first.pop(record, None)
        return record

    def make_room(self) -> CoopRecord:
        """Forget and return the record that has gone unused for longest, of those with no win."""
        if not self._winless_oldest_first:
            raise Refusal(
                "leaderboard_full",
                "The leaderboard is full of winners, and has no room for a new name.",
            )
        record = next(iter(self._winless_oldest_first))
        self._remove(record)
        return record

    def rename(self, record: CoopRecord, name: str | None) -> CoopRecord | None:
        """Move a record to another name, adding it to what that name has. None erases it."""
        self._remove(record)
        if name is None:
            return None
        heir = self._shared_with(name, record.only_player)
        del self._ranking[self._place(heir)]
        heir.wins += record.wins
        heir.points += record.points
        heir.logins += record.logins
        heir.seen = max(heir.seen, record.seen)
        insort(self._ranking, heir, key=standing_of)
        if heir.wins:
            self._winless_oldest_first.pop(heir, None)
        return heir

    def _remove(self, record: CoopRecord) -> None:
        self._winless_oldest_first.pop(record, None)
        del self._ranking[self._place(record)]
        del self._by_name[record.name]
        if (key := name_key(record.name)) != record.name:
            self._by_key[key].remove(record)
            if not self._by_key[key]:
                del self._by_key[key]

    def table(self, count: int, asker: str = "") -> str:
        """The top `count` as text, and the asker's row if it is further down."""
        # The name comes last, where no script's width or direction can upset the columns.
        return "  Rank   Points   Wins  Logins  Name\n" + "".join(
            f"{self.rank(record):6} {record.points:8} {record.wins:6} {record.logins:7}"
            f"  {record.name}\n"
            for record in self.top(count, asker)
        )

    def _shared_with(self, name: str, player: str) -> CoopRecord:
        record = self._by_name.get(name) or self._add(name, player)
        if record.only_player != player:
            record.only_player = ""
        return record

    def _add(self, name: str, player: str) -> CoopRecord:
        record = self._by_name[name] = CoopRecord(name, only_player=player)
        insort(self._ranking, record, key=standing_of)
        self._winless_oldest_first[record] = None
        self._index(record)
        return record

    def _index(self, record: CoopRecord) -> None:
        if (key := name_key(record.name)) != record.name:
            self._by_key.setdefault(key, []).append(record)
