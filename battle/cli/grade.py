"""`battleship grade`: runs students' servers and clients, and judges them by the assignment."""

import argparse
import glob
import os
import shutil
import signal
import sys
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from twisted.internet.defer import Deferred, DeferredSemaphore, FirstError, gatherResults

from battle.cli.formats import (
    add_formats,
    prepare_file,
    prepare_workbook,
    wants_records,
    write_sheet,
)
from battle.cli.patience import add_patience_argument
from battle.cli.whole_numbers import up_to
from battle.common.clock import DAY
from battle.common.processes import kill_all, split_command
from battle.common.refusal import Refusal
from battle.common.text import printable
from battle.coop.client.running import run_on_reactor
from battle.coop.client.transcript import open_console
from battle.coop.grading import marks
from battle.coop.grading.clients.spellings import read_template
from battle.coop.grading.feedback import headline, print_report
from battle.coop.grading.requirements import is_complete
from battle.coop.grading.submission import TRANSCRIPTS, USUAL_TIMEOUT_SECONDS, Graded, Recipe, grade

MOST_JOBS = 64

_WARNING = """\
These {count} submissions run with your rights: they can read your files and use your network.
They get none of your environment's secrets. To shut them in, run this command in a container:
  docker run --rm --init --network none --pids-limit 2048 --memory 6g \\
    -v "$PWD:/class:ro" -w /class IMAGE battleship grade ...
docs/grading.md has the recipe for IMAGE."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        'For a Gradle project: battleship grade --build "gradle build" '
        '--server "gradle -q runServer -Pport={port}" '
        '--client "gradle -q runClient -Phost={host} -Pport={port}"'
    )
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="one for each student (default: this one)")
    add("--server", metavar="COMMAND", help="starts the server on {port}")
    add("--client", metavar="COMMAND", help="starts the client, for {host} and {port}")
    add("--build", metavar="COMMAND", help="runs first")
    add("--shot", metavar="TEMPLATE", help='how a shot is typed, such as "fire {row} {column}"')
    add_formats(parser)
    add("--gradescope", type=Path, metavar="FILE", help="write Gradescope's results.json")
    add("--points", type=Path, metavar="FILE", help="lines such as 5,2.5 (default: 1 each)")
    add("--out", type=Path, metavar="DIR", help="keep each report and its transcripts here")
    add(
        "--jobs",
        type=up_to(MOST_JOBS),
        default=os.cpu_count() or 1,
        metavar="N",
        help="submissions to grade at once (default: one for each core)",
    )
    add(
        "--timeout",
        type=up_to(DAY),
        default=USUAL_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="for each of the build, the server and the client (default: %(default)s)",
    )
    add_patience_argument(parser)
    add("--env", action="append", default=[], metavar="NAME", help="pass this variable on")


def run(arguments: argparse.Namespace) -> int:
    recipe, folders = _recipe(arguments), _named(arguments.folders)
    points = marks.read_points(arguments.points) if arguments.points else marks.ONE_EACH
    _prepare_outputs(arguments, len(folders))
    if len(folders) > 1:
        print(_WARNING.format(count=len(folders)), file=sys.stderr)
    with TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as scratch, _bar() as bar:
        try:
            submissions = run_on_reactor(
                lambda reactor: _grade_all(reactor, arguments, folders, recipe, Path(scratch), bar)
            )
        finally:
            kill_all()
    if arguments.gradescope:
        arguments.gradescope.write_text(marks.for_gradescope(submissions[0], points), "utf-8")
    if arguments.json:
        print(marks.as_json(submissions))
    elif wants_records(arguments):
        rows = [marks.sheet_row(graded, points) for graded in submissions]
        write_sheet(arguments, marks.SHEET_HEADER, rows)
    else:
        _print_reports(submissions)
    return 0 if all(is_complete(graded.assessments) for graded in submissions) else 1


def _recipe(arguments: argparse.Namespace) -> Recipe:
    if arguments.server is None and arguments.client is None:
        raise Refusal("bad_option", "Give --server, --client or both: --help has an example.")
    for option in ("server", "client", "build"):
        if (command := getattr(arguments, option)) is None:
            continue
        try:
            program = split_command(command)[0]
        except ValueError as error:
            raise Refusal("bad_option", f"--{option} cannot be read: {error}.") from None
        if option != "build" and "{port}" not in command:
            raise Refusal("bad_option", f"--{option} needs {{port}} where the port goes.")
        # A program with a path may be in the submission, or be made by its build.
        if sys.platform != "win32" and "/" not in program and not shutil.which(program):
            raise Refusal("bad_option", f"--{option} runs {program}, which is not installed.")
    for name in arguments.env:
        if name not in os.environ:
            raise Refusal("bad_option", "--env takes the name of a variable that is set.")
    return Recipe(
        arguments.server,
        arguments.client,
        arguments.build,
        None if arguments.shot is None else read_template(arguments.shot),
        tuple(arguments.env),
        arguments.patience,
        arguments.timeout,
    )


def _named(given: list[str]) -> dict[str, Path]:
    """Each folder by its name, or by as much of its path as tells it from the others."""
    # The shells of Windows leave a * for the program to expand.
    found = [
        each
        for path in given or ["."]
        for each in ([path] if os.path.exists(path) else sorted(glob.glob(path)) or [path])
    ]
    folders = list(dict.fromkeys(Path(os.path.abspath(path)) for path in found))
    for folder in folders:
        if not folder.is_dir():
            hint = ": unpack it, or give only folders, as in */" if folder.exists() else ""
            raise Refusal("bad_option", f"{folder} is not a folder{hint}.")
    names = [folder.name for folder in folders]
    if len(set(names)) < len(names):
        top = os.path.commonpath([folder.parent for folder in folders])
        names = [folder.relative_to(top).as_posix() for folder in folders]
    return dict(zip(names, folders, strict=True))


def _prepare_outputs(arguments: argparse.Namespace, submissions: int) -> None:
    """A file that cannot be written must be refused now, and not after an hour's grading."""
    if arguments.gradescope and submissions > 1:
        raise Refusal("bad_option", "--gradescope takes one folder: use --csv for several.")
    prepare_workbook(arguments)
    if arguments.gradescope:
        prepare_file(arguments.gradescope)
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)


def _bar() -> Progress:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )


async def _grade_all(
    reactor: Any,
    arguments: argparse.Namespace,
    folders: dict[str, Path],
    recipe: Recipe,
    scratch: Path,
    bar: Progress,
) -> list[Graded]:
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, reactor.sigTerm)
    task, jobs = bar.add_task("Grading", total=len(folders)), DeferredSemaphore(arguments.jobs)

    async def grade_one(name: str) -> Graded:
        async with jobs:
            graded = await grade(reactor, name, folders[name], recipe, scratch)
        if arguments.out:
            _keep(graded, arguments.out / name)
        graded.transcripts.clear()
        if len(folders) > 1:
            bar.console.print(headline(graded), markup=False, emoji=False, highlight=False)
        bar.advance(task)
        return graded

    grading = [Deferred.fromCoroutine(grade_one(name)) for name in folders]
    try:
        return await gatherResults(grading, consumeErrors=True)
    except FirstError as error:
        error.subFailure.raiseException()


def _keep(graded: Graded, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name in TRANSCRIPTS:
        (directory / name).unlink(missing_ok=True)
    report = StringIO()
    print_report(Console(file=report, width=100, color_system=None), graded)
    for name, text in {"report.txt": report.getvalue(), **graded.transcripts}.items():
        lines = (f"{line.rstrip()}\n" for line in text.split("\n"))
        (directory / name).write_text("".join(lines), "utf-8")


def _print_reports(submissions: list[Graded]) -> None:
    console = open_console()
    for graded in submissions:
        if len(submissions) > 1:
            console.print(f"\n==== {printable(graded.name)} ====\n", style="bold")
        print_report(console, graded)
    console.raise_any_fault()
