"""A teacher on a node without the co-op game sees and reaches the players of every node."""

import json
import urllib.error
import urllib.request

import pytest

from tests.cluster.servers import eventually
from tests.live.tcp_player import TcpPlayer
from tests.live.test_class import Teacher
from tests.live.websocket import get_json, player, signed_in_by_code


def test_the_table_the_chat_the_marks_and_the_projector(cluster):
    with_game, other = cluster.add(coop=True), cluster.add()
    shell = Teacher(with_game.data_dir)
    eventually(lambda: str(other.data_dir) in shell.admin("status"))
    link = json.loads(shell.admin("teacher-link", "--json"))
    teacher = signed_in_by_code(other.ports["web"], link["code"])

    def command(name):
        body, headers = json.dumps({"command": name}).encode(), {"Device-Token": teacher.token}
        return get_json(urllib.request.Request(f"{other.url}/api/teacher", body, headers))

    def states():
        return {row["name"]: row["state"] for row in command("Lesson")["people"]}

    ann = player(with_game.ports["web"], "ann")
    ann.send(createRoom={})
    ann.send(say={"text": "psst"})
    with TcpPlayer.playing(with_game.ports["listen"], "bob") as bob:
        bob.fire(0, 0)
        assert get_json(f"{other.url}/api/coop")["playing"]["names"] == ["bob"]
    eventually(lambda: states() == {"ann": "here", "bob": "left"})
    assert command("ReadChat")["rooms"][0]["chat"] == [{"name": "ann", "text": "psst"}]
    assert [row[:4] for row in command("ExportMarks")["rows"]] == [["bob", 1, 1, 1]]
    assert "Teacher" in shell.admin("teachers")
    shell.admin("revoke-teacher", "Teacher")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        command("Lesson")
    for each in (ann, teacher):
        each.hang_up()
