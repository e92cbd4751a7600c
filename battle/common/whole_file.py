"""Replacing a file without ever leaving half of one."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Blocks until the new file would survive a power cut. On failure the old one is untouched."""
    draft = path.with_name(path.name + ".tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            _sync_descriptor(file.fileno())
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    # The rename is itself only a change to the directory, in memory until that is synced.
    sync(path.parent)


def blot_out(path: Path, text: bytes) -> None:
    """Overwrite each occurrence of `text` in a file, if the file exists.

    This erases a name from a file that is too damaged to be parsed and rewritten.
    """
    if path.exists() and text in (data := path.read_bytes()):
        replace_file(path, [data.replace(text, b"?" * len(text))])


def sync(path: Path) -> None:
    """Flush a file or a directory to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _sync_descriptor(descriptor)
    finally:
        os.close(descriptor)


def _sync_descriptor(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync leaves the data in the drive's cache. F_FULLFSYNC does not, but some file
        # systems refuse it, and then fsync is the best there is.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
