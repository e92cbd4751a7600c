"""A tournament in a classroom: many real names, a projector, and a bell."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.tournament import TITLE, confirm, is_told, join, organise
from tests.browser.visitor import PHONE
from tests.live.websocket import player

CLASS = """Charlotte Richardson, Muhammad Abdurrahman, Oluwaseun Adeyemi, Wilhelmina Hammond,
    Maximilian Schneider, Priya Ramachandran, Alejandro Fernández, Siobhán O'Callaghan,
    Nguyen Thi Minh Anh, Aleksandra Kowalska, Benjamin Goldstein, Fatima Al-Mansouri, Ada Ng,
    Christopher Williams, Yuki Takahashi, Kwame Mensah-Bonsu, Isabella Montgomery, Sam Taylor,
    Sam Taylor, Dmitri Voloshin, Eleni Papadopoulou, Harriet Beaumont, Jonas Lindqvist,
    Zoë van der Merwe, Tomasz Wiśniewski, Grace Okonkwo, Mohammed Chowdhury, Lucía Domínguez,
    Theodore Blackwood, Amara Diallo, Søren Kristensen, Mei-Ling Huang, Ibrahim Yilmaz,
    Rosalind Fairweather, Noor Haddad"""
NAMES = [name.strip() for name in CLASS.split(",")]
# The names that are cut short, and those that a projector would have to scroll to.
UNREADABLE = """onProjector => [...document.querySelectorAll(".tournament :is(.pane, .podium) bdi")]
  .filter((name) => {
    const pane = name.closest(".pane")?.getBoundingClientRect();
    const below = onProjector && name.getBoundingClientRect().bottom > pane?.bottom + 1;
    return below || !name.clientWidth || name.scrollWidth > name.clientWidth;
  })
  .map((name) => name.textContent)"""


class Lesson:
    """The teacher is at a browser, and the pupils on bare WebSockets."""

    def __init__(self, teacher, pupils):
        self.teacher, self.pupils = teacher, pupils
        teacher.field("Title").fill("Year 9 Winter Cup")
        teacher.choose("Gomoku", "5 min")
        teacher.press("Create")
        is_told(teacher, "Share the link")
        self.code = teacher.page.url[-6:]
        for pupil in pupils:
            pupil.send(tournament={"id": self.code, "join": {}})
            pupil.send(tournament={"watch": {"off": True}})
        teacher.reads(f"{len(pupils)} players")

    def start(self):
        self.teacher.press("Start")
        confirm(self.teacher, "Start")

    def begin_round(self, number):
        expect(self.teacher.page.locator(".progress")).to_contain_text(f"Round {number} of")
        self.teacher.press("Skip the break")
        expect(self.teacher.link("Watch")).to_have_count(len(self.pupils) // 2)

    def finish_games(self, count=None):
        """Whoever joined first wins."""
        rooms = {}
        for pupil in self.pupils:
            pupil.catch_up()
            if pupil.room and pupil.room["phase"] == "PLAYING":
                rooms[pupil.code] = pupil
        for loser in list(rooms.values())[:count]:
            loser.send(resign={})

    def play_rounds(self, count):
        self.start()
        for number in range(1, count + 1):
            self.begin_round(number)
            self.finish_games()
        expect(self.teacher.page.locator(".progress")).to_contain_text(f"Round {count + 1} of")

    def ring_the_bell(self):
        for pupil in self.pupils:
            pupil.hang_up()


@pytest.fixture
def pupil(daemon, request):
    def connect(name):
        client = player(daemon.ports["web"], name)
        request.addfinalizer(client.hang_up)
        return client

    return connect


def test_the_class_leaves_after_three_of_five_rounds_and_the_leader_wins(visit, daemon, pupil):
    teacher = visit("Ms Reed")
    teacher.press("Organise")
    lesson = Lesson(teacher, [pupil(name) for name in NAMES[:5]])
    last = visit(url=teacher.page.url, **PHONE)
    lesson.play_rounds(3)
    expect(teacher.page.locator(".progress")).to_contain_text("Round 4 of 5")
    for each in lesson.pupils[:4]:
        each.hang_up()
    teacher.link("Projector view").click()
    is_told(teacher, f"Round 4 waits for {NAMES[0]}")
    is_told(last, "and 2 others.")
    expect(teacher.page.get_by_role("timer")).to_contain_text("break:")

    teacher.press("Finish")
    is_told(teacher, f"{NAMES[0]} won.")
    expect(teacher.page.locator(".podium [data-rank='1'] bdi")).to_have_text(NAMES[0])
    expect(teacher.page.locator("td.total").last).to_have_text("0")
    teacher.link("Battleship").click()
    expect(teacher.page.get_by_label("Your tournaments")).to_contain_text("Winter Cup · finished")


def test_35_names_are_whole_on_a_projector_and_a_phone(visit, daemon, pupil):
    teacher = visit("Ms Reed", prepare=lambda context: context.clock.install())
    teacher.press("Organise")
    teacher.choose("Swiss")
    lesson, page = Lesson(teacher, [pupil(name) for name in NAMES]), teacher.page

    def check(screen, *windows):
        for width, height in windows:
            teacher.resize(width, height)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/class-{screen}-{width}x{height}.png")
            assert page.evaluate(UNREADABLE, "projector" in screen) == []

    teacher.link("Projector view").click()
    expect(page.locator(".projector .entrants li")).to_have_count(35)
    check("projector-entrants", (1024, 768))
    page.go_back()
    lesson.play_rounds(3)
    lesson.begin_round(4)
    lesson.finish_games(9)
    is_told(teacher, "8 games still to finish.")
    teacher.reads("Sam Taylor (#19)")
    check("page", (320, 568), (390, 720), (1024, 768))
    teacher.link("Projector view").click()
    check("projector", (1280, 720), (1920, 1080), (1024, 768))
    teacher.press("Earlier round")
    expect(page.locator(".rounds h2")).to_have_text("Round 3")
    page.clock.fast_forward(30_000)
    expect(page.locator(".rounds h2")).to_have_text("Round 4")

    lesson.finish_games()
    is_told(teacher, "Round 5 is next.")
    lesson.ring_the_bell()
    is_told(teacher, "and 33 others.")
    check("projector-waiting", (1024, 768))
    teacher.press("Finish")
    is_told(teacher, "won.")
    check("projector-podium", (1280, 720), (1024, 768))
    page.go_back()
    expect(page.locator(".projector")).to_have_count(0)
    check("page-podium", (320, 568))


def test_last_lessons_tournament_is_left_for_the_next_in_one_press(visit, daemon, rival):
    old, new = organise(rival, title="Autumn Cup"), organise(rival)
    ann = visit("ann", f"{daemon.url}/tournament/{old}")
    join(ann)
    ann.page.goto(f"{daemon.url}/tournament/{new}")
    ann.press("Join")
    ann.reads("You are still in Autumn Cup")
    confirm(ann, "Withdraw and join")
    is_told(ann, "You are in.")
    ann.link("Battleship").click()
    expect(ann.page.get_by_label("Your tournaments").get_by_role("link")).to_have_text([TITLE])
