"""The first bytes of clients that mean to send NAME "ann", each with the cause to be named."""

import ssl
from contextlib import suppress

NAME = bytes.fromhex("08 00 12 03 61 6e 6e")


def client_hello():
    sent = ssl.MemoryBIO()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(
        ssl.MemoryBIO(), sent, False, "localhost"
    )
    with suppress(ssl.SSLWantReadError):
        tls.do_handshake()
    return sent.read()


SAMPLES = [
    ("no_prefix", NAME),
    ("no_prefix", NAME[2:]),
    ("fixed_prefix", b"\0\0\0\7" + NAME),
    ("fixed_prefix", b"\0\7" + NAME),
    ("fixed_prefix", b"\7\0\0\0" + NAME),
    ("java_objects", bytes.fromhex("ac ed 00 05")),
    ("text", b'{"operationType":"NAME","name":"ann"}\n'),
    ("text", b"ann\n"),
    ("http", b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"),
    ("tls", client_hello()),
    ("silent", b""),
]
