"""`battleship grade` as a command, on real programs."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import psutil
import pytest

from tests.live.daemon import BATTLESHIP, PATIENCE_SECONDS, TWISTD, clean_environment

ROOT = Path(__file__).parents[2]
PYTHON = shlex.quote(sys.executable)
SERVER = f"{PYTHON} -m tests.coop.grading.student_server"
CLIENT = shlex.join([sys.executable, str(ROOT / "tests/coop/grading/student_client.py")])
BY_SCRIPT = ("--build", "sh build.sh", "--server", "sh server.sh {port}", "--patience", "1")
SERVERS_OWN = {5, 6, 7, 8, 15}


def command(tmp_path, *words):
    (tmp_path / "tmp").mkdir(exist_ok=True)
    environment = clean_environment(
        PYTHONPATH=str(ROOT), TMPDIR=str(tmp_path / "tmp"), KEY="s3cret"
    )
    return {"args": [BATTLESHIP, "grade", *map(str, words)], "env": environment, "cwd": tmp_path}


def grade(tmp_path, *words):
    done = subprocess.run(**command(tmp_path, *words), capture_output=True, encoding="utf-8-sig")
    assert (working_in(tmp_path / "tmp"), os.listdir(tmp_path / "tmp")) == ([], [])
    return done


def working_in(folder):
    processes = psutil.process_iter(["cwd", "cmdline"])
    return [each.info for each in processes if (each.info["cwd"] or "").startswith(str(folder))]


def hand_in(folder, **scripts):
    folder.mkdir(parents=True)
    for name, script in ({"build": "true"} | scripts).items():
        (folder / f"{name}.sh").write_text(script)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_our_own_daemon_and_client_meet_all_that_a_program_can_judge(tmp_path):
    server = shlex.join([*TWISTD, "--listen=tcp:{port}:interface=127.0.0.1"])
    client = shlex.join([BATTLESHIP, "play", "{host}:{port}"])
    (tmp_path / "points.csv").write_text("requirement,points\n5,2.5\n17,4\n")
    options = ["--json", "--gradescope", "results/results.json", "--points", "points.csv"]
    done = grade(tmp_path, "--server", server, "--client", client, *options)
    [submission] = json.loads(done.stdout)["submissions"]
    results = {each["number"]: each["result"] for each in submission["requirements"]}
    by_hand = dict.fromkeys((1, 9, 11, 16, 17), "manual")
    assert results == dict.fromkeys(range(1, 18), "met") | by_hand, done.stdout
    assert (done.returncode, done.stderr, submission["name"]) == (0, "", tmp_path.name)
    uploaded = json.loads((tmp_path / "results/results.json").read_text())
    assert uploaded["score"] == sum(test["score"] for test in uploaded["tests"]) == 13.5
    assert sum(test["max_score"] for test in uploaded["tests"]) == 21.5


def test_a_student_is_told_what_is_wrong_with_each_program(tmp_path):
    server, client = f"{SERVER} {{port}} dies=close", f"{CLIENT} {{host}} {{port}} skips=1"
    done = grade(tmp_path, "--server", server, "--client", client, "--patience", "1")
    report = " ".join(done.stdout.split())
    assert done.returncode == 1
    for phrase in (
        "10 met, 2 unmet, 5 manual",
        "Expected Their three names on the screen. Came it did not print Marisol Likely cause",
        "| printed THADDEUS 4",
        "Came after a close at the menu, the next client: the connection was not accepted",
        "at server.Main.run(Main.java:7) | printed (the server ended with status 1)",
    ):
        assert phrase in report


def test_in_a_batch_each_bad_submission_costs_only_its_own_marks(tmp_path):
    # As Gradle's daemon does, this leaves our session, and its parent is gone.
    detached = f"(setsid {SERVER} $1 &); sleep 300"
    folders = {
        "sound": {"build": "env; echo > link", "server": detached},
        "forgets": {"server": f"exec {SERVER} $1 saves=never"},
        "=no build": {"build": r"printf 'Main.java:3: error: \033]0;x\007=cmd()\n'; exit 1"},
        "hangs": {"server": "sleep 300"},
        "floods": {"server": "yes | head -c 9000000; sleep 300"},
        "forks": {"server": "for n in $(seq 80); do setsid sleep 300 & done; wait"},
    }
    paths = [hand_in(tmp_path / "class" / name, **scripts) for name, scripts in folders.items()]
    (paths[0] / "link").symlink_to(paths[0] / "build.sh")
    handed_in = contents(tmp_path / "class")
    done = grade(tmp_path, *BY_SCRIPT, "--csv", "--jobs", "6", "--out", "reports", *paths)
    rows = {row["name"]: row for row in csv.DictReader(done.stdout.splitlines())}
    met = {name: {n for n in range(1, 18) if row[str(n)] == "met"} for name, row in rows.items()}
    assert met == {
        "sound": {1} | SERVERS_OWN,
        "forgets": {1} | SERVERS_OWN - {5},
        "'=no build": set(),
        **{name: {1} for name in ("hangs", "floods", "forks")},
    }
    assert (done.returncode, rows["sound"]["points"], rows["'=no build"]["1"]) == (1, "6", "unmet")
    assert "did not listen" in rows["hangs"]["problems"]
    assert "over 64 processes" in rows["forks"]["problems"]
    assert "run with your rights" in done.stderr
    assert contents(tmp_path / "class") == handed_in
    kept = b"".join(contents(tmp_path / "reports").values())
    assert b"PATH=" in kept and b"Main.java:3: error" in kept and len(kept) < 1 << 20
    assert b"s3cret" not in kept and b"\x1b" not in kept


def test_folders_with_one_name_are_told_apart_in_a_workbook(tmp_path):
    paths = [hand_in(tmp_path / name / "work", build="sleep 300") for name in ("ann", "bob")]
    grade(tmp_path, *BY_SCRIPT, "--timeout", "1", "--xlsx", "marks.xlsx", *paths)
    _, ann, bob = openpyxl.load_workbook(tmp_path / "marks.xlsx").active.values
    assert (ann[:2], bob[0], ann[4]) == (("ann/work", 0), "bob/work", "untested")
    assert "not done in 1 second" in ann[-1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_outlives_an_interrupted_run(tmp_path, number):
    folder = hand_in(tmp_path / "ann", server="(setsid sleep 300 &); sleep 300")
    with subprocess.Popen(
        **command(tmp_path, *BY_SCRIPT, "--patience", "60", folder),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as grader:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while str(working_in(tmp_path / "tmp")).count("'300'") < 2:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        grader.send_signal(number)
        assert (grader.wait(PATIENCE_SECONDS), grader.stderr.read()) == (130, b"")
    assert (working_in(tmp_path / "tmp"), os.listdir(tmp_path / "tmp")) == ([], [])


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ([], "Give --server, --client or both"),
        (["--server", "sh run"], "needs {port}"),
        (["--client", "no-such-program {port}"], "not installed"),
        (["--client", "sh {port}", "absent"], "is not a folder"),
        (["--client", "sh {port}", "--gradescope", "r.json", ".", "tmp"], "takes one folder"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(tmp_path, words, why):
    done = grade(tmp_path, *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert why in done.stderr
