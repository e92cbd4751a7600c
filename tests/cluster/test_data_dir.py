"""The commands that read the co-op game's files, on a node that has none."""

import socket

from tests.cluster.servers import eventually
from tests.live.test_class import Teacher


def test_they_name_the_node_that_has_the_game(cluster, tmp_path):
    with_game, without = cluster.add(coop=True), cluster.add()
    operator = Teacher(without.data_dir)
    eventually(lambda: str(with_game.data_dir) in operator.admin("status"))
    for words in (["log"], ["leaderboard"], ["admin", "backup", tmp_path / "backup"]):
        refusal = operator.run(*words, status=1)
        assert f"on {socket.gethostname()}, with --data-dir {with_game.data_dir}." in refusal
    operator.run("leaderboard", "--game=gomoku", f"--database={cluster.database_url}")
    without.stop()
    assert "the node that is started with --listen" in operator.run("log", status=1)
