"""Clients that play through anything, and keep every view that they are shown.

They ask again only where a person would: after an error, or on a new connection. So a view that
never comes is not made up for, and costs a turn that the audit finds.
"""

import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from random import Random

import msgspec
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.matches.rooms.harness import Seated

THINK_SECONDS = 0.25
# How long each waits for a pong before opening another tab. The longest outlasts any fault.
PATIENCE_SECONDS = (2, 2, 5, 20, 20)

# The library logs a traceback when a node answers a connection that was closed without it.
_quiet = logging.Logger("players", logging.CRITICAL)


def _place(room):
    return room.get("code"), room.get("match", {}).get("id")


class Tab(Seated):
    """One connection. `views` has the room after each message about it, with the date."""

    def __init__(self, port):
        super().__init__()
        self.port = port
        self.views = []
        # The rooms of which it was sent what is new, but never the whole.
        self.stray_updates = []
        self.pinged_at = None
        self.socket = connect(
            f"ws://127.0.0.1:{port}/ws",
            proxy=None,
            logger=_quiet,
            open_timeout=2,
            close_timeout=0.1,
            ping_interval=None,
            max_queue=None,
        ).__enter__()

    def post(self, **message):
        self.socket.send(msgspec.json.encode(message), text=True)

    def read(self, seconds):
        """The next message, or nothing."""
        try:
            message = msgspec.json.decode(self.socket.recv(seconds))
        except TimeoutError:
            return {}
        if "pong" in message:
            self.pinged_at = None
            return message
        room, known = message.get("room"), self.room or {}
        if room and not room["snapshot"] and _place(room) != _place(known):
            self.heard.append(message)
            self.stray_updates.append(room["code"])
            raise ConnectionAbortedError
        self.hear(message)
        if room:
            self.views.append((time.time(), self.room))
        return message

    def close(self):
        with suppress(OSError, WebSocketException):
            while self.read(0):
                pass
        self.socket.close()


class Player(threading.Thread):
    """`wish` is what it asks for whenever it has no match, until `wish` is set to None."""

    def __init__(self, name, ports, seed, wish):
        super().__init__(name=name, daemon=True)
        self.wish = wish
        self.tabs = []
        self.token = self.failure = None
        self.errors = Counter()
        self.leaving = threading.Event()
        self._ports = ports
        self._rng = Random(seed)
        self._patience = self._rng.choice(PATIENCE_SECONDS)
        self._answered = None

    @property
    def room(self):
        return self.tabs[-1].room if self.tabs else None

    @property
    def playing(self):
        return bool((room := self.room) and room["phase"] == "PLAYING")

    def run(self):
        try:
            while not self.leaving.wait(self._rng.uniform(0, 0.5)):
                with suppress(OSError, WebSocketException):
                    self._use(self._open_tab())
            for tab in self.tabs[-2:]:
                tab.close()
        except Exception as error:
            self.failure = error
            raise

    def _open_tab(self):
        """The last one stays open, to hear what a node says when it comes back to life."""
        tab = Tab(self._rng.choice(self._ports))
        for earlier in self.tabs[-2:-1]:
            earlier.close()
        self.tabs.append(tab)
        tab.post(hello={"token": self.token} if self.token else {"name": self.name})
        self._answered = None
        return tab

    def _use(self, tab):
        next_act = 0
        while not self.leaving.is_set():
            message = tab.read(max(0, next_act - time.monotonic()))
            self.token = tab.token or self.token
            if "suggestion" in message:
                tab.post(move=message["suggestion"])
            elif "error" in message:
                self.errors[message["error"]["code"]] += 1
                self._answered = None
                if not tab.token:
                    return
            if (now := time.monotonic()) < next_act:
                continue
            next_act = now + self._rng.uniform(0.2, 1) * THINK_SECONDS
            if tab.pinged_at is None:
                # The room that follows a welcome has come by the first pong.
                if tab.token and not message:
                    self._act(tab)
                tab.pinged_at = now
                tab.post(ping={})
            elif now - tab.pinged_at > self._patience:
                return

    def _act(self, tab):
        room = tab.room or {"phase": "FINISHED"}
        if room["phase"] == "FINISHED":
            situation, request = len(tab.views), self.wish and self.wish()
        elif room["phase"] == "PLAYING" and "you" in room and tab.to_move:
            situation, request = (tab.match["id"], tab.match["state"]), self._move(tab)
        else:
            return
        if request and situation != self._answered:
            self._answered = situation
            tab.post(**request)

    def _move(self, tab):
        """Never quite the same twice, so that two histories would differ."""
        if "gomoku" in tab.match:
            kind, side, board = "stone", 15, tab.match["gomoku"]["board"]
            own = "b" if tab.match["first"] == tab.seat else "w"
            steps = (-1, 1)
        elif tab.match["duel"]["deploying"]:
            return {"suggest": {}}
        else:
            kind, side, board = "fire", 10, tab.match["duel"]["waters"][1 - tab.seat]["shots"]
            own, steps = "x", (-1, 1, -10, 10)
        free = [index for index, mark in enumerate(board) if mark == "."]
        near = [at for at in free if any(board[at + by :][:1] == own for by in steps)]
        row, column = divmod(self._rng.choice(near or free), side)
        return {"move": {"state": tab.match["state"], kind: {"row": row, "column": column}}}
