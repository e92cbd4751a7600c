"""A submission's report for its author: what is wrong, how we know, and where to look."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from battle.common.text import printable
from battle.coop.grading.checks import Check
from battle.coop.grading.findings import Finding, Result
from battle.coop.grading.requirements import Assessment, Verdict, heading
from battle.coop.grading.submission import Graded

_STYLES = {
    Verdict.MET: "green",
    Verdict.UNMET: "bold red",
    Verdict.UNTESTED: "yellow",
    Verdict.MANUAL: "cyan",
}


def headline(graded: Graded) -> str:
    counts = Counter(each.verdict for each in graded.assessments)
    summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{printable(graded.name)}: {summary}"


def print_report(console: Console, graded: Graded) -> None:
    """Print the failures and then the table of all 17, so that the table stays on the screen."""
    shown: set[tuple[str, ...]] = set()
    for assessment in graded.assessments:
        for check, finding in assessment.rows.items():
            is_news = finding.last_lines and (finding.detail, *finding.last_lines) not in shown
            if finding.result is Result.FAILED or is_news:
                shown.add((finding.detail, *finding.last_lines))
                _print_lesson(console, assessment, check, finding)
    table = Table(box=None, padding=(0, 0, 0, 2), show_header=False)
    table.add_column(no_wrap=True, justify="right")
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for each in graded.assessments:
        verdict = Text(each.verdict, _STYLES[each.verdict])
        table.add_row(str(each.number), each.title, verdict, Text(printable(each.summary)))
    console.print(Text(headline(graded), "bold"), table)


def in_full(assessment: Assessment) -> str:
    """All that is known of one requirement, as plain lines."""
    lines = [printable(assessment.summary) or "All of its checks passed"]
    shown = set()
    for check, finding in assessment.rows.items():
        if finding.result is Result.FAILED:
            lines += ["", heading(check)]
            lines += [f"{label}: {text}" for label, text in _lesson(check, finding)]
        if finding.last_lines and finding.last_lines not in shown:
            shown.add(finding.last_lines)
            lines += ["Last lines:", *(f"  {line}" for line in finding.last_lines)]
    return "\n".join(lines)


def _lesson(check: Check, finding: Finding) -> Iterator[tuple[str, str]]:
    if finding.result is not Result.FAILED:
        yield "Stopped by", printable(finding.detail)
        return
    yield "Done", check.did
    yield "Expected", check.expected
    yield "Came", printable(finding.detail)
    yield "Likely cause", finding.cause or check.cause


def _print_lesson(console: Console, assessment: Assessment, check: Check, finding: Finding) -> None:
    title = f"{assessment.number}. {assessment.title}: {assessment.verdict} ({heading(check)})"
    console.print(Text(title, _STYLES[assessment.verdict]))
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for label, text in _lesson(check, finding):
        table.add_row(label, Text(text))
    console.print(Padding(table, (0, 0, 0, 2), expand=False))
    for line in finding.last_lines:
        console.print(Text(f"  | {line}", "dim"), soft_wrap=True)
    console.line()
