"""What the client knows of the board. Servers draw it differently, so marks are learnt."""

from collections.abc import Iterator
from enum import Enum
from string import ascii_uppercase
from typing import Self

from battle.coop.client.replies import Lines
from battle.rules.coop import game as coop
from battle.rules.squares import Square

# Without a picture we assume the size of the assignment's boards, the only one most servers play.
ASSUMED_SIDE = 7
MAX_SIDE = len(ascii_uppercase)


class Meaning(Enum):
    HIDDEN = "hidden"
    HIT = "hit"
    MISS = "miss"


OUR_MARKS = {coop.HIDDEN: Meaning.HIDDEN, coop.HIT: Meaning.HIT, coop.MISS: Meaning.MISS}


def is_grid(image: Lines) -> bool:
    return 0 < len(image) <= MAX_SIDE and max(map(len, image)) <= MAX_SIDE


class KnownBoard:
    def __init__(self) -> None:
        self.rows: Lines = ()
        self.meanings: dict[str, Meaning] = {}
        self.latest: Square | None = None

    @classmethod
    def of(cls, image: Lines) -> Self:
        board = cls()
        board.begin(image)
        return board

    @property
    def height(self) -> int:
        return len(self.rows) or ASSUMED_SIDE

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else ASSUMED_SIDE

    @property
    def marks(self) -> set[str]:
        return set("".join(self.rows))

    @property
    def hits(self) -> int | None:
        """The number of hits, or None while a mark that we have not learnt could mean a hit."""
        if Meaning.HIT in self.meanings.values() or self.marks <= self.meanings.keys():
            return self.count(Meaning.HIT)
        return None

    def __contains__(self, square: Square) -> bool:
        return 0 <= square.row < self.height and 0 <= square.column < self.width

    def squares(self) -> Iterator[Square]:
        return (Square(row, column) for row in range(self.height) for column in range(self.width))

    def mark(self, square: Square) -> str | None:
        return self.rows[square.row][square.column] if self.rows and square in self else None

    def meaning(self, square: Square) -> Meaning | None:
        return self.meanings.get(self.mark(square) or "")

    def mark_for(self, meaning: Meaning) -> str | None:
        return next((mark for mark, known in self.meanings.items() if known is meaning), None)

    def count(self, meaning: Meaning) -> int:
        return sum(self.meanings.get(mark) is meaning for row in self.rows for mark in row)

    def is_open(self, square: Square) -> bool:
        known = Meaning.HIDDEN in self.meanings.values()
        return known and self.meaning(square) is not Meaning.HIDDEN

    def begin(self, image: Lines) -> None:
        """The first image of a game, which others may have been playing for a while."""
        self.latest = None
        self._take(image)
        if len(self.marks) == 1:
            self._learn(self.rows[0][0], Meaning.HIDDEN)

    def update(
        self, image: Lines, shot: Square | None = None, hit: bool | None = None
    ) -> list[Square]:
        """Take a later image, perhaps the answer to our `shot`. Returns the changed squares."""
        before = self.rows
        self._take(image)
        changed = {
            Square(row, column): was
            for row, (old, new) in enumerate(zip(before, self.rows, strict=False))
            if old != new
            for column, (was, now) in enumerate(zip(old, new, strict=False))
            if was != now
        }
        if len(changed) == 1:
            [(self.latest, was)] = changed.items()
            self._learn(was, Meaning.HIDDEN)
        elif shot is not None:
            self.latest = shot
        if shot in changed and (mark := self.mark(shot)):
            self._learn(changed[shot], Meaning.HIDDEN)
            self._learn_outcome(mark, hit)
        return list(changed)

    def _take(self, image: Lines) -> None:
        if is_grid(image):
            # A server may have trimmed the spaces, its misses, from the end of a row.
            width = max(map(len, image))
            self.rows = tuple(row.ljust(width) for row in image)

    def _learn_outcome(self, mark: str, hit: bool | None) -> None:
        if hit is False:
            self._learn(mark, Meaning.MISS)
        elif hit:
            # A server also answers `hit=False` when a teammate opened the cell first, so a mark
            # that we took for a miss can turn out to be the one for a hit.
            if self.meanings.get(mark) is Meaning.MISS:
                del self.meanings[mark]
            self._learn(mark, Meaning.HIT)

    def _learn(self, mark: str, meaning: Meaning) -> None:
        if meaning not in self.meanings.values():
            self.meanings.setdefault(mark, meaning)
