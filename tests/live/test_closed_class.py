"""A closed class on the real daemon, from a Canvas export to marks."""

import csv
import io
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest

from tests.coop.server.rig import DRAWING, SHIPS, WATER
from tests.coop.server.speaker import NEW, delimited, kinds
from tests.live.daemon import PATIENCE_SECONDS, Daemon
from tests.live.tcp_player import TcpPlayer
from tests.live.test_class import Teacher
from tests.live.websocket import WebSocket, get_json
from tests.people.classes.exports import CANVAS

EXPORT = f'{CANVAS}"Lee, Sam",4104,00734,slee2,Lab B,,\n'
JAVA_CLIENT = Path(__file__).with_name("StudentClient.java")
CARD = re.compile(r"<bdi>(.*?)</bdi></h2> <code>(.*?)</code>")


def first_reply(port, code, *, broken):
    """From a Java client if there is a JDK, and otherwise for the same bytes."""
    if shutil.which("javac"):
        command = ["java", JAVA_CLIENT, str(port), code, "writeInt" if broken else "varint"]
        done = subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE_SECONDS)
        return done.stdout.decode(errors="replace")
    with TcpPlayer(port) as client:
        return client.ask(b"\0\0\0" * broken + delimited(operationType="NAME", name=code)).message


def test_from_a_canvas_export_to_marks(tmp_path):
    (boards := tmp_path / "boards").mkdir()
    (boards / "first.txt").write_bytes(DRAWING)
    (export := tmp_path / "Grades.csv").write_text(EXPORT, "utf-8-sig")
    cards, teacher = tmp_path / "cards.html", Teacher(tmp_path / "data")
    with Daemon(tmp_path / "data", f"--boards={boards}", "--trace", "--chat=off") as daemon:
        port, web = daemon.ports["listen"], daemon.ports["web"]

        # The roster and the cards. This server listens on loopback, as behind a proxy.
        assert "--address" in teacher.admin("roster", export, "--cards", cards, status=1)
        load = ("roster", export, "--cards", cards, "--address", "https://games.school.example")
        assert "Sam Lee (4104, 00734, slee2, Lab B) plays as Sam Lee (2)." in teacher.admin(*load)
        again = json.loads(teacher.admin(*load, "--json"))["students"]
        codes = dict(CARD.findall(cards.read_text()))
        assert [(each["name"], each["code"]) for each in again] == [(name, None) for name in codes]
        assert list(codes) == ["Zoë Müller", "Martin King Jr.", "Sam Lee", "Sam Lee (2)"]
        zoe_code, martin_code, lurker_code, _absentee_code = codes.values()

        # The server is restarted before the lesson.
        daemon.kill()
        daemon.start()

        # Martin's client is broken, and he mends it.
        assert "writeDelimitedTo" in first_reply(port, martin_code, broken=True)
        assert "Martin King Jr.!" in first_reply(port, martin_code.lower(), broken=False)

        # A stranger gets nowhere, even under a student's name.
        with TcpPlayer(port) as stranger:
            assert kinds([stranger.name("Zoë Müller"), stranger.ask(NEW)]) == ["ERROR"] * 2
        stranger = WebSocket(web)
        assert stranger.refusal(hello={"name": "the teacher"}) == "closed"
        with pytest.raises(urllib.error.HTTPError, match="401") as refused:
            get_json(f"{daemon.url}/api/leaderboards/coop")
        assert "noindex" in refused.value.headers["X-Robots-Tag"]
        refused.value.close()

        # Zoë wins, with one shot from Martin's browser, while Sam only looks on.
        martin = WebSocket(web)
        martin.send(hello={"code": martin_code})
        with TcpPlayer.playing(port, lurker_code), TcpPlayer.playing(port, zoe_code) as zoe:
            game = martin.send(joinCoop={})[0]["coop"]["game"]
            martin.send(fireCoop={"game": game, "square": {"row": 0, "column": WATER[0][1]}})
            assert kinds(zoe.fire_at(SHIPS))[-1] == "WON"
        martin.send(createRoom={})
        assert martin.refusal(say={"text": "Hello"}) == "chat_off"

        # The teacher's page shows who came, and who did not.
        at_desk = WebSocket(web)
        link = teacher.admin("teacher-link", "--json", "--address", daemon.url)
        at_desk.send(hello={"code": json.loads(link)["code"]})
        asking = urllib.request.Request(
            f"{daemon.url}/api/teacher", b'{"command": "Lesson"}', {"Device-Token": at_desk.token}
        )
        people = {each["name"]: each for each in get_json(asking)["people"]}
        assert [people[name]["state"] for name in codes][1::2] == ["here", "absent"]
        assert "closed to all but 4 students" in teacher.admin("status")
        for each in (martin, stranger, at_desk):
            each.hang_up()
        teacher.admin("backup", tmp_path / "backup")

    # Marks, with the server stopped.
    marks = json.loads(teacher.run("marks", "--json"))["students"]
    fields = ("name", "days", "shots", "hits", "wins")
    assert [tuple(each[field] for field in fields) for each in marks] == [
        ("Zoë Müller", 1, 12, 12, 1),
        ("Martin King Jr.", 1, 1, 0, 1),
        ("Sam Lee", 1, 0, 0, 0),
        ("Sam Lee (2)", 0, 0, 0, 0),
    ]
    assert [marks[row]["logins"] for row in (0, 2, 3)] == [1, 1, 0]
    assert [bool(each["seen"]) for each in marks] == [True, True, True, False]
    text = teacher.run("marks", "--csv", "--section", "lab b").removeprefix("\ufeff")
    rows = [(row["Student"], row["SIS User ID"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("King, Martin, Jr.", "00732"), ("Lee, Sam", "00733"), ("Lee, Sam", "00734")]
    later = ("--since", date.today() + timedelta(days=1), "--data-dir", tmp_path / "backup")
    teacher.run("marks", *later, "--xlsx", tmp_path / "marks.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
    assert [cell.value for cell in sheet[2]][:7] == [
        *("Müller, Zoë", "4101", "00731", "zmuller", "Lab A", "Zoë Müller", 0)
    ]

    assert "Traceback" not in daemon.log
    kept = [daemon.log.encode(), *(each.read_bytes() for each in daemon.data_dir.iterdir())]
    for code in codes.values():
        for form in (code, code.replace("-", ""), code.encode().hex(" ")):
            assert form.lower().encode() not in b"".join(kept).lower()
