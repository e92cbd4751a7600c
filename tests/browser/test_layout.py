"""Every screen shows its board, its main action and its news without scrolling, and clips no label.

To add a screen, reach it in one of the tours and call `fits` with what must be in sight. With
SCREENSHOTS set to a folder, each screen is saved there at each size.
"""

import os
from itertools import product

import pytest
from playwright.sync_api import expect

from battle.common.names import MAX_NAME_LENGTH
from battle.rules.squares import Square
from tests.browser.admin import admin
from tests.browser.sight import ALWAYS, FIND_FAULTS, LEGIBLE_PIXELS, PLAYABLE_PIXELS
from tests.browser.test_class import load_roster, sign_in
from tests.browser.tournament import confirm, is_told, join
from tests.browser.visitor import PHONE, answer, face, win_gomoku
from tests.live.tcp_player import TcpPlayer

PHONES = [(320, 568), (390, 720), (750, 340), (844, 390)]
LARGER = [(768, 1024), (1280, 720)]
TEXT_PIXELS = [32, 16]
LONG_NAME = "Admiral Wilhelmina Featherstone-Haugh"[:MAX_NAME_LENGTH]
WIDE_NAME = "Wm" * (MAX_NAME_LENGTH // 2)
LONG_NEWS = "Your co-op crew won while you were away. It did not count for you."
# Lasting news can come on any screen, so each is also tried beneath some.
POST_NEWS = """text => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const ribbon = make("p", { className: "ribbon" });
  document.querySelector("[aria-label=News]").append(ribbon);
  ribbon.append(
    make("span", { textContent: text }),
    make("button", { className: "button small", textContent: "Dismiss" }),
  );
}"""


@pytest.fixture
def fits():
    """Checks a visitor's screen at every size. The faults of a whole tour are told at its end."""
    faults = []

    def check(visitor, screen, *essentials, board_pixels=LEGIBLE_PIXELS):
        page = visitor.page
        settings = visitor.context.new_cdp_session(page)

        def look(name, windows, board_pixels):
            for text, (width, height) in product(TEXT_PIXELS, windows):
                settings.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
                visitor.resize(width, height)
                found = page.evaluate(FIND_FAULTS, [[ALWAYS, *essentials], board_pixels])
                case = f"{name}-{width}x{height}-{text}"
                faults.extend(f"{case}: {fault}" for fault in found)
                if folder := os.environ.get("SCREENSHOTS"):
                    page.screenshot(path=f"{folder}/{case}.png")

        look(screen, LARGER + PHONES, board_pixels)
        if not page.locator(".ribbon:visible").count():
            page.evaluate(POST_NEWS, LONG_NEWS)
            look(f"{screen}-news", PHONES, LEGIBLE_PIXELS)
            page.get_by_text(LONG_NEWS).evaluate("text => text.parentElement.remove()")

    yield check
    assert not faults, "\n".join(faults)


def test_the_way_in(visit, rival, daemon, fits):
    ann = visit(LONG_NAME, **PHONE)
    fits(ann, "home", ".play-card .primary", ".choice:has([value=classic], [value=easy])")
    ann.press("Quick match")
    ann.sees("Looking for an opponent")
    fits(ann, "queue", ".lead", ".actions .button")
    ann.press("Cancel")
    ann.press("Create room")
    ann.sees("Waiting room")
    fits(ann, "waiting-alone", ".room-code", ".share", ".lead", ".seats li", ".actions .button")
    rival.send(joinRoom={"code": ann.page.url[-6:]})
    rival.send(ready={})
    ann.reads("bob is ready")
    fits(ann, "waiting", ".room-code", ".share", ".lead", ".seats li", ".actions .button")
    ann.link("Battleship").click()
    ann.sees("Battleship")
    fits(ann, "home-seated", ".ribbon", ".play-card .primary")

    cat = visit(url=f"{daemon.url}/room/{rival.code}", **PHONE)
    cat.sees("You are invited")
    fits(cat, "invited", "input", ".actions .button")
    cat.press("Join")
    cat.sees("No seat for you")
    fits(cat, "full", ".notice p", ".actions .button")
    rival.send(leave={})
    rival.send(createRoom={"rules": "classic", "password": "anchor"})
    cat.page.goto(f"{daemon.url}/room/{rival.code}")
    cat.sees("A private room")
    fits(cat, "password", "input", ".actions .button")


def test_signing_in_to_a_class(visit, daemon, fits, tmp_path):
    *_, code = load_roster(daemon, tmp_path, f"{LONG_NAME}\n")
    ann = visit(**PHONE)
    sign_in(ann, "typo")
    ann.reads("Nobody in this class has that code.")
    fits(ann, "sign-in", ".notice input", ".notice .primary")
    sign_in(ann, code)
    ann.press("Dismiss")
    fits(ann, "home-student", ".signed-in .button", ".play-card .primary")


def test_a_duel(visit, rival, daemon, fits):
    ann = visit(LONG_NAME, **PHONE)
    # These rules have the most ships.
    face(ann, rival, "Russian")
    ann.sees("Place your fleet")
    fits(ann, "deploy", ".hint", ".dock-ship", ".tools .button", board_pixels=PLAYABLE_PIXELS)
    rival.play_suggestion()
    ann.deploy()
    if ann.sees("Your turn", "Their turn") == "Their turn":
        answer(ann, rival)
    rival.catch_up()
    for mark in "aj.":
        ann.fire(Square(*rival.own_squares(mark)[0]).label)
    ann.cell("Enemy waters", "J10").click()
    expect(ann.alert).to_have_text("It is not your turn yet.")
    fits(ann, "battle", ".caption", ".roster", board_pixels=PLAYABLE_PIXELS)
    answer(ann, rival)
    ann.press("Resign")
    fits(ann, "dialog", "p", ".button")
    ann.press("Cancel")

    cat = visit(url=f"{daemon.url}/watch/{rival.code}", **PHONE)
    cat.sees(f"{LONG_NAME} to move")
    fits(cat, "watch", ".caption", ".roster")
    rival.send(resign={})
    rival.send(rematch={})
    ann.reads("bob wants a rematch.")
    fits(ann, "result", ".result h2", ".result .button")
    cat.sees(f"{LONG_NAME} won")
    fits(cat, "watched", ".result h2", ".result .button")

    ann.link("Review").click()
    ann.reads("The match is about to begin.")
    fits(ann, "review-seated", ".ribbon", ".commentary", ".playback > *")
    cat.link("Review").click()
    cat.press("Last")
    cat.press("Previous")
    expect(cat.page.get_by_label("the hard bot’s choice")).to_have_count(1)
    fits(cat, "review", ".commentary", ".playback > *")
    cat.page.route("**/advice", lambda route: route.abort())
    cat.press("Previous")
    cat.reads("No heat map.")
    fits(cat, "review-trouble", ".commentary p", ".playback > *")
    cat.forgive("ERR_FAILED")


def test_gomoku(visit, rival, fits):
    ann = visit("ann", **PHONE)
    face(ann, rival, "Gomoku")
    if ann.sees("Your turn", "Their turn") == "Their turn":
        rival.catch_up()
        rival.send(move={"state": rival.match["state"], "stone": {"row": 6, "column": 6}})
    ann.sees("Your turn")
    fits(ann, "gomoku", ".aim-bar p", board_pixels=PLAYABLE_PIXELS)
    ann.cell("Gomoku board", "H8").tap()
    fits(ann, "gomoku-aimed", ".aim-bar .button", board_pixels=PLAYABLE_PIXELS)
    ann.press("Place at H8")
    ann.sees("Their turn")
    rival.send(resign={})
    rival.send(rematch={})
    ann.reads("bob wants a rematch.")
    fits(ann, "gomoku-result", ".result h2", ".result .button")
    ann.link("Review").click()
    ann.press("Last")
    fits(ann, "gomoku-review", ".commentary", ".playback > *")


def test_the_longest_names(visit, rival, daemon, fits):
    rival.send(rename={"name": WIDE_NAME})
    ann = visit(WIDE_NAME[:-1], **PHONE)
    face(ann, rival, "Gomoku")
    ann.sees("Your turn", "Their turn")
    ann.resize(320, 400)
    rival.send(say={"text": "hello"})
    popup = ann.alert.get_by_text("hello")
    assert popup.evaluate("popup => popup.scrollWidth <= popup.clientWidth")
    popup.click()
    win_gomoku(ann, rival)
    ann.press("Rematch")
    ann.reads("to accept.")
    fits(ann, "long-result", ".result h2", ".result .button")
    ann.press("Back to the lobby")
    ann.press("Play co-op")
    ann.reads("1 playing")
    fits(ann, "long-crew", ".scoreboard p")


def test_the_profile_and_the_operator(visit, rival, daemon, fits):
    ann = visit(LONG_NAME, **PHONE)
    face(ann, rival, "Gomoku")
    for _ in range(2):
        win_gomoku(ann, rival)
        rival.send(rematch={})
        ann.press("Rematch")
    win_gomoku(ann, rival)
    fits(ann, "rated", ".result h2", ".rating-news", ".result .button")
    admin(daemon, "announce", f"{LONG_NEWS} " * 3)
    ann.reads("Announcement")
    fits(ann, "announced", ".result h2", ".result .button")
    ann.press("Dismiss")
    ann.press("Back to the lobby")
    ann.link("Your profile").click()
    ann.reads("3 rated matches")
    fits(ann, "profile", ".identity .button")
    ann.press("Make a code")
    ann.reads("Your recovery code")
    fits(ann, "recovery", "p", ".button")
    ann.press("Close")
    ann.press("Add a device")
    link = ann.page.get_by_label("good once").input_value()
    fits(ann, "invitation", ".qr", "p", ".button")

    cat = visit(url=link.split("#")[0], **PHONE)
    cat.sees("Use a code")
    fits(cat, "code", "input", ".actions .button")
    cat.field("Code").fill(link)
    cat.press("Continue")
    cat.sees(f"Play as {LONG_NAME}?")
    fits(cat, "claim", ".notice p", ".actions .button")
    cat.press("That’s me")
    cat.press("Dismiss")
    admin(daemon, "ban", LONG_NAME, "--for", "2h", "--reason", "See me at break. " * 17)
    cat.sees("Barred from this server")
    fits(cat, "dismissed", ".notice p", ".actions .button")


@pytest.mark.parametrize("coop_size", [(7, 7), (26, 26)], ids=["small", "largest"])
def test_coop(visit, daemon, fits, coop_size):
    side, _ = coop_size
    ann = visit("ann", **PHONE)
    ann.press("Play co-op")
    ann.cell("Shared waters", "C2").tap()
    action = [".aim-bar .button"] if side == 26 else []
    fits(ann, f"coop-{side}", ".scoreboard p", *action, board_pixels=PLAYABLE_PIXELS)
    with TcpPlayer.playing(daemon.ports["listen"], LONG_NAME) as terminal:
        terminal.fire_at([divmod(cell, 6) for cell in range(12)])
    ann.reads("You won together")
    fits(ann, f"coop-{side}-won", ".result h2", ".result .button")


def test_a_tournament(visit, rival, daemon, fits):
    summary = (".lead", ".progress", ".controls .button")
    ann = visit(LONG_NAME, **PHONE)
    ann.press("Organise")
    ann.choose("Gomoku", "Swiss", "Both", "5 min")
    ann.page.get_by_role("radio", name="3", exact=True).check()
    fits(ann, "tournament-new", "input[placeholder]", ".actions .primary")
    ann.press("Create")
    is_told(ann, "Share the link")
    code = ann.page.url[-6:]
    fits(ann, "tournament-organiser", *summary)
    rival.send(tournament={"id": code, "join": {}})
    cat = visit(LONG_NAME[::-1], ann.page.url, **PHONE)
    fits(cat, "tournament-invited", "input", *summary)
    join(cat)
    cat.press("Share")
    fits(cat, "tournament-share", ".qr", ".button")
    ann.reads("2 players")
    ann.press("Start")
    confirm(ann, "Start")
    is_told(ann, "Round 1 is next.")
    fits(ann, "tournament-break", *summary)
    ann.press("Skip the break")
    cat.sees("Your turn", "Their turn")
    ann.link("Projector view").click()
    expect(ann.page.locator(".projector .games li")).to_be_visible()
    fits(ann, "tournament-projector", ".lead", ".progress")
    ann.audit()
    # The result leads on by itself, though not from a tab that nobody is looking at.
    cat.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    rival.send(resign={})
    cat.sees("Victory")
    fits(cat, "tournament-result", ".result h2", ".result .button")
    cat.press("Standings")
    is_told(cat, "You won the tournament!")
    fits(cat, "tournament-over", ".lead", ".podium")
    cat.audit()
