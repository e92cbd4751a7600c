"""What the boards that a server sent show, kept apart from what its other fields claim."""

from collections import Counter
from typing import NamedTuple

from battle.coop.client.known_board import KnownBoard, Meaning
from battle.coop.client.replies import Reply
from battle.rules.coop.boards import SHIP_CELLS
from battle.rules.squares import Square

# On a board of at least this size, random shots almost always miss more often than they hit before
# the game ends: the opposite happens once in 100,000 games.
_MOSTLY_WATER_CELLS = 4 * SHIP_CELLS


class OpenedCell(NamedTuple):
    """A shot of ours turned `square` from hidden to `mark`, and its reply claimed `hit`."""

    square: Square
    mark: str
    hit: bool | None


class Evidence:
    def __init__(self, board: KnownBoard) -> None:
        self.board = board
        self.ours: list[OpenedCell] = []
        self.marks_seen = board.marks
        # The first mark of each open cell, since a faulty server redraws a cell that is fired at
        # again.
        self.open_cells: dict[Square, str] = {}
        self.alone = True
        self.wipes = 0

    def take(self, reply: Reply, shot: Square | None = None) -> list[Square]:
        """Returns the squares that this image is the first to show open."""
        board = self.board
        changed = board.update(reply.image, shot, reply.hit)
        self.marks_seen |= board.marks
        if any(not board.is_open(square) for square in self.open_cells):
            self.wipes += 1
            self.open_cells = {}
        opened = [each for each in changed if board.is_open(each) and each not in self.open_cells]
        self.alone &= len(opened) <= (0 if shot in self.open_cells else 1)
        for square in filter(board.is_open, board.squares()):
            self.open_cells.setdefault(square, board.mark(square) or "")
        return opened

    def is_shown_by(self, reply: Reply) -> bool:
        """Whether the reply's image shows as open every cell that we know to be open."""
        rows, hidden = KnownBoard.of(reply.image).rows, self.board.mark_for(Meaning.HIDDEN)
        try:
            return all(rows[row][column] != hidden for row, column in self.open_cells)
        except IndexError:
            return False

    def news_in(self, reply: Reply) -> set[Square]:
        """The squares that its image would be the first to show open."""
        return set(KnownBoard.of(self.board.rows).update(reply.image)) - self.open_cells.keys()

    def most_found(self, won: Reply, shot: Square) -> int | None:
        """The most ship cells that can have been open when `won` answered `shot`."""
        counts = Counter(self.open_cells.values())
        repeated = self.open_cells.get(shot)
        final = KnownBoard.of(won.image)
        hit_mark = self.board.mark_for(Meaning.HIT)
        if not (self.alone and Meaning.HIDDEN in self.board.meanings.values()):
            # Only the last image can say what others have found.
            if not final.rows:
                return None
            counts = Counter("".join(final.rows))
            del counts[self.board.mark_for(Meaning.HIDDEN) or ""]
            return counts[hit_mark] if hit_mark else max(counts.values(), default=0)
        # The shot that wins is a hit, so its mark is the one to count.
        winning_mark = repeated or final.mark(shot)
        hit_mark = hit_mark or (winning_mark if winning_mark in counts else None)
        found = counts[hit_mark] if hit_mark else self._hits_among(counts)
        return found + (repeated is None)

    def _hits_among(self, counts: Counter[str]) -> int:
        """Estimate the hits when nothing has told us which mark means a hit."""
        mostly_water = self.board.height * self.board.width >= _MOSTLY_WATER_CELLS
        if mostly_water and len(self.ours) >= counts.total():
            return min(counts.values()) if len(counts) > 1 else 0
        return max(counts.values(), default=0)
