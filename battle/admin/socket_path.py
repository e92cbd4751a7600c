"""Where the operator's socket is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

FILE_NAME = "admin.sock"
# This is the limit on macOS. Linux allows four more bytes.
MAX_SOCKET_PATH_BYTES = 103


@contextmanager
def socket_path(directory: Path) -> Iterator[str]:
    """A path short enough to bind or connect to, which for a deep directory goes through a link."""
    if len(os.fsencode(path := directory / FILE_NAME)) <= MAX_SOCKET_PATH_BYTES:
        yield str(path)
        return
    # The link goes in /tmp and not in $TMPDIR, whose path may be too long as well.
    with TemporaryDirectory(dir="/tmp") as private:
        link = Path(private, "data")
        link.symlink_to(directory)
        yield str(link / FILE_NAME)
