"""What a check found, and the transcript that shows it."""

from collections import deque
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from battle.common.text import printable
from battle.coop.grading.checks import Check

# A transcript keeps this many lines. That holds a normal run several times over, and stops a flood
# from filling memory or disk.
MOST_LINES = 5000
LONGEST_LINE = 300
LAST_LINES = 12


class Result(StrEnum):
    """From the worst to the best."""

    FAILED = "failed"
    SKIPPED = "skipped"
    DIALECT = "dialect"
    PASSED = "passed"


class Finding(NamedTuple):
    """A row's result. `cause` is set only if we know more than the row's usual `Check.cause`."""

    result: Result
    detail: str
    cause: str = ""
    last_lines: tuple[str, ...] = ()


Findings = dict[Check, Finding]


class Stopped(Exception):
    """Nothing more can be tried on this program. Its text says why."""


def passed(detail: str) -> Finding:
    return Finding(Result.PASSED, detail)


def dialect(detail: str) -> Finding:
    return Finding(Result.DIALECT, detail)


def failed(detail: str, cause: str = "") -> Finding:
    return Finding(Result.FAILED, detail, cause)


def skipped(detail: str) -> Finding:
    return Finding(Result.SKIPPED, detail)


def unless(quirks: dict[str, bool], otherwise: str) -> Finding:
    """A dialect that names each quirk which holds, or a pass if none does."""
    found = [quirk for quirk, holds in quirks.items() if holds]
    return dialect("; ".join(found)) if found else passed(otherwise)


def worst(findings: Iterable[Finding]) -> Finding:
    return min(findings, key=lambda finding: list(Result).index(finding.result))


def is_good(finding: Finding | None) -> bool:
    return finding is not None and finding.result in (Result.PASSED, Result.DIALECT)


class Casebook:
    """One program's findings, and the transcript of all that was done to it."""

    def __init__(self) -> None:
        self.findings: Findings = {}
        self.lines: deque[str] = deque(maxlen=MOST_LINES)
        # Returns what the program has lately printed about its own trouble, such as a stack trace.
        self.complaints: Callable[[], list[str]] = list

    def note(self, who: str, text: str) -> None:
        ellipsis = "..." if len(text) > LONGEST_LINE else ""
        self.lines.append(f"{who:<9} {printable(text[:LONGEST_LINE].expandtabs(4))}{ellipsis}")

    def with_last_lines(self, finding: Finding) -> Finding:
        if finding.result is Result.PASSED or finding.last_lines:
            return finding
        for line in self.complaints():
            self.note("printed", line)
        return finding._replace(last_lines=tuple(self.lines)[-LAST_LINES:])

    def record(self, check: Check, finding: Finding) -> bool:
        """Record a finding, and return whether it is good. A row tried twice keeps the worse
        result.
        """
        earlier = self.findings.get(check)
        tried = [each for each in (earlier, finding) if each and each.result is not Result.SKIPPED]
        self.findings[check] = self.with_last_lines(worst(tried) if tried else finding)
        return is_good(finding)

    def is_good(self, check: Check) -> bool:
        return is_good(self.findings.get(check))

    def has_failed(self, check: Check) -> bool:
        return check in self.findings and self.findings[check].result is Result.FAILED

    def complete(self, checks: Iterable[Check], otherwise: Finding) -> Findings:
        return {check: self.findings.get(check, otherwise) for check in checks}
