"""What every command does when its output is awkward."""

import shutil
import subprocess
from pathlib import Path

from tests.live.daemon import BATTLESHIP, clean_environment

SAMPLE = Path(__file__).parents[1] / "store" / "samples" / "leaderboard-v1.json"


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
    assert result.returncode == 1
    assert result.stderr == b"battleship: [Errno 28] No space left on device\n"
