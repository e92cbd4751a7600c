import csv
import re

from playwright.sync_api import expect

from tests.browser.admin import admin
from tests.browser.tournament import TITLE, confirm, is_told, join, organise
from tests.browser.visitor import MARKUP, NETWORK_HOST, PHONE, face
from tests.live.websocket import player

RIBBON = ".ribbon:visible"


def test_four_newcomers_play_a_round_robin_from_a_link(visit, daemon):
    site = f"{NETWORK_HOST}:{daemon.ports['web']}"
    ann = visit("ann", f"http://{site}")
    ann.press("Organise")
    ann.field("Title").fill(TITLE)
    ann.choose("Gomoku", "None")
    ann.press("Create")
    link = ann.field("Send this link").input_value()
    ann.reads(f"At {site}, enter the room code")
    expect(ann.page.get_by_role("img", name="QR code")).to_be_visible()
    players = {
        "ann": ann,
        "bob": visit("bob", f"{link.lower()})."),
        "cat": visit("cat", f"{link}/?fbclid=abc"),
        "dan": visit("dan", link, **PHONE),
    }
    for each in players.values():
        join(each)
    ann.reads("4 players")
    ann.press("Start")
    confirm(ann, "Start")

    for number in (1, 2, 3):
        losers = []
        for name, each in players.items():
            expect(each.page.locator(".audience")).to_contain_text(f"Round {number}")
            if name == max(each.page.locator(".plate bdi").all_text_contents()):
                losers.append(each)
        for loser in losers:
            loser.press("Resign")
            confirm(loser, "Resign")

    is_told(ann, "You won the tournament!")
    is_told(players["dan"], "ann won. You came 4th of 4.")
    expect(ann.page.locator(".podium bdi")).to_have_text(["ann", "bob", "cat"])
    expect(ann.page.locator("td.total")).to_have_text(["3", "2", "1", "0"])
    expect(ann.page.locator(RIBBON)).to_have_count(0)
    ann.press("Earlier round")
    expect(ann.page.locator(".rounds h2")).to_have_text("Round 2")
    expect(ann.link("Review")).to_have_count(2)
    with ann.page.expect_download() as download:
        ann.link("Standings CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == list(players)


def test_a_player_is_fetched_from_a_match_with_a_bot_and_told_of_the_end(visit, rival):
    code = organise(rival)
    rival.send(tournament={"id": code, "join": {}})
    ann = visit("ann")
    ann.field("Room code").fill(code.lower())
    ann.press("Join")
    ann.sees(TITLE)
    join(ann)
    ann.link("Battleship").click()
    ann.page.reload()
    expect(ann.page.locator(RIBBON)).to_contain_text(f"You are in {TITLE}, which has yet to start.")
    ann.press("Play a bot")
    ann.sees("Place your fleet")

    rival.send(tournament={"id": code, "start": {}})
    expect(ann.news).to_contain_text("has begun, so your match with the bot is called off.")
    ann.sees("Your turn", "Their turn")
    expect(ann.page).to_have_title(re.compile("● (Your turn|bob is here)"))
    ann.link("Battleship").click()
    ann.link(TITLE).click()
    is_told(ann, "You are playing bob.")
    ann.link("Battleship").click()
    rival.send(tournament={"id": code, "cancel": {}})
    expect(ann.news).to_contain_text(f"{TITLE}: This tournament was cancelled.")


def test_a_bye_is_said_plainly_and_a_projector_stays_one(visit, rival, daemon, request):
    code = organise(rival, system="swiss")
    cat = player(daemon.ports["web"], "cat")
    request.addfinalizer(cat.hang_up)
    for client in (rival, cat):
        client.send(tournament={"id": code, "join": {}})
    ann = visit("ann", f"{daemon.url}/tournament/{code}")
    join(ann)
    rival.send(tournament={"id": code, "start": {}})
    is_told(ann, "You have a bye in round 1, worth a point. 1 game still to finish.")
    ann.link("Projector view").click()
    expect(ann.page.locator(".projector")).to_be_visible()
    ann.link("Watch").click()
    expect(ann.page.locator(RIBBON)).to_contain_text(f"You have a bye in round 1 of {TITLE}.")
    ann.press("Stop watching")
    expect(ann.page).to_have_url(f"{daemon.url}/projector/{code}")
    cat.send(resign={})
    expect(ann.page.locator(RIBBON)).to_contain_text("your match", ignore_case=True)
    expect(ann.page).to_have_url(f"{daemon.url}/projector/{code}")


def test_an_organiser_at_a_keyboard_starts_one_and_removes_a_player(visit, rival, daemon):
    ann = visit(url=f"{daemon.url}/tournament/new")
    ann.field("Title").fill(MARKUP)
    ann.choose("Swiss", "5 min")
    ann.audit()
    ann.tab_to(ann.button("Create"))
    ann.type("Enter")
    ann.sees(MARKUP)
    ann.tab_to(ann.button("Start"))
    ann.type("Enter")
    expect(ann.alert).to_contain_text("A tournament needs two players")
    code = ann.page.url[-6:]
    rival.send(tournament={"id": code, "join": {}})
    cat = visit(MARKUP, ann.page.url)
    cat.type("Enter")
    is_told(cat, "You are in.")
    ann.reads("2 players")
    ann.audit()
    ann.press("Start")
    confirm(ann, "Start")

    is_told(cat, "You play bob in round 1.")
    expect(cat.page.get_by_role("timer")).to_have_text(re.compile(r"begins in [45]:\d\d"))
    expect(cat.page).to_have_title("● You play next, in round 1 · Battleship")
    cat.audit()
    cat.link("Battleship").click()
    ann.tab_to(ann.button(f"Remove {MARKUP}"))
    ann.type("Enter", "Tab", "Enter")
    expect(cat.news).to_contain_text("The organiser has removed you.")
    expect(cat.page).to_have_title("Battleship")


def test_a_game_that_ends_at_once_is_unrated_and_still_won_or_lost(visit, rival, daemon):
    code = organise(rival)
    rival.send(tournament={"id": code, "join": {}})
    ann = visit("ann", f"{daemon.url}/tournament/{code}")
    join(ann)
    rival.send(tournament={"id": code, "start": {}})
    ann.press("Resign")
    expect(ann.page.get_by_role("dialog")).to_contain_text("Your opponent wins this match.")
    rival.send(resign={})
    ann.sees("Victory")
    ann.page.goto(f"{daemon.url}/profile")
    expect(ann.page.locator(".outcome")).to_have_text("Won")
    ann.link("Review").click()
    ann.reads("ann won.")
    ann.link(f"Round 1 of {TITLE}").click()
    is_told(ann, "You won the tournament!")
    ann.page.goto(f"{daemon.url}/profile")
    expect(ann.page.get_by_label("Your tournaments")).to_contain_text(f"{TITLE} · you came 1st")
    ann.audit()


def test_the_operator_finishes_one_before_any_game(visit, rival, daemon):
    code = organise(rival, breakSeconds=600)
    rival.send(tournament={"id": code, "join": {}})
    ann = visit("ann", f"{daemon.url}/tournament/{code}")
    join(ann)
    rival.send(tournament={"id": code, "start": {}})
    admin(daemon, "finish-tournament", code.lower())
    is_told(ann, "It has finished with no winner.")
    expect(ann.page.locator(".podium")).to_have_count(0)


def test_an_aborted_match_is_reviewed_as_one(visit, rival):
    ann = visit("ann")
    face(ann, rival, "Gomoku")
    ann.abort()
    ann.link("Review").click()
    ann.reads("Aborted. ann called it off.")


def test_withdrawing_coming_back_and_cancelling(visit, daemon):
    ann = visit(url=f"{daemon.url}/tournament/NOSUCH")
    ann.sees("No tournament to show")
    ann.page.goto(f"{daemon.url}/tournament/new")
    ann.press("Create")
    ann.reads("At this computer’s network address, enter the room code")
    join(ann)
    ann.press("Withdraw")
    ann.reads("0 players")
    join(ann)
    ann.press("Cancel the tournament")
    confirm(ann, "Yes, end it")
    is_told(ann, "This tournament was cancelled.")
    expect(ann.page.locator(".controls .button:visible")).to_have_count(0)
