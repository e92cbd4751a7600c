"""The data directory: where it is, and that one server has it to itself."""

import errno
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_state_path

from battle.common.refusal import Refusal

LOCK = "lock"


def find_data_dir(given: str | None, environment: Mapping[str, str]) -> Path:
    chosen = (
        given
        or environment.get("BATTLESHIP_DATA_DIR", "").strip()
        # systemd joins several state directories with colons.
        or environment.get("STATE_DIRECTORY", "").split(":")[0]
    )
    return Path(os.path.expanduser(chosen)).absolute() if chosen else user_state_path("battleship")


def default_data_dir_of(uid: int, home: Path) -> Path:
    """The default data directory of the user whom the server is about to become.

    The process still has the environment of whoever started it, so the usual look-up could give
    that user's directory instead.
    """
    inherited = user_state_path("battleship")
    nearest = next(path for path in (inherited, *inherited.parents) if os.path.exists(path))
    if nearest.stat().st_uid == uid:
        # HOME or XDG_STATE_HOME was set for that user, and their data may be there already.
        return inherited
    state = "Library/Application Support" if sys.platform == "darwin" else ".local/state"
    return home / state / "battleship"


def claim_data_dir(directory: Path) -> BinaryIO:
    """Create and lock the directory. The lock lasts until the returned file is closed, or we exit.

    The directory may be open to all, and game.json shows the ships. So from here on, every file
    that the process makes is private to its user.
    """
    # This is imported late so that Windows, which lacks it, can still use `find_data_dir`.
    import fcntl

    os.umask(0o077)
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Check now, or the problem would only show when the first win could not be saved.
        if not os.access(directory, os.W_OK | os.X_OK, effective_ids=True):
            raise PermissionError(errno.EACCES, "it is not writable")
        lock = (directory / LOCK).open("ab")
    except OSError as error:
        reason = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise Refusal(
            "bad_data_dir", f"Cannot use the data directory {directory}: {reason}."
        ) from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise Refusal(
            "data_dir_in_use",
            f"Another server is using the data directory {directory}. "
            "Stop it, or give this one its own with --data-dir.",
        ) from None
    return lock


def is_in_use(directory: Path) -> bool:
    """Whether a running server holds the directory's lock. This writes nothing."""
    import fcntl

    try:
        with (directory / LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
