import re

from playwright.sync_api import expect


def test_a_whole_bot_match_by_keyboard_alone(visit):
    ann = visit()
    ann.tab_to(ann.page.get_by_role("radio", name="Arctic"))
    ann.type("ArrowLeft")
    expect(ann.page.get_by_role("radio", name="Skirmish")).to_be_checked()
    ann.tab_to(ann.page.get_by_role("radio", name="Medium"))
    ann.type("ArrowRight", "Shift+Tab", "Enter")

    ann.sees("Place your fleet")
    expect(ann.focused).to_have_accessible_name("A1, water")
    ann.type("Enter", "ArrowDown", "Enter", "ArrowDown", "r", "Enter", "End", "Enter")
    assert " ".join(ann.ship_squares()) == "A1 A2 A3 A4 A5 B1 B2 B3 B4 C1 C10 D1 D10 E1"
    ann.tab_to(ann.button("Deploy"))
    ann.type("Enter")
    expect(ann.focused).to_have_accessible_name("A1, unexplored")

    for row in "ABCDEFGHIJ":
        for column in range(1, 11):
            if ann.sees("Your turn", "Victory", "Defeat") != "Your turn":
                break
            expect(ann.focused).to_have_attribute("aria-label", f"{row}{column}, unexplored")
            ann.type("Enter")
            expect(ann.announced).to_contain_text(f"You fired at {row}{column}: ")
            ann.type("ArrowRight")
        ann.type("ArrowDown", "Home")
    expect(ann.announced).to_contain_text(re.compile(r"(Victory|Defeat)\. .* sank the whole fleet"))
    ann.tab_to(ann.button("Rematch"))
    ann.type("Enter")
    ann.sees("Place your fleet")
    expect(ann.focused).to_have_accessible_name("A1, water")
