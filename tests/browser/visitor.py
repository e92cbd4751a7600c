"""A person at a browser, who finds things by their roles and accessible names."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE_MS = 30_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# Leads to loopback, but the page takes it for an address that other devices can reach.
NETWORK_HOST = "battleship.test"
MOST_TAB_STOPS = 60
MARKUP = "<b>A&B</b>"
# Chromium reports each failed attempt to connect by itself, and no page can prevent that.
CONNECTION_FAILED = re.compile(r"WebSocket connection to .* failed|net::ERR_CONNECTION")
# The page drops a press that comes too soon to be meant. This makes each seem a second later.
UNHURRIED = """{
  let delay = 0;
  function get() {
    return (this.stamp ??= performance.now() + (delay += 1000));
  }
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get });
}"""
FIND_VIOLATIONS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.flatMap(({ nodes }) => nodes.map((node) => node.html + node.failureSummary));
}"""


class Visitor:
    def __init__(
        self, browser, url, name=None, prepare=lambda context: None, hasty=False, **device
    ):
        self.context = browser.new_context(**{"reduced_motion": "reduce", **DESKTOP, **device})
        self.context.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.context.on("weberror", lambda error: self.errors.append(error.error.stack))
        self.context.on("console", self._hear_console)
        prepare(self.context)
        if not hasty:
            self.context.add_init_script(UNHURRIED)
        self.page = self.context.new_page()
        self.page.goto(url)
        if name:
            self.field("Your name").fill(name)

    def _hear_console(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def forgive(self, pattern):
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def log(self, name):
        return self.page.get_by_role("log", name=name)

    def grid(self, name):
        # A query by role would work out the accessible name of every square.
        return self.page.locator(f"[role=grid][aria-label='{name}']")

    def cell(self, grid, square):
        return self.grid(grid).locator(f"[aria-label^='{square},']")

    def labels(self, grid):
        """What a screen reader would say of each square, by the square's name."""
        cells = self.grid(grid).locator("[role=gridcell]")
        expect(cells.first).to_be_attached()
        labels = cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
        return dict(label.split(", ", 1) for label in labels)

    def finds(self, grid, square, says):
        expect(self.cell(grid, square)).to_have_attribute("aria-label", f"{square}, {says}")

    @property
    def focused(self):
        return self.page.locator(":focus")

    @property
    def heading(self):
        return self.page.locator("h1")

    @property
    def alert(self):
        return self.page.get_by_role("alert")

    @property
    def news(self):
        return self.page.get_by_role("status", name="News")

    @property
    def announced(self):
        return self.page.locator("#announcer")

    def sees(self, *headings):
        """Wait for one of these headings, and give it."""
        expect(self.heading).to_have_text(re.compile(f"^({'|'.join(map(re.escape, headings))})$"))
        return self.heading.text_content()

    def reads(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def press(self, name):
        self.button(name).click()

    def choose(self, *options):
        for option in options:
            self.page.get_by_role("radio", name=option).first.check()

    def say(self, text):
        self.field("Message").fill(text)
        self.field("Message").press("Enter")

    def create_room(self, rules):
        """Gives the link to send."""
        self.choose(rules)
        self.press("Create room")
        return self.page.get_by_label("Send this link").input_value()

    def deploy(self):
        self.press("Shuffle")
        self.press("Deploy")
        expect(self.grid("Enemy waters")).to_be_visible()

    def ship_squares(self):
        harmless = ("water", "iceberg")
        labels = self.labels("Your waters")
        return [square for square, says in labels.items() if not says.startswith(harmless)]

    def fire(self, square, grid="Enemy waters"):
        self.cell(grid, square).click()
        expect(self.cell(grid, square)).not_to_have_attribute("aria-label", f"{square}, unexplored")

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab_to(self, target):
        for _ in range(MOST_TAB_STOPS):
            if target.evaluate("target => target.contains(document.activeElement)"):
                return
            self.type("Tab")
        raise AssertionError(f"Tab never reaches {target}.")

    def resign(self):
        self.press("Resign")
        self.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
        self.sees("Defeat")

    def abort(self):
        self.press("Abort")
        self.page.get_by_role("dialog").get_by_role("button", name="Abort").click()
        self.sees("Aborted")

    def resize(self, width, height):
        """Returns once the page has heard of its new size, which is in the next frame."""
        self.page.set_viewport_size({"width": width, "height": height})
        # A fake clock replaces requestAnimationFrame, but an observer waits for a real frame.
        self.page.evaluate("""new Promise((done) => {
          const observer = new ResizeObserver(() => done(observer.disconnect()));
          observer.observe(document.documentElement);
        })""")

    def audit(self):
        """Wide and light, then narrow and dark: passes axe-core, fits, and parsed no markup."""
        size = self.page.viewport_size
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        for theme, device in (("light", DESKTOP), ("dark", PHONE)):
            self.page.emulate_media(color_scheme=theme)
            self.resize(**device["viewport"])
            assert self.page.evaluate(FIND_VIOLATIONS) == []
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= device["viewport"]["width"]
        assert self.page.locator("b", has_text=re.compile("^A&B$")).count() == 0
        self.resize(**size)


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def stop_the_clock(context):
    """A visitor's `prepare`: the page's timers run only when the test moves its clock."""
    context.clock.pause_at("2100-01-01")


def in_turn_order(one, other):
    other.sees("Your turn", "Their turn")
    return (one, other) if one.sees("Your turn", "Their turn") == "Your turn" else (other, one)


def face(visitor, rival, rules):
    """Pair a visitor on the home screen with the `rival` fixture."""
    visitor.choose(rules)
    visitor.press("Quick match")
    visitor.sees("Looking for an opponent")
    rival.send(quickMatch={"rules": rules.lower()})


def win_gomoku(visitor, rival):
    """A stone each, which is enough for a rating, and then the rival resigns."""
    mine_first = visitor.sees("Your turn", "Their turn") == "Your turn"
    for mine in (mine_first, not mine_first):
        if mine:
            visitor.sees("Your turn")
            visitor.cell("Gomoku board", "H8").press("Enter")
            visitor.finds("Gomoku board", "H8", "black" if mine_first else "white")
        else:
            rival.catch_up()
            rival.send(move={"state": rival.match["state"], "stone": {"row": 0, "column": 0}})
    rival.send(resign={})
    visitor.sees("Victory")


def battle(visitor, rival, rules="Classic"):
    """The same, and on to the visitor's first turn."""
    face(visitor, rival, rules)
    rival.play_suggestion()
    visitor.deploy()
    if visitor.sees("Your turn", "Their turn") == "Their turn":
        answer(visitor, rival)


def answer(visitor, rival):
    """The rival misses, and it is the visitor's turn again."""
    visitor.sees("Their turn")
    water = [square for square, says in visitor.labels("Your waters").items() if says == "water"]
    rival.catch_up()
    rival.fire(ord(water[0][0]) - ord("A"), int(water[0][1:]) - 1)
    visitor.sees("Your turn")
