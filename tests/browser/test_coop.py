from playwright.sync_api import expect

from tests.browser.visitor import MARKUP, PHONE
from tests.live.tcp_player import TcpPlayer

SHARED = "Shared waters"


def test_a_browser_and_a_tcp_client_win_together(chromium, start_daemon, visit, tmp_path):
    boards = tmp_path / "boards"
    boards.mkdir()
    (boards / "two-rows.txt").write_text(f"{'xxxxxx':.<26}\n" * 2 + "." * 26)
    daemon = start_daemon(f"--boards={boards}", data_dir=tmp_path / "coop")
    ann = visit("ann", daemon.url, **PHONE)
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
