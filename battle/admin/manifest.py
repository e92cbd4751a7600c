"""Telling a whole backup from one that was cut short.

A backup or a restore is put together in a folder named `unfinished-…`, which stays if it fails.
A finished backup lists its files in `backup.json`, which also shows one that was copied in part.
Backups made by earlier releases have no such list.
"""

from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

import msgspec

from battle.admin.data_files import data_files
from battle.common.refusal import Refusal
from battle.common.text import decode_text
from battle.common.whole_file import replace_file

FILE_NAME = "backup.json"
VERSION = 1
UNFINISHED = "unfinished-"


class _AnyManifest(msgspec.Struct):
    version: int


class _Manifest(_AnyManifest):
    # Each file's SHA-256, by its name.
    files: dict[str, str]


def write_manifest(directory: Path, files: Iterable[Path]) -> None:
    manifest = _Manifest(VERSION, {file.name: _digest(file) for file in files})
    replace_file(directory / FILE_NAME, [msgspec.json.format(msgspec.json.encode(manifest)), b"\n"])
    (directory / FILE_NAME).chmod(0o600)


def unfinished_folders(directory: Path) -> list[Path]:
    """The drafts left by a backup or a restore. A folder that holds other files is not ours."""
    folders = [path for path in directory.glob(f"{UNFINISHED}*") if path.is_dir()]
    return [path for path in folders if sorted(path.iterdir()) == data_files(path)]


def check_whole(directory: Path) -> list[Path] | None:
    """Refuse a backup that was cut short or changed. Gives its files, if it has a list of them."""
    if unfinished := unfinished_folders(directory):
        raise Refusal(
            "bad_backup",
            f"{directory} holds a backup or a restore that was cut short, as its folder "
            f"{unfinished[0].name} shows. Restore a whole backup with `battleship restore`.",
        )
    if not (directory / FILE_NAME).exists():
        return None
    listed = _read(directory / FILE_NAME).files
    present = {path.name: path for path in directory.iterdir()}
    for name, digest in listed.items():
        if name not in present or _digest(present[name]) != digest:
            fault = "was cut short or changed" if name in present else "is missing"
            raise Refusal(
                "bad_backup",
                f"The backup in {directory} is not whole: {name} {fault}. Copy it again, or "
                f"delete its {FILE_NAME} to use the files as they are.",
            )
    return [present[name] for name in listed]


def _read(path: Path) -> _Manifest:
    try:
        text = decode_text(path.read_bytes())
        if msgspec.json.decode(text, type=_AnyManifest).version <= VERSION:
            return msgspec.json.decode(text, type=_Manifest)
    except (Refusal, msgspec.DecodeError, RecursionError) as error:
        raise Refusal(
            "bad_backup",
            f"{path} was cut short or is damaged ({str(error).rstrip('.')}). Copy the backup "
            "again, or delete that file to use the others unchecked.",
        ) from None
    raise Refusal("bad_backup", f"{path} is from a newer release: upgrade Battleship.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
