"""`rename` and `remove` over several real nodes: whole or refused, and one at a time."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.cluster.servers import eventually
from tests.cluster.test_features import in_coop, last_words
from tests.live.test_class import Teacher


def coop_names(node):
    players = json.loads((node.data_dir / "leaderboard.json").read_text())["players"]
    return {each["name"] for each in players}


def test_nothing_is_half_done_without_the_coop_node_or_by_two_operators(cluster):
    home, other = cluster.add(coop=True), cluster.add()
    at_home, elsewhere = Teacher(home.data_dir), Teacher(other.data_dir)
    ann, bob = in_coop(other, "ann"), in_coop(other, "bob")

    home.stop()
    eventually(lambda: not json.loads(elsewhere.admin("status", "--json"))["otherNodes"])
    for command in (("remove", "ann", "--yes"), ("rename", "ann", "Anne")):
        assert "co-op game" in elsewhere.admin(*command, status=1)
    assert bob.send(deleteMe={})[-1]["error"]["code"] == "busy"
    assert sorted(cluster.query("SELECT name FROM players")) == [("ann",), ("bob",)]

    # As if a node had been killed just after it began a rename.
    cluster.query("UPDATE renaming SET number = 1, changes = %s", '[[null, ["bob"], "Rob"]]')
    home.start()
    eventually(lambda: coop_names(home) >= {"Rob"})
    eventually(lambda: json.loads(elsewhere.admin("status", "--json"))["otherNodes"])

    ((player,),) = cluster.query("SELECT id FROM players WHERE name = 'ann'")
    with ThreadPoolExecutor() as threads:
        renames = [
            threads.submit(teacher.admin, "rename", player, name)
            for teacher, name in ((at_home, "Anne"), (elsewhere, "Annie"))
        ]
    assert all("Renamed" in each.result() for each in renames)
    ((name,),) = cluster.query("SELECT name FROM players WHERE id = %s", player)
    assert coop_names(home) - {"Rob", "bob"} == {name}

    # Her co-op name is hers alone, though she played it from another node.
    ann.post(deleteMe={})
    assert last_words(ann) == "erased"
    assert name not in coop_names(home)
