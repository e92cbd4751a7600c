"""`battleship leaderboard` and `battleship log` with no server, and the options of `admin`."""

import json
import shutil

import pytest
from openpyxl import load_workbook

from battle.cli.main import main
from battle.coop.files.log_file import append_entries
from tests import SAMPLES

ENTRIES = [
    "2026-09-01T10:00:00Z: Zoë - CONNECT",
    "2026-09-02T10:00:00Z: =1+1 - START",
    '2026-09-03T10:00:00Z: a: "b", - c - WIN',
]


@pytest.fixture
def run(tmp_path, capsys):
    append_entries(tmp_path / "logs.txt", ENTRIES, 10_000, 1)

    def run(*words, status=0):
        assert main([*words, f"--data-dir={tmp_path}"]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run


def test_csv_keeps_accents_separators_and_formulas_as_text(run):
    assert run("log", "--csv").split("\r\n") == [
        "\ufeffdate,name,event",
        '"2026-09-01T10:00:00Z","Zoë","CONNECT"',
        '"2026-09-02T10:00:00Z","\'=1+1","START"',
        '"2026-09-03T10:00:00Z","a: ""b"", - c","WIN"',
        "",
    ]


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        (["--name", " ZOE\u0308"], [0]),
        (["--name=zoë", "--name==1+1"], [0, 1]),
        (["--since", "2026-09-02t12:00+02:00"], [1, 2]),
        (["--since", "2026-09-02 10:00:01Z"], [2]),
        (["--since=2026-09-02", "--until=2026-09-02"], [1]),
        (["--since=2026-09-02+02:00", "--until=2026-09-02+02:00"], [1]),
    ],
)
def test_the_logs_filters(run, options, chosen):
    assert run("log", *options).splitlines() == [ENTRIES[each] for each in chosen]


def test_teammates_on_the_same_points_share_a_rank(run, tmp_path):
    stored = json.loads((SAMPLES / "leaderboard-v1.json").read_text())
    one = stored["players"][0]
    points = {"ann": 123, "bob": 123, "cat": 123, "dan": 9, "eve": 9}
    stored["players"] = [one | {"name": name, "points": each} for name, each in points.items()]
    (tmp_path / "leaderboard.json").write_text(json.dumps(stored))
    entries = json.loads(run("leaderboard", "--json"))["entries"]
    assert [entry["rank"] for entry in entries] == [1, 1, 1, 4, 4]
    assert [line.split()[0] for line in run("leaderboard").splitlines()[1:]] == [*"11144"]
    run("leaderboard", "--xlsx", str(tmp_path / "marks.xlsx"))
    rows = load_workbook(tmp_path / "marks.xlsx").active.iter_rows(max_col=3, values_only=True)
    assert list(rows)[:2] == [("rank", "name", "points"), (1, "ann", 123)]


def test_bad_options_name_their_cause(run):
    assert "--until takes" in run("log", "--until=yesterday", status=1)
    assert "need --game" in run("leaderboard", "--by=rating", status=1)
    assert "There is no" in run("leaderboard", "--season=Spring", status=1)
    for time in ("2", "0m", "soon", "-1h", "99999999999w"):
        assert "--for takes" in run("admin", "ban", "ann", f"--for={time}", status=1)
    assert "not empty" in run("admin", "backup", str(SAMPLES), status=1)


def test_a_released_database_is_read_and_left_as_it_is(run, tmp_path):
    copy = shutil.copy(SAMPLES / "matches-v1.db", tmp_path / "matches.db")
    entries = json.loads(run("leaderboard", "--game=Battleship", "--json"))["entries"]
    assert (entries[0]["rank"], entries[0]["wins"]) == (1, 1)
    assert entries[0]["name"] in run("leaderboard", "--game=battleship")
    assert copy.read_bytes() == (SAMPLES / "matches-v1.db").read_bytes()


def test_the_coop_table_needs_no_sound_database(run, tmp_path):
    shutil.copy(SAMPLES / "leaderboard-v1-seasons.json", tmp_path / "leaderboard.json")
    (tmp_path / "matches.db").write_text("damaged" * 100)
    assert json.loads(run("leaderboard", "--json"))["entries"][0]["points"] == 180


@pytest.mark.parametrize(
    ("words", "command"), [([], "leaderboard"), (["admin"], "new-game"), (["layout"], "replay")]
)
def test_with_no_command_the_commands_are_listed(words, command, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert command in capsys.readouterr().err


def test_a_log_that_has_dropped_parts_says_where_it_begins(run, tmp_path, capsys):
    run("log", "--since=2020-01-01")
    append_entries(tmp_path / "logs.txt", ["2026-10-01T10:00:00Z: flood - WIN"], 10, 1)
    for period in ("--since=2026-09-01", "--until=2026-09-02"):
        assert "The log begins at 2026-10-01T10:00:00Z" in run("log", period, status=1)
    assert "flood" in run("log", "--since=2026-10-01T10:00Z")
    assert main(["log", f"--data-dir={tmp_path}"]) == 0
    assert "The log begins at 2026-10-01T10:00:00Z" in capsys.readouterr().err
