"""A client that meets the whole assignment, with a switch for each fault and dialect.

It takes a host, a port and then switches such as `shot=b0`. It loads little, to start quickly.
"""

import os
import queue
import re
import socket
import sys
import threading
import time

from battle.wire.generated.request_pb2 import Request
from battle.wire.generated.response_pb2 import Response

SWITCHES = dict(switch.partition("=")[::2] for switch in sys.argv[3:])
SHOTS = {
    "2 4": r"(?P<row>\d) (?P<column>\d)",
    "b0": r"(?P<row>[a-g])(?P<column>\d)",
    "B1": r"(?P<row>[A-G])(?P<column>\d)",
    "two lines": r"(?P<row>\d+)\n(?P<column>\d+)",
    "column first": r"(?P<column>\d+)\n(?P<row>\d+)",
    "fire": r"fire at (?P<row>\d)/(?P<column>\d)",
}
replies = queue.SimpleQueue()
awaiting = threading.Event()


def read_line(prompt):
    time.sleep(float(SWITCHES.get("slow", 0)))
    print(prompt, end="")
    # Like a new reader for each prompt, this loses whatever was typed ahead.
    return os.read(0, 4096).decode().split("\n")[0]


def receive():
    data = stream.read(1)
    if not data and "spins" in SWITCHES:
        while True:
            pass
    while not data and "floods" in SWITCHES:
        print("No answer." * 100)
    if not data and "trusts the server" not in SWITCHES:
        print("The server has gone.")
        os._exit(1)
    size = data[0] if data[0] < 128 else data[0] - 128 + (stream.read(1)[0] << 7)
    return Response.FromString(stream.read(size))


def listen():
    while True:
        response = receive()
        if awaiting.is_set():
            awaiting.clear()
            replies.put(response)
        else:
            show(response)
        if response.responseType == Response.BYE:
            return


def ask(operation, **fields):
    body = Request(operationType=operation, **fields).SerializeToString()
    awaiting.set()
    connection.sendall(len(body).to_bytes(int(SWITCHES.get("length", 1))) + body)
    return receive() if "deaf" in SWITCHES else replies.get()


def show(response):
    rows = response.image.splitlines()
    if "redraws" in SWITCHES:
        marks = {"X": "~~", "x": "\x1b[31m##\x1b[0m", " ": "  "}
        rows = [f"{at} |{'|'.join(map(marks.get, row))}|\n  +---" for at, row in enumerate(rows)]
    print(*([] if "no board" in SWITCHES else rows), response.task, sep="\n")


def leave():
    if "never quits" in SWITCHES:
        return
    if "sure" in SWITCHES and read_line("Are you sure? ") != "y":
        return
    if "no QUIT" not in SWITCHES:
        print(ask(Request.QUIT).message)
    if "quits badly" in SWITCHES:
        raise EOFError
    sys.exit()


def read_shot():
    """None for `exit`."""
    pattern = SHOTS[SWITCHES.get("shot", "2 4")]
    while True:
        lines = []
        for at in range(1 + pattern.count(r"\n")):
            lines.append(read_line("Your shot: "))
            if lines[-1] == "exit" and SWITCHES.get("ignores exit") != str(at + 1):
                return None
        if found := re.fullmatch(pattern, "\n".join(lines)):
            first = int(SWITCHES.get("from", 0))
            row = "abcdefg".find(found["row"].lower()) if found["row"].isalpha() else None
            row = int(found["row"]) - first if row is None else row
            return {"row": row, "column": int(found["column"]) - first}
        if "guesses" in SWITCHES:
            return {"row": 2, "column": 4}
        if SWITCHES.get("crashes") == "in a game":
            raise ValueError(lines)
        print("Eh?")


def play():
    show(shown := ask(Request.NEW))
    while shot := read_shot():
        if "no column" in SWITCHES:
            del shot["column"]
        response = ask(Request.ROWCOL, **shot)
        while response.responseType == Response.ERROR and SWITCHES.get("error") == "resends":
            response = ask(Request.ROWCOL, **shot)
        if response.responseType == Response.TASK:
            show(shown if "old board" in SWITCHES else response)
            shown = response
            continue
        print(response.message)
        habit = SWITCHES.get("won" if response.responseType == Response.WON else "error")
        if habit == "crashes":
            raise KeyError(response.responseType)
        if habit == "pauses":
            read_line("Press Enter.")
        if habit == "menu" or (response.responseType == Response.WON and habit != "stays"):
            return
    if SWITCHES.get("exit") != "menu":
        while "sure" in SWITCHES and read_line("Are you sure? ") != "y":
            pass
        ask(Request.QUIT)
        sys.exit()


name = read_line("Name: ")
connection = socket.create_connection((sys.argv[1], int(sys.argv[2])))
stream = connection.makefile("rb", buffering=0)
if "deaf" not in SWITCHES:
    threading.Thread(target=listen, daemon="lingers" not in SWITCHES).start()
print(ask(Request.NAME, name=name).message)
while True:
    choice = read_line("1 leaders, 2 play, 3 quit: ")
    if "swapped" in SWITCHES:
        choice = {"1": "2", "2": "1"}.get(choice, choice)
    if choice == "3" and "starved" in SWITCHES:
        os.system(f"(kill -STOP {os.getpid()}; sleep 6; kill -CONT {os.getpid()})")
    if choice == "1":
        for entry in ask(Request.LEADER).leader[int(SWITCHES.get("skips", 0)) :]:
            print(entry.name.upper(), entry.wins)
    elif choice == "2":
        play()
    elif choice == "3":
        leave()
    elif SWITCHES.get("crashes") == "at the menu":
        int(choice)
