"""`battleship layout`: the layout service on files, with no server."""

import argparse
import json
import sys

from battle.common.refusal import Refusal
from battle.layouts import answers
from battle.layouts.picture import picture
from battle.rules.fleet.fleets import RULE_SETS, rule_set

# This is hundreds of times any layout's size, and stops a wrong file or an endless pipe quickly.
MAX_FILE_BYTES = 1024 * 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, act, summary in (
        ("generate", _generate, "Print a random fleet."),
        ("validate", _validate, "Print true, or false with the reasons and status 1."),
        ("replay", _replay, "Print what the shots after a line holding + do to a layout."),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        action.set_defaults(act=act)
        action.add_argument(
            "--rules",
            type=str.lower,
            choices=RULE_SETS,
            default=answers.DEFAULT_RULES,
            help="default: %(default)s",
        )
        action.add_argument("--json", action="store_true", help="answer in JSON")
        if act is _generate:
            action.add_argument("--seed", help="any text; the same seed deals the same fleet")
            action.add_argument(
                "--format", choices=("list", "grid", "image"), default="list", help="default: list"
            )
        else:
            action.add_argument("file", nargs="?", default="-", help="default: standard input")


def run(arguments: argparse.Namespace) -> int:
    status: int = arguments.act(arguments)
    return status


def _generate(arguments: argparse.Namespace) -> int:
    fleet = answers.generate(rule_set(arguments.rules), arguments.seed)
    if arguments.format != "image":
        _show(
            arguments,
            answers.as_grid(fleet) if arguments.format == "grid" else answers.as_list(fleet),
        )
    elif arguments.json or sys.stdout.isatty():
        raise Refusal("bad_option", "An image is a PNG: leave out --json, and add > fleet.png")
    else:
        sys.stdout.buffer.write(picture(fleet))
    return 0


def _validate(arguments: argparse.Namespace) -> int:
    answer = answers.validate(rule_set(arguments.rules), _read(arguments.file))
    _show(arguments, answer)
    if not arguments.json:
        for reason in answer.json["reasons"]:
            print(reason, file=sys.stderr)
    return 0 if answer.json["valid"] else 1


def _replay(arguments: argparse.Namespace) -> int:
    _show(arguments, answers.replay(rule_set(arguments.rules), _read(arguments.file)))
    return 0


def _show(arguments: argparse.Namespace, answer: answers.Answer) -> None:
    print(f"{json.dumps(answer.json)}\n" if arguments.json else answer.text, end="", flush=True)


def _read(path: str) -> bytes:
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as file:
            body = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal("no_file", f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > MAX_FILE_BYTES:
        raise Refusal("too_large", f"The input is too large: the most is {MAX_FILE_BYTES:,} bytes.")
    return body
