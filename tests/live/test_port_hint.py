"""What the client says at each kind of port that the real daemon has."""

import pytest
import pytest_twisted
import trustme

from battle.coop.client.address import Address
from battle.coop.client.port_hint import PLAIN_PORT, port_hint
from battle.coop.client.strangers import TLS_PORT, WEB_PORT
from tests.live.daemon import Daemon, reserved_port
from tests.live.test_play import battleship


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ports")
    key = folder / "key.pem"
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(key)
    with reserved_port() as tls:
        option = f"--broadcast=ssl:{tls}:interface=127.0.0.1:privateKey={key}"
        with Daemon(folder / "data", option, listeners=("listen", "web")) as daemon:
            yield daemon.ports | {"broadcast": tls}


@pytest.mark.parametrize(
    ("port", "used_tls", "hint"),
    [
        ("listen", False, ""),
        ("listen", True, PLAIN_PORT),
        ("broadcast", False, TLS_PORT),
        ("broadcast", True, ""),
        ("web", False, WEB_PORT),
    ],
)
@pytest_twisted.ensureDeferred
async def test_the_hint_fits_the_port(ports, port, used_tls, hint):
    from twisted.internet import reactor

    assert await port_hint(reactor, Address("127.0.0.1", ports[port]), used_tls) == hint


def test_both_commands_give_it(ports):
    played = battleship("play", f"127.0.0.1:{ports['broadcast']}", input="ann\n")
    assert (played.returncode, played.stderr.count(TLS_PORT)) == (1, 1)
    checked = battleship("check", f"127.0.0.1:{ports['listen']}", "--tls", "--json")
    assert (checked.returncode, checked.stdout.count(PLAIN_PORT)) == (1, 1)
