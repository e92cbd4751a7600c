"""docs/class.md, step by step, on one server that is never restarted."""

import csv
import io
import json
import ssl
import stat
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from battle.service.listeners import endpoint_string
from battle.wire.coop import ANNOUNCEMENT, GAME_CANCELLED
from tests.coop.server.rig import DRAWING, SHIPS
from tests.coop.server.speaker import LEADER, NEW
from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS, Daemon, clean_environment
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import begin_battle, get_json, player

WIDE_BOARD = "xxxxxxxxxxxx\n............\n"


class Teacher:
    def __init__(self, data_dir):
        self._environment = clean_environment(BATTLESHIP_DATA_DIR=str(data_dir))

    def run(self, *words, typed="", status=0):
        done = subprocess.run(
            [BATTLESHIP, *map(str, words)],
            env=self._environment,
            input=typed.encode(),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == status, done
        return (done.stderr if status else done.stdout).decode()

    def admin(self, *words, **how):
        return self.run("admin", *words, **how)

    def marks(self, *words):
        text = self.run("leaderboard", "--csv", *words)
        assert text.startswith("\ufeff")
        return {row["name"]: int(row["wins"]) for row in csv.DictReader(io.StringIO(text[1:]))}


def test_a_whole_term(tmp_path):
    (boards := tmp_path / "boards").mkdir()
    (boards / "first.txt").write_bytes(DRAWING)
    # Too long for a socket's path.
    data = tmp_path / ("deep" * 30) / "data"
    teacher = Teacher(data)
    with Daemon(data, f"--boards={boards}") as daemon:
        port, web = daemon.ports["listen"], daemon.ports["web"]
        assert stat.S_IMODE((data / "admin.sock").stat().st_mode) == 0o600

        # The first lesson.
        names = ("Zoë", "zoë", "=1+1", "Rude")
        zoe, *_, rude = team = [TcpPlayer.playing(port, name) for name in names]
        bob, nasty = player(web, "Bob"), player(web, "Nasty")
        listed = json.loads(teacher.admin("who", "--json"))["connections"]
        assert [each["name"] for each in listed] == [*names, "Bob", "Nasty"]
        assert (listed[0]["address"], listed[0]["port"]) == zoe.socket.getsockname()
        teacher.admin("announce", "Five minutes left")
        assert zoe.fire(*SHIPS[0]).task.startswith(f"{ANNOUNCEMENT}Five minutes left\n")
        assert bob.catch_up() == [{"announcement": {"text": "Five minutes left"}}]
        assert "11 ship cells left" in teacher.admin("status")
        zoe.win()
        begin_battle(bob, nasty)
        match = bob.match["id"]

        # Rude names.
        teacher.admin("rename", "zoë", "Zoë")
        teacher.admin("ban", "Rude", "--for", "2h", "--reason", "See me.")
        assert "banned that name until" in rude.read().message
        assert "Nothing was removed" in teacher.admin("remove", "Rude", status=1)
        teacher.admin("remove", "Rude", typed="y\n")
        teacher.admin("remove", "Nasty", "--yes")
        replay = get_json(f"{daemon.url}/api/matches/{match}")
        assert {seat["name"] for seat in replay["seats"]} == {"Bob", "Removed player"}
        assert "Rude" not in teacher.run("log") + (data / "game.json").read_text()

        # New boards.
        zoe.ask(NEW)
        (boards / "wide.txt").write_text("x")
        assert "wide.txt" in teacher.admin("reload", status=1)
        (boards / "wide.txt").write_text(WIDE_BOARD)
        teacher.admin("reload")
        teacher.admin("new-game", "wide")
        reply = zoe.fire(0, 0)
        assert GAME_CANCELLED in reply.task
        assert reply.image == ("X" * 12 + "\n") * 2

        # Marks, and a new term.
        assert teacher.marks() == {"Zoë": 2, "'=1+1": 1}
        teacher.admin("backup", tmp_path / "backup")
        teacher.admin("season", "Autumn 2026")
        assert (teacher.marks(), zoe.ask(LEADER).leader) == ({}, [])
        assert teacher.marks("--season", "autumn 2026") == {"Zoë": 2, "'=1+1": 1}
        table = get_json(f"{daemon.url}/api/leaderboards/coop?season=Autumn%202026")
        assert (table["entries"][0]["name"], table["seasons"]) == ("Zoë", ["Autumn 2026"])
        for each in team:
            each.close()
        for each in (bob, nasty):
            each.hang_up()
    assert "Traceback" not in daemon.log
    assert "Login: Bob from 127.0.0.1:" in daemon.log
    assert "The operator ended the season Autumn 2026" in daemon.log
    assert "No server is running" in teacher.admin("who", status=1)

    with (
        Daemon(tmp_path / "backup", listeners=["listen"]) as restored,
        TcpPlayer(restored.ports["listen"]) as client,
    ):
        assert "See me." in client.name("Rude").message
        client.name("Zoë")
        assert client.ask(LEADER).leader[0].wins == 2


def make_certificate(folder, days):
    issued = trustme.CA().issue_cert("localhost", not_after=datetime.now(UTC) + timedelta(days))
    issued.private_key_pem.write_to_path(folder / "key.pem")
    issued.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    return ssl.PEM_cert_to_DER_cert((folder / "cert.pem").read_text())


@pytest.mark.parametrize(
    "endpoint",
    [
        "ssl:0:interface=127.0.0.1:privateKey={0}/key.pem:certKey={0}/cert.pem",
        pytest.param(
            r"tls:{0}:0:interface=\:\:ffff\:127.0.0.1",
            marks=pytest.mark.skipif("tcp6" not in endpoint_string("0"), reason="needs IPv6"),
        ),
    ],
)
def test_a_certificate_is_renewed_under_its_players(tmp_path, endpoint):
    (folder := tmp_path / "tls").mkdir()
    first = make_certificate(folder, days=3)
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    teacher = Teacher(tmp_path / "data")
    with Daemon(tmp_path / "data", f"--listen={endpoint.format(folder)}", listeners=[]) as daemon:

        def call():
            return TcpPlayer(daemon.ports["listen"], context.wrap_socket)

        with call() as early:
            early.name("ann")
            (folder / "cert.pem").write_text("")
            assert "Cannot use the certificate" in teacher.admin("reload", status=1)
            with call() as client:
                assert client.socket.getpeercert(True) == first
            second = make_certificate(folder, days=90)
            assert "(in 89 days)" in teacher.admin("reload")
            with call() as client:
                assert client.socket.getpeercert(True) == second
            assert early.ask(NEW).image
