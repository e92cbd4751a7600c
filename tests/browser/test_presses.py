"""The page's clock stands still, so a second press comes exactly as soon as the test says."""

from playwright.sync_api import expect

from tests.browser.visitor import PHONE, centre, stop_the_clock
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import player

ECHO_MS = 250
PAUSE_MS = 1000
CLOSED_ROW_MS = 5000
COUNT_CLICKS = "window.clicks = 0; document.addEventListener('click', () => (clicks += 1))"


def hasty(visit, *arguments, **device):
    def prepare(context):
        stop_the_clock(context)
        context.add_init_script(COUNT_CLICKS)

    return visit(*arguments, prepare=prepare, hasty=True, **device)


def twice(visitor, control, wait_for_effect, key=None):
    """Presses again when the first press has taken effect, and checks that only one got through."""
    page = visitor.page
    control.scroll_into_view_if_needed()
    page.evaluate("document.fonts.ready")
    spot = centre(control)
    if key:
        control.focus()
    press = (lambda: visitor.type(key)) if key else (lambda: page.touchscreen.tap(**spot))
    page.clock.run_for(PAUSE_MS)
    before = page.evaluate("clicks")
    press()
    wait_for_effect()
    page.clock.run_for(ECHO_MS)
    press()
    assert page.evaluate("clicks") == before + 1


def test_a_double_press_acts_once(visit, rival):
    ann = hasty(visit, "ann", **PHONE)
    ann.choose("Classic")
    twice(ann, ann.button("Quick match"), lambda: ann.sees("Looking for an opponent"))
    twice(ann, ann.button("Cancel"), lambda: ann.sees("Battleship"))
    twice(ann, ann.button("Create room"), lambda: ann.sees("Waiting room"))
    twice(ann, ann.button("Ready"), lambda: ann.reads("You · ready"))
    rival.send(joinRoom={"code": ann.page.url[-6:]})
    rival.send(ready={})
    rival.play_suggestion()

    twice(ann, ann.button("Shuffle"), lambda: ann.reads("Shuffled."))
    twice(ann, ann.button("Deploy"), lambda: ann.sees("Your turn", "Their turn"), key="Enter")
    assert set(ann.labels("Enemy waters").values()) == {"unexplored"}

    ann.page.clock.run_for(PAUSE_MS)
    rival.send(resign={})
    ann.sees("Victory")
    ann.button("Back to the lobby").tap()
    twice(ann, ann.button("Rematch"), lambda: ann.reads("Waiting for bob to accept."))
    expect(ann.button("Rematch")).to_have_attribute("aria-pressed", "true")


def test_a_double_tap_across_a_grid_line_acts_once(visit):
    ann = hasty(visit, "ann", **PHONE)
    ann.choose("Russian")
    ann.page.clock.run_for(PAUSE_MS)
    ann.press("Play a bot")
    box = ann.cell("Your waters", "A1").bounding_box()
    line = box["y"] + box["height"]
    ann.page.clock.run_for(PAUSE_MS)
    before = ann.page.evaluate("clicks")
    for y in (line - 3, line + 3):
        ann.page.touchscreen.tap(box["x"] + box["width"] / 2, y)
        ann.page.clock.run_for(150)
    assert ann.page.evaluate("clicks") == before + 1


def test_a_room_that_goes_leaves_no_other_under_the_finger(visit, daemon, rival):
    ann = hasty(visit, "ann", has_touch=True)
    rooms = ann.page.get_by_role("list", name="Public rooms").get_by_role("listitem")
    rival.send(createRoom={"rules": "classic"})
    expect(rooms).to_have_count(1)
    cat = player(daemon.ports["web"], "cat")
    cat.send(createRoom={"rules": "classic"})
    expect(rooms).to_have_count(2)
    rooms.last.scroll_into_view_if_needed()
    spot = centre(rooms.first.get_by_role("button"))
    rival.send(leave={})
    ann.reads("Gone")
    ann.page.clock.run_for(PAUSE_MS)
    ann.page.touchscreen.tap(**spot)

    # The gap closes in the end, and a press that was already on its way is then dropped.
    ann.page.clock.run_for(CLOSED_ROW_MS - PAUSE_MS)
    expect(rooms).to_have_count(1)
    before = ann.page.evaluate("clicks")
    ann.page.touchscreen.tap(**spot)
    assert (ann.page.evaluate("clicks"), ann.page.url) == (before, f"{daemon.url}/")
    ann.page.clock.run_for(PAUSE_MS)
    ann.page.touchscreen.tap(**spot)
    ann.reads("cat is here")
    cat.hang_up()


def test_quick_shots_all_land_but_not_on_a_win_that_has_just_come(daemon, visit):
    ann = hasty(visit, "ann", has_touch=True)
    ann.press("Play co-op")
    expect(ann.grid("Shared waters")).to_be_visible()
    ann.page.clock.run_for(PAUSE_MS)
    for square in ("C1", "C2"):
        ann.fire(square, "Shared waters")

    ann.page.clock.run_for(PAUSE_MS)
    with TcpPlayer.playing(daemon.ports["listen"], "bob") as bob:
        bob.fire_at([divmod(cell, 6) for cell in range(12)])
    ann.reads("You won together")
    before = ann.page.evaluate("clicks")
    ann.press("Next game")
    assert ann.page.evaluate("clicks") == before
    twice(ann, ann.button("Next game"), lambda: ann.reads("12 hits to go"))
