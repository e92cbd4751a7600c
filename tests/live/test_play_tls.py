"""The client's verification, against the daemon's `ssl:` endpoint."""

import sys
from datetime import UTC, datetime

import certifi
import pytest
import pytest_twisted
import trustme

from battle.common.refusal import Refusal
from battle.coop.client.address import Address
from battle.coop.client.dialling import dial
from battle.coop.client.probe import Probe
from battle.coop.client.tls import MAX_CA_FILE_BYTES, load_trust
from tests.live.daemon import PATIENCE_SECONDS, Daemon
from tests.live.test_play import battleship

AUTHORITY = trustme.CA()
CERTIFICATES = {
    # Public authorities sign through an intermediate, which the server must send along.
    "good": AUTHORITY.create_child_ca().issue_cert("localhost", "127.0.0.1"),
    "misnamed": AUTHORITY.issue_cert("sea.example"),
    "expired": AUTHORITY.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    stranger = trustme.CA().cert_pem.bytes()
    (folder / "stranger.pem").write_bytes(stranger)
    bundle = (stranger + AUTHORITY.cert_pem.bytes()).decode()
    (folder / "ca.pem").write_text(bundle, encoding="utf-8-sig", newline="\r\n")
    return folder


@pytest.fixture(scope="module")
def ports(folder):
    options = ["--listen=tcp:0:interface=127.0.0.1"]
    for name, certificate in CERTIFICATES.items():
        key, chain = folder / f"{name}.key", folder / f"{name}.chain"
        certificate.private_key_and_cert_chain_pem.write_to_path(key)
        chain.write_bytes(b"".join(pem.bytes() for pem in certificate.cert_chain_pems))
        options.append(
            f"--listen=ssl:0:interface=127.0.0.1:privateKey={key}:extraCertChain={chain}"
        )
    with Daemon(folder / "data", *options, listeners=()) as daemon:
        announced = [line for line in daemon.lines if "(--listen) on" in line]
        numbers = [int(line.rpartition(":")[2]) for line in announced]
        yield dict(zip(["plain", *CERTIFICATES], numbers, strict=True))
    assert "Traceback" not in daemon.log


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_verified_server_is_played(folder, ports, host):
    words = ["play", f"{host}:{ports['good']}", "--tls", "--ca", folder / "ca.pem"]
    played = battleship(*words, input="ann\n2\nB3\n")
    assert (played.returncode, played.stderr) == (0, "")
    assert "Latest [B3]" in played.stdout


def test_tls_alone_trusts_only_the_systems_authorities(ports):
    played = battleship("play", f"127.0.0.1:{ports['good']}", "--tls", input="ann\n")
    assert (played.returncode, played.stdout, played.stderr.count("\n")) == (1, "", 1)
    assert "certificate chain failed" in played.stderr


@pytest.mark.parametrize(
    ("port", "ca_file", "cause"),
    [
        ("good", "stranger.pem", "chain failed verification: no trusted authority signed it"),
        ("expired", "ca.pem", "chain failed verification: it has expired"),
        ("misnamed", "ca.pem", "host name does not match: its certificate is not for 127.0.0.1"),
        ("plain", "ca.pem", "is this a TLS port"),
    ],
)
@pytest_twisted.ensureDeferred
async def test_each_failure_is_named(folder, ports, port, ca_file, cause):
    from twisted.internet import reactor

    address, trust = Address("127.0.0.1", ports[port]), load_trust(folder / ca_file)
    with pytest.raises(Refusal, match=cause):
        await dial(reactor, address, Probe(reactor), trust, PATIENCE_SECONDS)


@pytest.mark.parametrize("system", ["win32", "darwin"])
@pytest_twisted.ensureDeferred
async def test_windows_and_macos_trust_the_bundled_authorities(ports, system):
    from twisted.internet import reactor

    with AUTHORITY.cert_pem.tempfile() as bundle, pytest.MonkeyPatch.context() as patch:
        patch.setattr(certifi, "where", lambda: bundle)
        patch.setattr(sys, "platform", system)
        trust = load_trust(None)
    # The name is checked only once the chain has passed.
    with pytest.raises(Refusal, match="host name does not match"):
        address = Address("127.0.0.1", ports["misnamed"])
        await dial(reactor, address, Probe(reactor), trust, PATIENCE_SECONDS)


def test_a_bad_ca_file_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"Cannot read .*ca\.pem: No such file"):
        load_trust(tmp_path / "ca.pem")
    (tmp_path / "ca.pem").write_bytes(b"\x30\x82\xff")
    with pytest.raises(Refusal, match=r"ca\.pem holds no certificate"):
        load_trust(tmp_path / "ca.pem")
    (tmp_path / "ca.pem").write_bytes(b"\n" * (MAX_CA_FILE_BYTES + 1))
    with pytest.raises(Refusal, match=r"ca\.pem is over the limit"):
        load_trust(tmp_path / "ca.pem")
