"""The assignment's 17 requirements, and what the rows say of each."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from battle.coop.grading.checks import Check, Side
from battle.coop.grading.findings import Finding, Findings, Result, is_good

TITLES = {
    1: "Builds with Gradle",
    2: "Follows the protocol",
    3: "The menu",
    4: "Shows the leaderboard",
    5: "One lasting leaderboard",
    6: "Starts or joins a game",
    7: "Several clients in a game",
    8: "The twelfth hit wins for all",
    9: "Points by size and speed",
    10: "Shots",
    11: "Easy to use",
    12: "Quits gracefully",
    13: "Live updates",
    14: "exit in a game",
    15: "Survives a disconnect",
    16: "Stays up, and logs",
    17: "Tested three other servers",
}
# The requirements that a person must judge. Number 11 is still unmet if the client crashes.
_BY_HAND = {
    9: "Read how the points are computed",
    11: "Read the client's transcript",
    16: "Try battleship check HOST on the student's own machine",
    17: "Ask for the three reports",
}
_PROGRAMS = {Side.SERVER: "server", Side.OWNER: "server", Side.CLIENT: "client"}


class Verdict(StrEnum):
    MET = "met"
    UNMET = "unmet"
    UNTESTED = "untested"
    MANUAL = "manual"


class Assessment(NamedTuple):
    """One requirement's verdict. `rows` are the findings that made it unmet or untested."""

    number: int
    verdict: Verdict
    summary: str
    rows: Findings

    @property
    def title(self) -> str:
        return TITLES[self.number]


def assess(findings: Findings) -> list[Assessment]:
    return [_assess(number, findings) for number in TITLES]


def is_complete(assessments: list[Assessment]) -> bool:
    return all(each.verdict in (Verdict.MET, Verdict.MANUAL) for each in assessments)


def heading(check: Check) -> str:
    return f"{_PROGRAMS[check.side]}, {check.title}" if check.side in _PROGRAMS else check.title


def _assess(number: int, findings: Findings) -> Assessment:
    rows: Findings = {
        check: finding
        for check, finding in findings.items()
        if check.requirement == number and check is not Check.CONNECT
    }
    for result, verdict in ((Result.FAILED, Verdict.UNMET), (Result.SKIPPED, Verdict.UNTESTED)):
        if culprits := {check: each for check, each in rows.items() if each.result is result}:
            reasons = [*_reasons(culprits), *_sound_halves(rows)]
            return Assessment(number, verdict, "; ".join(reasons), culprits)
    if number in _BY_HAND:
        evidence = "; ".join(each.detail for each in rows.values() if each.detail)
        seen = f". Seen: {evidence}" if evidence else ""
        return Assessment(number, Verdict.MANUAL, f"{_BY_HAND[number]}{seen}", {})
    if not rows:
        return Assessment(number, Verdict.MANUAL, "No --build was given", {})
    dialects = {check: each for check, each in rows.items() if each.result is Result.DIALECT}
    notes = "; ".join(_reasons(dialects))
    return Assessment(number, Verdict.MET, notes and f"Harmless differences: {notes}", {})


def _sound_halves(rows: Findings) -> Iterator[str]:
    for side in (Side.SERVER, Side.CLIENT):
        half = [
            each for check, each in rows.items() if _PROGRAMS.get(check.side) == _PROGRAMS[side]
        ]
        if half and all(map(is_good, half)):
            yield f"the {_PROGRAMS[side]}'s part is met"


def _reasons(rows: Findings) -> Iterator[str]:
    """The rows' details, each given once, since one obstacle often stops many rows."""
    seen: dict[tuple[str, str], tuple[Check, Finding]] = {}
    for check, finding in rows.items():
        seen.setdefault((_PROGRAMS.get(check.side, ""), finding.detail), (check, finding))
    for check, finding in seen.values():
        is_own = finding.result is not Result.SKIPPED
        yield f"{heading(check)}: {finding.detail}" if is_own else finding.detail
