"""`battleship leaderboard` beside a server on PostgreSQL."""

import json

import pytest

from battle.cli.main import main
from tests.cluster.servers import PASSWORD_IN_URL
from tests.live.websocket import begin_battle, player
from tests.matches.rooms.harness import play_out


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(list(words)) == status
        output = capsys.readouterr()
        assert "hunter" not in output.out + output.err
        return output.err if status else output.out

    return run


def test_it_reads_the_database_and_never_the_file_left_behind(start_daemon, database_url, run):
    start_daemon().kill()
    daemon = start_daemon("--database", database_url)
    assert (daemon.data_dir / "matches.db").exists()
    port, data = daemon.ports["web"], f"--data-dir={daemon.data_dir}"
    play_out(*begin_battle(player(port, "ann"), player(port, "bob")))
    run("admin", "season", "Spring", data)
    duels = ("leaderboard", data, "--game=battleship", "--season=Spring", "--json")
    entries = json.loads(run(*duels, f"--database={database_url}"))["entries"]
    assert [entry["wins"] for entry in entries] == [1, 0]
    for option in ("--game=gomoku", "--season=Spring"):
        assert "in PostgreSQL" in run("leaderboard", data, option, status=1)
    run("leaderboard", data)
    daemon.kill()
    (daemon.data_dir / "uses-postgresql").unlink()
    start_daemon()
    run("leaderboard", data, "--game=gomoku")


@pytest.mark.parametrize(
    ("password", "words"),
    [
        (PASSWORD_IN_URL, "No server has used"),
        ("hunter3", "password authentication failed"),
        ("hunter%zz", "bad escape"),
    ],
)
def test_a_database_that_cannot_be_read(database_url, tmp_path, run, password, words):
    options = (
        f"--data-dir={tmp_path}",
        f"--database={database_url.replace(PASSWORD_IN_URL, password)}",
    )
    assert words in run("leaderboard", "--game=gomoku", *options, status=1)
