import json
import socket
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from battle.web.limits import MAX_BODY_BYTES


def fetch(url, body=None):
    with urlopen(url, body, timeout=60) as reply:
        return reply.read()


def test_the_routes_and_guards_of_a_real_daemon(start_daemon):
    daemon = start_daemon("--request-seconds=1")
    with socket.create_connection(("127.0.0.1", daemon.ports["web"]), timeout=60) as slow:
        slow.sendall(b"GET /generate HTTP/1.1\r\n")

        assert fetch(f"{daemon.url}/validate", fetch(f"{daemon.url}/generate")) == b"true\n"
        position = {"rules": "classic", "hits": [[0, 0]], "misses": [[0, 1]]}
        advice = json.loads(fetch(f"{daemon.url}/api/advice", json.dumps(position).encode()))
        assert advice["shot"] == [1, 0]
        with pytest.raises(HTTPError) as refused:
            fetch(f"{daemon.url}/validate", b" " * (MAX_BODY_BYTES * 20))
        with refused.value:
            assert refused.value.status == 413

        with slow.makefile("rb") as reply:
            assert reply.read().startswith(b"HTTP/1.1 408 ")


def test_the_daemon_starts_without_numpy_or_pillow():
    script = "import sys, battle.service.tap; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "battle.web.advice" in modules
    assert not {"numpy", "PIL"}.intersection(modules)
