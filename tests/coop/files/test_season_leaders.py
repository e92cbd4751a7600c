"""The top of a past season is the same whether all of its file is read or only the start."""

import json

import pytest
from twisted.internet.defer import execute
from twisted.internet.task import Clock

from battle.coop.files import leaderboard_file
from battle.coop.files.leaderboard import Leaderboard
from battle.coop.files.season_files import season_path

BEST_FIRST = ["9", "8", "7", "6", "5", "4", "3", "2", "1", "0"]


@pytest.fixture
def season(tmp_path):
    leaderboard = Leaderboard(Clock(), lambda: 0, execute, tmp_path, 100)
    for points in range(10):
        leaderboard.count_win([str(points)], points)
    leaderboard.follow_seasons(1)
    leaderboard.saver.flush()
    return season_path(tmp_path, 1)


def leaders(path, count):
    return [record.name for record in leaderboard_file.read_leaders(path, count)]


@pytest.mark.parametrize("count", [3, 9, 10, 11, 20])
def test_any_number_of_them(season, count):
    assert leaders(season, count) == BEST_FIRST[:count]


def test_the_rest_of_the_file_is_not_read_even_after_a_rename(season, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(leaderboard_file, "read_leaderboard")
        assert leaders(season, 2) == ["9", "8"]
    leaderboard_file.rename_in_file(season, "1", "8")
    monkeypatch.delattr(leaderboard_file, "read_leaderboard")
    assert leaders(season, 3) == ["8", "9", "7"]


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_file_that_another_program_has_saved_is_read_whole(season, indent):
    document = json.loads(season.read_text())
    document["players"].reverse()
    season.write_text(json.dumps(document, indent=indent))
    assert leaders(season, 3) == BEST_FIRST[:3]
