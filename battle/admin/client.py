"""The operator's end of the socket. It blocks, and does without Twisted so as to start quickly."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from battle.admin.requests import Request
from battle.admin.socket_path import socket_path
from battle.common.refusal import Refusal

# No step of any command takes nearly as long, unless the server is frozen.
PATIENCE_SECONDS = 120


class Declined(Refusal):
    """The server's own refusal, with any `candidates` that it listed."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["code"], error["message"])
        self.candidates: list[dict[str, Any]] = error.get("candidates", [])


@contextmanager
def calling(
    directory: Path, request: Request, progress: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """Send a request and yield the answer. The connection stays open until the block ends."""
    try:
        line = msgspec.json.encode(request) + b"\n"
    except UnicodeEncodeError:
        raise Refusal("not_text", "The command line is not valid UTF-8.") from None
    with _connect(directory) as connection:
        try:
            connection.sendall(line)
            result = _await_answer(connection, progress)
        except TimeoutError:
            raise Refusal(
                "no_answer", f"The server has not answered in {PATIENCE_SECONDS} seconds."
            ) from None
        except ConnectionError:
            raise _cut_short() from None
        yield result


def _connect(directory: Path) -> socket.socket:
    if not hasattr(socket, "AF_UNIX"):
        raise Refusal("no_server", "Run this where the server runs: in WSL, or in its container.")
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE_SECONDS)
    try:
        with socket_path(directory) as path:
            connection.connect(path)
    except OSError as error:
        connection.close()
        if isinstance(error, FileNotFoundError | ConnectionRefusedError):
            raise Refusal(
                "no_server",
                f"No server is running in {directory}. Start it, or name its --data-dir.",
            ) from None
        hint = " Only its own user and root may." if isinstance(error, PermissionError) else ""
        raise Refusal(
            "no_server", f"Cannot reach the server in {directory}: {error.strerror}.{hint}"
        ) from None
    return connection


def _await_answer(connection: socket.socket, progress: Callable[[str], None]) -> dict[str, Any]:
    with connection.makefile("rb") as lines:
        while (line := lines.readline()).endswith(b"\n"):
            match msgspec.json.decode(line):
                case {"progress": text}:
                    progress(text)
                case {"error": error}:
                    raise Declined(error)
                case {"result": dict(result)}:
                    return result
    raise _cut_short()


def _cut_short() -> Refusal:
    return Refusal("no_answer", "The server stopped before it answered. Check what was done.")
