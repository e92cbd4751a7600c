"""Real daemons as the nodes of one cluster, and a line to a server that can be made to fail."""

import select
import socket
import threading
import urllib.error
from contextlib import suppress
from string import ascii_lowercase

from tests.cluster.servers import Postgres, eventually
from tests.live.websocket import get_json


def is_healthy(node):
    with suppress(urllib.error.URLError, ConnectionError):
        return get_json(f"{node.url}/api/health") == {"status": "ok"}
    return False


class Cluster:
    """`start_daemon` is like the fixture of that name."""

    def __init__(self, start_daemon, folder, database_url, bus_url):
        self.database_url = database_url
        self.bus_url = bus_url
        self.nodes = []
        self._start_daemon = start_daemon
        self._folder = folder

    def add(self, *options, coop=False, healthy=True, **settings):
        """A `Daemon` that has joined, if `healthy`. A later option overrides the same one here."""
        node = self._start_daemon(
            *("--database", self.database_url, "--bus", self.bus_url, "--drain-seconds=0"),
            *options,
            # A letter, since the logs number nodes by their leases.
            data_dir=self._folder / f"node-{ascii_lowercase[len(self.nodes)]}",
            listeners=("listen", "web") if coop else ("web",),
            **settings,
        )
        self.nodes.append(node)
        eventually(lambda: not healthy or is_healthy(node))
        return node

    def query(self, statement, *values):
        return Postgres.query(self.database_url, statement, *values)

    def owner_of(self, code):
        """The node, or None while the room has none."""
        ((owner,),) = self.query("SELECT node FROM rooms WHERE code = %s", code)
        return next((node for node in self.nodes if f"as node {owner}." in node.log), None)


class Line:
    """Passes connections on to a port of loopback.

    `meddle(data, to_server)` gives what to pass on in place of `data`, or None to hang up.
    """

    def __init__(self, port):
        self.meddle = self.pass_on
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    @staticmethod
    def pass_on(data, to_server):
        return data

    def into(self, url):
        return url.replace(f":{self._target}", f":{self.port}")

    def lead_to(self, port):
        """As when a name is pointed at another server. Connections that are open stay."""
        self._target = port

    def cut(self):
        """Both ends hear nothing more, not even that it is cut."""
        self.meddle = lambda data, to_server: b""

    def mend(self):
        self.meddle = self.pass_on

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._carry, args=(client,), daemon=True).start()

    def _carry(self, client):
        target = ("127.0.0.1", self._target)
        with suppress(OSError), client, socket.create_connection(target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select([client, server], [], [])[0]:
                    data = end.recv(1 << 16)
                    if not data or (data := self.meddle(data, end is client)) is None:
                        return
                    (server if end is client else client).sendall(data)
