"""Where each new co-op game's board comes from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import SystemRandom

from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.rules.coop.boards import MAX_BOARD_BYTES, Board, deal_board, read_board


def dealt_boards(side: int) -> Callable[[], Board]:
    return partial(deal_board, side, SystemRandom())


class DrawnBoards:
    """Each `*.txt` in `folder`, or else the boards that come with the server."""

    def __init__(self, folder: Path | None) -> None:
        # twistd may change directory after reading its options.
        self._source = folder.absolute() if folder else _built_in_boards()
        self.read()

    def __call__(self) -> Board:
        return SystemRandom().choice(list(self._boards.values()))

    @property
    def names(self) -> list[str]:
        return list(self._boards)

    def named(self, given: str) -> Board:
        wanted = given.strip().casefold()
        for name, board in self._boards.items():
            if name.casefold() in (wanted, f"{wanted}.txt"):
                return board
        raise Refusal(
            "not_found",
            f"There is no file or board {given}. The boards are {', '.join(self.names)}; "
            "`reload` finds new ones.",
        )

    def read(self) -> None:
        """Read every board again. If any is bad, raise a Refusal and keep the old ones."""
        source = self._source
        try:
            drawings = sorted(filter(_is_drawing, source.iterdir()), key=str)
        except OSError as error:
            raise Refusal(
                "bad_boards", f"Cannot read the boards in {source}: {error.strerror}."
            ) from None
        if not drawings:
            raise Refusal("bad_boards", f"There are no boards (*.txt files) in {source}.")
        self._boards: dict[str, Board] = {printable(each.name): _read(each) for each in drawings}


def _built_in_boards() -> Path:
    """The folder of built-in boards: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "boards").is_dir() else package.parent) / "boards"


def _is_drawing(entry: Path) -> bool:
    # As in a shell, * skips hidden files, such as the ._board.txt that macOS leaves about.
    name = entry.name.lower()
    return name.endswith(".txt") and not name.startswith(".") and not entry.is_dir()


def _read(drawing: Path) -> Board:
    try:
        with drawing.open("rb") as file:
            return read_board(file.read(MAX_BOARD_BYTES + 1))
    except OSError as error:
        raise Refusal("bad_board", f"Cannot read the board {drawing}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Refusal("bad_board", f"Bad board {drawing}: {refusal.message}") from None
