from playwright.sync_api import expect

from tests.browser.visitor import MARKUP, PHONE
from tests.browser.wire import Wire
from tests.live.tcp_player import TcpPlayer

SHARED = "Shared waters"


def test_a_browser_and_a_tcp_client_win_together(daemon, visit):
    ann = visit("ann", **PHONE)
    ann.press("Play co-op")
    ann.cell(SHARED, "C2").tap()
    ann.cell(SHARED, "C1").tap()
    ann.button("Fire at C1").tap()
    ann.finds(SHARED, "C1", "miss")
    ann.finds(SHARED, "C2", "unexplored")

    with TcpPlayer.playing(daemon.ports["listen"], MARKUP) as terminal:
        expect(ann.page.get_by_role("list", name="Playing now")).to_contain_text(MARKUP)
        terminal.fire_at([divmod(cell, 6) for cell in range(11)])
        ann.finds(SHARED, "B5", "hit")
        expect(ann.log("Shots")).to_contain_text(f"{MARKUP} fired at B5: hit")
        ann.reads("1 hit to go")
        ann.page.reload()
        ann.fire("B6", SHARED)
        ann.reads("You won together")
        reply = terminal.fire(2, 2)
        assert reply.responseType == reply.WON
    ann.audit()

    ann.press("Next game")
    ann.finds(SHARED, "B6", "unexplored")
    ann.link("Battleship").click()
    ann.choose("Co-op")
    leaders = ann.page.get_by_role("table", name="Best players").get_by_role("rowheader")
    expect(leaders).to_have_text([MARKUP, "ann"])


def test_a_link_asks_for_a_name_and_a_win_missed_offline_is_told(daemon, visit):
    wire = Wire()
    ann = visit("ann", f"{daemon.url}/coop", prepare=wire.attach)
    ann.press("Join")
    ann.fire("C1", SHARED)
    crew = ann.page.get_by_role("list", name="Playing now").get_by_role("listitem")
    expect(crew).to_have_text(["ann you"])
    wire.ask(rename={"name": "anna"})
    expect(crew).to_have_text(["anna you"])

    wire.cut()
    ann.reads("Reconnecting…")
    with TcpPlayer.playing(daemon.ports["listen"], "bob") as bob:
        bob.fire_at([divmod(cell, 6) for cell in range(12)])
    wire.mend()
    expect(ann.news).to_contain_text("Your co-op crew won while you were away. You got")
    ann.finds(SHARED, "C1", "unexplored")


def test_a_glance_at_the_profile_costs_a_shooter_no_win_and_it_is_in_their_record(daemon, visit):
    ann = visit("ann")
    ann.press("Play co-op")
    ann.fire("A1", SHARED)
    ann.link("Your profile").click()
    ann.reads("No matches yet.")
    with TcpPlayer.playing(daemon.ports["listen"], "bob") as bob:
        bob.fire_at([divmod(cell, 6) for cell in range(1, 12)])
    expect(ann.news).to_contain_text("Your co-op crew has won. You got")
    ann.reads("Co-op 1 win")
    ann.reads("No duels or Gomoku yet.")


def test_shots_that_a_crash_took_back_are_told(visit):
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)
    ann.press("Play co-op")
    for square in ("C1", "C2"):
        ann.fire(square, SHARED)

    def take_back(message):
        if game := message.get("coop"):
            game.update(board=game["board"].replace("oo", "o."), log=game["log"][:1])

    wire.cut()
    wire.edit = take_back
    wire.mend()
    expect(ann.news).to_contain_text("lost 1 shot of the co-op game")
    ann.finds(SHARED, "C2", "unexplored")


def test_a_refusal_to_join_is_told_and_can_be_tried_again(visit):
    wire = Wire()
    ann = visit("ann", prepare=wire.attach)

    def refuse(message):
        if message.pop("coop", None):
            message["error"] = {"code": "too_many_players", "message": "The game is full."}

    wire.edit = refuse
    ann.press("Play co-op")
    ann.reads("The game is full.")
    wire.edit = lambda message: None
    ann.press("Try again")
    ann.sees("All hands")
