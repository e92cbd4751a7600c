"""Copies a running server's data. This runs in the operator's process, so no player waits on it."""

import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp

from battle.admin import manifest
from battle.admin.data_files import USES_POSTGRESQL, data_files
from battle.common.refusal import Refusal
from battle.common.whole_file import sync
from battle.coop.files import game_file, leaderboard_file, log_file
from battle.coop.files.season_files import season_paths
from battle.database.sqlite.database import FILE_NAME as DATABASE
from battle.database.sqlite.database import copy_file


def check_target(target: Path) -> None:
    try:
        # What is left of an attempt that failed may be replaced.
        if target.exists() and set(target.iterdir()) - set(manifest.unfinished_folders(target)):
            raise Refusal("bad_backup", f"{target} is not empty. Name a new folder.")
    except OSError as error:
        raise _failed(target, error) from None


def copy_data(
    source: Path, target: Path, with_database: bool, progress: Callable[[str], None]
) -> list[Path]:
    """Copy the data into `target`, and return the new files.

    A draft folder stays in `target` until the copy is whole, so no server will start on a partial
    backup.
    """
    try:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix=manifest.UNFINISHED, dir=target))
        try:
            _fill(draft, source, with_database, progress)
            files = [file.replace(target / file.name) for file in sorted(draft.iterdir())]
        finally:
            # Remove a partial copy, since it may be filling the disk that the server writes to.
            for file in data_files(draft):
                file.unlink()
        manifest.write_manifest(target, files)
        for folder in manifest.unfinished_folders(target):
            shutil.rmtree(folder)
        sync(target)
    except OSError as error:
        raise _failed(target, error) from None
    return files


def _fill(draft: Path, source: Path, with_database: bool, progress: Callable[[str], None]) -> None:
    progress("Copying the co-op game, its leaderboards and its log")
    _copy_coop(source, draft)
    if with_database:
        progress(f"Copying {DATABASE}")
        copy_file(source / DATABASE, draft / DATABASE)
    else:
        (draft / USES_POSTGRESQL).touch()
    for file in draft.iterdir():
        file.chmod(0o600)
        sync(file)


def _copy_coop(source: Path, draft: Path) -> None:
    # The game is copied before the leaderboard, so a win in between is not lost or counted twice:
    # at start-up, a game that the leaderboard has already counted is dropped.
    for name in (game_file.FILE_NAME, leaderboard_file.FILE_NAME):
        with suppress(FileNotFoundError):
            shutil.copyfile(source / name, draft / name)
    for path in season_paths(source):
        shutil.copyfile(path, draft / path.name)
    while not _copy_log(source / log_file.FILE_NAME, draft):
        pass
    if (source / log_file.DROPPED).exists():
        (draft / log_file.DROPPED).touch()


def _copy_log(log: Path, draft: Path) -> bool:
    """Copy every part of the log. Returns False if it was rotated meanwhile, so try again."""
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


def _failed(target: Path, error: OSError) -> Refusal:
    cause = error.strerror or error
    return Refusal("bad_backup", f"Cannot make a backup in {target}: {cause}.")
