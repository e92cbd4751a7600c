"""One player on two real connections, through a kill."""

import sqlite3
from contextlib import closing

from battle.people.devices import LINK_SECONDS
from battle.wire.envelopes import PROTOBUF
from tests.live.websocket import WebSocket, begin_battle, player, resume
from tests.matches.rooms.harness import trade_misses


def last_words(client):
    while "closed" not in client.read():
        pass
    return client.latest("error")["code"]


def test_a_link_expires_while_the_server_is_down_and_a_recovery_code_does_not(start_daemon):
    daemon = start_daemon()
    port = daemon.ports["web"]
    ages = {"ann": LINK_SECONDS, "bob": LINK_SECONDS - 120}
    ann, bob = (player(port, name) for name in ages)
    for owner in (ann, bob):
        owner.send(linkDevice={"page": daemon.url})
    ann.send(newRecoveryCode={})

    daemon.kill()
    with closing(sqlite3.connect(daemon.data_dir / "matches.db")) as database, database:
        for name, age in ages.items():
            database.execute(
                "UPDATE codes SET made_at = made_at - ?, expires_at = expires_at - ?"
                " WHERE player = (SELECT id FROM players WHERE name = ?)",
                (age, age, name),
            )
    daemon.start()
    phone, expired = WebSocket(port), {"code": ann.latest("deviceLink")["code"]}
    assert phone.refusal(peekCode=expired) == phone.refusal(hello=expired) == "unknown_code"
    for code, name in ((ann.latest("recoveryCode"), "ann"), (bob.latest("deviceLink"), "bob")):
        assert WebSocket(port).send(hello={"code": code["code"]})[0]["welcome"]["name"] == name


def test_a_linked_device_has_the_rating_until_it_is_revoked(start_daemon):
    daemon = start_daemon()
    port = daemon.ports["web"]
    winner, loser = begin_battle(player(port, "ann"), player(port, "bob"))
    trade_misses(winner, loser, 1)
    loser.post(deleteMe={})
    assert last_words(loser) == "erased"
    winner.send(linkDevice={"page": daemon.url})
    code = winner.latest("deviceLink")["code"]

    daemon.kill()
    daemon.start()
    laptop, phone = resume(port, winner), WebSocket(port, PROTOBUF)
    phone.send(hello={"code": code})
    assert phone.match["result"]["rating"]["changes"][phone.seat]["change"] == 162
    laptop.send(revokeDevice={"id": phone.latest("welcome")["device"]})
    assert last_words(phone) == "revoked"
    for gone in (phone, loser):
        assert resume(port, gone).latest("error")["code"] == "unknown_token"

    daemon.stop()
    kept = daemon.log.encode() + (daemon.data_dir / "matches.db").read_bytes()
    for secret in (code, code.replace("-", ""), phone.token, laptop.token):
        assert secret.encode() not in kept
