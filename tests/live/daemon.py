"""The real daemon as a subprocess, on loopback ports that the kernel picks."""

import os
import queue
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent
TWISTD = [str(BIN / "twistd"), "-n", "--pidfile=", "battleship"]
BATTLESHIP = str(BIN / "battleship")
PATIENCE_SECONDS = 60

_LISTENING = re.compile(r"\(--(listen|broadcast|web)\) on \S*:(\d+)")


def clean_environment(**extra):
    ours = ("BATTLESHIP_", "STATE_DIRECTORY", "JOURNAL_STREAM")
    return {key: value for key, value in os.environ.items() if not key.startswith(ours)} | extra


@contextmanager
def reserved_port():
    """A server may listen on this port by number, but the kernel offers it to nobody else."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Daemon:
    """`ports` maps each of `listeners` to its port, which a restart keeps."""

    def __init__(self, data_dir, *options, listeners=("listen", "broadcast", "web"), env=None):
        self.data_dir = Path(data_dir)
        self.options = [str(option) for option in options]
        self.env = clean_environment(**env or {})
        self.ports = dict.fromkeys(listeners, 0)
        self.process = None
        self.lines = []

    @property
    def url(self):
        return f"http://127.0.0.1:{self.ports['web']}"

    @property
    def log(self):
        return "".join(self.lines)

    def command(self):
        listeners = [
            f"--{kind}=tcp:{port}:interface=127.0.0.1" for kind, port in self.ports.items()
        ]
        return [*TWISTD, f"--data-dir={self.data_dir}", *listeners, *self.options]

    def start(self):
        self.launch(self.command())
        while "Ready." not in (line := self.wait_for("")):
            if listening := _LISTENING.search(line):
                self.ports[listening[1]] = int(listening[2])
        return self

    def launch(self, command):
        self.data_dir.parent.mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            command,
            cwd=self.data_dir.parent,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._unseen = queue.Queue()
        self._reader = threading.Thread(
            target=self._read, args=(self.process.stdout, self._unseen), daemon=True
        )
        self._reader.start()

    def _read(self, output, unseen):
        with output:
            for line in output:
                self.lines.append(line)
                unseen.put(line)
        unseen.put(None)

    def wait_for(self, text):
        """The next line of the log that holds `text`."""
        while (line := self._unseen.get(timeout=PATIENCE_SECONDS)) is not None:
            if text in line:
                return line
        raise AssertionError(f"The daemon ended:\n{self.log}")

    def kill(self):
        self.stop(signal.SIGKILL)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
        self._reader.join(PATIENCE_SECONDS)

    def __enter__(self):
        with ExitStack() as cleanup:
            # Or another test could take one while this daemon is down for a restart.
            self.ports = {kind: cleanup.enter_context(reserved_port()) for kind in self.ports}
            cleanup.callback(self.stop)
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()
