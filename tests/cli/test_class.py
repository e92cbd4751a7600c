"""The cards, their address, and the marks' periods and sections."""

import socket
import stat
from types import SimpleNamespace

import psutil
import pytest
import segno

from battle.cli import bot
from battle.cli.cards import directions_to, write_cards
from battle.cli.main import main
from battle.common.codes import clean_code
from battle.common.refusal import Refusal
from battle.database.attendance import CountsBatch, DayCounts
from battle.database.sqlite.database import FILE_NAME, SqliteDatabase
from battle.people.classes.cards import Directions
from battle.people.classes.class_list import Hints, read_class_list
from battle.people.classes.enrolment import plan_enrolment

ANN = {"name": "<b>Ann</b>", "section": "A&B", "code": "ACDE-FGHJ-KMNP"}


def listeners(web="*:8080", listen="*:9099", expires=None):
    return [
        {"kind": kind, "address": at, "port": int(at[-4:]), "certificateExpires": expires}
        for kind, at in (("listen", listen), ("web", web))
        if at
    ]


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    """With Docker, a cable that is pulled out, and Wi-Fi."""
    hosts = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "wlan0": "10.1.2.3"}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()
    }
    states = {name: SimpleNamespace(isup=name != "eth0") for name in hosts}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize(
    ("served", "address", "expected"),
    [
        (listeners(), None, ("http://10.1.2.3:8080/", "10.1.2.3:9099")),
        (listeners(web=None), None, ("", "10.1.2.3:9099")),
        (listeners("[fd00::7]:8000", "127.0.0.1:9099"), None, ("http://[fd00::7]:8000/", "")),
        (listeners(), "lab.example", ("http://lab.example:8080/", "lab.example:9099")),
        (listeners(), "lab.example:81", ("http://lab.example:81/", "lab.example:9099")),
        (listeners(), " https://a.example/ships/", ("https://a.example/ships/", "a.example:9099")),
    ],
)
def test_the_address_is_one_that_other_devices_reach(served, address, expected):
    assert directions_to(served, address) == expected


@pytest.mark.parametrize(
    ("served", "address"),
    [
        (listeners("127.0.0.1:8080"), None),
        (listeners(expires="2030-01-01T00:00:00Z"), None),
        (listeners(), "my laptop"),
        (listeners(), "ftp://lab.example"),
    ],
)
def test_no_card_is_printed_with_an_address_that_cannot_work(served, address):
    with pytest.raises(Refusal, match="--address"):
        directions_to(served, address)


def test_cards_are_private_and_never_replace_earlier_ones(tmp_path):
    path, directions = tmp_path / "cards.html", Directions("http://lab.example/", "")
    assert write_cards(path, [ANN], directions) is None
    page = path.read_text()
    link = segno.make_qr("http://lab.example/#link=ACDE-FGHJ-KMNP", error="M", mask=0)
    assert link.svg_inline(omitsize=True) in page
    assert "&lt;b&gt;Ann" in page
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert write_cards(path, [ANN | {"name": "Bob"}], directions).read_text() == page


def test_cards_are_private_in_an_empty_file_that_was_there_already(tmp_path):
    (path := tmp_path / "cards.html").touch()
    path.chmod(0o644)
    write_cards(path, [ANN], Directions("http://lab.example/", ""))
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.fixture
def database(tmp_path):
    database = SqliteDatabase(tmp_path / FILE_NAME)
    days = [("Ann", "2026-09-01"), ("Ann", "2026-09-02"), ("=Zed", "2026-09-03")]
    counts = [DayCounts(name, day, 1, 5, 2, 1, seen_at=86_400) for name, day in days]
    database.attendance.add(CountsBatch("run", 1, 0, counts))
    yield database
    database.close()


@pytest.fixture
def marks(tmp_path, capsys):
    def run(*words):
        main(["marks", "--csv", "--data-dir", str(tmp_path), *words])
        printed = capsys.readouterr()
        return printed.err or printed.out.replace('"', "").removeprefix("\ufeff").splitlines()

    return run


def test_without_a_roster_every_name_has_a_row(database, marks):
    assert marks("--since", "2026-09-02", "--until", "2026-09-02") == [
        "name,days,logins,shots,hits,wins,seen",
        "'=Zed,0,0,0,0,0,",
        "Ann,1,1,5,2,1,1970-01-02T00:00:00Z",
    ]
    assert "has none" in marks("--section", "A")


def test_a_time_of_day_is_refused_since_whole_days_would_be_counted(database, marks):
    assert "whole days" in marks("--since", "2026-09-01 14:30")
    assert "whole days" in marks("--until", "2026-09-01 14:30")


def test_a_section_is_matched_whole(database, marks):
    sheet = b'Name,Section\nAnn,"Lab 1, Lab 2, and Lab 3"\nBob,Lab 10\nCy,Arts and Crafts'
    places = plan_enrolment(read_class_list(sheet, Hints()).students, []).places
    database.accounts.students.enrol([place.student for place in places], 0)
    assert marks()[0] == "Name (roster),Section,name,days,logins,shots,hits,wins,seen"
    for section, name in ("lab 1", "Ann"), ("Lab 3", "Ann"), ("Arts and Crafts", "Cy"):
        assert [row.split(",")[0] for row in marks("--section", section)[1:]] == [name]
    assert "Nobody is in the section Lab: choose from Arts" in marks("--section", "Lab")


@pytest.mark.parametrize("option", ["--code", "--name"])
def test_a_bot_signs_in_with_a_code_and_asks_for_no_other_name(option, tmp_path, monkeypatch):
    sent = []

    def connect(online, *_):
        welcome = {"token": "t", "name": "Ann's bot", "seated": False, "student": True}
        sent.extend([online.hello(), *online.replies_to({"welcome": welcome})])

    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(bot, "stay_connected", connect)
    assert main(["bot", "cat", "localhost:8080", option, ANN["code"].lower()]) == 0
    assert clean_code(sent[0]["hello"]["name"]) == clean_code(ANN["code"])
    assert [next(iter(each)) for each in sent] == ["hello", "quickMatch"]
    assert "acde" not in str([*tmp_path.rglob("*")]).lower()
