"""A data directory of 03c977c, through an upgrade, a removal, a backup, a crash and a restore.

That release wrote the sample, and was then killed, so it has a journal. Ann, Bob, Quimby and Sam
played Gomoku and the co-op game before and after the season Autumn, and Sam became Samantha. Ann
and Bob are in a game of Quimby's tournament, Quimby is chatting with Samantha, and Rude is banned.
"""

import json
import subprocess

from tests import SAMPLES
from tests.live.tcp_player import TcpPlayer
from tests.live.test_class import Teacher
from tests.live.websocket import WebSocket, get_json

REMOVED = "Removed player"
# The sample grows older, and nobody is there to play on.
PATIENT = ("--keep-match-days=36500", "--keep-player-days=36500", "--away-seconds=3600")


def files_holding(name, data):
    files = [path for path in data.rglob("*") if path.is_file()]
    assert len(files) >= 5
    return {path.name for path in files if name.encode() in path.read_bytes()}


def signed_in(daemon, token):
    client = WebSocket(daemon.ports["web"])
    client.send(hello={"token": token})
    return client


def all_there_is(daemon, facts):
    def api(path):
        return get_json(f"{daemon.url}/api/{path}")

    def wins(table):
        return {each["name"]: each["wins"] for each in api(f"leaderboards/{table}")["entries"]}

    ann, samantha = (signed_in(daemon, facts["tokens"][name]) for name in ("Ann", "Samantha"))
    ann.send(getProfile={})
    stranger = WebSocket(daemon.ports["web"])
    log = json.loads(Teacher(daemon.data_dir).run("log", "--json"))["entries"]
    game = json.loads((daemon.data_dir / "game.json").read_text())["game"]
    found = {
        **{table: wins(table) for table in ("gomoku", "coop")},
        **{f"old {table}": wins(f"{table}?season=Autumn") for table in ("gomoku", "coop")},
        "replays": [
            sorted(seat["name"] for seat in api(f"matches/{match}")["seats"])
            for match in facts["matches"]
        ],
        "Ann's matches": len(ann.latest("profile")["matches"]),
        "title": ann.room["fixture"]["title"],
        "board": ann.match["gomoku"]["board"],
        "chat": [line["text"] for line in samantha.room["chat"]],
        "winners in the log": sorted(each["name"] for each in log if each["event"] == "WIN"),
        "shooters": [shooter for shooter, *_ in game["shots"]],
        "Rude": stranger.refusal(hello={"name": "Rude"}),
    }
    for client in (ann, samantha, stranger):
        client.hang_up()
    return found


def test_everything_is_there_but_the_removed_name(start_daemon, tmp_path):
    subprocess.run(["tar", "-xf", SAMPLES / "data-03c977c.tar.xz", "-C", tmp_path], check=True)
    data, facts = tmp_path / "data", json.loads((tmp_path / "facts.json").read_text())
    season = data / "leaderboard.season-1.json"
    season.write_text(json.dumps(json.loads(season.read_text()), indent=4))
    assert {"matches.db-wal", season.name, "logs.txt", "game.json"} <= files_holding("Quimby", data)
    teacher = Teacher(data)

    daemon = start_daemon(*PATIENT)
    upgraded = {
        "gomoku": {"Quimby": 1, "Ann": 0},
        "coop": {"Ann": 1, "Quimby": 1, "Sam": 1},
        "old gomoku": {"Ann": 1, "Quimby": 1, "Samantha": 1, "Bob": 0},
        "old coop": {"Ann": 1, "Quimby": 1},
        "replays": [["Ann", "Quimby"], ["Bob", "Quimby"], ["Bob", "Samantha"], ["Ann", "Quimby"]],
        "Ann's matches": 2,
        "title": "Quimby's tournament",
        "board": facts["board"],
        "chat": ["I am Quimby", "Hello Quimby"],
        "winners in the log": ["Ann", "Ann", "Quimby", "Quimby", "Sam"],
        "shooters": ["Quimby", "Ann"],
        "Rude": "banned_name",
    }
    assert all_there_is(daemon, facts) == upgraded

    teacher.admin("remove", "Quimby", "--yes")
    assert files_holding("Quimby", data) == set()
    without_quimby = upgraded | {
        "gomoku": {"Ann": 0},
        "coop": {"Ann": 1, "Sam": 1},
        "old gomoku": {"Ann": 1, "Samantha": 1, "Bob": 0},
        "old coop": {"Ann": 1},
        "replays": [["Ann", REMOVED], ["Bob", REMOVED], ["Bob", "Samantha"], ["Ann", REMOVED]],
        "title": "Tournament",
        "chat": [],
        "winners in the log": ["Ann", "Ann", "Sam"],
        "shooters": [REMOVED, "Ann"],
    }
    assert all_there_is(daemon, facts) == without_quimby

    teacher.admin("backup", tmp_path / "backup")
    assert files_holding("Quimby", tmp_path / "backup") == set()
    teacher.admin("rename", "Bob", "Latecomer")
    with TcpPlayer.playing(daemon.ports["listen"], "Latecomer") as latecomer:
        latecomer.win()
    daemon.kill()

    teacher.run("restore", tmp_path / "backup")
    daemon.start()
    assert all_there_is(daemon, facts) == without_quimby
    assert files_holding("Quimby", data) == files_holding("Latecomer", data) == set()
    assert signed_in(daemon, facts["tokens"]["Quimby"]).latest("error")["code"] == "unknown_token"
