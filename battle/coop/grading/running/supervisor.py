"""Runs a submission's commands one at a time, holds them to limits, and sees when they are busy."""

import os
import shutil
import sys
from contextlib import suppress

import psutil
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from battle.common.processes import ProcessTree
from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.coop.grading.findings import Stopped
from battle.coop.grading.patience import SLICE_SECONDS, Patience
from battle.coop.grading.running.runs import CommandRun
from battle.coop.grading.running.workspace import MOST_BYTES, Workspace

# These limits are generous: Gradle with a server needs four processes and under 1 GiB.
MOST_PROCESSES = 64
MOST_MEMORY = 4 << 30
_CENSUS_SECONDS = 0.5
_GRADLE_LEAVES_SECONDS = 5


class Supervisor:
    def __init__(
        self, clock: IReactorTime, workspace: Workspace, patience: float, timeout: int
    ) -> None:
        """`timeout` is for each of the build, the server's tests and the client's."""
        self.workspace = workspace
        # The CPU time that the submission's programs have used, not counting Gradle itself.
        self.cpu_seconds = 0.0
        self._clock = clock
        self._patience = patience
        self._timeout = timeout
        self._deadline = self._next_census = 0.0
        self._runs: list[CommandRun] = []
        self._cpu: dict[psutil.Process, float] = {}
        self._gradle: set[psutil.Process] = set()
        self._free_bytes = shutil.disk_usage(workspace.root).free

    def begin_part(self) -> Patience:
        """Start the timeout for the build, the server's tests or the client's.

        Any wait on the returned Patience raises Stopped once the submission has passed a limit.
        """
        self._deadline = self._clock.seconds() + self._timeout
        return Patience(self._clock, self._patience, self._usable)

    def start(self, command: str) -> CommandRun:
        folder, environment = self.workspace.folder, self.workspace.environment
        try:
            tree = ProcessTree(command, folder=folder, environment=environment, merge_errors=True)
        except Refusal as refusal:
            raise Stopped(refusal.message.rstrip(".")) from None
        self._runs.append(CommandRun(tree))
        self._next_census = 0
        return self._runs[-1]

    async def stop(self, run: CommandRun) -> None:
        """Kill a command as kill -9 would. Gradle's daemon is kept, to speed up the
        next command.
        """
        if any(map(is_gradle, run.tree.members())):
            # Gradle's daemon exits if its client is killed, so the client is left to end by itself.
            run.tree.kill(spare=is_gradle)
            deadline = self._clock.seconds() + _GRADLE_LEAVES_SECONDS
            while run.status is None and self._clock.seconds() < deadline:
                await deferLater(self._clock, SLICE_SECONDS)
        run.tree.kill(spare=_is_gradle_daemon)
        run.close()
        if run in self._runs and not run.tree.members():
            run.tree.kill()
            self._runs.remove(run)

    def stop_all(self) -> None:
        while self._runs:
            run = self._runs.pop()
            run.tree.kill()
            run.close()

    def is_over(self, run: CommandRun) -> bool:
        """Whether the command has ended, and so has any program that it left in the background."""
        return run.status is not None and all(map(_is_gradle_daemon, run.tree.members()))

    def _usable(self, seconds: float) -> float:
        """How much of the last slice of a wait counts against the programs.

        It counts in full if they slept. If they were trying to run, only the CPU time that they got
        counts, so a busy machine does not fail them.
        """
        if self._clock.seconds() >= self._next_census:
            self._take_census()
        before, wants_cpu = self.cpu_seconds, False
        for process, earlier in self._cpu.items():
            with suppress(psutil.Error, OSError):
                wants_cpu = wants_cpu or _wants_cpu(process)
                if process not in self._gradle:
                    self._cpu[process] = sum(process.cpu_times()[:2])
                    self.cpu_seconds += self._cpu[process] - earlier
        if sys.platform != "linux" and psutil.cpu_percent() > 95:
            # Other systems do not say who is waiting for a processor, so on a busy one we simply
            # wait four times as long.
            return seconds / 4
        return min(seconds, self.cpu_seconds - before) if wants_cpu else seconds

    def _take_census(self) -> None:
        self._next_census = self._clock.seconds() + _CENSUS_SECONDS
        members = {process for run in self._runs for process in run.tree.members()}
        self._cpu = {process: self._cpu.get(process, 0.0) for process in members}
        self._gradle = set(filter(is_gradle, members))
        memory = 0
        for process in members:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
        excesses = {
            f"was not done in {counted(self._timeout, 'second')} (--timeout)": (
                self._clock.seconds() > self._deadline
            ),
            f"started over {MOST_PROCESSES} processes": len(members) > MOST_PROCESSES,
            f"used over {MOST_MEMORY >> 30} GiB of memory": memory > MOST_MEMORY,
            f"wrote over {MOST_BYTES >> 30} GiB of files": self._fills_the_disk(),
        }
        for excess in filter(excesses.get, excesses):
            self.stop_all()
            raise Stopped(f"it {excess}, and was stopped")

    def _fills_the_disk(self) -> bool:
        # Adding up the files is slow, so it is done only when the disk's free space has dropped by
        # a quarter of the limit.
        free = shutil.disk_usage(self.workspace.root).free
        if self._free_bytes - free < MOST_BYTES // 4:
            return False
        self._free_bytes = free
        return sum(about.st_size for _, about in self.workspace.files()) > MOST_BYTES


def _wants_cpu(process: psutil.Process) -> bool:
    """Whether any thread is runnable, waiting for the disk or stopped. It is False off Linux."""
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{process.pid}/task"):
            with open(f"/proc/{process.pid}/task/{thread}/stat", "rb", buffering=0) as stat:
                if stat.read(100).rpartition(b") ")[2].startswith((b"R", b"D", b"T")):
                    return True
    return False


def _command_line(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def _is_gradle_daemon(process: psutil.Process) -> bool:
    return "org.gradle.launcher.daemon.bootstrap.GradleDaemon" in _command_line(process)


def is_gradle(process: psutil.Process) -> bool:
    return "-Dorg.gradle.appname=" in _command_line(process) or _is_gradle_daemon(process)
