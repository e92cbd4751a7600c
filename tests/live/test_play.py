"""`battleship play` and `battleship check`, as commands, against the real daemon."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import socket
import struct
import subprocess
import termios
import time
from contextlib import ExitStack

import pyte
import pytest

from battle.rules.squares import Square
from battle.wire.generated.response_pb2 import Response
from tests.coop.server.speaker import LEADER
from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS, clean_environment
from tests.live.tcp_player import TcpPlayer

BOARD = ["xxxxxx.", "xxxxxx.", "......."]
SHIPS = [Square(row, column).label for row in range(2) for column in range(6)]


@pytest.fixture
def daemon(start_daemon, tmp_path):
    boards = tmp_path / "boards"
    boards.mkdir()
    (boards / "only.txt").write_text("\n".join(BOARD))
    return start_daemon("--boards", boards, listeners=("listen", "broadcast"))


def address(daemon, listener="listen"):
    return f"127.0.0.1:{daemon.ports[listener]}"


def battleship(*words, **options):
    return subprocess.run(
        [BATTLESHIP, *words], capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )


def wait_until_saved(daemon, shots):
    path, deadline = daemon.data_dir / "game.json", time.monotonic() + PATIENCE_SECONDS
    while not (path.exists() and len(json.loads(path.read_text())["game"]["shots"]) == shots):
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Person:
    """The client on a pseudo-terminal."""

    def __init__(self, cleanup, *words, size=(80, 24), **environment):
        self.terminal, self.device = pty.openpty()
        cleanup.callback(os.close, self.terminal)
        cleanup.callback(os.close, self.device)
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", *reversed(size), 0, 0))
        self.process = subprocess.Popen(
            [BATTLESHIP, "play", *words],
            stdin=self.device,
            stdout=self.device,
            stderr=self.device,
            env=clean_environment(**{"TERM": "xterm-256color", "NO_COLOR": ""} | environment),
        )
        cleanup.enter_context(self.process)
        cleanup.callback(self.process.kill)
        self.output = b""
        self._read_up_to = 0
        self._screen = pyte.Screen(*size)
        self._emulator = pyte.ByteStream(self._screen)

    def type(self, keys):
        os.write(self.terminal, keys.encode())

    def _read(self):
        assert select.select([self.terminal], [], [], PATIENCE_SECONDS)[0], self._screen.display
        self.output += (data := os.read(self.terminal, 65536))
        self._emulator.feed(data)

    def sees(self, text):
        """Printed after whatever was seen last."""
        while (found := self.output.find(text.encode(), self._read_up_to)) < 0:
            self._read()
        self._read_up_to = found + len(text)

    def sees_drawn(self, text):
        """In the game's panel, where only the cells that change are sent again."""
        while not any(text in line for line in self._screen.display):
            self._read()

    def leaves(self):
        self.sees("Goodbye")
        assert self.process.wait(PATIENCE_SECONDS) == 0
        assert termios.tcgetattr(self.device)[3] & termios.ECHO
        assert b"Traceback" not in self.output


def test_two_people_win_together(daemon):
    with ExitStack() as cleanup:
        ann = Person(cleanup, address(daemon))
        bob = Person(cleanup, address(daemon), "--name", "bob", NO_COLOR="1")
        ann.sees("Your name:")
        ann.type("a" * 33 + "\r")
        ann.sees("too long")
        ann.type("ann\r2\r")
        ann.sees_drawn("A new game has begun.")
        ann.type("B")
        bob.sees("Choose:")
        bob.type("2\r" + "\r".join(SHIPS[:-2]) + "\r")
        ann.sees_drawn("B4")
        bob.type("B5\r")
        ann.sees_drawn("B5")
        ann.type("6\r")
        for person, keys in ((ann, "\x03"), (bob, "\x04")):
            person.sees("ann hit the last ship cell at B6")
            person.sees("Choose:")
            person.type(keys)
            person.leaves()
    colour = re.compile(rb"\x1b\[[0-9;]*[34]8;5;")
    assert colour.search(ann.output)
    assert not colour.search(bob.output)


def test_a_team_plays_on_through_a_kill_and_each_wins_once(daemon):
    port = daemon.ports["listen"]
    with ExitStack() as cleanup:
        ann, bob = (Person(cleanup, address(daemon), "--name", name) for name in ("ann", "bob"))
        for person, shot in ((ann, "A1"), (bob, "A2")):
            person.sees("Choose:")
            person.type(f"2\r{shot}\r")
            person.sees_drawn(f"Hit at {shot}!")
        with TcpPlayer.playing(port, "cy") as cy:
            image = cy.fire(0, 2).image
            ann.sees_drawn("Hits 3 of 12")
            wait_until_saved(daemon, shots=3)
            daemon.kill()
        ann.sees_drawn("Reconnecting...")
        daemon.start()
        for person in (ann, bob):
            person.sees_drawn("Reconnected to the same board.")
        with TcpPlayer.playing(port, "cy") as cy:
            assert cy.fire(0, 2).image == image
            bob.type("\r".join(SHIPS[3:]) + "\r")
            for person in (ann, bob):
                person.sees("Victory!")
            assert cy.fire(2, 0).responseType == Response.WON
            wins = {entry.name: entry.wins for entry in cy.ask(LEADER).leader}
    assert wins == {"ann": 1, "bob": 1, "cy": 1}


def test_the_leaderboard_is_seen_in_a_small_window(daemon):
    with ExitStack() as cleanup:
        ann = Person(cleanup, address(daemon), "--name", "ann", size=(40, 12))
        ann.sees("Choose:")
        ann.type("2\rleaderboard\r")
        ann.sees_drawn("Press Enter")
        ann.sees_drawn("Wins")
        ann.type("\r")
        ann.sees_drawn("Hits 0 of 12")


def test_a_script_saved_on_windows_wins_and_prints_no_escape_codes(daemon, tmp_path):
    script = tmp_path / "script.txt"
    script.write_text("\r\n".join(["Zoë", "2", "", *SHIPS, "1"]), encoding="utf-8-sig")
    with script.open() as lines:
        played = battleship(
            "play", address(daemon), stdin=lines, env=clean_environment(FORCE_COLOR="1")
        )
    assert (played.returncode, played.stderr) == (0, "")
    assert re.search(r"Victory!.* 1 +1 +Zoë\n.*Goodbye, Zoë", played.stdout, re.DOTALL)
    assert "\x1b" not in played.stdout


@pytest.mark.parametrize("interrupted", [True, False])
def test_an_open_pipe_keeps_nobody_waiting(daemon, interrupted):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [BATTLESHIP, "play", address(daemon), "--name", "ann"]
    with subprocess.Popen(command, text=True, **pipes) as client:
        assert "Welcome" in client.stdout.readline()
        if interrupted:
            client.send_signal(signal.SIGINT)
        else:
            daemon.kill()
        assert client.wait(PATIENCE_SECONDS) == (0 if interrupted else 1)
        assert ("Goodbye" in client.stdout.read()) == interrupted
        gone = f"battleship: {address(daemon)} closed the connection.\n"
        assert client.stderr.read() == ("" if interrupted else gone)


def test_check_passes_both_kinds_of_port(daemon):
    checked = battleship("check", address(daemon), address(daemon, "broadcast"), "--json")
    servers = json.loads(checked.stdout)["servers"]
    assert checked.returncode == 0
    assert [{check["result"] for check in each["checks"]} for each in servers] == [{"passed"}] * 2


def test_check_leaves_a_running_game_alone(daemon):
    with TcpPlayer.playing(daemon.ports["listen"], "ann") as ann:
        image = ann.fire(2, 0).image
        checked = battleship("check", address(daemon))
        assert (checked.returncode, ann.fire(2, 0).image) == (1, image)
        assert re.search("WON +skipped .*--finish", checked.stdout)
        assert re.search("WON +passed", battleship("check", address(daemon), "--finish").stdout)


def test_an_absent_server():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        absent = f"127.0.0.1:{not_listening.getsockname()[1]}"
        played, checked = battleship("play", absent, input=""), battleship("check", absent)
    assert (played.returncode, played.stdout, checked.returncode) == (1, "", 1)
    assert re.fullmatch(f"battleship: Cannot connect to {absent}: nothing is .*\n", played.stderr)
    assert re.search("Connect +failed", checked.stdout)
