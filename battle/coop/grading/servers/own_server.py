"""A submission's server, which we start, kill and start again."""

import socket
import time
from contextlib import suppress
from random import randrange
from typing import Any

import psutil
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from battle.common.refusal import Refusal
from battle.coop.client.address import Address
from battle.coop.client.dialling import dial
from battle.coop.client.link import LinkObserver
from battle.coop.grading.findings import LAST_LINES, Casebook, Stopped
from battle.coop.grading.patience import STARTING, Patience
from battle.coop.grading.running.runs import CommandRun
from battle.coop.grading.running.supervisor import Supervisor, is_gradle
from battle.coop.grading.servers.owner_rows import DiedStarting

# These are below the ports that systems give to outgoing connections, so that none of those takes
# the server's port before it listens.
_PORTS = range(12_000, 32_000)
_CONNECT_SECONDS = 10
_LARGEST_LOG = 16 << 20

_ports_given: set[int] = set()


class OwnServer:
    def __init__(
        self, reactor: Any, supervisor: Supervisor, command: str, patience: Patience, book: Casebook
    ) -> None:
        self.outputs: list[str] = []
        self._reactor = reactor
        self._supervisor = supervisor
        self._command = command
        self._patience = patience
        self._book = book
        self._run: CommandRun | None = None
        self._port = self._complained_up_to = 0
        self._has_answered = False
        self._began = time.time()
        book.complaints = self._complaints

    async def restart(self) -> None:
        await self.stop()
        self._port, self._has_answered, self._complained_up_to = _unused_port(), False, 0
        command = self._command.replace("{port}", str(self._port)).replace("{host}", "127.0.0.1")
        self._book.note("grader", f"starts the server on port {self._port}")
        self._run = self._supervisor.start(command)

    async def stop(self) -> None:
        if run := self._run:
            self._run = None
            self._book.note("grader", "kills the server")
            await self._supervisor.stop(run)
            self.outputs.append(run.output())
            _ports_given.discard(self._port)

    async def connect(self, observer: LinkObserver) -> None:
        """Connect, waiting for the server to start if need be.

        We do not test the port with a separate connection first, since some servers accept only
        one.
        """
        run, address = self._run, Address("localhost", self._port)
        assert run is not None
        outcomes: list[Failure | None] = []
        attempt = None
        # Some servers close their port and open it again every second, so a refusal is not final.
        for _ in self._patience.slices(1 if self._has_answered else STARTING):
            if outcomes == [None] or (outcomes and self._supervisor.is_over(run)):
                break
            if outcomes or attempt is None:
                outcomes.clear()
                dialling = dial(self._reactor, address, observer, None, _CONNECT_SECONDS)
                attempt = Deferred.fromCoroutine(dialling).addBoth(outcomes.append)
            # The attempt is not awaited, so that its time counts: Windows takes two seconds to
            # refuse.
            await self._patience.one_slice()
        if attempt is not None:
            await attempt
        if outcomes == [None]:
            self._has_answered = True
            return
        if self._has_answered:
            raise Refusal("unreachable", "The server no longer listens.")
        # A stack trace says more than the last lines do, and `_complaints` will give it.
        for line in [] if run.stack_trace() else run.output().strip().splitlines()[-LAST_LINES:]:
            self._book.note("printed", line)
        if self._supervisor.is_over(run):
            raise DiedStarting(f"the server {run.ending} before it listened")
        elsewhere = f", but on {', '.join(ports)}" if (ports := self._addresses()) else ""
        raise Stopped(f"the server did not listen on localhost:{self._port}{elsewhere}")

    def _addresses(self) -> list[str]:
        found = set()
        for process in self._run.tree.members() if self._run else ():
            with suppress(psutil.Error):
                if not is_gradle(process):
                    sockets = process.net_connections("tcp")
                    found |= {Address(*each.laddr) for each in sockets if each.status == "LISTEN"}
        return sorted(map(str, found))

    def files_naming(self, name: str) -> list[str]:
        workspace, found = self._supervisor.workspace, []
        for path, about in workspace.files():
            # Gradle's daemon logs all that the server prints, which is not the server's own log.
            if path.is_relative_to(workspace.root / "daemons"):
                continue
            with suppress(OSError):
                is_new = about.st_mtime >= self._began - 2 and about.st_size <= _LARGEST_LOG
                if is_new and name.encode() in path.read_bytes():
                    found.append(path.name)
        return sorted(found)

    def _complaints(self) -> list[str]:
        if (run := self._run) is None:
            return []
        ending = [f"(the server {run.ending})"] if self._supervisor.is_over(run) else []
        since, self._complained_up_to = self._complained_up_to, run.printed
        return run.stack_trace(since) + ending


def _unused_port() -> int:
    while True:
        port = randrange(_PORTS.start, _PORTS.stop)
        if port not in _ports_given:
            with suppress(OSError), socket.socket() as trial:
                trial.bind(("127.0.0.1", port))
                _ports_given.add(port)
                return port
