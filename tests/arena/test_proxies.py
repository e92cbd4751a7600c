"""`battleship bot` where the environment names a proxy. No name is ever looked up."""

import os
import socket

import pytest

from battle.arena.connection import stay_connected
from battle.common.refusal import Refusal


class Unfinished:
    is_done = False


@pytest.fixture
def closed_port(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def refusal_for(url):
    with pytest.raises(Refusal) as refusal:
        stay_connected(Unfinished(), url, None, print)
    return refusal.value.message


@pytest.mark.parametrize("scheme", ["socks5h://", "http://", "ftp://ann:secret@"])
def test_a_proxy_that_fails_is_named_as_a_cause(scheme, closed_port, monkeypatch):
    monkeypatch.setenv("https_proxy", f"{scheme}127.0.0.1:{closed_port}")
    message = refusal_for("ws://ships.invalid/ws")
    assert "no_proxy" in message
    assert "secret" not in message


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_this_machine_is_reached_directly(host, closed_port, monkeypatch):
    monkeypatch.setenv("http_proxy", "ftp://127.0.0.1")
    assert refusal_for(f"ws://{host}:{closed_port}/ws").endswith("(is the server running?).")
