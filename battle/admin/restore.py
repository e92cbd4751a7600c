"""Putting a backup in a data directory's place, so that nothing of the two is ever mixed."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from battle.admin import manifest
from battle.admin.data_files import USES_POSTGRESQL, data_files, give_to_owner, move_aside
from battle.common.data_directory import LOCK, claim_data_dir, is_in_use
from battle.common.refusal import Refusal
from battle.common.whole_file import sync
from battle.coop.files import leaderboard_file
from battle.coop.files.leaderboard_file import read_leaderboard
from battle.coop.files.season_files import season_path, season_paths
from battle.database.sqlite.database import FILE_NAME as DATABASE
from battle.database.sqlite.database import check_file
from battle.database.sqlite.journal import has_foreign_journal, undo_interrupted_migration


def restore(backup: Path, directory: Path, *, postgresql: bool) -> Path | None:
    """Gives the folder that now holds what was in `directory`, if there was anything."""
    try:
        files = _files_of(backup, directory)
        if is_in_use(directory):
            raise Refusal("data_dir_in_use", f"A server is using {directory}. Stop it first.")
        with claim_data_dir(directory):
            give_to_owner(directory / LOCK, directory)
            if not {DATABASE, USES_POSTGRESQL} & {file.name for file in files}:
                _check_needs_no_database(backup, directory, postgresql)
                postgresql = True
            return _replace(files, directory, postgresql)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise Refusal("bad_backup", f"Cannot restore {backup}: {error.strerror}{where}.") from None


def settle_copied_backup(directory: Path) -> Path | None:
    """At a start: if a backup was copied over the directory, move aside what is not the backup's.

    Gives the folder that this went to. From here on the directory is no longer a backup.
    """
    leftovers = []
    if (listed := manifest.check_whole(directory)) is not None:
        leftovers = [path for path in data_files(directory) if path not in listed]
    elif has_foreign_journal(directory / DATABASE):
        leftovers = [*directory.glob(f"{DATABASE}-*"), *_later_seasons(directory)]
    aside = move_aside(leftovers, directory) if leftovers else None
    if listed is not None:
        (directory / manifest.FILE_NAME).unlink()
        sync(directory)
    return aside


def _later_seasons(directory: Path) -> list[Path]:
    """The archives of seasons that had not ended when the present leaderboard was saved."""
    if not (path := directory / leaderboard_file.FILE_NAME).exists():
        return []
    ended = {season_path(directory, each + 1) for each in range(read_leaderboard(path).seasons)}
    return [path for path in season_paths(directory) if path not in ended]


def _files_of(backup: Path, directory: Path) -> list[Path]:
    if not backup.is_dir():
        hint = " Unpack it first." if backup.exists() else ""
        raise Refusal("bad_backup", f"There is no folder {backup}.{hint}")
    if directory.exists() and backup.samefile(directory):
        raise Refusal("bad_backup", f"{backup} is the data directory itself.")
    if is_in_use(backup):
        raise Refusal(
            "bad_backup", f"A server is running on {backup}. Copy it with `admin backup`."
        )
    # `iterdir` comes first because it raises for a folder that we may not read, which `glob` would
    # report as empty.
    inner = [path for path in backup.iterdir() if path.is_dir() and data_files(path)]
    if files := manifest.check_whole(backup) or data_files(backup):
        return files
    hint = f" Did you mean {inner[0]}?" if inner else ""
    raise Refusal("bad_backup", f"{backup} holds no backup.{hint}")


def _check_needs_no_database(backup: Path, directory: Path, postgresql: bool) -> None:
    """An earlier release's backup does not say whether its server used PostgreSQL."""
    if not postgresql and not (directory / USES_POSTGRESQL).exists():
        raise Refusal(
            "bad_backup",
            f"{backup} lacks {DATABASE}, so it was cut short, or else its server used PostgreSQL. "
            "In that case, give --postgresql.",
        )


def _replace(files: list[Path], directory: Path, postgresql: bool) -> Path | None:
    """Copy the files into a draft folder, check them, and then swap them in.

    No server starts while the draft exists. Checking a database can write to it, so only the copies
    are checked and the backup is never touched.
    """
    draft = Path(mkdtemp(prefix=manifest.UNFINISHED, dir=directory))
    try:
        for file in files:
            shutil.copyfile(file, draft / file.name)
        if postgresql:
            (draft / USES_POSTGRESQL).touch()
        _check_readable(draft, files[0].parent)
        for copy in draft.iterdir():
            give_to_owner(copy, directory)
            sync(copy)
    except BaseException:
        shutil.rmtree(draft)
        raise
    old = [*data_files(directory), *directory.glob(manifest.FILE_NAME)]
    aside = move_aside(old, directory) if old else None
    for copy in list(draft.iterdir()):
        copy.replace(directory / copy.name)
    sync(directory)
    for folder in manifest.unfinished_folders(directory):
        shutil.rmtree(folder)
    sync(directory)
    return aside


def _check_readable(draft: Path, backup: Path) -> None:
    try:
        for path in (draft / leaderboard_file.FILE_NAME, *season_paths(draft)):
            read_leaderboard(path)
        if (draft / DATABASE).exists():
            undo_interrupted_migration(draft / DATABASE)
            check_file(draft / DATABASE)
    except Refusal as refusal:
        # Only the first sentence is kept. The rest is advice about a live file, not a backup.
        cause = refusal.message.replace(str(draft), str(backup)).split(". ")[0].rstrip(".")
        raise Refusal("bad_backup", f"{cause}. Nothing was restored.") from None
