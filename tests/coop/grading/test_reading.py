"""What the grader reads: protos, points, templates and pictures of a board."""

from pathlib import Path

import pytest

from battle.common.refusal import Refusal
from battle.coop.grading.clients.spellings import read_template
from battle.coop.grading.findings import Result
from battle.coop.grading.marks import ONE_EACH, read_points
from battle.coop.grading.pictures import bare_grid, shows_board
from battle.coop.grading.protos import check_protos

REQUEST, RESPONSE = (
    (Path(__file__).parents[3] / f"proto/{name}.proto").read_text()
    for name in ("request", "response")
)
BEFORE = ("xxx XX ", "XXXXXXX", "xXXXXX ", "XXXXXXX", " XXXXXX", "XXXXXXX", "Xx X  X")
AFTER = (*BEFORE[:3], "XXXxXXX", *BEFORE[4:])


def protos(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return check_protos(folder, [(folder / name, 1) for name in files])


def test_a_proto_may_be_laid_out_and_saved_in_any_way(tmp_path):
    files = {
        "a.proto": REQUEST.replace(" = ", "=").replace("\n", "\r\n\t/* { */").encode("utf-16"),
        "Response.PROTO": RESPONSE.replace("d Entry", "d\n operation.Entry").replace("\n", "\r"),
        "other.proto": "message Ship { optional int32 size = 1; }",
        "build/request.proto": "",
    }
    assert protos(tmp_path, files)[:2] == (Result.PASSED, "the same messages in 2 files")


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("QUIT = 4;", "QUIT = 4; EXIT = 5;", "adds Request.OperationType: EXIT = 5"),
        ("int32 row = 3", "string row = 3", "lacks Request: optional int32 row = 3"),
        ("column = 4", "column = 5", "adds Request: optional int32 column = 5"),
        ("optional string name", "// optional string name", "lacks Request: optional string name"),
    ],
)
def test_a_changed_proto_is_named_with_its_change(tmp_path, old, new, detail):
    finding = protos(tmp_path, {"request.proto": REQUEST.replace(old, new)})
    assert finding.result is Result.FAILED
    assert detail in finding.detail


@pytest.mark.parametrize(
    "text",
    [
        "5,2.5\n13,0\n",
        "5,2.5,was 3\n13,0,\n",
        "Marks for 2026\r\n\r\nRequirement;Points\r\n5;2,5\r\n;\r\n13;0\r\nTotal;2,5\r\n",
        '"number","title","points"\n"5","One board, for 2 or more","2.50"\n13,Live updates,0\n',
        "# ours\n5 = 2.5\n13:\t0",
        '{"5": 2.5, "13": 0}',
    ],
)
def test_points_as_people_write_them(tmp_path, text):
    (file := tmp_path / "points").write_text(text, "utf-8-sig")
    assert read_points(file) == ONE_EACH | {5: 2.5, 13: 0}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("18,1", "line 1: requirement 18 is not one of 1 to 17"),
        ("5,1\n\n5,2", "line 3: requirement 5 is listed twice"),
        ("5,2,5", "line 1"),
        ("5;2;10", "line 1"),
        ("points,requirement\n2,5", "must come before"),
        ("5,-1", "line 1"),
        ("4,1\n5,many", "line 2"),
        ("requirement,points", "no points"),
        ('{"5": true}', "not a requirement and its points"),
        ('{"5": ', "not JSON"),
    ],
)
def test_points_that_are_unclear_are_refused(tmp_path, text, why):
    (file := tmp_path / "points").write_text(text)
    with pytest.raises(Refusal, match=why):
        read_points(file)


def test_a_template_may_have_two_lines():
    assert read_template(r"go {LETTER}\n{col}").lines((2, 4)) == ["go C", "4"]


@pytest.mark.parametrize("template", ["", "{row}", "{row} {x}", "{row} {column", "{row.a}{column}"])
def test_a_template_that_cannot_work_is_refused(template):
    with pytest.raises(Refusal, match="--shot needs"):
        read_template(template)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rows: "Board:\n" + "\n".join(rows),
        lambda rows: repr("\n".join(rows)),
        lambda rows: "\n".join(f"{at} " + " ".join(row) for at, row in enumerate(rows)),
        lambda rows: "\n--\n".join(row.replace("X", "  ").replace("x", "💥") for row in rows),
    ],
)
def test_a_board_is_told_from_the_one_before_it_however_it_is_drawn(draw):
    assert shows_board(draw(AFTER), AFTER, BEFORE)
    assert not shows_board(draw(BEFORE), AFTER, BEFORE)


def test_a_bare_grid_is_left_alone():
    for image in (BEFORE, ("X X X",) * 5, ("XXXXXXXXX",) * 4):
        assert bare_grid(image) == image
