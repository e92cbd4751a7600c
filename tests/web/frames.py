"""A client's side of RFC 6455, as bytes."""

from itertools import cycle

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


def handshake(host, subprotocol=None, **headers):
    headers = {
        "Host": host,
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec_WebSocket_Key": "AAECAwQFBgcICQoLDA0ODw==",
        "Sec_WebSocket_Version": 13,
        "Sec_WebSocket_Protocol": subprotocol,
        **headers,
    }
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items() if value]
    return f"GET /ws HTTP/1.1\r\n{''.join(lines)}\r\n".encode()


def frame(opcode, payload=b"", mask=bytes(4), final=True):
    size = len(payload)
    if size < 126:
        length = bytes([0x80 | size])
    elif size < 2**16:
        length = b"\xfe" + size.to_bytes(2)
    else:
        length = b"\xff" + size.to_bytes(8)
    if any(mask):
        payload = bytes(byte ^ key for byte, key in zip(payload, cycle(mask)))
    return bytes([final << 7 | opcode]) + length + mask + payload


def read_frame(stream):
    """The opcode and the payload of a server's frame."""
    header = stream.read(2)
    if len(header) < 2:
        raise EOFError("The server closed the connection.")
    size = header[1]
    if size >= 126:
        size = int.from_bytes(stream.read(2 if size == 126 else 8))
    return header[0] & 15, stream.read(size)
