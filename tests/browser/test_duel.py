import re

from playwright.sync_api import expect

from battle.rules.squares import Square
from tests.browser.visitor import MARKUP, PHONE, answer, battle, face, in_turn_order, stop_the_clock


def test_two_friends_play_from_a_link_to_the_rematch_while_a_third_watches(visit):
    ann = visit(MARKUP)
    bob = visit("bob", ann.create_room("Skirmish"), **PHONE)
    bob.press("Join")
    ann.say(MARKUP)
    expect(bob.log("Chat messages")).to_contain_text(f"{MARKUP} {MARKUP}")
    ann.press("Ready")
    bob.reads(f"{MARKUP} is ready")
    bob.audit()
    bob.press("Ready")
    bob.sees("Place your fleet")
    expect(bob.page.locator(".plate", has_text=MARKUP)).to_be_visible()
    ann.deploy()
    ann.sees("Enemy deploying")
    bob.deploy()

    cat = visit("cat")
    cat.reads(f"{MARKUP} provisional rating 1500? vs bob")
    cat.press("Watch")
    assert set(cat.labels("bob’s waters").values()) == {"unexplored"}
    expect(cat.field("Message")).to_have_count(0)

    winner, loser = in_turn_order(ann, bob)
    expect(winner.page).to_have_title(re.compile("Your turn"))
    expect(loser.page).not_to_have_title(re.compile("Your turn"))
    *targets, last = loser.ship_squares()
    winners_ships = winner.ship_squares()
    water = [square for square in loser.labels("Enemy waters") if square not in winners_ships]
    for hit, miss in zip(targets, water, strict=False):
        winner.sees("Your turn")
        winner.fire(hit)
        loser.sees("Your turn")
        loser.fire(miss)
    winner.sees("Your turn")
    expect(cat.log("Move log")).to_contain_text(f"fired at {targets[0]}: hit")
    bob.audit()
    cat.audit()
    winner.fire(last)

    winner.sees("Victory")
    loser.sees("Defeat")
    cat.sees(f"{MARKUP if winner is ann else 'bob'} won")
    winner.reads("You sank the whole fleet.")
    winner.reads("1 win · 0 losses · 4 sunk · 3,100 points")
    expect(loser.page.get_by_role("row", name="Ships lost")).to_have_text("Ships lost4 of 40 of 4")
    revealed = loser.labels("Enemy waters")
    assert {revealed[square] for square in winners_ships}.isdisjoint({"unexplored", "miss"})
    winner.audit()

    winner.link("Review").click()
    loser.press("Rematch")
    winner.reads("wants a rematch")
    winner.link("Return").click()
    expect(winner.page.get_by_label("Result")).to_contain_text("wants a rematch")
    winner.press("Rematch")
    cat.sees("Fleets deploying")
    ann.deploy()
    bob.deploy()
    assert in_turn_order(ann, bob) == (loser, winner)
    expect(bob.log("Chat messages")).to_contain_text(MARKUP)

    cat.press("Stop watching")
    expect(cat.page.get_by_role("table", name="Best players")).to_contain_text(MARKUP)
    cat.audit()


def test_an_update_keeps_the_focus_and_a_half_typed_message(visit, rival):
    ann = visit("ann")
    rival.send(joinRoom={"code": ann.create_room("Classic")[-6:]})
    ann.press("Ready")
    ann.field("Message").press_sequentially("good lu")
    rival.send(say={"text": "hello"})
    rival.send(ready={})
    ann.sees("Place your fleet")
    rival.send(resign={})
    ann.sees("Victory")
    ann.type("c", "k", "Enter")
    expect(ann.log("Chat messages")).to_contain_text("ann good luck")
    expect(ann.announced).to_contain_text("bob says: hello")

    ann.press("Mute")
    expect(ann.button("Mute")).to_have_attribute("aria-pressed", "true")
    rival.send(say={"text": "gloating"})
    rival.send(leave={})
    ann.reads("bob has left.")
    expect(ann.log("Chat messages")).not_to_contain_text("gloating")


def test_a_mute_holds_when_the_guest_who_set_it_leaves_and_returns(visit, daemon, rival):
    rival.send(createRoom={})
    link = f"{daemon.url}/room/{rival.code}"
    ann = visit("ann", link)
    ann.press("Join")
    ann.press("Mute")
    expect(ann.button("Mute")).to_have_attribute("aria-pressed", "true")
    rival.send(say={"text": "gloating"})
    ann.press("Leave")
    expect(ann.button("Quick match")).to_be_visible()

    ann.page.goto(link)
    expect(ann.button("Mute")).to_have_attribute("aria-pressed", "true")
    ann.say("back again")
    expect(ann.log("Chat messages").get_by_role("listitem")).to_have_text(["ann back again"])


def test_on_a_phone_chat_and_the_countdown_stay_in_sight_and_off_the_board(visit, rival):
    # A note goes by itself after some seconds, which must not be while it is measured.
    ann = visit("ann", prepare=stop_the_clock, **PHONE)
    battle(ann, rival)

    def hears(text):
        rival.send(say={"text": text})
        expect(ann.alert).to_have_text(f"bob: {text}")
        return ann.alert.locator("p")

    note = hears("la " * 60)
    box = note.bounding_box()
    assert box["y"] + box["height"] <= ann.page.locator("header").bounding_box()["height"]
    note.tap()
    expect(ann.alert).to_be_empty()
    hears("again")
    ann.page.clock.run_for(6000)
    expect(ann.alert).to_be_empty()

    ann.field("Message").scroll_into_view_if_needed()
    expect(ann.heading).to_be_in_viewport(ratio=1)
    expect(ann.page.get_by_role("timer")).to_be_in_viewport(ratio=1)


def test_refusals_are_in_plain_words_and_resigning_asks_first(visit, rival):
    ann = visit("ann")
    battle(ann, rival)
    expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"^5\d\d$"))
    ann.fire("B7")
    ann.cell("Enemy waters", "B8").click()
    expect(ann.alert).to_have_text("It is not your turn yet.")
    answer(ann, rival)
    ann.cell("Enemy waters", "B7").click()
    expect(ann.alert).to_contain_text("B7")

    ann.press("Resign")
    ann.audit()
    ann.press("Cancel")
    ann.fire("B8")
    ann.resign()
    ann.reads("You resigned.")
    ann.press("Back to the lobby")
    ann.sees("Battleship")


def test_icebergs_and_mines_are_marked_and_told(visit, rival):
    ann = visit("ann", reduced_motion="no-preference")
    face(ann, rival, "Arctic")
    rival.play_suggestion()
    ann.deploy()
    ann.sees("Your turn", "Their turn")
    rival.catch_up()
    iceberg = Square(*rival.own_squares("^")[0]).label
    if rival.to_move:
        answer(ann, rival)
    ann.fire(iceberg)
    ann.finds("Enemy waters", iceberg, "iceberg")
    expect(ann.announced).to_contain_text(f"You fired at {iceberg}: iceberg. Your turn.")

    # Nobody knows where the mines are, so comb the water.
    while "exploded mine" not in ann.labels("Enemy waters").values():
        rival.catch_up()
        target = Square(*rival.own_squares(".")[0]).label
        ann.cell("Enemy waters", target).press("Enter")
        answer(ann, rival)
    expect(ann.log("Move log")).to_contain_text(re.compile(f"You fired at {target}: .*mine"))
    expect(ann.cell("Enemy waters", target)).to_have_attribute("aria-description", "latest move")


def test_a_review_opens_from_its_link_with_the_heat_map(visit, rival):
    ann = visit(MARKUP)
    battle(ann, rival)
    target = Square(*rival.own_squares("a")[0]).label
    ann.fire(target)
    answer(ann, rival)
    ann.resign()
    ann.link("Review").click()

    reader = visit(url=ann.field("Link to this review").input_value(), **PHONE)
    reader.sees("Start")
    ann.link("Back to the lobby").click()
    rival.wait_until(lambda: rival.room["seats"][1 - rival.room["you"]].get("left"))
    reader.press("Last")
    reader.reads(f"{MARKUP} resigned.")
    reader.press("Previous")
    reader.reads(f"{MARKUP} fired at {target}: hit.")
    reader.finds("bob’s waters", target, "hit, Carrier")
    reader.press("Previous")
    expect(reader.cell("bob’s waters", target)).to_have_attribute(
        "aria-label", re.compile(rf"{target}, Carrier, \d+% chance of a ship")
    )
    expect(reader.page.get_by_label("the hard bot’s choice")).to_have_count(1)
    expect(reader.grid("bob’s waters")).to_be_in_viewport(ratio=0.9)
    reader.audit()
    reader.page.get_by_role("checkbox").uncheck()
    reader.finds("bob’s waters", target, "Carrier")

    reader.page.goto(f"{reader.page.url.split('#')[0][:-1]}")
    reader.sees("Not in the logbook")
    reader.forgive("status of 404")
