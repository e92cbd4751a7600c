"""Finds the subcommand and turns its refusals into one line and a status."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from io import TextIOWrapper
from typing import NoReturn

from battle.common.refusal import Refusal
from battle.common.text import printable

# Each command is a module here, with `add_arguments(parser)` and `run(arguments) -> int`.
_COMMANDS_BY_READER = {
    "students and players": {
        "play": "Join the co-op game in this terminal.",
        "check": "Test any co-op server against the protocol.",
        "grade": "Run a server and a client, and judge them by the assignment.",
    },
    "teachers and operators": {
        "admin": "Look after the running server.",
        "marks": "Print what each student did, from the data directory.",
        "leaderboard": "Print a leaderboard from the data directory.",
        "log": "Print the connection log from the data directory.",
        "restore": "Put a backup in the place of a stopped server's data.",
        "migrate": "Copy a stopped server's matches.db into PostgreSQL.",
    },
    "authors of bots": {
        "arena": "Measure a bot, or have several play each other.",
        "bot": "Play on a server with a bot that you wrote.",
        "layout": "Generate, validate or replay a fleet layout.",
        "gomocup": "Run the Gomoku bot as a Gomocup engine.",
    },
}
COMMANDS = {name: text for group in _COMMANDS_BY_READER.values() for name, text in group.items()}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, TextIOWrapper):
        # Players' names come in scripts that this terminal's encoding may lack.
        # Windows would write files and pipes in a code page that lacks nearly all of them.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    try:
        arguments = _parser(words[0] if words else None).parse_args(words)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except Refusal as refusal:
        print(f"battleship: {printable(refusal.message)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Point stdout at /dev/null, or Python would report the same error when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _reader_left(error):
            return 0
        print(f"battleship: {printable(str(error))}", file=sys.stderr)
        return 1
    return status


def _reader_left(error: OSError) -> bool:
    """Whether the error only means that our reader has gone, as `| head` does.

    On Windows, writing to a closed pipe fails with EINVAL.
    """
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.endswith(("required: COMMAND", "required: ACTION")):
            # Print the whole help, since the usage line alone does not list the commands.
            self.exit(2, self.format_help())
        super().error(message)


def _list_of_commands() -> str:
    return "\n\n".join(
        f"for {reader}:" + "".join(f"\n  {name:<13}{text}" for name, text in commands.items())
        for reader, commands in _COMMANDS_BY_READER.items()
    )


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="battleship",
        usage="battleship COMMAND [options]",
        description=_list_of_commands(),
        epilog="Each command has a --help of its own. Start the server with: twistd -n battleship",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=version("battleship-server"))
    commands = parser.add_subparsers(
        prog="battleship", metavar="COMMAND", required=True, help=argparse.SUPPRESS
    )
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, description=summary)
        # Only the chosen command is imported, so that none waits for another's libraries.
        if name == chosen:
            module = import_module(f"battle.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
