"""Grading one folder: copy it, build it, and test its server and then its client."""

import shutil
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from traceback import format_exc
from typing import Any

from twisted.internet.threads import deferToThread

from battle.common.text import printable
from battle.coop.grading.checks import Check, Side, checks_of
from battle.coop.grading.clients.client_rows import check_client
from battle.coop.grading.clients.client_under_test import ClientUnderTest
from battle.coop.grading.clients.spellings import Spelling
from battle.coop.grading.clients.typist import Typist
from battle.coop.grading.findings import (
    MOST_LINES,
    Casebook,
    Findings,
    Result,
    Stopped,
    failed,
    passed,
    skipped,
)
from battle.coop.grading.patience import USUAL_SECONDS
from battle.coop.grading.protos import check_protos
from battle.coop.grading.requirements import Assessment, assess
from battle.coop.grading.running.supervisor import Supervisor
from battle.coop.grading.running.workspace import Workspace
from battle.coop.grading.servers.caller import ServerUnderTest
from battle.coop.grading.servers.own_server import OwnServer
from battle.coop.grading.servers.owner_rows import EXTRAS, check_own_server

# The build, the server and the client each get this long. A first build has to download Gradle and
# its libraries.
USUAL_TIMEOUT_SECONDS = 600
TRANSCRIPTS = ("build.txt", "server.txt", "server-output.txt", "client.txt", "grader.txt")
# These are short and plain, so that no server refuses them or cuts them off in its table.
_NAMES = ("grader", "crewmate")


@dataclass(frozen=True)
class Recipe:
    """How to run every submission. `passed_on` names variables that the commands may see."""

    server: str | None = None
    client: str | None = None
    build: str | None = None
    spelling: Spelling | None = None
    passed_on: tuple[str, ...] = ()
    patience: float = USUAL_SECONDS
    timeout: int = USUAL_TIMEOUT_SECONDS


@dataclass
class Graded:
    name: str
    findings: Findings = field(default_factory=dict)
    # The text of each transcript, by its file's name.
    transcripts: dict[str, str] = field(default_factory=dict)

    @property
    def assessments(self) -> list[Assessment]:
        return assess(self.findings)


async def grade(reactor: Any, name: str, folder: Path, recipe: Recipe, scratch: Path) -> Graded:
    """`scratch` is a directory that the caller removes, even if this never returns."""
    workspace = Workspace(Path(mkdtemp(dir=scratch)).resolve(), recipe.passed_on)
    supervisor = Supervisor(reactor, workspace, recipe.patience, recipe.timeout)
    graded = Graded(name)
    obstacle = None
    try:
        uses_gradle = any("gradle" in (each or "") for each in (recipe.server, recipe.client))
        await deferToThread(workspace.fill, folder, for_gradle=uses_gradle)
        files = [(path, about.st_size) for path, about in workspace.files()]
        if protos := check_protos(workspace.folder, files):
            graded.findings[Check.PROTOS] = protos
        if recipe.build:
            await _build(supervisor, recipe.build, graded)
        if recipe.server:
            await _test_server(reactor, supervisor, recipe.server, graded)
        if recipe.client:
            await _test_client(reactor, supervisor, recipe.client, recipe.spelling, graded)
    except Stopped as stop:
        obstacle = skipped(str(stop))
    except Exception as error:
        # A submission that trips the grader up must not cost the rest of the class their marks.
        obstacle = skipped(f"the grader itself failed, with {error!r}")
        graded.transcripts["grader.txt"] = "\n".join(map(printable, format_exc().splitlines()))
    finally:
        supervisor.stop_all()
        await deferToThread(shutil.rmtree, workspace.root, ignore_errors=True)
    if recipe.build and obstacle:
        graded.findings.setdefault(Check.BUILD, obstacle)
    for check in checks_of(Side.SERVER, Side.OWNER, Side.CLIENT):
        if check not in EXTRAS:
            option = "--client" if check.side is Side.CLIENT else "--server"
            graded.findings.setdefault(check, obstacle or skipped(f"no {option} was given"))
    return graded


async def _build(supervisor: Supervisor, command: str, graded: Graded) -> None:
    book, patience = Casebook(), supervisor.begin_part()
    run = supervisor.start(command)
    run.close()
    try:
        await patience.until(lambda: run.status is not None, float("inf"))
        finding = failed(f"it {run.ending}") if run.status else passed("it ends with status 0")
    except Stopped as stop:
        finding = skipped(f"the build: {stop}")
    # The build is not stopped: what it leaves running, such as Gradle's daemon, may serve later
    # commands.
    lines = [line for line in run.output().splitlines() if line.strip()][-MOST_LINES:]
    errors = [at for at, line in enumerate(lines) if "error" in line or "What went wrong" in line]
    for at, line in enumerate(lines):
        book.note("printed", line)
        # A compiler's first error says more than Gradle's last words do.
        if errors and at == errors[0] + 5:
            finding = book.with_last_lines(finding)
    graded.findings[Check.BUILD] = book.with_last_lines(finding)
    graded.transcripts["build.txt"] = "\n".join(book.lines)
    if finding.result is not Result.PASSED:
        raise Stopped("the build did not succeed")


async def _test_server(reactor: Any, supervisor: Supervisor, command: str, graded: Graded) -> None:
    book, patience, printed = Casebook(), supervisor.begin_part(), Casebook()
    process = OwnServer(reactor, supervisor, command, patience, book)
    # A half-played game that was handed in belongs to nobody, so we may play it out.
    server = ServerUnderTest(
        reactor, process.connect, patience, Random(0), finish=True, book=book, usual_names=_NAMES
    )
    graded.findings |= await check_own_server(server, process)
    await process.stop()
    for number, output in enumerate(process.outputs, start=1):
        for line in output.splitlines()[-MOST_LINES:]:
            printed.note(f"run {number}", line)
    graded.transcripts["server.txt"] = "\n".join(book.lines)
    graded.transcripts["server-output.txt"] = "\n".join(printed.lines)


async def _test_client(
    reactor: Any, supervisor: Supervisor, command: str, spelling: Spelling | None, graded: Graded
) -> None:
    book = Casebook()
    launch = partial(Typist, reactor, supervisor, command, supervisor.begin_part(), book)
    graded.findings |= await check_client(ClientUnderTest(launch, book), spelling)
    graded.transcripts["client.txt"] = "\n".join(book.lines)
