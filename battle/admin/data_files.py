"""The server's own files in a data directory, which may hold the operator's boards and keys too."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from battle.common.whole_file import sync

# Empty files that say what is kept elsewhere. Without them, the matches.db that `migrate` leaves
# behind would pass for current, and a node without the co-op game would show an empty leaderboard.
USES_POSTGRESQL = "uses-postgresql"
NO_COOP_GAME = "no-coop-game"

_PATTERNS = (
    "game.json*",
    "leaderboard.json*",
    "leaderboard.season-*.json*",
    "logs.txt*",
    "matches.db*",
    USES_POSTGRESQL,
)


def data_files(directory: Path) -> list[Path]:
    return sorted(path for each in _PATTERNS for path in directory.glob(each) if path.is_file())


def make_private(directory: Path) -> None:
    """Earlier releases left the files readable by all, and a plain `cp` may do so too."""
    for path in data_files(directory):
        # Some shared folders have no modes, and a read-only disk is reported by the first write.
        with suppress(OSError):
            path.chmod(0o600)


def give_to_owner(path: Path, directory: Path) -> None:
    """What root makes in the server's directory must belong to the server's user."""
    owner = directory.stat()
    if os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def move_aside(files: Iterable[Path], directory: Path) -> Path:
    """Gives the new folder that holds them.

    An erasure does not reach it, so it goes beside the data directory. It goes inside only if that
    is a mount point, or its parent may not be written.
    """
    directory = directory.resolve()
    name = time.strftime("replaced-%Y%m%d-%H%M%S-")
    aside = None
    if not directory.is_mount():
        with suppress(OSError):
            aside = Path(mkdtemp(prefix=f"{directory.name}.{name}", dir=directory.parent))
    aside = aside or Path(mkdtemp(prefix=name, dir=directory))
    give_to_owner(aside, directory)
    for file in files:
        file.replace(aside / file.name)
    sync(aside)
    sync(directory)
    return aside
