"""What can be checked of the container files with no Docker engine."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.live.daemon import BIN, PATIENCE_SECONDS, Daemon
from tests.live.websocket import begin_battle, player

ROOT = Path(__file__).parents[2]
# CI names the environment in which it has installed the wheel.
IMAGE_BIN = Path(os.environ.get("WHEEL_BIN", BIN))


def instructions(name):
    """Of the last stage, which is the image."""
    lines = (ROOT / "Dockerfile").read_text().rpartition("FROM ")[2].splitlines()
    return [line.removeprefix(name).strip() for line in lines if line.startswith(f"{name} ")]


class ImageCommand(Daemon):
    """The image's command, with a temporary volume and the ports moved by the environment."""

    def command(self):
        (volume,) = instructions("VOLUME")
        image = dict(setting.split("=") for setting in instructions("ENV"))
        self.env |= {
            name: value.replace(volume, str(self.data_dir)) for name, value in image.items()
        }
        self.env["PATH"] = str(IMAGE_BIN)
        for kind in self.ports:
            self.env[f"BATTLESHIP_{kind.upper()}"] = "tcp:0:interface=127.0.0.1"
        return json.loads(*instructions("CMD"))


def test_the_images_command_serves_a_match_and_passes_its_health_check(tmp_path):
    with ImageCommand(tmp_path / "volume") as daemon:
        port = daemon.ports["web"]
        first, second = begin_battle(player(port, "ann"), player(port, "bob"))
        assert "room" in first.miss(second)[0]
        check = instructions("HEALTHCHECK")[0].removeprefix("CMD").replace(":8080", f":{port}")
        subprocess.run(json.loads(check), env=daemon.env, check=True, timeout=PATIENCE_SECONDS)
    assert (tmp_path / "volume" / "matches.db").exists()
    assert "Traceback" not in daemon.log
    assert int(*instructions("USER")) != 0


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="apt-get install docker-compose")
def test_the_compose_file_is_valid_and_agrees_with_the_image():
    resolved = subprocess.check_output(["docker-compose", "config"], cwd=ROOT, text=True)
    for wanted in (*instructions("VOLUME"), *instructions("EXPOSE")[0].split()):
        assert wanted in resolved
