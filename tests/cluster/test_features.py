"""The co-op game, the operator's commands, bots and tournaments, across real nodes."""

import json
import subprocess
from random import Random

import pytest

from tests.cluster.playing import come_back, join
from tests.cluster.servers import eventually
from tests.cluster.test_one_node import refusal_of
from tests.live.daemon import BATTLESHIP, Daemon
from tests.live.recount import check_against_replays
from tests.live.tcp_player import TcpPlayer
from tests.live.test_tournament import next_stone
from tests.live.websocket import WebSocket, get_json


def admin(node, *words):
    command = [BATTLESHIP, "admin", *words, f"--data-dir={node.data_dir}"]
    ended = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def in_coop(node, name):
    client = join(node, name)
    eventually(lambda: "coop" in client.send(joinCoop={})[-1])
    return client


def fire(client):
    view = client.latest("coop")
    row, column = divmod(view["board"].index("."), view["columns"])
    client.send(fireCoop={"game": view["game"], "square": {"row": row, "column": column}})


def last_words(client):
    while "closed" not in client.read():
        pass
    return client.latest("error")["code"]


def test_browsers_on_every_node_are_in_the_one_coop_game(cluster, tmp_path):
    home, other = cluster.add(coop=True), cluster.add()
    second = Daemon(
        tmp_path / "second", "--database", cluster.database_url, "--bus", cluster.bus_url
    )
    assert "Another node already has the co-op game" in refusal_of(second)
    with TcpPlayer.playing(home.ports["listen"], "tom"):
        ann, bob = in_coop(other, "ann"), in_coop(other, "bob")
        eventually(lambda: get_json(f"{other.url}/api/stats")["coopPlayers"] == 3)
    fire(ann)
    board = ann.latest("coop")["board"]
    bob.wait_until(lambda: bob.latest("coop")["board"] == board)
    home.stop()
    assert ann.refusal(fireCoop={"game": 1, "square": {}}) == "busy"
    home.start()
    for client in (ann, bob):
        client.heard.clear()
        client.wait_until(lambda client=client: client.heard)
        assert client.latest("coop")["board"] == board
    while "win" not in bob.latest("coop"):
        fire(bob)
    ann.wait_until(lambda: "win" in ann.latest("coop"))
    leaders = get_json(f"{other.url}/api/leaderboards/coop?played=true")
    assert {each["name"] for each in leaders["entries"]} == {"ann", "bob"}
    assert leaders == get_json(f"{home.url}/api/leaderboards/coop?played=true")
    assert not (other.data_dir / "leaderboard.json").exists()


def test_the_operator_reaches_everybody_from_any_node(cluster):
    home, other = cluster.add(coop=True), cluster.add()
    ann, bob, cat = in_coop(home, "ann"), in_coop(other, "bob"), in_coop(other, "cat")
    assert admin(other, "who").count("playing co-op") == 3
    assert admin(other, "status").count("Co-op:") == 2
    admin(other, "announce", "Lunch")
    ann.wait_until(lambda: {"announcement": {"text": "Lunch"}} in ann.heard)
    game = bob.latest("coop")["game"]
    admin(other, "new-game")
    bob.wait_until(lambda: bob.latest("coop")["game"] != game)
    fire(bob)
    admin(home, "rename", "bob", "rob")
    bob.catch_up()
    assert (bob.latest("profile")["name"], bob.latest("coop")["names"].count("rob")) == ("rob", 1)
    admin(home, "remove", "rob", "--yes")
    assert last_words(bob) == "erased"
    admin(home, "ban", "cat")
    assert last_words(cat) == "banned"
    again = WebSocket(other.ports["web"])
    again.post(hello={"token": cat.token})
    assert last_words(again) == "banned"
    admin(other, "season", "Autumn")
    autumn = get_json(f"{other.url}/api/leaderboards/coop?season=autumn")
    assert {each["name"] for each in autumn["entries"]} == {"ann", "cat"}


def test_a_bot_plays_on_when_its_room_has_moved(cluster):
    first, other = cluster.add(), cluster.add()
    ann = join(first, "ann")
    ann.send(playBot={"rules": "gomoku", "level": "easy"})
    first.stop()
    ann = come_back(other, ann)
    ann.wait_until(lambda: ann.to_move)
    ann.play_suggestion()
    assert not ann.to_move
    ann.wait_until(lambda: ann.to_move)


def test_a_tournament_outlasts_the_node_that_runs_it(cluster):
    first, *others = (cluster.add("--messages-per-second=10000") for _ in range(3))
    organiser, rng = join(others[0], "olga"), Random(1)
    organiser.send(tournament={"create": {"rules": "gomoku", "openTo": "bots", "rounds": 2}})
    code = organiser.latest("tournament")["id"]
    bots = [WebSocket(others[number % 2].ports["web"]) for number in range(6)]
    for number, bot in enumerate(bots):
        bot.post(hello={"name": f"bot {number}", "bot": True})
        bot.send(tournament={"id": code, "join": {}})
    organiser.send(tournament={"id": code, "start": {}})
    moves = 0
    while organiser.latest("tournament")["phase"] == "running":
        organiser.catch_up()
        for bot in bots:
            bot.catch_up()
            if bot.room and bot.to_move:
                bot.send(move=next_stone(bot, rng))
                moves += 1
                if moves == 10:
                    assert cluster.owner_of(bot.code) is first
                    first.stop()
    assert check_against_replays(others[1].url, code)["round"] == 2


def test_a_roster_holds_on_every_node(cluster, tmp_path):
    home, other = cluster.add(coop=True), cluster.add()
    outsider = join(home, "outsider")
    (listed := tmp_path / "class.csv").write_text("Name,ID\nAnn Lee,4101")
    code = json.loads(admin(other, "roster", listed, "--json"))["students"][0]["code"]
    assert last_words(outsider) == "closed"
    listed.write_text("Name,ID\nAnn Ray,4101")
    admin(other, "roster", listed)
    with TcpPlayer(home.ports["listen"]) as client:
        assert "Ann Ray!" in client.name(code).message
    late = WebSocket(cluster.add().ports["web"])
    assert late.refusal(hello={"name": "outsider"}) == "closed"
    assert late.send(hello={"code": code, "bot": True})[0]["welcome"]["name"] == "Ann Ray's bot"
    admin(home, "new-code", "Ann Ray")
    assert last_words(late) == "revoked"
    command = [BATTLESHIP, "marks", "--json", f"--data-dir={other.data_dir}"]
    printed = subprocess.check_output([*command, "--database", cluster.database_url])
    (marks,) = json.loads(printed)["students"]
    assert (marks["name"], marks["logins"]) == ("Ann Ray", 1)
    # A node that has missed the order to read the roster reads it when it next meets another.
    with pytest.importorskip("psycopg").connect(cluster.database_url) as database:
        database.execute("UPDATE students SET enrolled = 0")
    other.stop()
    other.start()
    eventually(lambda: json.loads(admin(home, "status", "--json"))["students"] == 0)
