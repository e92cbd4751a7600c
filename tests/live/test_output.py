"""What every command does when its output is awkward."""

import shutil
import subprocess

import pytest

from tests import SAMPLES
from tests.live.daemon import BATTLESHIP, clean_environment

SAMPLE = SAMPLES / "leaderboard-v1.json"
FULL_DISK = b"battleship: [Errno 28] No space left on device\n"


def leaderboard(directory, stdout, **environment):
    shutil.copy(SAMPLE, directory / "leaderboard.json")
    return subprocess.run(
        [BATTLESHIP, "leaderboard", f"--data-dir={directory}"],
        env=clean_environment(**environment),
        stdout=stdout,
        stderr=subprocess.PIPE,
    )


def test_a_name_outside_the_terminals_encoding_is_still_listed(tmp_path):
    result = leaderboard(tmp_path, subprocess.PIPE, PYTHONIOENCODING="latin-1")
    assert result.stdout.endswith(b'Zo\xeb "?"\n')


def test_a_full_disk_gets_one_line(tmp_path):
    with open("/dev/full", "w") as full:
        result = leaderboard(tmp_path, full)
    assert (result.returncode, result.stderr) == (1, FULL_DISK)


@pytest.mark.parametrize("command", [["play"], ["play", "--name=ann"], ["check"]])
def test_a_full_disk_gets_one_line_from_the_clients_too(start_daemon, command):
    server = f"127.0.0.1:{start_daemon(listeners=['listen']).ports['listen']}"
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [BATTLESHIP, *command, server], input=b"2\n", stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (1, FULL_DISK)
