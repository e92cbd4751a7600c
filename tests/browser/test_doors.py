"""Getting into a room, and staying there."""

from playwright.sync_api import expect

from tests.browser.visitor import face
from tests.browser.wire import Wire
from tests.live.websocket import player

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
"""


def test_a_code_is_found_in_links_as_chat_apps_mangle_them(visit, daemon, rival):
    rival.send(createRoom={"rules": "classic"})
    code, rooms = rival.code, f"{daemon.url}/room"
    ann = visit("ann")
    ann.field("Room code").fill(f"Join me: {rooms}/{code}?fbclid=abc now")
    ann.field("Room code").press("Enter")
    ann.sees("Waiting room")
    for mangled in (f"{code}).", f"{code[:3]}-{code[3:]}%E2%80%9D".lower()):
        ann.page.goto(f"{rooms}/{mangled}")
        ann.sees("Waiting room")
        assert ann.page.url == f"{rooms}/{code}"


def test_every_kind_of_link_is_forgiven_and_a_dead_one_leads_home(visit, daemon, rival):
    rival.send(playBot={"rules": "gomoku"})
    rival.send(resign={})
    review = f"review/{rival.match['id']}"
    ann = visit(url=f"{daemon.url}/room/222222")
    ann.sees("No way in")
    ann.link("Back to the lobby").click()
    expect(ann.field("Room password")).to_have_attribute("autocapitalize", "none")
    ann.field("Room code").fill(f"(see {daemon.url}/{review}_)")
    ann.type("Enter")
    ann.reads("Link to this review")
    for typed, meant, text in (
        (f"{review}).", review, "Link to this review"),
        (f"Review/'%{ord(review[7]):X}{review[8:]}", review, "Link to this review"),
        ("profile%E2%80%9D,", "profile", "Recovery code"),
        ("room/", "", "Set sail"),
        ("no/such/page", "no/such/page", "Back to the lobby"),
    ):
        ann.page.goto(f"{daemon.url}/{typed}")
        ann.reads(text)
        assert ann.page.url == f"{daemon.url}/{meant}"
    ann.forgive("status of 404")


def test_the_host_removes_a_guest_for_good(visit):
    ann = visit("ann")
    bob = visit("bob", ann.create_room("Classic"))
    bob.press("Join")
    bob.sees("Waiting room")
    expect(bob.button("Remove")).to_have_count(0)
    ann.press("Remove")
    ann.page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    ann.reads("Free seat")
    bob.reads("The host has removed you")
    bob.page.reload()
    bob.sees("No way in")


def test_a_password_is_asked_once_outlasts_a_reconnect_and_costs_no_match(visit, daemon, rival):
    host, guest = (player(daemon.ports["web"], name) for name in ("cat", "dan"))
    host.send(createRoom={"rules": "gomoku", "password": "open sesame"})
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)
    face(ann, rival, "Gomoku")
    ann.sees("Your turn", "Their turn")
    ann.page.goto(f"{daemon.url}/room/{host.code}")
    ann.field("Password").fill("open ses")
    wire.cut()
    ann.press("Join")
    expect(ann.alert).to_contain_text("no connection")
    wire.mend()
    expect(ann.announced).to_contain_text("Connected again.")
    assert ann.alert.text_content() == ""
    expect(ann.field("Password")).to_have_value("open ses")

    ann.field("Password").fill("open sesame")
    ann.press("Join")
    ann.sees("One room at a time")
    rival.catch_up()
    assert "result" not in rival.match
    guest.send(joinRoom={"code": host.code, "password": "open sesame"})
    ann.press("Give up that seat")
    ann.press("Leave it")
    ann.press("Watch")
    ann.sees("cat to move", "dan to move")
    for client in (host, guest):
        client.hang_up()


def test_with_storage_blocked_a_refresh_keeps_the_seat(visit, rival):
    ann = visit("ann", prepare=lambda context: context.add_init_script(BLOCK_STORAGE))
    expect(ann.news).to_contain_text("closing this tab loses your seat")
    face(ann, rival, "Gomoku")
    turn = ann.sees("Your turn", "Their turn")
    ann.page.reload()
    ann.sees(turn)
    ann.page.go_back()
    ann.sees("Battleship")
    ann.page.reload()
    ann.sees(turn)
