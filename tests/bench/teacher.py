"""What the teacher's page and the projector cost with 300 students, and how soon a change shows."""

import json
import random
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from threading import Timer

from tests.bench.admin import admin
from tests.bench.figures import cpu_seconds, report
from tests.live.daemon import Daemon
from tests.live.tcp_player import TcpPlayer
from tests.live.websocket import signed_in_by_code

STUDENTS = 300
SECONDS = 15
CHANGES = 10
# As in static/teacher/screen.js and static/screens/coop-projector.js.
TABLE_REST, PROJECTOR_REST = 1, 0.5


class Pages:
    """Asks as the two pages do."""

    def __init__(self, port, token):
        self.connection = HTTPConnection("127.0.0.1", port)
        self._token = token

    def table(self):
        return self._ask("POST", "/api/teacher", '{"command": "Lesson"}')["people"]

    def projector(self):
        return self._ask("GET", "/api/coop", None)["playing"]

    def _ask(self, method, path, body):
        self.connection.request(method, path, body, {"Device-Token": self._token})
        return json.load(self.connection.getresponse())


def share_of_a_core(daemon, ask, rest):
    """In percent. It includes all that the server does when idle."""
    began, used = time.perf_counter(), cpu_seconds(daemon.process)
    while time.perf_counter() - began < SECONDS:
        ask()
        time.sleep(rest)
    return 100 * (cpu_seconds(daemon.process) - used) / (time.perf_counter() - began)


def delay_of_a_crash(pages, client, row):
    """The client goes at a random moment of the page's rest."""
    pages.table()
    began, after = time.perf_counter(), random.uniform(0, TABLE_REST)
    Timer(after, client.close).start()
    while True:
        time.sleep(TABLE_REST)
        if any(visit["how"] for visit in pages.table()[row]["visits"]):
            return time.perf_counter() - began - after


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        daemon = stack.enter_context(Daemon(Path(folder) / "data"))
        sheet = Path(folder) / "class.txt"
        sheet.write_text("".join(f"Student Number{number}\n" for number in range(STUDENTS)))
        students = json.loads(admin(daemon, "roster", sheet, "--json")[1])["students"]
        codes, web = [each["code"] for each in students], daemon.ports["web"]
        clients = [stack.enter_context(TcpPlayer.playing(daemon.ports["listen"], c)) for c in codes]
        codes.append(json.loads(admin(daemon, "teacher-link", "--json")[1])["code"])
        browsers = [signed_in_by_code(web, code) for code in codes]
        for each in browsers:
            stack.callback(each.hang_up)
        pages = Pages(web, browsers[-1].token)
        stack.enter_context(closing(pages.connection))
        assert [len(row["visits"]) for row in pages.table()] == [2] * STUDENTS
        print(f"{STUDENTS} students, each with a client and a browser:")
        report("  CPU with no page open", share_of_a_core(daemon, lambda: None, 1), "%")
        cost = share_of_a_core(daemon, pages.table, TABLE_REST)
        report("  with the teacher's page", cost, "%", at_most=5)
        report(
            "  with the projector", share_of_a_core(daemon, pages.projector, PROJECTOR_REST), "%"
        )
        delays = [delay_of_a_crash(pages, clients[row], row) for row in range(CHANGES)]
        report(f"  a crash to the page's data, worst of {CHANGES}", max(delays), "s", at_most=2)
