"""Findings as a table for people, and as JSON for programs."""

import json
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from battle.coop.grading.findings import Findings, Result, is_sound

FORMAT_VERSION = 1

_STYLES = {
    Result.PASSED: "green",
    Result.DIALECT: "yellow",
    Result.FAILED: "bold red",
    Result.SKIPPED: "dim",
}


def print_table(console: Console, server: str, findings: Findings) -> None:
    table = Table(box=None, padding=(0, 0, 0, 2))
    table.add_column("Check", no_wrap=True)
    table.add_column("Result", no_wrap=True)
    table.add_column("Detail", overflow="fold")
    for check, (result, detail) in findings.items():
        table.add_row(check.value, Text(result, _STYLES[result]), Text(detail))
    counts = Counter(finding.result for finding in findings.values())
    summary = ", ".join(f"{counts[result]} {result}" for result in Result if counts[result])
    console.print(Text(f"{server}: {summary}", "bold"), table)


def as_json(servers: list[tuple[str, Findings]]) -> str:
    reports = [
        {
            "server": server,
            "ok": is_sound(findings),
            "checks": [
                {"check": check.name.lower(), "result": result, "detail": detail}
                for check, (result, detail) in findings.items()
            ],
        }
        for server, findings in servers
    ]
    return json.dumps({"version": FORMAT_VERSION, "servers": reports}, indent=2)
