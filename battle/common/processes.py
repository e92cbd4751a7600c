"""Running other people's programs, so that nothing they start outlives us.

A command is often a script that starts the real program, and Gradle starts its JVM from a daemon in
another session. So a process belongs to a tree if it is in the command's session, if it inherited
the tree's mark in its environment, if it works in the tree's own folder, or if it descends from
such a process.
"""

import atexit
import multiprocessing
import os
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from battle.common.refusal import Refusal
from battle.common.text import printable

# A process that is stuck in the kernel cannot die, and we do not wait for it for ever.
_SECONDS_TO_DIE = 10

_living: set["ProcessTree"] = set()
# The lock is reentrant because a signal handler can interrupt the thread that holds it.
_starting = threading.RLock()
_leaving = threading.Event()


class ProcessTree:
    """A command, with pipes for its input and output, and all that it starts."""

    def __init__(
        self,
        command: str,
        *,
        folder: Path | None = None,
        environment: Mapping[str, str] = os.environ,
        merge_errors: bool = False,
    ) -> None:
        """`folder` is the working directory, and must be one that nobody else works in."""
        self._folder = folder and folder.resolve()
        if threading.current_thread() is threading.main_thread():
            guard_exit()
        self._mark = f"PROCESS_TREE_{secrets.token_hex(8).upper()}"
        self._older = set(psutil.pids())
        with _starting:
            if _leaving.is_set():
                raise SystemExit(1)
            try:
                self.process = subprocess.Popen(
                    split_command(command, folder),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT if merge_errors else None,
                    cwd=folder,
                    start_new_session=True,
                    # Python holds back what it prints to a pipe, which would look like a hang.
                    env={**environment, "PYTHONUNBUFFERED": "1", self._mark: "1"},
                )
            except (OSError, ValueError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                message = f'Cannot run "{printable(command)}": {reason}.'
                raise Refusal("cannot_run", message) from None
            _living.add(self)

    def members(self) -> list[psutil.Process]:
        """The processes that still run, or are suspended."""
        found: list[psutil.Process] = []
        children = defaultdict(list)
        for pid in set(psutil.pids()) - self._older | {self.process.pid}:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.status() == psutil.STATUS_ZOMBIE:
                    continue
                if self._is_marked(process):
                    found.append(process)
                else:
                    children[process.ppid()].append(process)
        for process in found:
            found += children.pop(process.pid, [])
        return found

    def kill(self, spare: Callable[[psutil.Process], bool] | None = None) -> None:
        """Kill the tree and wait until it is gone.

        A process for which `spare` is true is left for a later call, or for our exit.
        """
        deadline = time.monotonic() + _SECONDS_TO_DIE
        suspended: set[psutil.Process] = set()
        while time.monotonic() < deadline:
            doomed = {each for each in self.members() if not (spare and spare(each))}
            if not doomed:
                break
            # All are suspended first, so that none can fork or lose its parent while we kill.
            running = doomed - suspended
            for process in running or doomed:
                with suppress(psutil.Error):
                    process.suspend() if running else process.kill()
            suspended |= running
            time.sleep(0 if running else 0.005)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        if spare is None:
            _living.discard(self)

    def _is_marked(self, process: psutil.Process) -> bool:
        root = self.process.pid
        # The session id is the command's pid. Once we have waited for the command, that number may
        # be given to an unrelated process, so it is trusted only while nobody else has it.
        if self.process.returncode is None or not psutil.pid_exists(root):
            session = process.pid if sys.platform == "win32" else os.getsid(process.pid)
            if session == root:
                return True
        try:
            if self._folder and Path(process.cwd()).is_relative_to(self._folder):
                return True
            return self._mark in process.environ()
        except psutil.AccessDenied:
            return False


def split_command(command: str, folder: Path | None = None) -> list[str]:
    """Split a command into words and expand `~`, as no shell runs it. May raise ValueError."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    words = [os.path.expanduser(word) for word in lexer]
    if not words:
        raise ValueError("the command is empty")
    if sys.platform == "win32":
        # Windows itself would look neither in `folder` nor for gradle.bat and gradlew.bat.
        program = Path(folder or "", words[0])
        beside = shutil.which(program.name, path=program.parent.absolute())
        words[0] = beside or shutil.which(words[0]) or words[0]
    return words


def guard_exit() -> None:
    """Kill every tree when we exit, also for SIGTERM or SIGHUP, which then raise SystemExit.

    A tree that starts on the main thread calls this itself. Call it before starting trees on other
    threads, or in worker processes.
    """
    atexit.unregister(kill_all)
    atexit.register(kill_all)
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        # A signal that is ignored, as under nohup, stays ignored.
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _leave)


def guard_worker() -> None:
    """The initializer of a multiprocessing worker, which then ends with its trees and parent."""

    def leave(*_: object) -> None:
        kill_all()
        os._exit(1)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            leave()

    # A forked worker has copies of its parent's trees, which are not its own to kill.
    _living.clear()
    # Ctrl-C reaches the whole process group, and the parent decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, leave)
    threading.Thread(target=follow_parent, daemon=True).start()


def kill_all() -> None:
    """Kill every tree and every worker, and let no more trees start."""
    with _starting:
        _leaving.set()
    workers = multiprocessing.active_children()
    for worker in workers:
        if sys.platform == "win32":
            # On Windows, a worker that is terminated gets no chance to kill its own trees.
            with suppress(psutil.Error):
                for process in psutil.Process(worker.pid).children(recursive=True):
                    process.kill()
        worker.terminate()
    for tree in list(_living):
        tree.kill()
    for worker in workers:
        worker.join(_SECONDS_TO_DIE)


def _leave(number: int, _: object) -> None:
    kill_all()
    raise SystemExit(128 + number)
