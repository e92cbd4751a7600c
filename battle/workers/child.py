"""A worker's own side: pickled jobs on stdin, pickled outcomes on stdout, each after its length."""

import os
import pickle
import signal
import struct
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import BinaryIO

from battle.common.refusal import Refusal

_LENGTH = struct.Struct("!I")


def serve(niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and it is the daemon that decides when we go.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    priority = os.nice(0) + niceness
    outcomes, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_jobs, args=(sys.stdin.buffer, jobs), daemon=True).start()
    try:
        while True:
            outcome = _outcome_of(jobs.get(), priority)
            outcomes.write(_LENGTH.pack(len(outcome)) + outcome)
            outcomes.flush()
    finally:
        os._exit(1)


def _read_jobs(source: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """Queue the jobs, and exit when the pipe closes, as it does however the daemon dies.

    This runs in a thread, so that the worker notices even in the middle of a search.
    """
    while len(header := source.read(_LENGTH.size)) == _LENGTH.size:
        jobs.put(source.read(*_LENGTH.unpack(header)))
    os._exit(0)


def _outcome_of(job: bytes, priority: int) -> bytes:
    """Run a job, and return a pickled (result, error) in which one of the two is None."""
    began = monotonic()
    try:
        function, arguments, seconds = pickle.loads(job)
        # Lower our priority only after unpickling has imported the function's modules. On a busy
        # machine, a low-priority process could spend a whole turn on the imports.
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, 0, priority)
        if seconds is not None:
            arguments = (*arguments, lambda: monotonic() >= began + seconds)
        return pickle.dumps((function(*arguments), None))
    except Refusal as refusal:
        return pickle.dumps((None, refusal))
    except Exception:
        return pickle.dumps((None, RuntimeError(f"In a worker:\n{traceback.format_exc()}")))


if __name__ == "__main__":
    serve(int(sys.argv[1]))
