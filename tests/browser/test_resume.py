import signal

from playwright.sync_api import expect

from tests.browser.visitor import CONNECTION_FAILED, answer, battle
from tests.live.websocket import resume

BANNER = "Connection lost. Reconnecting…"


def position(visitor):
    visitor.sees("Your turn")
    feeds = [visitor.log(name).text_content() for name in ("Move log", "Chat messages")]
    return visitor.page.url, visitor.labels("Enemy waters"), visitor.labels("Your waters"), feeds


def test_refresh_second_tab_and_history_all_lead_back_to_the_match(visit, daemon, rival):
    ann = visit("ann")
    battle(ann, rival)
    ann.say("still here")
    ann.fire("E5")
    answer(ann, rival)
    before = position(ann)

    ann.page.reload()
    assert position(ann) == before
    expect(ann.focused).to_have_accessible_name("A1, unexplored")
    ann.page.go_back()
    ann.reads("It is your turn in your match.")
    expect(ann.field("Your name")).to_have_value("ann")
    ann.page.go_forward()
    assert position(ann) == before

    first_tab, ann.page = ann.page, ann.context.new_page()
    ann.page.goto(daemon.url)
    assert position(ann) == before
    ann.fire("E6")
    ann.page = first_tab
    ann.sees("Their turn")

    rival.hang_up()
    ann.reads("s to return")
    expect(ann.announced).to_contain_text("bob is away.")


def test_play_goes_on_after_kill_9(visit, daemon, rival):
    ann = visit("ann")
    battle(ann, rival)
    ann.fire("E5")
    answer(ann, rival)
    cat = visit(url=ann.page.url.replace("/room/", "/watch/"))
    cat.sees("ann to move")
    before = position(ann)
    ann.field("Message").fill("half a thou")

    daemon.kill()
    ann.reads(BANNER)
    cat.reads(BANNER)
    ann.cell("Enemy waters", "E6").click()
    expect(ann.alert).to_contain_text("There is no connection to the server.")
    daemon.start()
    returned = resume(daemon.ports["web"], rival)
    expect(ann.page.get_by_text(BANNER)).to_have_count(0)

    assert position(ann) == before
    expect(ann.field("Message")).to_have_value("half a thou")
    ann.fire("E6")
    answer(ann, returned)
    expect(cat.log("Move log")).to_contain_text("ann fired at E6")
    returned.hang_up()
    for visitor in (ann, cat):
        visitor.forgive(CONNECTION_FAILED)


def test_a_socket_that_went_silent_is_replaced(visit, daemon, rival):
    """As a phone finds it on waking: open, with nobody at the other end."""
    ann = visit("ann", prepare=lambda context: context.clock.install())
    battle(ann, rival)
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        ann.page.clock.fast_forward(9000)
        ann.reads(BANNER)
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    expect(ann.page.get_by_text(BANNER)).to_have_count(0)
    ann.fire("A1")
    ann.forgive(CONNECTION_FAILED)


def test_an_open_page_reloads_itself_after_an_upgrade(visit, daemon):
    ann = visit()
    ann.reads("1 online")
    daemon.stop()
    ann.page.route("**/core/api.js", lambda route: route.fulfill(status=404), times=1)
    with ann.page.expect_event("load"):
        daemon.start()
    ann.reads("1 online")
    ann.forgive(CONNECTION_FAILED)
    ann.forgive("status of 404")


def test_a_player_whom_the_server_has_forgotten_is_told_and_starts_afresh(visit):
    ann = visit("ann")
    ann.create_room("Classic")
    ann.page.evaluate("localStorage.setItem('battleship.v1.token', 'long expired')")
    ann.context.clear_cookies()
    ann.page.reload()
    expect(ann.news).to_contain_text("You are starting afresh.")
    ann.press("Join")
    ann.reads("ann is away. The match starts when they are back")
