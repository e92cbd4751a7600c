"""One player on two real connections, through a kill."""

from battle.wire.envelopes import PROTOBUF
from tests.live.websocket import WebSocket, begin_battle, player, resume
from tests.matches.rooms.harness import trade_misses


def last_words(client):
    while "closed" not in client.read():
        pass
    return client.latest("error")["code"]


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
