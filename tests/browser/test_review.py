from playwright.sync_api import expect

from tests.browser.visitor import PHONE, battle, centre, face, stop_the_clock


def test_a_review_keeps_its_place_and_says_when_no_move_was_made(visit, rival):
    ann = visit("ann", **PHONE)
    face(ann, rival, "Gomoku")
    ann.abort()
    ann.link("Review").click()
    ann.reads("No move was made. ann called it off.")
    expect(ann.page.locator(".to-move")).to_have_count(0)

    ann.link("Back to the lobby").click()
    rival.send(leave={})
    battle(ann, rival)
    ann.fire("A1")
    rival.send(resign={})
    ann.link("Review").click()
    ann.press("Last")
    position = ann.heading.text_content()
    assert position.startswith("Move")
    ann.page.reload()
    ann.sees(position)
    ann.page.get_by_role("slider").press("Home")
    ann.page.reload()
    ann.sees("Start")


def test_a_second_tap_on_review_does_not_move_the_slider(visit, rival):
    ann = visit("ann", prepare=stop_the_clock, **PHONE)
    battle(ann, rival)
    ann.fire("A1")
    rival.send(resign={})
    ann.link("Review").click()
    slider = ann.page.get_by_role("slider")
    spot = centre(slider)
    spot["x"] += slider.bounding_box()["width"] / 4
    ann.page.touchscreen.tap(**spot)
    expect(slider).to_have_value("0")
    ann.page.clock.run_for(1000)
    ann.page.touchscreen.tap(**spot)
    expect(slider).not_to_have_value("0")
