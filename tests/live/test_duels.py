"""Whole matches over real WebSockets."""

import resource
import signal
import ssl
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from battle.wire.envelopes import JSON, PROTOBUF
from tests.live.daemon import PATIENCE_SECONDS, TWISTD
from tests.live.websocket import Refused, WebSocket, begin_battle, get_json, player, resume
from tests.matches.rooms.harness import play_out, trade_misses

EXAMPLE_BOT = Path(__file__).parents[2] / "docs" / "example_bot.py"
RELEASED_BOT = Path(__file__).with_name("released_example_bot.py")


def metrics(daemon):
    with urllib.request.urlopen(f"{daemon.url}/metrics") as reply:
        families = text_string_to_metric_families(reply.read().decode())
        return {sample.name: sample.value for family in families for sample in family.samples}


def test_a_match_across_both_subprotocols_outlives_kill_and_stop(start_daemon):
    daemon = start_daemon()
    port = daemon.ports["web"]
    ann, bob = player(port, "ann", JSON), player(port, "bob", PROTOBUF)
    assert bob.headers["Sec-WebSocket-Protocol"] == PROTOBUF
    first, second = begin_battle(ann, bob, "arctic")
    first.send(say={"text": "good luck"})

    for how in (signal.SIGKILL, signal.SIGTERM):
        trade_misses(first, second, 2)
        resent = first.shot(*second.own_squares(".")[0])
        first.send(move=resent)
        shown = first.match
        daemon.stop(how)
        if how == signal.SIGTERM:
            assert first.read() == {"closed": 1001}
        daemon.start()
        first, second = resume(port, first), resume(port, second)
        first.catch_up()
        for field in ("id", "state", "log", "duel"):
            assert first.match[field] == shown[field]
        assert first.refusal(move=resent) == "stale_move"
        second.miss(first)
        first.catch_up()

    assert [line["text"] for line in second.room["chat"]] == ["good luck"]
    play_out(first, second)
    daemon.kill()
    daemon.start()
    replay = get_json(f"{daemon.url}/api/matches/{first.match['id']}")
    assert replay["result"] == first.match["result"]
    assert replay["positions"][-1]["duel"] == first.match["duel"]
    entries = get_json(f"{daemon.url}/api/leaderboards/battleship")["entries"]
    assert [(entry["wins"], entry["losses"]) for entry in entries] == [(1, 0), (0, 1)]
    assert metrics(daemon)["battleship_matches_total"] == 1
    stored = b"".join(path.read_bytes() for path in daemon.data_dir.glob("matches.db*"))
    assert b"good luck" in stored
    assert first.token.encode() not in stored


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_refuses_pauses_the_match_and_loses_nothing(start_daemon):
    daemon = start_daemon()
    port = daemon.ports["web"]
    first, second = begin_battle(player(port, "ann"), player(port, "bob"))
    usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    first.post(move=first.shot(0, 0))
    assert second.read()["error"]["code"] == "storage_failed"
    with pytest.raises(OSError, match="503"):
        get_json(f"{daemon.url}/api/health")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, usual)
    second.wait_until(lambda: second.to_move)
    assert get_json(f"{daemon.url}/api/health") == {"status": "ok"}


def test_a_private_room_the_hard_bot_and_a_foreign_page(start_daemon):
    port = start_daemon("--origin", "https://friend.example").ports["web"]
    ann, bob = player(port, "ann"), player(port, "bob")
    ann.send(createRoom={"rules": "arctic", "password": "swordfish"})
    assert bob.refusal(joinRoom={"code": ann.code, "password": "tuna"}) == "wrong_password"
    bob.send(joinRoom={"code": ann.code.lower(), "password": "swordfish"})
    assert bob.code == ann.code

    cat = player(port, "cat", Origin="https://friend.example")
    cat.send(playBot={"level": "hard"})
    cat.play_suggestion()
    while not any(entry["seat"] == 1 and "shot" in entry for entry in cat.match["log"]):
        cat.play_suggestion() if cat.to_move else cat.read()

    with pytest.raises(Refused, match="403"):
        WebSocket(port, Origin="https://stranger.example")


def test_the_websocket_works_over_tls(start_daemon, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    context = ssl.create_default_context()
    authority.configure_trust(context)
    daemon = start_daemon(f"--web=ssl:0:interface=127.0.0.1:privateKey={pem}", listeners=())
    port = daemon.ports["web"]
    ann, bob = (
        player(port, name, tls=context, Origin=f"https://127.0.0.1:{port}") for name in "ab"
    )
    first, second = begin_battle(ann, bob)
    first.hang_up()
    second.wait_until(lambda: second.opponent["away"])


def test_a_damaged_database_stops_the_start_and_is_kept(tmp_path):
    database = tmp_path / "matches.db"
    database.write_bytes(b"not a database" * 100)
    command = [*TWISTD, f"--data-dir={tmp_path}", "--web=tcp:0:interface=127.0.0.1"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert ended.returncode
    assert f"{database} is damaged" in ended.stdout + ended.stderr
    assert "Traceback" not in ended.stdout + ended.stderr
    assert database.read_bytes() == b"not a database" * 100


def test_the_example_bot_keeps_its_token_and_the_first_releases_one_still_plays(
    start_daemon, tmp_path
):
    daemon = start_daemon()
    url, token = f"ws://127.0.0.1:{daemon.ports['web']}/ws", tmp_path / "token"
    examples = [[EXAMPLE_BOT, url, each] for each in (token, tmp_path / "other")]
    bots = [
        subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True)
        for command in examples + [[RELEASED_BOT, url]] * 2
    ]
    try:
        said = sorted(bot.communicate(timeout=PATIENCE_SECONDS)[0] for bot in bots)
    finally:
        for bot in bots:
            bot.kill()
    assert [line.split(",")[0] for line in said] == ["I lost (sunk)"] * 2 + ["I won (sunk)"] * 2
    again = WebSocket(daemon.ports["web"])
    again.send(hello={"token": token.read_text()})
    assert again.room["phase"] == "FINISHED"
