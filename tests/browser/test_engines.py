"""A whole game of each kind in Firefox and in WebKit. The other tests run in Chromium."""

import pytest

from battle.rules.squares import Square
from tests.browser import engines
from tests.browser.sight import ALWAYS, FIND_FAULTS, LEGIBLE_PIXELS
from tests.browser.visitor import UNHURRIED

# Upright and on its side, as near to a phone as a desktop's window goes.
WINDOWS = [(500, 800), (850, 480), (1280, 860)]
COLLECT_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
"""


class Player:
    def __init__(self, engine, url):
        self.engine = engine
        engine.visit(url)
        engine.run(COLLECT_ERRORS)
        engine.run(UNHURRIED)
        self.sees("Battleship")

    def sees(self, *headings):
        return self.engine.find(f"//h1[{' or '.join(f'.={text!r}' for text in headings)}]").text

    def reads(self, text):
        self.engine.find(f"//main//*[contains(text(), {text!r})]")

    def press(self, name):
        self.engine.find(
            f"//*[self::button or self::a][.={name!r} or @aria-label={name!r}]"
        ).click()

    def cell(self, grid, label):
        return self.engine.find(
            f"//*[@aria-label={grid!r}]//*[starts-with(@aria-label, {label!r})]"
        )

    def face(self, rival, rules):
        self.engine.find(f"//label[.={rules!r}]").click()
        self.press("Quick match")
        self.sees("Looking for an opponent")
        rival.send(quickMatch={"rules": rules.lower()})

    def fits(self, *essentials):
        script = f"return ({FIND_FAULTS})(arguments[0])"
        for width, height in WINDOWS:
            self.engine.driver.set_window_rect(width=width, height=height)
            self.engine.until(lambda w=width: self.engine.run("return innerWidth") == w, "a resize")
            assert self.engine.run(script, [[ALWAYS, *essentials], LEGIBLE_PIXELS]) == []


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit])
def engine(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("engine")) as opened:
        yield opened


@pytest.fixture
def coop_size():
    return 7, 7


@pytest.fixture
def ann(engine, daemon):
    yield Player(engine, daemon.url)
    errors = engine.run("return window.errors")
    engine.visit("about:blank")
    assert errors == []


def test_a_duel_from_deployment_to_review(ann, rival):
    ann.face(rival, "Skirmish")
    for row, ship in zip("ACEG", ("Carrier", "Battleship", "Cruiser", "Destroyer"), strict=True):
        ann.cell("Your waters", f"{row}1, water").click()
        ann.cell("Your waters", f"{row}2, {ship}")
    ann.fits(".hint", ".dock-ship", ".tools .button")
    selectable = "return getComputedStyle(document.querySelector('.board')).webkitUserSelect"
    assert ann.engine.run(selectable) == "none"
    rival.play_suggestion()
    ann.press("Deploy")
    rival.wait_until(lambda: not rival.match["duel"]["deploying"])
    ann.cell("Enemy waters", "A1,")
    ann.fits(".caption", ".roster")

    misses = ((row, column) for row in (8, 9) for column in range(10))
    for target in rival.own_squares("abcd"):
        rival.catch_up()
        if rival.to_move:
            rival.fire(*next(misses))
        ann.sees("Your turn")
        ann.cell("Enemy waters", f"{Square(*target).label}, unexplored").click()
        ann.sees("Their turn", "Victory")
    ann.reads("You sank the whole fleet.")
    ann.fits(".result .button")

    ann.press("Review")
    ann.press("Next")
    ann.engine.find("//*[contains(@aria-label, 'the hard bot’s choice')]")
    ann.fits(".playback > *")


def test_gomoku_to_five_in_a_row(ann, rival):
    ann.face(rival, "Gomoku")
    for column in range(5):
        rival.catch_up()
        if rival.to_move:
            stone = {"row": 0, "column": 2 * column}
            rival.send(move={"state": rival.match["state"], "stone": stone})
        ann.sees("Your turn")
        ann.cell("Gomoku board", f"H{column + 1}, empty").click()
        ann.sees("Their turn", "Victory")
    ann.reads("You made five in a row.")
    ann.fits(".result .button")


def test_the_cookie_restores_a_player_and_deletion_hands_over_to_a_new_page(ann, daemon):
    def stored_token():
        return ann.engine.run("return localStorage.getItem('battleship.v1.token')")

    token = ann.engine.until(stored_token, "a token")
    spare = "return fetch('api/device').then((reply) => reply.text())"
    ann.engine.until(lambda: token in ann.engine.run(spare), "the cookie")
    ann.engine.run("localStorage.clear()")
    ann = Player(ann.engine, daemon.url)
    assert ann.engine.until(stored_token, "a token") == token
    ann.press("Your profile")
    ann.press("Delete me")
    ann.press("Delete for good")
    ann.sees("Your player is erased")
    ann.engine.run(COLLECT_ERRORS)
    assert stored_token() is None


def test_coop_to_the_next_game(ann):
    ann.press("Play co-op")
    ann.cell("Shared waters", "G7, unexplored").click()
    ann.cell("Shared waters", "G7, miss")
    ann.fits(".scoreboard p")
    for square in (f"{row}{column}" for row in "AB" for column in range(1, 7)):
        ann.cell("Shared waters", f"{square}, unexplored").click()
        ann.cell("Shared waters", f"{square}, hit")
    ann.reads("You won together")
    ann.fits(".result .button")
    ann.press("Next game")
    ann.cell("Shared waters", "A1, unexplored")
