from tests.browser.visitor import PHONE
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import get_json


def test_delete_me_says_what_goes_and_what_stays_of_the_coop_game(daemon, visit):
    with TcpPlayer.playing(daemon.ports["listen"], "Maya") as classmate:
        classmate.win()
    for name, warning in (
        ("Maya", "keep the name Maya, since somebody else may have played under it too"),
        ("Quimby", "So are your co-op wins and shots as Quimby."),
    ):
        visitor = visit(name, **PHONE)
        visitor.press("Play co-op")
        visitor.reads("hits to go")
        visitor.page.goto(f"{daemon.url}/profile")
        visitor.press("Delete me")
        visitor.reads(warning)
        visitor.press("Delete for good")
        visitor.sees("Your player is erased")
    entries = get_json(f"{daemon.url}/api/leaderboards/coop")["entries"]
    assert [(each["name"], each["wins"]) for each in entries] == [("Maya", 1)]
