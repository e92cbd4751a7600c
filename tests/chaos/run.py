"""One run: the players start, the faults strike, the matches are played out, and all is checked.

faults.py has the faults, and a seed repeats their order, targets and lengths. These must hold:

- Each view's moves, boards, fleets and result are those of the final replay at that point.
- On one connection a match never goes back, and an update never comes before its snapshot.
- Every match is played out: nobody forfeits, and no turn runs out.
- Ratings, records and the tournament's standings are what the replays add up to.
- Matches are dated by the true time, no node logs a traceback, and no client gets an odd error.
- In the full run, rooms have new owners within 10 s of a kill and within 2 s of an upgrade.

A run that fails names a folder with the nodes' logs, the replays and all that each client heard.
"""

import json
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from random import Random
from typing import NamedTuple

from tests.chaos import audit
from tests.chaos.faults import KINDS, plan
from tests.chaos.players import Player
from tests.chaos.stage import running_stage
from tests.cluster.servers import eventually
from tests.live.recount import check_against_replays
from tests.live.websocket import get_json, player, resume

# Longer than a turn and the away time, after which something must have happened.
STALLED_SECONDS = 45
# What a client may be told because of an outage, or of a request that crossed a view.
EXPECTED_ERRORS = {
    *("busy", "storage_failed", "stale_move", "not_your_turn", "wrong_phase"),
    *("already_seated", "no_such_room"),
}


class Size(NamedTuple):
    faults: int
    # How many faults overlap: one of these, drawn for each round.
    at_once: tuple[int, ...]
    # At least so many, apart from the tournament's. Play goes on as long as the faults do.
    matches: int
    # For each of these rules, so many players who keep asking for a quick match.
    queues: dict[str, int]
    tournament: dict
    entrants: int


FULL = Size(
    100,
    (1, 1, 2, 3),
    200,
    {"classic": 12, "arctic": 12, "gomoku": 12},
    {"rules": "classic", "rounds": 7},
    16,
)
SHORT = Size(1 + len(KINDS), (3,), 10, {"gomoku": 30}, {"rules": "gomoku", "rounds": 3}, 4)


class Run:
    """Afterwards `problems` is empty if everything held."""

    def __init__(self, seed, size, folder, say=print):
        self.problems = []
        self.players = []
        self.replays = {}
        self.takeovers = defaultdict(list)
        self._rng = Random(seed)
        self._rounds = list(plan(self._rng, size.faults, size.at_once))
        self._size = size
        self._folder = folder
        self._say = say

    def play(self, fenced=True):
        with running_stage(self._folder, fenced) as self._stage:
            self._url = self._stage.nodes[0].url
            try:
                self._gather()
                self._strike()
                self._play_out()
                self._send_home()
                self.problems += self._audit()
            except BaseException:
                self._send_home()
                self._keep_evidence()
                raise
            if self.problems:
                self._keep_evidence()
        return self

    @property
    def tabs(self):
        return [(each.name, tab) for each in self.players for tab in each.tabs]

    @property
    def views(self):
        return [view for _, tab in self.tabs for view in tab.views]

    def _gather(self):
        size, ports = self._size, [node.ports["web"] for node in self._stage.nodes]

        def add(name, wish):
            self.players.append(Player(name, ports, self._rng.random(), wish))
            return self.players[-1]

        for rules, count in size.queues.items():
            for number in range(count):
                add(f"{rules} {number}", partial(dict, quickMatch={"rules": rules}))
            add(f"{rules} solo", partial(dict, playBot={"rules": rules, "level": "easy"}))
            add(f"{rules} fan", partial(self._watch_somebody, Random(self._rng.random())))
        organiser = player(ports[0], "organiser")
        organiser.send(tournament={"create": size.tournament | {"breakSeconds": 1}})
        self._tournament = organiser.latest("tournament")["id"]
        for number in range(size.entrants):
            entrant = player(ports[number % len(ports)], f"entrant {number}")
            entrant.send(tournament={"id": self._tournament, "join": {}})
            add(f"entrant {number}", None).token = entrant.token
            entrant.hang_up()
        for each in self.players:
            each.start()
        eventually(lambda: all(each.tabs and each.tabs[-1].token for each in self.players))
        organiser.send(tournament={"id": self._tournament, "start": {}})
        organiser.hang_up()

    def _watch_somebody(self, rng):
        room = rng.choice(self.players).room
        return room and room["phase"] == "PLAYING" and {"watchRoom": {"code": room["code"]}}

    def _strike(self):
        struck = 0
        with ThreadPoolExecutor() as pool:
            for faults in self._rounds:
                struck += len(faults)
                self._say(
                    f"{time.strftime('%T')} {struck:>3} faults, {self._finished():>3} matches: "
                    + "; ".join(map(str, faults))
                )
                strikes = [
                    pool.submit(each.strike, self._stage, len(faults) == 1) for each in faults
                ]
                for fault, strike in zip(faults, strikes, strict=True):
                    if seconds := strike.result():
                        self.takeovers[fault.kind].append(seconds)
                self._stage.await_health()

    def _finished(self):
        query = "SELECT count(*) FROM matches WHERE id NOT IN"
        games = "SELECT match FROM tournament_games WHERE match IS NOT NULL"
        return self._stage.query(f"{query} ({games})")[0][0]

    def _unfinished(self):
        query = "SELECT code FROM rooms WHERE match IS NOT NULL EXCEPT"
        rooms = self._stage.query(f"{query} SELECT code FROM rooms JOIN matches ON id = match")
        tournament = get_json(f"{self._url}/api/tournaments/{self._tournament}")
        return [
            *(f"room {code}" for (code,) in rooms),
            *(f"{each.name}'s view" for each in self.players if each.playing),
            *["the tournament"] * (tournament["phase"] != "finished"),
        ]

    def _play_out(self):
        self._await(lambda: ["the matches"] * (self._finished() < self._size.matches))
        for each in self.players:
            each.wish = None
        # The nodes pair those who are still waiting within three seconds.
        self._await(self._unfinished, calm_seconds=4)

    def _await(self, lacking, calm_seconds=0):
        moves, moved_at, calm_since = None, 0, time.monotonic()
        while True:
            now, waiting_for = time.monotonic(), lacking()
            if waiting_for:
                calm_since = now
            elif now - calm_since >= calm_seconds:
                return
            if moves != (moves := self._stage.query("SELECT count(*) FROM moves")):
                moved_at = now
            if now - moved_at > STALLED_SECONDS:
                self.problems.append(f"Play has stalled, in {', '.join(waiting_for)}.")
                return
            time.sleep(0.5)

    def _send_home(self):
        for each in self.players:
            each.leaving.set()
        for each in self.players:
            with suppress(RuntimeError):
                each.join()

    def _audit(self):
        for (match,) in self._stage.query("SELECT id FROM matches ORDER BY number"):
            self.replays[match] = get_json(f"{self._url}/api/matches/{match}")
        for name, tab in self.tabs:
            yield from audit.check_views(name, tab.views, self.replays)
            for code in tab.stray_updates[:1]:
                yield f"{name} was sent an update of {code} with no snapshot before it."
        yield from audit.check_dates(self.views, self.replays)
        yield from audit.check_nobody_forfeited(self.replays)
        yield from audit.check_accounts(map(self._profile, self.players), self.replays)
        try:
            check_against_replays(self._url, self._tournament)
        except Exception:
            yield f"The standings are not what the replays add up to:\n{traceback.format_exc()}"
        for number, node in enumerate(self._stage.nodes):
            if (played := get_json(f"{node.url}/api/stats")["matchesPlayed"]) != len(self.replays):
                yield f"node{number} counts {played} matches, and there are {len(self.replays)}."
            if "Traceback" in node.log:
                yield f"node{number} has logged a traceback."
        for each in self.players:
            if each.failure:
                yield f"{each.name} could not follow its messages: {each.failure!r}."
            if unexpected := set(each.errors) - EXPECTED_ERRORS:
                yield f"{each.name} was told {', '.join(unexpected)}."

    def _profile(self, earlier):
        client = resume(self._stage.nodes[-1].ports["web"], earlier)
        with closing(client.socket):
            client.send(getProfile={})
        return client.latest("profile")

    def _keep_evidence(self):
        for number, node in enumerate(self._stage.nodes):
            (self._folder / f"node{number}.log").write_text(node.log)
        (self._folder / "replays.json").write_text(json.dumps(self.replays))
        with (self._folder / "heard.jsonl").open("w") as file:
            for name, tab in self.tabs:
                dates = [date for date, _ in tab.views]
                heard = {"who": name, "node": tab.port, "dates": dates, "heard": tab.heard}
                print(json.dumps(heard), file=file)

    def summary(self):
        kinds = Counter(fault.kind.__name__ for faults in self._rounds for fault in faults)
        errors = sum((each.errors for each in self.players), Counter())
        return (
            f"{len(self.replays)} matches, {len(self.views):,} views "
            f"on {len(self.tabs)} connections.\nFaults: {_listed(kinds)}.\n"
            f"Errors that clients were told: {_listed(errors) or 'none'}."
        )


def _listed(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
