"""The teacher's page at a laptop's and a phone's size, and the co-op game on a projector."""

import json
import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.sight import FIND_FAULTS
from tests.browser.visitor import DESKTOP, MARKUP, PHONE
from tests.live.tcp_player import TcpPlayer
from tests.live.test_class import Teacher

NAMES = ["Zoë Adeyemi", "Wilhelmina Featherstone-Haugh", MARKUP, "Absent Abe"]
# The board of the `daemon` fixture.
SHIPS = [(row, column) for row in range(2) for column in range(6)]


@pytest.fixture
def coop_size():
    return 7, 7


@pytest.fixture
def admin(daemon):
    return lambda *words: json.loads(Teacher(daemon.data_dir).admin(*words, "--json"))


@pytest.fixture
def connect(daemon):
    with ExitStack() as clients:

        def connect(name=None):
            port = daemon.ports["listen"]
            return clients.enter_context(TcpPlayer.playing(port, name) if name else TcpPlayer(port))

        yield connect


def check_fit(visitor, name, *essentials, board_pixels=0):
    assert visitor.page.evaluate(FIND_FAULTS, [essentials, board_pixels]) == []
    if folder := os.environ.get("SCREENSHOTS"):
        width = visitor.page.viewport_size["width"]
        visitor.page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)


def agree(visitor, action):
    visitor.page.get_by_role("dialog").get_by_role("button", name=action).click()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["laptop", "phone"])
def test_a_lesson(visit, admin, connect, tmp_path, device):
    sheet = tmp_path / "class.csv"
    sheet.write_text("Name,Section\n" + "".join(f"{n},Lab {i % 2}\n" for i, n in enumerate(NAMES)))
    zoe, wilhelmina, markup, _ = (each["code"] for each in admin("roster", sheet)["students"])
    teacher = visit(url=admin("teacher-link", "Ms", "Hopper")["url"], **device)
    teacher.sees("Your class")
    assert teacher.page.url.endswith("/teacher")

    def row(name):
        return teacher.page.locator("tbody tr").filter(has_text=name)

    playing, crashing = connect(zoe), connect(wilhelmina)
    playing.fire(0, 0)
    crashing.fire(9, 9)
    crashing.close()
    connect(markup)
    connect().write(bytes.fromhex("ac ed 00 05"))
    expect(row("Zoë")).to_contain_text("Client: playing co-op")
    expect(row("Wilhelmina")).to_contain_text("closed by the client")
    expect(row("Wilhelmina")).to_contain_text("off the board")
    expect(row("No name")).to_contain_text("java_objects")
    expect(row("Abe")).to_contain_text("Not here")
    teacher.reads("2 of 4 students here, 2 with a problem")
    check_fit(teacher, "teacher", "h1", ".desk .button", ".choice")
    teacher.choose("Problems")
    expect(teacher.page.locator("tbody tr")).to_have_count(2)
    teacher.choose("All")
    teacher.field("Find a name or section").fill("ZOE")
    expect(teacher.page.locator("tbody tr")).to_have_count(1)
    teacher.field("Find a name or section").fill("")

    teacher.field("Tell everybody").fill("Five minutes")
    teacher.press("Announce")
    teacher.reads("Announced to")
    assert "Five minutes" in playing.fire(6, 6).task
    teacher.press("New game")
    agree(teacher, "New game")
    teacher.reads("A new game has begun, with 2 players.")

    teacher.press("Marks")
    teacher.field("Section").select_option("Lab 0")
    check_fit(teacher, "teacher-marks", "h2", ".button")
    with teacher.page.expect_download() as download:
        teacher.press("CSV")
    marks = Path(download.value.path()).read_text("utf-8-sig").replace('"', "")
    assert (download.value.suggested_filename, marks.count("\n")) == ("marks.csv", 3)
    assert "Zoë Adeyemi,1,1,2,1,0," in marks

    teacher.press(f"Kick: {MARKUP}")
    agree(teacher, "Kick")
    expect(row(MARKUP)).to_contain_text("has disconnected you")
    teacher.press("New code: Zoë Adeyemi")
    agree(teacher, "New code")
    code = teacher.page.locator(".secret").text_content()
    check_fit(teacher, "teacher-code", "h2", ".secret")
    assert "Zoë" in connect().name(code).message
    teacher.press("Close")
    if device is DESKTOP:
        teacher.audit()
        with teacher.context.expect_page() as opened:
            teacher.press("Projector")
        expect(opened.value.locator("h1")).to_have_text("All hands")
        teacher.sees("Your class")


def test_an_assistant_reads_the_chat_until_they_are_revoked(visit, daemon, admin, rival):
    ann = visit("ann")
    room = ann.create_room("Classic")
    rival.send(joinRoom={"code": room.rpartition("/")[2]})
    ann.say(MARKUP)
    notice = ann.page.get_by_text("A teacher can read this chat.")
    expect(notice).to_be_hidden()
    link = admin("teacher-link")["url"]
    expect(notice).to_be_visible()
    check_fit(ann, "teacher-notice", "h1")

    assistant = visit(url=link)
    assistant.press("Read chat")
    expect(assistant.log("Chat")).to_contain_text(f"ann {MARKUP}")
    check_fit(assistant, "teacher-chat", "h2")
    # The link is still in their mail, and they click it again.
    assistant.page.goto(daemon.url)
    assistant.page.goto(link)
    assistant.sees("Your class")
    ann.page.goto(link)
    ann.sees("For teachers only")
    ann.reads("That link is used up")
    ann.forgive("403")

    admin("revoke-teacher", "Teacher")
    assistant.reads("The operator has ended your access")
    assistant.forgive("401")


def test_the_projector_joins_no_game_and_goes_on_to_the_next(visit, daemon, admin, connect):
    wall = visit(url=f"{daemon.url}/projector/coop", viewport={"width": 1280, "height": 720})
    wall.reads("A game begins when somebody joins")
    wall.reads(f"127.0.0.1:{daemon.ports['listen']}")
    assert admin("status")["coop"] is None
    crew = [connect(name) for name in NAMES]
    crew[1].fire_at([(3, 3), (4, 4), *SHIPS[:3]])
    wall.finds("Shared waters", "A3", "hit")
    wall.reads("9 hits to go")
    essentials = "h1", ".surface", ".ways b", ".qr", ".aboard li"
    check_fit(wall, "projector", *essentials, board_pixels=450)
    crew += [connect(f"Student number {number}") for number in range(60)]
    wall.reads("and 32 more")
    check_fit(wall, "projector-crowd", *essentials, board_pixels=450)
    wall.audit()
    crew[0].fire_at(SHIPS[3:])
    wall.sees("Fleet found")
    connect("next").fire(6, 6)
    wall.finds("Shared waters", "G7", "miss")
    wall.finds("Shared waters", "A3", "unexplored")
    assert admin("status")["coop"]["players"] == 1
