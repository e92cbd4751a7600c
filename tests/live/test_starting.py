"""Starts that are refused, and starts as systemd makes them."""

import re
import resource
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.coop.server.speaker import kinds
from tests.live.daemon import BIN, TWISTD, Daemon, clean_environment, reserved_port
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import player

UNITS = Path(__file__).parents[2] / "systemd"
ANY_PORT = "--listen=tcp:0:interface=127.0.0.1"


def refused_start(data_dir, *options):
    result = subprocess.run(
        [*TWISTD, f"--data-dir={data_dir}", *options],
        env=clean_environment(),
        capture_output=True,
        text=True,
        timeout=60,
    )
    output = result.stdout + result.stderr
    assert result.returncode == 1, output
    assert "Traceback" not in output
    return output.splitlines()[-1]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--generate=99", "--generate needs a whole number from 5 to 26"),
        ("--colour", "--colour not recognized"),
        ("--listen=nonsense", "Cannot listen on nonsense (--listen): it is neither"),
        ("--web=99999", "port must be 0-65535"),
        (f"--listen=ssl:0:privateKey={__file__}", "not valid PEM"),
        ("--listen=ssl:0:privateKey=missing.pem", "missing.pem: No such file"),
    ],
)
def test_a_bad_option_stops_the_start(tmp_path, option, cause):
    assert cause in refused_start(tmp_path, option)


def test_it_runs_on_the_pure_python_wheel_of_websockets(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules['websockets.speedups'] = None\nprint('No speedups')\n"
    )
    with Daemon(tmp_path / "data", env={"PYTHONPATH": str(tmp_path)}) as daemon:
        ann = player(daemon.ports["web"], "ann")
        ann.hang_up()
    assert "No speedups" in daemon.log
    assert ann.latest("welcome")["name"] == "ann"


def test_a_taken_port_or_data_directory_stops_the_start(start_daemon, tmp_path):
    first = start_daemon()
    taken = f"tcp:{first.ports['listen']}:interface=127.0.0.1"
    message = refused_start(tmp_path / "other", ANY_PORT, f"--web={taken}")
    assert f"Cannot listen on {taken} (--web): Address already in use." in message
    assert "Another server is using" in refused_start(first.data_dir, ANY_PORT)


def test_a_daemonised_start_says_why_it_was_refused_and_leaves_no_pid_file(tmp_path):
    command = [BIN / "twistd", "battleship", "--data-dir=data", "--listen=nonsense"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "Cannot listen on nonsense" in result.stderr
    assert not (tmp_path / "twistd.pid").exists()


def test_a_damaged_leaderboard_stops_the_start_and_is_kept(tmp_path):
    (tmp_path / "leaderboard.json").write_text('{"version": 1, "pla')
    assert "leaderboard.json is damaged" in refused_start(tmp_path, ANY_PORT)
    assert (tmp_path / "leaderboard.json").read_text() == '{"version": 1, "pla'


def test_the_log_names_each_ports_mode_and_the_file_limit_is_raised(start_daemon):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    try:
        daemon = start_daemon()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE) == (hard, hard)
    assert "live updates for clients that ask (--listen)" in daemon.log
    assert "live updates for every client (--broadcast)" in daemon.log


@needs("systemd-analyze")
def test_the_units_exposure_is_at_most_2():
    command = ["systemd-analyze", "security", "--offline=true", "--threshold=20"]
    result = subprocess.run([*command, UNITS / "battleship.service"], capture_output=True)
    assert result.returncode == 0, result.stdout[-300:]


def test_the_template_differs_from_the_unit_only_in_whose_files_it_uses():
    plain, template = (
        {line for line in (UNITS / name).read_text().splitlines() if not line.startswith("#")}
        for name in ("battleship.service", "battleship@.service")
    )
    differing = {"Description", "EnvironmentFile", "SyslogIdentifier"}
    differing |= {"StateDirectory", "WorkingDirectory"}
    assert {line.partition("=")[0] for line in plain ^ template} == differing
    assert all("%i" in line for line in template - plain)


def test_the_unit_leaves_what_the_process_metrics_are_read_from():
    """prometheus_client gives none of them without the boot time in /proc/stat."""
    assert not re.search("^ProcSubset=pid", (UNITS / "battleship.service").read_text(), re.M)


@pytest.fixture
def reserve_port():
    with ExitStack() as reserved:
        yield lambda: reserved.enter_context(reserved_port())


@needs("systemd-socket-activate")
def test_the_units_command_serves_the_sockets_that_systemd_passes(tmp_path, reserve_port):
    command = re.search("^ExecStart=(.*)", (UNITS / "battleship.service").read_text(), re.M)[1]
    variables = re.findall(r"BATTLESHIP_\w+=\S+", (UNITS / "battleship.socket").read_text())
    ports = [reserve_port() for _ in variables]
    daemon = Daemon(tmp_path / "state")
    daemon.launch(
        [
            "systemd-socket-activate",
            # systemd always names its sockets, and Twisted ignores any that have no name.
            "--fdname=battleship.socket",
            *(f"--listen=[::ffff:127.0.0.1]:{port}" for port in ports),
            *(f"--setenv={each}" for each in [*variables, f"STATE_DIRECTORY={daemon.data_dir}"]),
            *shlex.split(command.replace("/opt/battleship/bin", str(BIN))),
        ]
    )
    try:
        daemon.wait_for(f":{ports[-1]}")
        with TcpPlayer.playing(ports[0], "ann") as ann, TcpPlayer.playing(ports[1], "bob") as bob:
            ann.fire(0, 0)
            assert kinds([bob.read()]) == ["TASK"]
    finally:
        daemon.stop()
    assert "\n<6>Ready." in daemon.log
    assert (daemon.data_dir / "leaderboard.json").exists()
