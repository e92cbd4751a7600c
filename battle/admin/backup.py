"""Copies a running server's data. This runs in the operator's process, so no player waits on it."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from battle.common.refusal import Refusal
from battle.common.whole_file import sync
from battle.coop.files import game_file, leaderboard_file, log_file
from battle.coop.files.season_files import season_paths
from battle.database.sqlite.database import FILE_NAME as DATABASE
from battle.database.sqlite.database import read_only


def check_target(target: Path) -> None:
    try:
        if target.exists() and any(target.iterdir()):
            raise Refusal("bad_backup", f"{target} is not empty. Name a new folder.")
    except OSError as error:
        raise _failed(target, error) from None


def copy_data(
    source: Path, target: Path, with_database: bool, progress: Callable[[str], None]
) -> list[Path]:
    """The files are made aside, so that a copy that fails leaves nothing that looks like one."""
    try:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="unfinished-", dir=target) as name:
            draft = Path(name)
            progress("Copying the co-op game, its leaderboards and its log")
            _copy_coop(source, draft)
            if with_database:
                progress(f"Copying {DATABASE}")
                with closing(read_only(source / DATABASE)) as reader:
                    # One read of one moment. The online backup starts again after every write.
                    reader.execute("VACUUM INTO ?", (str(draft / DATABASE),))
            for file in draft.iterdir():
                file.chmod(0o600)
                sync(file)
            files = [file.replace(target / file.name) for file in sorted(draft.iterdir())]
        sync(target)
    except (OSError, sqlite3.Error) as error:
        raise _failed(target, error) from None
    return files


def _copy_coop(source: Path, draft: Path) -> None:
    # The game first: a start drops a game that a later leaderboard has counted.
    for name in (game_file.FILE_NAME, leaderboard_file.FILE_NAME):
        with suppress(FileNotFoundError):
            shutil.copyfile(source / name, draft / name)
    for path in season_paths(source):
        shutil.copyfile(path, draft / path.name)
    while not _copy_log(source / log_file.FILE_NAME, draft):
        pass


def _copy_log(log: Path, draft: Path) -> bool:
    """False if it was rotated while its parts were being opened."""
    with ExitStack() as stack:
        try:
            parts = {part: stack.enter_context(part.open("rb")) for part in log_file.log_parts(log)}
            if log_file.log_parts(log) != list(parts) or not all(
                os.path.samestat(part.stat(), os.fstat(file.fileno()))
                for part, file in parts.items()
            ):
                return False
        except FileNotFoundError:
            return False
        for part, file in parts.items():
            with (draft / part.name).open("wb") as copy:
                shutil.copyfileobj(file, copy)
    return True


def _failed(target: Path, error: Exception) -> Refusal:
    cause = getattr(error, "strerror", None) or error
    return Refusal("bad_backup", f"Cannot make a backup in {target}: {cause}.")
