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
    """Make the data files private. Earlier releases, and a plain `cp`, leave them
    readable by all.
    """
    for path in data_files(directory):
        # Some shared folders have no modes, and a read-only disk is reported by the first write.
        with suppress(OSError):
            path.chmod(0o600)


def give_to_owner(path: Path, directory: Path) -> None:
    """When run as root, give a new file to the directory's owner, so that the server can use it."""
    owner = directory.stat()
    if os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def move_aside(files: Iterable[Path], directory: Path) -> Path:
    """Move the files into a new folder, and return that folder.

    Erasing a player does not reach these files, so the folder is made beside the data directory. It
    goes inside only if the directory is a mount point, or its parent cannot be written.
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
