"""Which requirements each fault of a server costs, in `grade`."""

import pytest

from battle.coop.grading.checks import Check
from battle.coop.grading.requirements import Verdict, assess
from battle.coop.grading.servers.owner_rows import check_own_server
from tests.coop.client.fakes import SHIPS
from tests.coop.grading.rig import Rig
from tests.coop.grading.student_server import StudentServer

HARMLESS = [
    {},
    {"pushes": "all after"},
    {"pushes": "all before", "repeat": "error"},
    {"pushes": "copies", "stray_error": True},
    {"tells": "next shot", "points": 37},
    {"origin": 1, "hit": "unset", "leader": "image", "quit": "silence"},
    {"marks": ".X ", "image_on_new": False, "image_on_won": False, "prompt_in": "message"},
    {"drawn": "spaced", "side": 9},
    {"drawn": "labelled", "quit": "close"},
    {"opened": {(6, 6), *SHIPS[:6]}, "scores": [["battleship-check", 4], ["ann", 9]]},
]
# The switches, what is unmet, and what is left untested.
FAULTS = [
    ({"pushes": "none"}, {13}, set()),
    ({"tells": "never"}, {8}, set()),
    ({"credits": "shooter"}, {8}, set()),
    ({"credits": "shooter", "leader": "image"}, {8}, set()),
    ({"credits": "nobody"}, {8}, {5}),
    ({"credits": "set to 1"}, {5}, set()),
    ({"credits": "twice in a race"}, {5}, set()),
    ({"login": "wipes"}, {5}, set()),
    ({"login": "resets", "leader": "image"}, {5}, set()),
    ({"login": "adds an entry"}, {5}, set()),
    ({"saves": "never"}, {5}, set()),
    ({"saves": "on leaving"}, {5}, set()),
    ({"dies": "close"}, {15}, set()),
    ({"dies": "close in a game"}, {15}, set()),
    ({"dies": "push"}, {15}, set()),
    ({"dies": "quit"}, {12, 14}, set()),
    ({"dies": "off the board"}, {10}, set()),
    ({"dies": "win"}, {8}, {5, 6}),
    ({"serves": "one"}, {7}, {6, 8, 13}),
    ({"boards": "separate"}, {6, 7}, {8, 13}),
    ({"boards": "wiped"}, {6, 7}, {8, 13}),
    ({"off_board": "silence"}, {10}, set()),
    ({"off_board": "miss"}, {10}, set()),
    ({"repeat": "counted"}, {10}, set()),
    ({"hit": "never"}, {10}, set()),
    ({"won_after": 11}, {8}, set()),
    ({"won_after": None}, {8}, {5, 6}),
    ({"second_game": "old marks"}, {6}, set()),
    ({"second_game": "silence"}, {6}, set()),
    ({"leader": "close"}, {4}, {5, 8}),
    ({"new_after_leader": False}, {6}, set()),
]


def grade(switches, **options):
    rig = Rig(StudentServer(**switches), finish=True, **options)
    return rig.run(check_own_server(rig.subject, rig), 3000), rig


def costs(findings):
    assessments = assess(findings)
    return tuple(
        {each.number for each in assessments if each.verdict is verdict}
        for verdict in (Verdict.UNMET, Verdict.UNTESTED)
    )


@pytest.mark.parametrize("switches", HARMLESS, ids=str)
@pytest.mark.parametrize(("seed", "lag"), [(0, 0), (1, 0.05), (2, 0.6)])
def test_no_dialect_or_delay_costs_anything(switches, seed, lag):
    findings, rig = grade(switches, seed=seed, lag=lag)
    assert costs(findings) == (set(), set()), [each.summary for each in assess(findings)]
    assert (Check.RACE in findings, rig.starts) == (True, 2)


@pytest.mark.parametrize(("switches", "unmet", "untested"), FAULTS, ids=str)
def test_a_fault_costs_its_own_requirement(switches, unmet, untested):
    findings, _ = grade(switches, seed=len(str(switches)))
    assert costs(findings) == (unmet, untested), [each.summary for each in assess(findings)]


def test_points_for_speed_are_not_taken_for_a_win_that_counts_twice():
    for seed in range(6):
        assert costs(grade({"points": 0}, seed=seed)[0]) == (set(), set())


def test_the_marker_is_given_evidence():
    findings, _ = grade({"points": 37})
    assert findings[Check.POINTS].detail.count("on 7 by 7 added 37") == 2
    assert findings[Check.LOG].detail == "a new login is named in log"
