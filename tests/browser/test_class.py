"""Signing in to a server that a roster has closed."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.live.test_class import Teacher
from tests.live.websocket import WebSocket

SIGN_IN = "Sign in to your class"


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--chat=off")


def load_roster(daemon, tmp_path, more=""):
    (listed := tmp_path / "class.txt").write_text(f"Ann Lee\nBob Ray\n{more}")
    printed = Teacher(daemon.data_dir).admin("roster", listed, "--json")
    return [each["code"] for each in json.loads(printed)["students"]]


def sign_in(visitor, code):
    visitor.sees(SIGN_IN)
    visitor.field("Your code").fill(code)
    visitor.press("Sign in")


def test_two_pupils_share_a_computer(visit, daemon, tmp_path):
    computer = visit("Outsider")
    computer.create_room("Classic")
    ann, bob = load_roster(daemon, tmp_path)
    sign_in(computer, ann[:-1])
    computer.reads("Nobody in this class has that code.")
    expect(computer.field("Your code")).to_have_value(ann[:-1])
    computer.audit()
    computer.page.goto(daemon.url)
    sign_in(computer, ann.lower())
    expect(computer.page.locator(".signed-in")).to_contain_text("Ann Lee")
    computer.audit()

    computer.press("Not you?")
    computer.press("Sign out")
    sign_in(computer, bob)
    expect(computer.page.locator(".signed-in")).to_contain_text("Bob Ray")
    expect(computer.page.locator("body")).not_to_contain_text("Ann Lee")
    computer.page.goto(f"{daemon.url}/profile")
    computer.sees("Bob Ray")
    expect(computer.button("Delete me")).to_have_count(0)

    Teacher(daemon.data_dir).admin("new-code", "Bob Ray")
    computer.sees(SIGN_IN)
    computer.reads("Your code has been replaced.")


def test_a_card_is_scanned_and_an_invitation_waits_for_the_code(visit, daemon, tmp_path):
    ann, bob = load_roster(daemon, tmp_path)
    phone = visit(url=f"{daemon.url}/#link={ann}", **PHONE)
    expect(phone.page.locator(".signed-in")).to_contain_text("Ann Lee")
    assert ann not in phone.page.url
    phone.create_room("Classic")
    invited = visit(url=phone.page.url)
    sign_in(invited, bob)
    invited.sees("Waiting room")
    phone.reads("Bob Ray")
    expect(phone.field("Message")).to_have_count(0)


def test_a_teacher_who_tries_a_card_stays_a_teacher(visit, daemon, tmp_path):
    ann, _ = load_roster(daemon, tmp_path)
    link = json.loads(Teacher(daemon.data_dir).admin("teacher-link", "--json"))["url"]
    teacher = visit(url=link)
    teacher.sees("Your class")
    teacher.page.goto(f"{daemon.url}/#link={ann}")
    teacher.sees("Play as Ann Lee?")
    teacher.page.goto(f"{daemon.url}/teacher")
    teacher.sees("Your class")
    visit(url=link).reads("link works once")


def test_a_student_downloads_a_tournaments_standings(visit, daemon, tmp_path):
    *entrants, cy = load_roster(daemon, tmp_path, "Cy Young")
    organiser, other = sockets = [WebSocket(daemon.ports["web"]) for _ in entrants]
    for socket, code in zip(sockets, entrants, strict=True):
        socket.send(hello={"code": code})
    organiser.send(tournament={"create": {"title": "Cup", "rules": "gomoku"}})
    key = organiser.latest("tournament")["id"]
    for socket, action in (organiser, "join"), (other, "join"), (organiser, "start"):
        socket.send(tournament={"id": key, action: {}})
    student = visit(url=f"{daemon.url}/tournament/{key}")
    sign_in(student, cy)
    expect(student.field("Your name")).not_to_be_editable()
    with student.page.expect_download() as download:
        student.link("Standings CSV").click()
    assert "Ann Lee" in download.value.path().read_text()
    for socket in sockets:
        socket.hang_up()
