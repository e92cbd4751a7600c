"""`battleship bot` against the real daemon."""

import re
import subprocess
from contextlib import ExitStack

import pytest
import trustme

from tests.arena.samples import EXAMPLE, program
from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS, clean_environment


@pytest.fixture
def start_bot(tmp_path):
    with ExitStack() as running:

        def start(url, *options, command=EXAMPLE):
            bot = subprocess.Popen(
                [BATTLESHIP, "bot", command, url, *options],
                env=clean_environment(HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path)),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            running.enter_context(bot)
            running.callback(bot.kill)
            return bot

        yield start


def output_of(bot, status=0):
    output, _ = bot.communicate(timeout=PATIENCE_SECONDS)
    assert bot.returncode == status, output
    return output


def test_two_bots_finish_a_rated_duel_through_a_kill(start_daemon, start_bot, tmp_path):
    daemon, restarted = start_daemon(), tmp_path / "restarted"
    held = f"any(os.path.exists('{restarted}') or time.sleep(0.1) for _ in range(600)); print({{}})"
    ann = start_bot(daemon.url, "--games=1", "--name=ann", command=program(deploy=held))
    other = start_bot(daemon.url, "--games=1")
    assert any(line.startswith("Playing classic against my_bot") for line in ann.stdout)
    daemon.kill()
    daemon.start()
    restarted.touch()
    outputs = output_of(ann), output_of(other)
    assert all("Connected again." in each and "(sunk). Rating" in each for each in outputs)
    assert sorted("Won match" in each for each in outputs) == [False, True]


def test_over_tls_a_mended_bot_takes_its_seat_again(start_daemon, start_bot, tmp_path):
    authority, pem, ca = trustme.CA(), tmp_path / "server.pem", tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca)
    daemon = start_daemon(f"--web=ssl:0:interface=127.0.0.1:privateKey={pem}", listeners=())
    url = daemon.url.replace("http", "https")
    assert "certificate failed verification" in output_of(start_bot(url), 1)

    options = url, f"--ca={ca}", "--name=ann", "--rules=gomoku", "--against=medium", "--games=1"
    report = output_of(start_bot(*options, command=program("os._exit(3)")), 1)
    match = re.search(r"In match (\S+), the bot ended with status 3", report)[1]
    assert f"match {match} (five)" in output_of(start_bot(*options))


def test_on_the_coop_port_it_says_which_address_to_give(start_daemon, start_bot):
    bot = start_bot(f"127.0.0.1:{start_daemon().ports['listen']}")
    assert "the address that a browser would open" in output_of(bot, 1)
