"""Which requirements each fault of a client costs. Real clients run, several at a time."""

import shlex
import sys
from pathlib import Path

import pytest_twisted
from twisted.internet import reactor
from twisted.internet.defer import DeferredSemaphore

from battle.coop.grading.checks import Check, Side
from battle.coop.grading.clients.spellings import read_template
from battle.coop.grading.requirements import Verdict, assess
from battle.coop.grading.submission import Recipe, grade

CLIENT = Path(__file__).with_name("student_client.py")
PATIENCE = 1.0
NEED_A_SHOT = {2, 3, 10}
# The switches, what is unmet, and what is left untested.
CASES = {
    "starved": (set(), set()),
    "shot=b0,redraws,exit=menu,no QUIT": (set(), set()),
    "shot=B1,from=1,error=menu,won=pauses": (set(), set()),
    "shot=two lines,slow=0.3": (set(), set()),
    "shot=column first,from=1,sure": (set(), set()),
    "shot=b0,guesses": (set(), set()),
    "shot=fire": (set(), NEED_A_SHOT),
    "length=4": ({2}, {3, 4, 10, 11, 12, 13, 14}),
    "swapped": ({3}, set()),
    "skips=1,deaf": ({4, 13}, set()),
    "no board": ({10}, {13}),
    "old board,won=stays": ({3, 10}, set()),
    "no column,quits badly": ({10, 12}, set()),
    "error=resends,never quits": ({2, 12}, set()),
    "error=crashes,won=crashes": ({2, 3}, set()),
    "shot=two lines,ignores exit=1,crashes=at the menu": ({11, 14}, set()),
    "shot=two lines,ignores exit=2,floods": ({11, 14}, set()),
    "shot=b0,crashes=in a game": ({11}, set()),
    "deaf,trusts the server": ({11, 13}, set()),
    "crashes=at the menu,lingers": ({11}, set()),
    "trusts the server": ({11}, set()),
    "spins": ({11}, set()),
}


async def graded_with(switches, tmp_path, shot=None):
    words = [sys.executable, str(CLIENT), "{host}", "{port}", *switches.split(",")]
    spelling = shot and read_template(shot)
    recipe = Recipe(client=shlex.join(words), spelling=spelling, patience=PATIENCE)
    (folder := tmp_path / "ann").mkdir(exist_ok=True)
    return await grade(reactor, "ann", folder, recipe, tmp_path)


def costs(graded):
    rows = {check: each for check, each in graded.findings.items() if check.side is Side.CLIENT}
    return tuple(
        {each.number for each in assess(rows) if each.verdict is verdict}
        for verdict in (Verdict.UNMET, Verdict.UNTESTED)
    )


@pytest_twisted.ensureDeferred
async def test_each_fault_costs_its_own_requirement_and_no_dialect_costs_any(tmp_path):
    wrong = {}
    # Most of a client's time is spent waiting, so several run at once.
    jobs = DeferredSemaphore(7)
    begun = {switches: jobs.run(graded_with, switches, tmp_path) for switches in CASES}
    for switches, outcome in begun.items():
        graded = await outcome
        if costs(graded) != CASES[switches]:
            wrong[switches] = [each.summary for each in graded.assessments if each.rows]
    assert not wrong, "\n".join(f"{key}: {value}" for key, value in wrong.items())


@pytest_twisted.ensureDeferred
async def test_any_other_spelling_can_be_given(tmp_path):
    graded = await graded_with("shot=fire", tmp_path, "fire at {row}/{column}")
    assert costs(graded) == (set(), set())
    assert '"fire at 2/4"' in graded.findings[Check.SENDS_SHOT].detail
