"""A bot's tokens, one for each server, so that none is shown to another server."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal

import msgspec

from battle.common.refusal import Refusal
from battle.common.text import decode_text

# This is enough for the tokens of thousands of servers.
MAX_FILE_BYTES = 1 << 20


class _Contents(msgspec.Struct, omit_defaults=True):
    version: Literal[1]
    tokens: dict[str, str]
    # The program that took this file without being given a --name.
    program: str = ""


class TokenFile:
    def __init__(self, path: Path, server: str) -> None:
        self._path = path
        self._server = server
        self.token = self._read().tokens.get(server, "")

    def keep(self, token: str) -> None:
        if token != self.token:
            contents = self._read()
            contents.tokens[self._server] = token
            self._write(contents)
            self.token = token

    def claim(self, program: str) -> bool:
        """Claim the file for `program` unless another has it. Returns whether `program`
        has it now.
        """
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Of two programs that start together, only one can create the file.
            with open(self._path, "xb", opener=partial(os.open, mode=0o600)) as new:
                new.write(msgspec.json.encode(_Contents(1, {}, program)))
        contents = self._read()
        if not contents.program:
            contents.program = program
            self._write(contents)
        return contents.program == program

    def _write(self, contents: _Contents) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Only its owner can read a temporary file, and renaming keeps that.
            with NamedTemporaryFile(dir=self._path.parent, delete=False) as draft:
                draft.write(msgspec.json.encode(contents) + b"\n")
            Path(draft.name).replace(self._path)
        except OSError as error:
            raise self._refusal("write", error.strerror) from None

    def _read(self) -> _Contents:
        try:
            with self._path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
            text = decode_text(data).strip()
            return msgspec.json.decode(text, type=_Contents) if text else _Contents(1, {})
        except FileNotFoundError:
            return _Contents(1, {})
        except OSError as error:
            raise self._refusal("read", error.strerror) from None
        except (ValueError, msgspec.DecodeError, Refusal, RecursionError) as error:
            raise self._refusal("read", str(error).rstrip(".")) from None

    def _refusal(self, verb: str, why: str | None) -> Refusal:
        return Refusal("bad_token_file", f"Cannot {verb} the token file {self._path}: {why}.")
