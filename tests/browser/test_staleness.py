"""An open page stops showing, and stops asking about, what is no longer so."""

from playwright.sync_api import expect

from tests.browser.admin import admin
from tests.browser.visitor import face, win_gomoku
from tests.browser.wire import Wire
from tests.live.tcp_player import TcpPlayer


def tab(visitor, url, text):
    page = visitor.context.new_page()
    page.goto(url)
    expect(page.get_by_text(text).first).to_be_visible()
    return page


def test_open_pages_follow_a_rename_a_deletion_and_a_seasons_end(visit, daemon, rival):
    ann = visit("ann")
    face(ann, rival, "Gomoku")
    win_gomoku(ann, rival)
    cat = visit(url=f"{daemon.url}/watch/{rival.code}")
    expect(cat.log("Move log")).to_contain_text("bob")
    review = tab(ann, f"{daemon.url}/review/{rival.match['id']}#1", "Move 1 of 2")
    profile = tab(ann, f"{daemon.url}/profile", "vs bob")
    ann.link("Battleship").click()
    ann.reads("vs bob")
    bodies = [page.locator("main") for page in (ann.page, cat.page, review, profile)]

    admin(daemon, "rename", "bob", "robert")
    for body in bodies:
        expect(body).to_contain_text("robert")
        expect(body).not_to_contain_text("bob")
    expect(review.locator("h1")).to_have_text("Move 1 of 2")
    rival.post(deleteMe={})
    for body in bodies:
        expect(body).not_to_contain_text("robert")

    expect(profile.locator("main")).to_contain_text("1 rated match")
    admin(daemon, "season", "Spring")
    expect(ann.news).to_contain_text("Season ended: Spring.")
    expect(profile.locator("main")).not_to_contain_text("1 rated match")


def test_the_coop_victory_follows_a_rename(visit, daemon):
    ann = visit("ann")
    ann.press("Play co-op")
    ann.fire("C1", "Shared waters")
    with TcpPlayer.playing(daemon.ports["listen"], "bob") as bob:
        bob.fire_at([divmod(cell, 6) for cell in range(12)])
    ann.reads("You won together")
    admin(daemon, "rename", "bob", "robert")
    expect(ann.log("Shots")).to_contain_text("robert")
    expect(ann.page.locator("main")).not_to_contain_text("bob")
    ann.reads("You won together")


def test_a_question_closes_when_its_subject_changes_and_a_line_is_said_once(visit, rival):
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)
    link = ann.create_room("Gomoku")
    ann.link("Battleship").click()
    ann.press("Play a bot")
    ann.reads("Leave your room?")
    rival.send(joinRoom={"code": link[-6:]})
    expect(ann.page.get_by_role("dialog")).to_have_count(0)
    ann.link("Return").click()
    ann.sees("Your turn", "Their turn")

    # The server hears the first line but the page hears no answer. It never hears the second.
    for text, lose, left_in_box in (("good  luck", wire.deafen, ""), ("lost", wire.stall, "lost")):
        lose()
        ann.say(text)
        while text not in str(wire.sent):
            ann.page.evaluate("0")
        rival.wait_until(lambda: rival.room["chat"])
        wire.cut()
        expect(ann.field("Message")).to_have_value(text)
        wire.mend()
        expect(ann.page.get_by_text("Reconnecting…")).to_have_count(0)
        expect(ann.log("Chat messages").get_by_role("listitem")).to_have_text(["ann good luck"])
        expect(ann.field("Message")).to_have_value(left_in_box)
