"""Gomoku on the real daemon, over real WebSockets, against real workers."""

import os
import select
import signal
import sys
from pathlib import Path

import pytest

from battle.wire.envelopes import JSON, PROTOBUF
from tests.bots.gomoku.plain import drawn_game
from tests.live.daemon import PATIENCE_SECONDS
from tests.live.websocket import get_json, player, resume
from tests.matches.games.test_gomoku import stone

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks for the workers in /proc")
# Black's fifth stone fills the gap in the top row.
BLACK_WINS = [(0, 0), (5, 0), (0, 1), (5, 2), (0, 3), (5, 4), (0, 4), (5, 6), (0, 2)]


def by_colour(*clients):
    for client in clients:
        client.catch_up()
    return sorted(clients, key=lambda client: client.seat != client.match["first"])


def quick_match(port, subprotocol=None):
    clients = [player(port, name, subprotocol) for name in ("ann", "bob")]
    for client in clients:
        client.send(quickMatch={"rules": "gomoku"})
    return by_colour(*clients)


def play(mover, waiter, points):
    for point in points:
        state = mover.match["state"]
        mover.post(move=stone(mover, *point))
        for client in (mover, waiter):
            while client.match["state"] == state:
                assert "error" not in client.read()
        mover, waiter = waiter, mover


def face_bot(port, level, subprotocol=None):
    """It is the player's turn."""
    ann = player(port, "ann", subprotocol)
    ann.send(playBot={"rules": "gomoku", "level": level})
    ann.wait_until(lambda: ann.to_move)
    return ann


def await_bot(client):
    client.wait_until(lambda: client.to_move or "result" in client.match)


def move_and_leave_it_thinking(client):
    assert "room" in client.send(move=stone(client, 0, 0))[0]


def workers_of(daemon):
    tasks = Path(f"/proc/{daemon.process.pid}/task")
    return [int(pid) for path in tasks.glob("*/children") for pid in path.read_text().split()]


def signal_workers(daemon, how):
    workers = workers_of(daemon)
    assert workers
    for worker in workers:
        os.kill(worker, how)
    return workers


def face_frozen_bot(daemon):
    """It is the player's turn, and the hard bot's worker will never answer."""
    ann = face_bot(daemon.ports["web"], "hard")
    ann.send(move=stone(ann, 0, 14))
    await_bot(ann)
    signal_workers(daemon, signal.SIGSTOP)
    return ann


@pytest.mark.parametrize("subprotocol", [JSON, PROTOBUF])
def test_a_match_from_pairing_through_a_crash_to_its_rematch(start_daemon, subprotocol):
    daemon = start_daemon()
    port = daemon.ports["web"]
    black, white = quick_match(port, subprotocol)
    white.send(say={"text": "good luck"})
    play(black, white, BLACK_WINS[:3])
    resent = stone(white, *BLACK_WINS[3])
    white.send(move=resent)
    shown = white.match

    daemon.kill()
    daemon.start()
    black, white = by_colour(resume(port, black), resume(port, white))
    for field in ("id", "state", "first", "log", "gomoku"):
        assert black.match[field] == shown[field]
    assert [line["text"] for line in black.room["chat"]] == ["good luck"]
    assert white.refusal(move=resent) == "stale_move"

    eve = player(port, "eve", subprotocol)
    eve.send(watchRoom={"code": black.code})
    play(black, white, BLACK_WINS[4:])
    eve.wait_until(lambda: "result" in eve.match)
    ended = eve.match
    assert ended["gomoku"] == black.match["gomoku"]
    assert ended["gomoku"]["line"] == [{"row": 0, "column": column} for column in range(5)]
    assert (ended["result"]["winner"], ended["result"]["reason"]) == (black.seat, "five")

    replay = get_json(f"{daemon.url}/api/matches/{ended['id']}")
    boards = [position["gomoku"]["board"] for position in replay["positions"]]
    assert [225 - board.count(".") for board in boards] == list(range(10))
    assert replay["positions"][-1]["gomoku"] == ended["gomoku"]
    leaders = get_json(f"{daemon.url}/api/leaderboards/gomoku")["entries"]
    assert [(entry["wins"], entry["losses"]) for entry in leaders] == [(1, 0), (0, 1)]
    assert get_json(f"{daemon.url}/api/leaderboards/battleship")["entries"] == []

    for client in (black, white):
        client.send(rematch={})
    assert by_colour(black, white) == [white, black]
    assert white.to_move
    assert white.match["gomoku"]["board"] == "." * 225


def test_a_private_room_starts_when_full_and_ends_in_a_draw(start_daemon):
    port = start_daemon().ports["web"]
    ann, bob = player(port, "ann", JSON), player(port, "bob", PROTOBUF)
    ann.send(createRoom={"rules": "gomoku", "password": "swordfish"})
    assert bob.refusal(joinRoom={"code": ann.code, "password": "tuna"}) == "wrong_password"
    bob.send(joinRoom={"code": ann.code, "password": "swordfish"})
    play(*by_colour(ann, bob), drawn_game())
    assert (ann.match["result"].get("winner"), ann.match["result"]["reason"]) == (None, "draw")
    bob.send(getProfile={})
    (record,) = bob.latest("profile")["records"]
    assert (record["game"], record["wins"], record["losses"], record["draws"]) == (
        "gomoku",
        0,
        0,
        1,
    )


def test_every_level_answers_and_two_beat_random_play(start_daemon):
    port = start_daemon("--gomoku-think-ms", 20).ports["web"]
    easy, *others = [face_bot(port, level, PROTOBUF) for level in ("easy", "medium", "hard")]
    easy.play_suggestion()
    easy.wait_until(lambda: easy.to_move)
    while playing := [client for client in others if "result" not in client.match]:
        for client in playing:
            client.play_suggestion()
        for client in playing:
            await_bot(client)
    for client in others:
        assert (client.match["result"]["winner"], client.match["result"]["reason"]) == (1, "five")


@needs_linux
def test_a_person_loses_on_time_but_not_a_bot_whose_worker_hangs(start_daemon):
    daemon = start_daemon("--turn-seconds", 5, "--gomoku-think-ms", 50)
    ann = face_frozen_bot(daemon)
    move_and_leave_it_thinking(ann)
    black, white = quick_match(daemon.ports["web"])
    await_bot(ann)
    assert ann.to_move
    black.wait_until(lambda: "result" in black.match)
    result = black.match["result"]
    assert (result["winner"], result["reason"]) == (white.seat, "timeout")


@needs_linux
def test_a_dead_worker_is_replaced_and_a_stale_answer_dropped(start_daemon):
    daemon = start_daemon("--search-workers", 1, "--gomoku-think-ms", 50)
    ann = face_frozen_bot(daemon)
    move_and_leave_it_thinking(ann)
    (dead,) = signal_workers(daemon, signal.SIGKILL)
    ann.wait_until(lambda: ann.to_move)
    (replacement,) = workers_of(daemon)
    assert replacement != dead

    signal_workers(daemon, signal.SIGSTOP)
    ann.send(move=stone(ann, 14, 14))
    ann.send(resign={})
    ann.send(rematch={})
    if not ann.to_move:
        ann.send(resign={})
        ann.send(rematch={})
    waiting = ann.match["state"]
    signal_workers(daemon, signal.SIGCONT)
    # There is one worker, so this answer comes after the stale one.
    bob = face_bot(daemon.ports["web"], "hard")
    move_and_leave_it_thinking(bob)
    await_bot(bob)
    ann.catch_up()
    assert (ann.match["state"], ann.match["log"]) == (waiting, [])


@needs_linux
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_daemon_and_the_bot_plays_on_afterwards(start_daemon, how):
    daemon = start_daemon("--gomoku-think-ms", 300)
    port = daemon.ports["web"]
    ann = face_bot(port, "hard")
    move_and_leave_it_thinking(ann)
    workers = [os.pidfd_open(worker) for worker in workers_of(daemon)]
    assert workers
    daemon.stop(how)
    for worker in workers:
        ended, _, _ = select.select([worker], [], [], PATIENCE_SECONDS)
        os.close(worker)
        assert ended
    daemon.start()
    ann = resume(port, ann)
    ann.wait_until(lambda: ann.to_move)
