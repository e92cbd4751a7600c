"""`battleship check` with several servers at once, and with a student's code."""

import json
import socket
import subprocess

from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS


def battleship(*words):
    return subprocess.run([BATTLESHIP, *map(str, words)], capture_output=True, text=True)


def test_a_silent_server_does_not_hold_up_the_next():
    with (
        socket.create_server(("127.0.0.1", 0)) as first,
        socket.create_server(("127.0.0.1", 0)) as second,
    ):
        servers = [f"127.0.0.1:{each.getsockname()[1]}" for each in (first, second)]
        with subprocess.Popen([BATTLESHIP, "check", "--patience=600", *servers]) as checking:
            try:
                second.settimeout(PATIENCE_SECONDS)
                with second.accept()[0] as connection:
                    assert b"battleship-check" in connection.recv(100)
            finally:
                checking.kill()


def test_a_closed_server_is_checked_with_codes(start_daemon, tmp_path):
    daemon = start_daemon(listeners=["listen"])
    (roster := tmp_path / "class.txt").write_text("Ann Lee\nAnn\n")
    loaded = battleship("admin", "--data-dir", daemon.data_dir, "roster", roster, "--json")
    codes = [each["code"].lower() for each in json.loads(loaded.stdout)["students"]]
    for given, differs in ((codes, []), (codes[:1], ["team_listed"])):
        names = [f"--name={code}" for code in given]
        checked = battleship("check", f"127.0.0.1:{daemon.ports['listen']}", "--json", *names)
        [server] = json.loads(checked.stdout)["servers"]
        assert [row["check"] for row in server["checks"] if row["result"] != "passed"] == differs
        assert (checked.returncode, server["ok"], checked.stderr) == (0, True, "")
        assert not any(code in checked.stdout.lower() for code in codes)
