import io
import random
import zipfile

import openpyxl
import pytest

from battle.common.refusal import Refusal
from battle.people.classes import sheets
from battle.people.classes.class_list import Hints, read_class_list
from tests.people.classes import exports
from tests.people.classes.exports import CANVAS, NAMES

LINES = "\n".join(NAMES)


def read(data, **hints):
    return read_class_list(data.encode() if isinstance(data, str) else data, Hints(**hints))


def names(data, **hints):
    return [each.name for each in read(data, **hints).students]


def refusal(data, **hints):
    with pytest.raises(Refusal) as raised:
        read(data, **hints)
    return raised.value.message


def workbook(**titled_rows):
    book = openpyxl.Workbook()
    for title, rows in titled_rows.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CANVAS,
        exports.CANVAS_IN_TWO_COLUMNS,
        exports.MOODLE_GRADES,
        exports.MOODLE_GRADES.replace(",", ":"),
        exports.MOODLE_GRADES.replace(",", "\t"),
        exports.MOODLE_PARTICIPANTS,
        LINES,
        f"\n\n {LINES}\n\n".replace("\n", "\r\n \r\n"),
        f"Students\n-----\n{LINES}\nTotal: 3",
        f"Students\n\nNAME\n{LINES}",
        f"Period 3, room 12\nName\n{LINES}".replace("\n", "\r"),
        LINES.replace("\n", ",,\n"),
        f"sep=;\nRoster: Autumn, 2026\n;;\nNo;Full name\n1;{NAMES[0]}\n;\n2;{NAMES[1]}\n3;Sam Lee",
        "Name|Vorname\nMüller|Zoë\nKing Jr.|Martin\nName|Vorname\nLee|Sam",
        "Name,Role\n" + "".join(f"{name},Student\n" for name in NAMES),
        f"Name,Role\n{NAMES[0]},Tutor\n{NAMES[1]},Student\n{NAMES[2]},Guest",
        f"Name:,Mr Gray\nName,Born\n{LINES}",
        "Name,Surname\nZoë,Müller\nMartin,King Jr.\nSam,Lee",
        "Name,First name\nZoë Müller,Zoë\nMartin King Jr.,Martin\nSam Lee,Sam",
    ],
)
def test_every_shape_gives_the_same_students(text):
    assert names(text) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [CANVAS, LINES])
def test_excels_encodings(text, encoding):
    assert names(text.encode(encoding)) == NAMES


def test_short_lists_are_never_read_in_the_wrong_encoding():
    rng = random.Random(1)
    western = ["Zoë", "José Ñúñez", "Åsa Öberg", "François", "Jürgen Groß", "Chloé O’Neil", "Al"]
    anywhere = [
        *western,
        "李雷",
        "Иван Петров",
        "Işık",
        "محمد علي",
        "Nguyễn Thị",
        "Łukasz",
        "さくら",
    ]
    for pool, encodings in (western, ["cp1252"]), (anywhere, ["utf-8", "utf-16"]):
        for _ in range(60):
            chosen = rng.sample(pool, rng.randint(1, 6))
            assert names("\r\n".join(chosen).encode(rng.choice(encodings))) == chosen


def test_another_encoding_can_be_named():
    data = "Иван Петров\nМария Иванова\nПётр Сидоров".encode("cp1251")
    assert "--encoding" in refusal(data)
    assert names(data, encoding="cp1251")[0] == "Иван Петров"
    assert "--encoding klingon" in refusal(data, encoding="klingon")


def test_canvas_keeps_who_a_student_is_and_no_grade():
    students, skipped = read(CANVAS)
    assert skipped == ["Points Possible", "Test Student"]
    assert students[1].section == "Lab A and Lab B"
    assert students[0].ids == ("ID", "SIS User ID", "SIS Login ID")
    assert students[0].cells == {
        "Student": "Müller, Zoë",
        "ID": "4101",
        "SIS User ID": "00731",
        "SIS Login ID": "zmuller",
        "Section": "Lab A",
    }


def test_a_comma_in_a_list_of_names_is_part_of_the_name():
    assert names('Lee, Ann\n"Ray, Bob"\nCy') == ["Lee, Ann", "Ray, Bob", "Cy"]


def test_one_student_in_two_sections_is_one_and_namesakes_are_two():
    text = "Name,ID,Group\nSam Lee,71,A\nSam Lee,71,B\nSam Lee,72,A"
    assert [each.section for each in read(text).students] == ["A, B", "A"]
    assert names("Sam Lee\nSam Lee") == ["Sam Lee", "Sam Lee"]


def test_an_id_that_two_share_identifies_neither():
    students = read("Name,Email\nAnn Lee,mum@lee.example\nBo Lee,mum@lee.example").students
    assert [each.ids for each in students] == [(), ()]


@pytest.mark.parametrize(
    ("text", "cause", "hints"),
    [
        ("Kid,Born\nAnn Lee,2012", "No column is headed Name", {"name_columns": ["kid"]}),
        ("Ann,Lee", "Row 1 has", {"name_columns": ["1", "2"]}),
        ("Ann, Lee, 7", "Row 1 has", {"name_columns": ["1", "2"]}),
        ("7;Ann Lee", "Row 1 has", {"name_columns": ["2"]}),
        ("Name,Student\nBo,Ann Lee", '"Name", "Student" could', {"name_columns": ["Student"]}),
        ("Name,Name\nBo,Ann Lee", '"Name", "Name" could', {"name_columns": ["2"]}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, cause, hints):
    assert cause in refusal(text)
    assert "--name-column" in refusal(text)
    assert names(text, **hints) == ["Ann Lee"]


def test_a_title_above_bare_names_is_not_made_a_student():
    assert '"Period 3", may be a title' in refusal(f"Period 3\n\n{LINES}")
    assert names(f"R2D2\n{LINES}", name_columns=["1"]) == ["R2D2", *NAMES]
    assert names("Team 1\nTeam 2") == ["Team 1", "Team 2"]


def test_no_row_is_left_out_in_silence():
    assert read("Ann Lee\nName\nBob Ray").skipped == ["Ann Lee"]
    assert names("Ann,Student\nBob,Student", name_columns=["1"]) == ["Ann", "Bob"]


def test_columns_can_be_chosen():
    text = "Name,Badge,Room\nAnn,X17,North"
    (ann,) = read(text, id_columns=["badge"], section_column="3").students
    assert (ann.ids, ann.section) == (("Badge",), "North")
    assert 'no column "Desk" among "Name", "Badge"' in refusal(text, section_column="Desk")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("Name,ID\n", "no students"),
        ("Name,ID\nAnn,1\n,2", 'Row 3 has "2", but no name'),
        ("Name\nAn\x1b[1mn", "Row 2 has a control character"),
        ('Name,ID\n"Ann,1\nBob,2\nCy,3\n', "quotation mark"),
        ("x" * 300, "over 254 characters"),
        ("\n".join(f"Pupil {n}" for n in range(5001)), "5,001 students, and the most is 5,000"),
        ("Lab A\n" * 51, '51 students are called "Lab A"'),
        ("a\n" * 50_001, "over 50,000 rows"),
        (b"\xd0\xcf\x11\xe0 old Excel", "Save it as .xlsx"),
        (b"x" * (sheets.MAX_FILE_BYTES + 1), "over the limit"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


def test_a_workbook():
    rows = [["Class 7a"], [], [None, "Name", "ID"], [None, "Ann Lee", 4101.0], [None, 7, "007"]]
    students = read(workbook(Notes=[["Bring", "pens"]], Roster=rows)).students
    assert [each.cells for each in students] == [
        {"Name": "Ann Lee", "ID": "4101"},
        {"Name": "7", "ID": "007"},
    ]


def test_one_of_several_sheets_must_be_named():
    data = workbook(Monday=[["Name"], ["Ann"]], Friday=[["Bob"]], Sunday=[["Name"], ["Cy"]])
    assert '"Monday", "Friday", "Sunday": name one with --sheet' in refusal(data)
    assert names(data, sheet="friday") == ["Bob"]


def test_a_workbook_that_unpacks_to_too_much_is_not_opened(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("sheet.xml", " " * 1001)
    assert "unpacks to over 1,000 bytes" in refusal(file.getvalue())
