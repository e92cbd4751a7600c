"""Finding a board in what a program has drawn, whatever its marks and decoration."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from battle.coop.client.replies import Lines

_FEWEST_COLUMNS = 4
# A cell may be drawn up to this many characters wide, and a row this many lines high.
_LARGEST_CELL = 3


def bare_grid(image: Lines) -> Lines:
    """A server's image without any labels on its rows and columns, or spaces between its cells."""
    if not image:
        return image
    labels = list(re.finditer(r"\w+", image[0]))
    texts = [label[0].lower() for label in labels]
    numberings = [ascii_lowercase, *(map(str, range(first, 99)) for first in (0, 1))]
    if len(texts) >= _FEWEST_COLUMNS and any(texts == list(n)[: len(texts)] for n in numberings):
        rows = [row for row in image[1:] if re.match(r"\s*\w", row)]
        return tuple("".join(row.ljust(at.end())[at.end() - 1] for at in labels) for row in rows)
    width = max(map(len, image))
    if width > len(image) and not any(row[1::2].strip(" |") for row in image):
        return tuple(row[::2] for row in image)
    return image


def shows_board(output: str, image: Sequence[str], other: Sequence[str]) -> bool:
    """Whether a client printed `image` and not just `other`, as it came or in its own marks.

    A redrawn board has some character whose count, row by row, rises and falls with the count of
    one of the image's marks. The image must have enough different counts to rule out chance.
    """
    if re.search(".{0,8}".join(re.escape(row.strip()) for row in image), output, re.DOTALL):
        return True
    lines = output.splitlines()
    patterns = _patterns(image) - _patterns(other)
    for character in set(output):
        counts = [line.count(character) for line in lines]
        for start, first in enumerate(counts):
            for step in range(1, _LARGEST_CELL + 1):
                window = counts[start : start + step * len(image) : step]
                if tuple(count - first for count in window) in patterns:
                    return True
    return False


def _patterns(image: Sequence[str]) -> set[tuple[int, ...]]:
    return {
        tuple(sign * size * (row.count(mark) - image[0].count(mark)) for row in image)
        for mark in set("".join(image))
        if len({row.count(mark) for row in image}) > 2
        for size in range(1, _LARGEST_CELL + 1)
        for sign in (1, -1)
    }
