"""What a player sees of `battleship admin`."""

import re

from playwright.sync_api import expect

from tests.browser.admin import admin
from tests.browser.visitor import MARKUP, face, win_gomoku
from tests.live.tcp_player import TcpPlayer

COUNT_SOCKETS = """
window.sockets = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets += 1; }
};"""


def test_announcements_renames_and_removals_reach_a_match(visit, daemon, rival):
    ann = visit("ann")
    face(ann, rival, "Gomoku")
    win_gomoku(ann, rival)
    rival.send(say={"text": "well played"})
    admin(daemon, "announce", MARKUP)
    expect(ann.news).to_contain_text(f"Announcement: {MARKUP}")
    ann.audit()
    admin(daemon, "rename", "ann", "Anna")
    expect(ann.news).to_contain_text("Your name has been changed to Anna.")
    ann.press("Dismiss")
    expect(ann.news).to_contain_text("Announcement")
    ann.press("Dismiss")
    expect(ann.news).to_be_empty()

    admin(daemon, "remove", "bob", "--yes")
    ann.reads("Removed player resigned.")
    expect(ann.page.locator(".room")).not_to_contain_text("bob")
    ann.press("Back to the lobby")
    expect(ann.field("Your name")).to_have_value("Anna")
    expect(ann.page.get_by_role("list", name="Past matches")).to_contain_text("vs Removed player")
    admin(daemon, "remove", "Anna", "--yes")
    ann.sees("Your player is erased")
    ann.press("Start afresh")
    expect(ann.field("Your name")).to_have_value(re.compile(r"^\w+ \w+$"))


def test_the_kicked_and_the_banned_are_told_why_and_stay_away(visit, daemon):
    def prepare(context):
        context.clock.install()
        context.add_init_script(COUNT_SOCKETS)

    ann = visit("ann", prepare=prepare)
    ann.create_room("Classic")
    admin(daemon, "kick", "ann", "--reason", "Back to work.")
    ann.reads("Back to work.")
    sockets = ann.page.evaluate("sockets")
    ann.page.clock.fast_forward("05:00")
    ann.page.evaluate("dispatchEvent(new Event('online'))")
    assert ann.page.evaluate("sockets") == sockets
    ann.press("Connect again")
    ann.sees("Waiting room")

    admin(daemon, "ban", "ann", "--for", "2h", "--reason", "See me.")
    ann.reads("See me.")
    ann.page.reload()
    ann.sees("Barred from this server")
    ann.reads(re.compile(r"until \w+ \d+, \d{4}, .* See me\."))
    admin(daemon, "unban", "ann")
    ann.press("Connect again")
    ann.link("Your profile").click()
    ann.reads("This device")
    ann.sees("ann")


def test_a_new_game_is_told_and_an_old_season_can_be_read(daemon, visit):
    with TcpPlayer.playing(daemon.ports["listen"], "bob") as bob:
        bob.fire_at([divmod(cell, 6) for cell in range(12)])
    ann = visit("ann")
    ann.choose("Co-op")
    ann.press("Play co-op")
    ann.fire("C1", "Shared waters")
    admin(daemon, "new-game")
    expect(ann.news).to_contain_text("The operator ended your last co-op game, with no winner.")
    ann.finds("Shared waters", "C1", "unexplored")
    ann.fire("C2", "Shared waters")

    admin(daemon, "season", "Spring 26")
    ann.link("Battleship").click()
    ann.reads("Nobody yet.")
    ann.field("Season").select_option("Spring 26")
    leaders = ann.page.get_by_role("table", name="Best players").get_by_role("rowheader")
    expect(leaders).to_have_text(["bob"])
    ann.page.goto(f"{ann.page.url.lower()}).")
    expect(leaders).to_have_text(["bob"])
    expect(leaders).to_be_in_viewport()
    expect(ann.field("Season")).to_have_value("Spring 26")
    ann.audit()
    ann.page.goto(f"{daemon.url}/?season=Winter")
    expect(ann.page.get_by_role("group", name="Ranking")).to_contain_text("Spring 26")
    ann.forgive("status of 404")
