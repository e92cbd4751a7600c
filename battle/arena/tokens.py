"""A bot's tokens, one for each server, so that none is shown to another server."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal

import msgspec

from battle.common.refusal import Refusal
from battle.common.text import decode_text

# Thousands of servers' worth.
MAX_FILE_BYTES = 1 << 20


class _Contents(msgspec.Struct):
    version: Literal[1]
    tokens: dict[str, str]


class TokenFile:
    def __init__(self, path: Path, server: str) -> None:
        self._path = path
        self._server = server
        self.token = self._read().get(server, "")

    def keep(self, token: str) -> None:
        if token == self.token:
            return
        contents = _Contents(1, self._read() | {self._server: token})
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Only its owner can read a temporary file, and renaming keeps that.
            with NamedTemporaryFile(dir=self._path.parent, delete=False) as draft:
                draft.write(msgspec.json.encode(contents) + b"\n")
            Path(draft.name).replace(self._path)
        except OSError as error:
            raise self._refusal("write", error.strerror) from None
        self.token = token

    def _read(self) -> dict[str, str]:
        try:
            with self._path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
            text = decode_text(data).strip()
            return msgspec.json.decode(text, type=_Contents).tokens if text else {}
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._refusal("read", error.strerror) from None
        except (ValueError, msgspec.DecodeError, Refusal, RecursionError) as error:
            raise self._refusal("read", str(error).rstrip(".")) from None

    def _refusal(self, verb: str, why: str | None) -> Refusal:
        return Refusal("bad_token_file", f"Cannot {verb} the token file {self._path}: {why}.")
