"""The real daemon on PostgreSQL, with no Redis."""

import subprocess

import pytest

from tests.cluster.servers import PASSWORD_IN_URL
from tests.live.daemon import PATIENCE_SECONDS, Daemon
from tests.live.websocket import begin_battle, get_json, player, resume
from tests.matches.rooms.harness import play_out, trade_misses


def refusal_of(daemon):
    """The output of a daemon that must not start."""
    ended = subprocess.run(
        daemon.command(), env=daemon.env, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    output = ended.stdout + ended.stderr
    assert ended.returncode == 1
    assert "Traceback" not in output
    assert "hunter" not in output
    return output


def test_a_match_outlives_a_kill_and_a_second_server_is_refused(
    start_daemon, database_url, tmp_path
):
    daemon = start_daemon("--database", database_url)
    port = daemon.ports["web"]
    first, second = begin_battle(player(port, "ann"), player(port, "bob"))
    trade_misses(first, second, 2)
    assert "Another server" in refusal_of(Daemon(tmp_path / "other", "--database", database_url))
    seen = second.match["log"]
    daemon.kill()
    daemon.start()
    first, second = resume(port, first), resume(port, second)
    assert first.match["log"] == seen
    play_out(first, second)
    assert get_json(f"{daemon.url}/api/matches/{first.match['id']}")["positions"]
    assert not (daemon.data_dir / "matches.db").exists()
    assert "hunter" not in daemon.log


@pytest.mark.parametrize(
    ("password", "words"),
    [("hunter3", "password authentication failed"), ("hunter%zz", "bad escape")],
)
def test_a_bad_password_is_not_logged(database_url, tmp_path, password, words):
    url = database_url.replace(PASSWORD_IN_URL, password)
    assert words in refusal_of(Daemon(tmp_path / "data", "--database", url))
