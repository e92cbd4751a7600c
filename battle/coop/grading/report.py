"""What `check` found, as a table for people and as JSON for programs."""

import json
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from battle.coop.grading.findings import Findings, Result, is_good

FORMAT_VERSION = 1

_STYLES = {
    Result.PASSED: "green",
    Result.DIALECT: "yellow",
    Result.FAILED: "bold red",
    Result.SKIPPED: "dim",
}


def is_ok(findings: Findings) -> bool:
    """Whether every row passed or is a dialect. A skipped row makes a check incomplete, not ok."""
    return all(map(is_good, findings.values()))


def print_table(console: Console, server: str, findings: Findings) -> None:
    table = Table(box=None, padding=(0, 0, 0, 2))
    table.add_column("Req.", no_wrap=True, justify="right")
    table.add_column("Check", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    table.add_column("Detail", overflow="fold")
    for check, finding in findings.items():
        detail = Text(finding.detail)
        if finding.result is Result.FAILED:
            detail.append(f"\nLikely cause: {finding.cause or check.cause}", "dim")
        result = Text(finding.result, _STYLES[finding.result])
        table.add_row(str(check.requirement), check.title, result, detail)
    counts = Counter(finding.result for finding in findings.values())
    summary = ", ".join(f"{counts[result]} {result}" for result in _STYLES if counts[result])
    if counts[Result.SKIPPED] and not counts[Result.FAILED]:
        summary = f"incomplete: {summary}"
    console.print(Text(f"{server}: {summary}", "bold"), table)


def as_json(servers: list[tuple[str, Findings]]) -> str:
    reports = [
        {
            "server": server,
            "ok": is_ok(findings),
            "checks": [
                {
                    "check": check.name.lower(),
                    "requirement": check.requirement,
                    "result": finding.result,
                    "detail": finding.detail,
                }
                for check, finding in findings.items()
            ],
        }
        for server, findings in servers
    ]
    return json.dumps({"version": FORMAT_VERSION, "servers": reports}, indent=2)
