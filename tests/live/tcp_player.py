"""A co-op player on a blocking socket, as a third-party client would be."""

import socket

from tests.coop.server.speaker import NEW, Speaker, read_response

TIMEOUT_SECONDS = 20


class TcpPlayer(Speaker):
    def __init__(self, port, wrap=lambda connection: connection):
        self.socket = wrap(socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS))
        self._stream = self.socket.makefile("rb")

    @classmethod
    def playing(cls, port, name, pushes=False):
        player = cls(port)
        player.name(name, pushes)
        player.ask(NEW)
        return player

    def write(self, data):
        self.socket.sendall(data)

    def read(self):
        """None once the server has closed."""
        return read_response(self._stream)

    def read_to_end(self):
        return self._stream.read()

    def win(self, side=7):
        """Fire at one cell after another, and return the WON."""
        replies = (self.fire(*divmod(cell, side)) for cell in range(side * side))
        return next(reply for reply in replies if reply.responseType == reply.WON)

    def close(self):
        self._stream.close()
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
