"""One player on several devices."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.admin import admin
from tests.browser.visitor import MARKUP, PHONE, face, win_gomoku
from tests.browser.wire import Wire
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import player

DRAWN_NAME = re.compile(r"^\w+ \w+$")
ANDROID = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"


def test_a_link_adds_a_device_once_and_a_revoked_one_is_told(visit, daemon):
    ann = visit(MARKUP)
    ann.field("Your name").press("Tab")
    ann.tab_to(ann.link("Your profile"))
    ann.type("Enter")
    ann.sees(MARKUP)
    ann.tab_to(ann.button("Add a device"))
    ann.type("Enter")
    link = ann.page.get_by_label("good once for 10 minutes").input_value()
    ann.audit()

    asked = []
    phone = visit(
        url=link,
        prepare=lambda context: context.on("request", lambda sent: asked.append(sent.url)),
        user_agent=ANDROID,
        **PHONE,
    )
    phone.sees(f"Play as {MARKUP}?")
    assert phone.page.url == f"{daemon.url}/link"
    assert not any(link[-4:] in url for url in asked)
    phone.press("That’s me")
    phone.sees(MARKUP)
    expect(ann.alert).to_have_text("Firefox on Android now plays as you.")
    expect(ann.page.get_by_role("dialog")).to_have_count(0)
    ann.audit()

    # Pasted into the tab that shows this screen, a link loads nothing anew.
    phone.link("Use a code").click()
    phone.page.goto(link)
    phone.reads("A link works once")
    assert phone.page.url == f"{daemon.url}/link"

    ann.press("Sign out Firefox on Android")
    ann.press("Sign out")
    phone.sees("This device is signed out")
    phone.audit()
    expect(devices_of(ann)).to_have_count(1)
    phone.press("Start afresh")
    expect(phone.field("Your name")).to_have_value(DRAWN_NAME)
    phone.reads("2 online")


def test_a_recovery_code_replaces_a_record_only_after_asking(visit, daemon, rival):
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)
    ann.link("Your profile").click()
    ann.press("Make a code")
    with ann.page.expect_download() as download:
        ann.link("Save as a file").click()
    code = Path(download.value.path()).read_text().splitlines()[1]
    ann.reads(code)
    ann.audit()
    ann.press("Close")
    ann.reads("You made one on")
    wire.cut()

    cat = visit("cat")
    face(cat, rival, "Gomoku")
    cat.abort()
    other_tab = cat.context.new_page()
    other_tab.goto(f"{daemon.url}/profile")
    expect(other_tab.locator("h1")).to_have_text("cat")
    cat.page.goto(f"{daemon.url}/link")
    cat.field("Code").fill("2222-2222-2222")
    cat.press("Continue")
    expect(cat.alert).to_contain_text("That code is wrong")
    cat.field("Code").fill(code[:-1])
    cat.press("Continue")
    expect(cat.alert).to_contain_text("That recovery code is mistyped")
    cat.audit()
    cat.field("Code").fill(f" {code.lower().replace('-', ' ')} ")
    cat.type("Enter")
    cat.reads("This device has its own record, as cat. No other device or recovery code holds it")
    cat.page.reload()
    cat.press("Replace it")
    cat.sees("ann")
    cat.reads("No matches yet.")
    expect(other_tab.get_by_label("Your name")).to_have_value("ann")
    other_tab.close()

    cat.press("Delete me")
    cat.press("Delete for good")
    cat.sees("Your player is erased")
    expect(cat.alert).to_be_empty()
    wire.mend()
    expect(ann.news).to_contain_text("You are starting afresh.")
    expect(ann.field("Your name")).to_have_value(DRAWN_NAME)


def make_code(visitor):
    """Gives the recovery code that the page shows, once the server has it."""
    visitor.press("Make a code")
    visitor.reads("It is shown only this once")
    code = visitor.page.locator(".secret").text_content()
    visitor.press("Close")
    return code


def use_code(visitor, code, answer="That’s me"):
    visitor.field("Code").fill(code)
    visitor.press("Continue")
    visitor.press(answer)
    expect(visitor.news).to_contain_text("This device now plays as")


def devices_of(visitor):
    return visitor.page.get_by_role("list", name="Devices").get_by_role("listitem")


def stored(visitor):
    return json.dumps(visitor.page.evaluate("[{...localStorage}, {...sessionStorage}]"))


def test_three_pupils_use_one_browser_in_turn(visit, daemon, rival):
    # Cleo has a player already, on her phone.
    phone = visit("Cleo")
    phone.link("Your profile").click()
    cleos_code = make_code(phone)

    pc = visit("Maya")
    pc.page.get_by_role("switch", name="Dark theme").click()
    face(pc, rival, "Gomoku")
    win_gomoku(pc, rival)
    pc.press("Back to the lobby")
    pc.press("Play co-op")
    pc.fire("A1", "Shared waters")
    second_tab = pc.context.new_page()
    second_tab.goto(f"{daemon.url}/profile")
    admin(daemon, "rename", "Maya", "Maya M")
    pc.reads("Your name has been changed to Maya M.")
    # Loading another address leaves the number of her co-op game in storage.
    pc.page.goto(f"{daemon.url}/profile")
    pc.press("Sign out this device")
    pc.reads("Save a recovery code first")
    pc.page.get_by_role("dialog").get_by_role("button", name="Make a code").click()
    pc.reads("It is shown only this once")
    mayas_code = pc.page.locator(".secret").text_content()
    pc.press("Close")
    pc.press("Sign out")
    pc.sees("This device is signed out")
    expect(second_tab.locator("h1")).to_have_text("This device is signed out")
    expect(second_tab.locator("body")).not_to_contain_text("Maya")
    second_tab.close()
    expect(pc.alert).to_be_empty()
    assert stored(pc) == '[{"battleship.v1.theme": "dark"}, {"battleship.v1.code": ""}]'
    with TcpPlayer.playing(daemon.ports["listen"], "crew") as crew:
        crew.fire_at([divmod(cell, 6) for cell in range(1, 12)])

    pc.press("Start afresh")
    expect(pc.field("Your name")).to_have_value(DRAWN_NAME)
    expect(pc.page.get_by_role("radio", name="Gomoku").first).not_to_be_checked()
    pc.field("Your name").fill("Ben")
    pc.press("Play co-op")
    pc.fire("C1", "Shared waters")
    expect(pc.news).to_be_empty()
    pc.link("Your profile").click()
    pc.reads("No matches yet")
    bens_code = make_code(pc)

    # Ben forgets to sign out.
    pc.link("Use a code").click()
    use_code(pc, cleos_code)
    pc.sees("Cleo")
    expect(devices_of(phone)).to_have_count(2)
    assert "Ben" not in stored(pc)
    pc.link("Use a code").click()
    use_code(pc, mayas_code)
    pc.sees("Maya M")
    expect(pc.page.get_by_role("list", name="Past matches")).to_contain_text("Won")
    expect(pc.news).not_to_contain_text("Cleo")
    expect(devices_of(pc)).to_have_count(1)
    expect(devices_of(phone)).to_have_count(1)
    pc.link("Use a code").click()
    use_code(pc, bens_code, "Replace it")
    pc.sees("Ben")
    pc.reads("No matches yet")


def test_a_player_outlasts_the_loss_of_storage_but_not_a_sign_out(visit, daemon):
    ann = visit("ann")
    ann.link("Your profile").click()
    ann.sees("ann")
    make_code(ann)
    ann.page.evaluate("localStorage.clear()")
    # A server that cannot be asked must not be taken for one that has no cookie.
    ann.page.route("**/api/device", lambda route: route.fulfill(status=429), times=1)
    ann.page.reload()
    ann.sees("ann")
    expect(ann.news).to_be_empty()
    assert ann.page.evaluate("document.cookie") == ""
    ann.press("Sign out this device")
    ann.press("Sign out")
    ann.sees("This device is signed out")
    ann.page.reload()
    expect(ann.field("Your name")).to_have_value(DRAWN_NAME)
    expect(ann.news).to_be_empty()
    ann.forgive("status of 429")


def test_what_the_last_release_stored_still_signs_its_player_in(visit, daemon, rival):
    items = {"token": rival.token, "name": "bob", "introduced": "yes", "rules": "gomoku"}
    storage = [{"name": f"battleship.v1.{key}", "value": value} for key, value in items.items()]
    bob = visit(storage_state={"origins": [{"origin": daemon.url, "localStorage": storage}]})
    expect(bob.page.get_by_role("radio", name="Gomoku").first).to_be_checked()
    bob.link("Your profile").click()
    bob.reads("This device")
    bob.sees("bob")


def test_a_recovery_code_is_shown_before_the_last_one_ends(visit, daemon, rival):
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)
    ann.link("Your profile").click()
    ann.reads("You have none yet")
    # As if from another device.
    wire.ask(newRecoveryCode={})
    ann.reads("You made one on")

    ann.press("Make a code")
    ann.reads("The code that you saved before will stop working.")
    wire.stall()
    ann.press("Replace it")
    code = ann.page.locator(".secret").text_content()
    wire.cut()
    ann.reads("Keep the old one too.")
    assert rival.refusal(peekCode={"code": code}) == "unknown_code"
    wire.mend()
    ann.reads("It is shown only this once")
    rival.send(peekCode={"code": code})
    assert rival.latest("codeOwner")["name"] == "ann"


def test_a_code_that_fails_in_mid_match_costs_nothing(visit, daemon, rival):
    owner = player(daemon.ports["web"], "cat")
    owner.send(linkDevice={"page": daemon.url})
    ann = visit("ann")
    face(ann, rival, "Gomoku")
    turn = ann.sees("Your turn", "Their turn")
    ann.page.goto(owner.latest("deviceLink")["url"])
    ann.reads("ann is in a match")
    owner.send(linkDevice={"page": daemon.url})
    ann.context.set_offline(True)
    ann.press("Replace it")
    ann.reads("There is no connection to the server.")
    ann.context.set_offline(False)
    ann.press("Try again")
    ann.reads("no longer good")
    # The page signs in again as ann, which clears every toast, and the reason must outlast that.
    expect(ann.button("Try now")).to_have_count(0)
    expect(ann.page.get_by_role("main")).to_contain_text("no longer good")
    ann.link("Return").click()
    ann.sees(turn)
    ann.forgive("ERR_INTERNET_DISCONNECTED")
    owner.hang_up()
