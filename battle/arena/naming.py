"""Which player a bot is when nobody has given it a name."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_config_path

from battle.arena.tokens import TokenFile
from battle.common.names import MAX_NAME_LENGTH, clean_name, name_key
from battle.common.processes import split_command


def default_token_file(name: str) -> Path:
    # The prefix keeps clear of the names that Windows reserves, such as CON.
    return user_config_path("battleship", False) / f"bot-{quote(name_key(name), safe='')}.json"


def name_in(command: str) -> str:
    *_, last_word = ["bot", *re.findall(r"\w[\w.-]*", command)]
    return clean_name(Path(last_word).stem[:MAX_NAME_LENGTH])


def own_name(command: str, say: Callable[[str], None]) -> str:
    """Choose a name that no other program on this machine has used.

    A class's programs are often all called my_bot.py, and each must still be a separate player.
    """
    program, usual = _program_in(command), name_in(command)
    name = next(
        each
        for each in _names_for(usual, program)
        if TokenFile(default_token_file(each), server="").claim(str(program))
    )
    if name != usual:
        say(f"Another program here is {usual}, so this is {name}. --name {usual} takes its place.")
    return name


def _program_in(command: str) -> Path:
    """A path that identifies the program: the last existing file that the command names.

    If it names none, as with `gradle run`, the path is based on the working directory.
    """
    found = Path(name_in(command))
    with suppress(ValueError):
        found = next(map(Path, filter(os.path.exists, reversed(split_command(command)))), found)
    return found.resolve()


def _names_for(usual: str, program: Path) -> Iterator[str]:
    yield usual
    folder = re.sub(r"[^\w-]", "", program.parent.name)
    yield clean_name(f"{folder[: MAX_NAME_LENGTH // 2]}/{usual}"[:MAX_NAME_LENGTH])
    for number in count(2):
        yield f"{usual[: MAX_NAME_LENGTH - len(str(number)) - 1]}-{number}"
