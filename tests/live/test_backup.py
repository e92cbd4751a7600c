"""A backup, a crash and a restore, with the real commands."""

import json
import shutil

from tests import SAMPLES
from tests.live.daemon import Daemon
from tests.live.tcp_player import TcpPlayer
from tests.live.test_class import Teacher
from tests.live.websocket import player


def test_a_crashed_server_goes_back_to_its_backup_and_keeps_its_files_private(tmp_path):
    (data := tmp_path / "data").mkdir(mode=0o755)
    shutil.copy(SAMPLES / "game-v1.json", data / "game.json")
    (data / "game.json").chmod(0o644)
    teacher, backup = Teacher(data), tmp_path / "backup"

    def win(name):
        with TcpPlayer.playing(daemon.ports["listen"], name) as client:
            client.win(side=10)
        player(daemon.ports["web"], name).hang_up()

    def winners():
        entries = json.loads(teacher.run("leaderboard", "--json"))["entries"]
        return {each["name"] for each in entries} & {"early", "late"}

    with Daemon(data) as daemon:
        win("early")
        teacher.admin("backup", backup)
        assert "Stop it first" in teacher.run("restore", backup, status=1)
        for put_back in (
            lambda: teacher.run("restore", backup),
            lambda: shutil.copytree(backup, data, dirs_exist_ok=True),
        ):
            win("late")
            assert {path.stat().st_mode & 0o077 for path in data.iterdir()} == {0}
            daemon.kill()
            put_back()
            daemon.start()
            assert winners() == {"early"}
            assert "Nobody" in teacher.admin("remove", "late", "--yes", status=1)
    assert "Traceback" not in daemon.log
