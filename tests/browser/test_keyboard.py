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
    # Huddled in the middle, where the bot looks first, the fleet makes for a short match.
    ann.type(*["ArrowDown", "ArrowRight"] * 3, "Enter", "ArrowDown", "Enter", "ArrowDown", "Enter")
    ann.type("ArrowRight", "ArrowRight", "ArrowRight", "r", "Enter")
    assert " ".join(ann.ship_squares()) == "D4 D5 D6 D7 D8 E4 E5 E6 E7 F4 F5 F6 F7 G7"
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
