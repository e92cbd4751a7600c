"""Verdicts as points, for a spreadsheet, for Gradescope and for other programs."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from battle.common.refusal import Refusal
from battle.common.text import decode_text, filled_lines, printable
from battle.coop.grading.feedback import headline, in_full
from battle.coop.grading.requirements import TITLES, Verdict
from battle.coop.grading.submission import Graded

FORMAT_VERSION = 1
SHEET_HEADER = ("name", "points", "by_hand", "out_of", *map(str, TITLES), "problems")

Points = dict[int, float]
ONE_EACH: Points = dict.fromkeys(TITLES, 1)

_LARGEST_POINTS_FILE = 1 << 16
_LONGEST_LINE = 1000
# The requirement's number, and the separator that follows it.
_ROW_START = re.compile(r'"?(\d{1,2})(?:\.0*)?"? *([,;:=|\t ]|$)')
_POINTS = re.compile(r"\d{1,4}(?:[.,]\d{1,2})?")
_REMARK = re.compile(r'[\s,;|"]*($|#|total\b|sum\b)', re.IGNORECASE)
_POINTS_FIRST = re.compile(r"\W*(points|marks|score)\W*[,;|\t]\W*(req|number)", re.IGNORECASE)


def read_points(path: Path) -> Points:
    """Read a points file: a JSON object, or a line such as `5,2.5` for each requirement.

    A requirement that is not listed is worth 1.
    """
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_POINTS_FILE + 1)
        if len(data) > _LARGEST_POINTS_FILE:
            raise Refusal("bad_points", "it is too large to be a list of points.")
        points: Points = {}
        for place, number, worth in _listed(decode_text(data)):
            if number not in TITLES or number in points:
                fault = "is listed twice" if number in points else "is not one of 1 to 17"
                raise Refusal("bad_points", f"{place}requirement {number} {fault}.")
            points[number] = int(worth) if worth.is_integer() else worth
        if not points:
            raise Refusal("bad_points", "it gives no points. Write lines such as 5,2.")
    except OSError as error:
        raise Refusal("bad_points", f"Cannot read {path}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Refusal("bad_points", f"{path}: {refusal.message}") from None
    return ONE_EACH | points


def _listed(text: str) -> Iterator[tuple[str, int, float]]:
    if text.lstrip().startswith("{"):
        try:
            pairs = json.loads(text, object_pairs_hook=list)
        except (ValueError, RecursionError) as error:
            raise Refusal("bad_points", f"it is not JSON: {error}.") from None
        lines = [("", f"{key};{value}") for key, value in pairs]
    else:
        lines = [(f"line {number}: ", line) for number, line in filled_lines(text)]
    has_begun = False
    for place, line in lines:
        start = _ROW_START.match(line := line[:_LONGEST_LINE].lstrip(",;|\t "))
        if _POINTS_FIRST.match(line):
            raise Refusal("bad_points", f"{place}the requirement must come before its points.")
        is_heading = place and not (start or has_begun)
        if is_heading or _REMARK.match(line):
            continue
        rest = [line[start.end() :]] if start else [""]
        [cells] = csv.reader(rest, delimiter=(start and start[2]) or ",", skipinitialspace=True)
        # Other cells may hold a title or a note. Of two numbers, we could not tell which is meant.
        numbers = [cell.strip() for cell in cells if _POINTS.fullmatch(cell.strip())]
        if not start or len(numbers) != 1:
            raise Refusal(
                "bad_points",
                f'{place}"{printable(line[:60])}" is not a requirement and its points, like 5,2.5.',
            )
        has_begun = True
        yield place, int(start[1]), float(numbers[0].replace(",", "."))


def _total(graded: Graded, points: Points, verdict: Verdict) -> float:
    return round(
        sum(points[each.number] for each in graded.assessments if each.verdict is verdict), 2
    )


def sheet_row(graded: Graded, points: Points) -> list[object]:
    assessments = graded.assessments
    problems = [f"{each.number}: {each.summary}" for each in assessments if each.rows]
    return [
        printable(graded.name),
        _total(graded, points, Verdict.MET),
        _total(graded, points, Verdict.MANUAL),
        round(sum(points.values()), 2),
        *(each.verdict.value for each in assessments),
        printable(" | ".join(problems)),
    ]


def as_json(submissions: list[Graded]) -> str:
    reports = [
        {
            "name": graded.name,
            "requirements": [
                {"number": each.number, "result": each.verdict, "detail": in_full(each)}
                for each in graded.assessments
            ],
        }
        for graded in submissions
    ]
    return json.dumps({"version": FORMAT_VERSION, "submissions": reports}, indent=2)


def for_gradescope(graded: Graded, points: Points) -> str:
    """results.json. Each `output` is marked as text, so that no student's can become HTML."""
    tests = [
        {
            "number": str(each.number),
            "name": each.title + (" (marked by hand)" if each.verdict is Verdict.MANUAL else ""),
            "score": points[each.number] if each.verdict is Verdict.MET else 0,
            "max_score": points[each.number],
            "output": f"{each.verdict}: {in_full(each)}",
            "output_format": "text",
            "visibility": "visible",
        }
        for each in graded.assessments
    ]
    by_hand = _total(graded, points, Verdict.MANUAL)
    results = {
        "score": _total(graded, points, Verdict.MET),
        "output": f"{headline(graded)}. Up to {by_hand:g} more points are given by hand.",
        "output_format": "text",
        "tests": tests,
    }
    return json.dumps(results, indent=2)
