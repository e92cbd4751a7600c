"""PostgreSQL and Redis as subprocesses, on loopback and in scratch folders."""

import glob
import importlib.util
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.live.daemon import PATIENCE_SECONDS, reserved_port

# With characters that a URL must escape.
PASSWORD, PASSWORD_IN_URL = "hunter2@/", "hunter2%40%2F"


def postgres_program(name):
    """Debian keeps them off the path."""
    return shutil.which(name) or max(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"), default=None)


def what_is_missing():
    """None if a cluster can run here."""
    if not (postgres_program("initdb") and shutil.which("redis-server")):
        return "needs PostgreSQL and Redis (apt-get install postgresql redis-server)"
    if not all(map(importlib.util.find_spec, ("psycopg", "hiredis", "txredisapi"))):
        return "needs the drivers (pip install -e '.[cluster]')"
    return None


def eventually(condition):
    """Gives its first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


class Server:
    """A context manager. It keeps its port and its folder from `stop` to `start`."""

    user = None
    stop_signal = signal.SIGKILL

    def __enter__(self):
        with ExitStack() as cleanup:
            self.port = cleanup.enter_context(reserved_port())
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            self.prepare()
            cleanup.callback(self.stop)
            self.start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def prepare(self):
        pass

    def start(self):
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        eventually(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(PATIENCE_SECONDS)


class Postgres(Server):
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    # An immediate shutdown, which the next start recovers from as from a crash.
    stop_signal = signal.SIGQUIT

    def __init__(self, fsync=False):
        self._fsync = fsync
        self._numbers = itertools.count(1)

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(PASSWORD)
        options = "-D data -U battleship -A scram-sha-256 --pwfile=password -E UTF8 --no-locale -N"
        subprocess.run(
            [postgres_program("initdb"), *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        return [
            postgres_program("postgres"),
            *f"-D data -h 127.0.0.1 -p {self.port} --unix_socket_directories=".split(),
            f"--fsync={self._fsync}",
        ]

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            return self.query(self.url("postgres"), "SELECT 1")

    def url(self, database):
        return f"postgresql://battleship:{PASSWORD_IN_URL}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty one."""
        name = f"battleship{next(self._numbers)}"
        self.query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url):
        """Before its files have reached the disk, this is many times quicker than at the end."""
        self.query(self.url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} (FORCE)")

    @staticmethod
    def dump(url):
        command = [postgres_program("pg_dump"), "--format=custom", url]
        return subprocess.run(command, check=True, capture_output=True).stdout

    @staticmethod
    def restore(url, dump):
        """As docs/cluster.md says to."""
        options = "--clean --if-exists --single-transaction --no-owner --dbname"
        command = [postgres_program("pg_restore"), *options.split(), url]
        subprocess.run(command, input=dump, check=True)

    @staticmethod
    def query(url, statement, *values):
        import psycopg

        with psycopg.connect(url, autocommit=True) as connection:
            rows = connection.execute(statement, values or None)
            return rows.fetchall() if rows.description else None


class Redis(Server):
    @property
    def url(self):
        return f"redis://:{PASSWORD_IN_URL}@127.0.0.1:{self.port}"

    def command(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {PASSWORD}"
        return ["redis-server", *options.split(), "--save", ""]

    def tell(self, *words):
        command = ["redis-cli", "-e", "-p", str(self.port), *map(str, words)]
        environment = os.environ | {"REDISCLI_AUTH": PASSWORD}
        subprocess.run(command, env=environment, check=True, capture_output=True)

    def follow(self, primary):
        """As a failover does to the old primary, whose clients stay connected."""
        self.tell("CONFIG", "SET", "masterauth", PASSWORD)
        self.tell("REPLICAOF", "127.0.0.1", primary.port)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
