"""What a check found."""

from enum import Enum, StrEnum
from typing import NamedTuple


class Check(Enum):
    """In the order of the report. The name, in lower case, is its key in JSON."""

    CONNECT = "Connect"
    NAME = "NAME"
    LEADER = "LEADER"
    NEW = "NEW"
    OFF_BOARD = "Off the board"
    ROWCOL = "ROWCOL"
    NUMBERING = "Numbering"
    HIT = "The hit field"
    MARKS = "Marks"
    REPEAT = "Repeated cell"
    SHARED_BOARD = "Shared board"
    WON = "WON"
    WIN_LISTED = "Win listed"
    SECOND_GAME = "Second game"
    QUIT = "QUIT"


class Result(StrEnum):
    PASSED = "passed"
    DIALECT = "dialect"
    FAILED = "failed"
    SKIPPED = "skipped"


class Finding(NamedTuple):
    result: Result
    detail: str


Findings = dict[Check, Finding]


def passed(detail: str) -> Finding:
    return Finding(Result.PASSED, detail)


def dialect(detail: str) -> Finding:
    return Finding(Result.DIALECT, detail)


def failed(detail: str) -> Finding:
    return Finding(Result.FAILED, detail)


def skipped(detail: str) -> Finding:
    return Finding(Result.SKIPPED, detail)


def unless(quirks: dict[str, bool], otherwise: str) -> Finding:
    """A dialect that names each quirk which holds, or a pass if none does."""
    found = [quirk for quirk, holds in quirks.items() if holds]
    return dialect("; ".join(found)) if found else passed(otherwise)


def is_sound(findings: Findings) -> bool:
    return all(finding.result is not Result.FAILED for finding in findings.values())
