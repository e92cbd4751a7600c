"""Battleship duels, in any rule set.

The set-up is each seat's icebergs, as [row, column]. The events are ["deploy", ships, mines] with
ships as [row, column, vertical] and with "late" added if time ran out, ["fire", row, column] and
["pass"].
"""

from functools import cache
from random import Random

from twisted.internet import defer
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from battle.bots.fleet.levels import choose_shot
from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.matches.rooms.game import Json, Outcome, Tally, Turn
from battle.rules.fleet import duel as duel_rules
from battle.rules.fleet.chart import Chart
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.duel import DEPLOY_SECONDS, Duel, Shot, draw_icebergs
from battle.rules.fleet.fleets import SIDE, SQUARES, Fleet, RuleSet, Ship
from battle.rules.fleet.legality import checked_fleet
from battle.rules.fleet.placements import placement_by_ship
from battle.rules.fleet.waters import Opening, Waters, read_chart
from battle.rules.squares import Square
from battle.wire.envelopes import Plain
from battle.wire.squares import read_square, square_message
from battle.workers.pool import Lane, WorkerPool
from battle.workers.process import WorkerLost

# The hard bot waits this long for a worker, so it answers within 0.7 s however busy they are.
WORKER_SECONDS = 0.6


class DuelGame:
    name = "battleship"
    starts_when_full = False

    def __init__(
        self, rule_set: RuleSet, pool: WorkerPool, rng: Random, clock: IReactorTime
    ) -> None:
        self.rules = rule_set.name
        self._rule_set = rule_set
        self._pool = pool
        self._rng = rng
        self._clock = clock

    def describe(self) -> dict[str, Json]:
        rules = self._rule_set
        ships = zip(rules.ship_names, rules.lengths, strict=True)
        return {
            "size": SIDE,
            "ships": [{"name": name, "length": length} for name, length in ships],
            "mayTouch": rules.may_touch,
            "icebergs": rules.icebergs,
            "mines": rules.mines,
            "extraShot": rules.hit_earns_shot,
            "deploySeconds": DEPLOY_SECONDS,
            "passesToForfeit": duel_rules.PASSES_TO_FORFEIT,
            "points": {
                "miss": duel_rules.MISS_POINTS,
                "hit": duel_rules.HIT_POINTS,
                "mine": duel_rules.MINE_POINTS,
                "sinking": duel_rules.SINKING_POINTS,
                "win": duel_rules.WIN_POINTS,
            },
        }

    def set_up(self, rng: Random) -> Json:
        return [draw_icebergs(self._rule_set, rng) for _ in range(2)]

    def begin(self, setup: Json, first: int) -> "DuelPlay":
        return DuelPlay(Duel(self._rule_set, [_squares(icebergs) for icebergs in setup], first))

    def bot_move(self, match: Plain, seat: int, level: str) -> Deferred[Plain]:
        return Deferred.fromCoroutine(self._think(match["duel"], seat, level))

    async def _think(self, view: Plain, seat: int, level: str) -> Plain:
        rules, rng = self._rule_set, Random(self._rng.getrandbits(64))
        if view["deploying"]:
            if level == "hard":
                # Starts a worker now, so that the first real shot does not wait for one.
                rehearsal = self._pool.run(Lane.QUICK, choose_shot, level, Chart(rules), Random(0))
                rehearsal.addErrback(lambda _: None)
            own = view["waters"][seat]["contents"]
            icebergs = read_chart(rules, own, own).icebergs
            return _deployment(deal(rules, rng, icebergs))
        enemy = view["waters"][1 - seat]
        chart = read_chart(rules, enemy["shots"], enemy["contents"])
        if level != "hard":
            return {"fire": square_message(choose_shot(level, chart, rng))}
        thinking = self._pool.run(Lane.QUICK, choose_shot, level, chart, rng)
        try:
            square = await thinking.addTimeout(WORKER_SECONDS, self._clock)
        except (Refusal, WorkerLost, defer.TimeoutError):
            # No worker can help, and a weaker shot on time is better than a wait.
            square = choose_shot("medium", chart, rng)
        return {"fire": square_message(square)}


class DuelPlay:
    def __init__(self, duel: Duel) -> None:
        self._duel = duel

    def turn(self) -> Turn:
        duel = self._duel
        return Turn(duel.to_move, duel.turn_number, DEPLOY_SECONDS if duel.deploying else None)

    def outcome(self) -> Outcome | None:
        if self._duel.winner is None:
            return None
        return Outcome(self._duel.winner, "timeout" if self._duel.forfeited else "sunk")

    def read_move(self, seat: int, move: Plain, rng: Random) -> Json:
        if self._duel.deploying:
            if "deploy" not in move:
                raise Refusal("bad_move", "Deploy your fleet first.")
            waters = self._duel.waters[seat]
            fleet = _read_fleet(waters, move["deploy"].get("ships", []))
            ships = [[*ship.first, ship.vertical] for ship in fleet]
            return ["deploy", ships, waters.draw_mines(fleet, rng)]
        if "fire" not in move:
            raise Refusal("bad_move", "The fleets are deployed: fire at a square.")
        square = read_square(move["fire"])
        self._duel.waters[1 - seat].check_target(square)
        return _firing(square)

    def time_out(self, seat: int, draft: Plain | None, rng: Random) -> Json:
        if self._duel.deploying:
            return [*self.read_move(seat, draft or self.suggest(seat, rng), rng), "late"]
        return ["pass"]

    def suggest(self, seat: int, rng: Random) -> Plain:
        duel = self._duel
        if duel.deploying:
            return _deployment(deal(duel.rules, rng, duel.waters[seat].icebergs))
        return {"fire": square_message(rng.choice(duel.waters[1 - seat].chart().unopened))}

    def apply(self, seat: int, event: Json) -> Plain:
        duel = self._duel
        match event:
            case ["fire", row, column]:
                shot = duel.fire(seat, SQUARES[row * SIDE + column])
                if len(shot.opened) == 1 and not shot.sunk:
                    return _plain_shot_entry(seat, shot.opened[0], shot.points)
                return _shot_entry(seat, shot, duel.waters[1 - seat])
            case ["deploy", ships, mines, *late]:
                duel.deploy(seat, _shared_ships(ships, duel.rules), _squares(mines))
                return {"seat": seat, "deployed": {}} | ({"timedOut": True} if late else {})
            case ["pass"]:
                duel.pass_turn(seat)
                return {"seat": seat, "passed": {}}
        raise ValueError(f"not an event of a duel: {event!r}")

    def end(self, winner: int | None) -> None:
        if winner is not None:
            self._duel.reward(winner)

    def view(self, seat: int | None, reveal: bool) -> Plain:
        duel, boards = self._duel, []
        own = None if seat is None else duel.waters[seat]
        for waters in duel.waters:
            known = waters.known_to_owner if waters is own else waters.known_to_all
            boards.append(
                {
                    "shots": waters.shots,
                    "contents": waters.truth if reveal else known,
                    "sunk": waters.sunk,
                }
            )
        return {
            "duel": {
                "deploying": duel.deploying,
                "fleet": duel.rules.lengths,
                "waters": boards,
                "scores": duel.scores[:],
            }
        }

    def tally(self, seat: int) -> Tally:
        duel = self._duel
        return Tally(duel.shots_fired[seat], duel.scores[seat], len(duel.waters[1 - seat].sunk))

    def advice(self) -> Json:
        duel = self._duel
        if duel.deploying or duel.winner is not None:
            return None
        chart = duel.waters[1 - duel.to_move[0]].chart()
        return {
            "rules": duel.rules.name,
            "misses": sorted(chart.misses),
            "hits": sorted(chart.hits),
            "sunk": [ship.squares for ship in sorted(chart.sunk)],
            "icebergs": sorted(chart.icebergs),
            "mines": sorted(chart.mines),
        }


def _squares(pairs: Json) -> list[Square]:
    return [Square(row, column) for row, column in pairs]


def _shared_ships(placements: Json, rules: RuleSet) -> Fleet:
    """Build a fleet of Ship objects that all matches share, to spare the garbage collector."""
    return tuple(
        placement_by_ship()[Ship.at(Square(row, column), length, vertical=vertical)].ship
        for (row, column, vertical), length in zip(placements, rules.lengths, strict=True)
    )


def _read_fleet(waters: Waters, placements: list[Plain]) -> Fleet:
    rules = waters.rules
    if len(placements) != len(rules.lengths):
        raise Refusal(
            "bad_move",
            f"The {rules.name} fleet has {counted(len(rules.lengths), 'ship')}, "
            f"not {len(placements)}.",
        )
    ships = [
        Ship.at(read_square(placement), length, vertical=placement.get("vertical", False))
        for placement, length in zip(placements, rules.lengths, strict=True)
    ]
    return checked_fleet(rules, ships, waters.icebergs)


def _deployment(fleet: Fleet) -> Plain:
    ships = [square_message(ship.first) | {"vertical": ship.vertical} for ship in fleet]
    return {"deploy": {"ships": ships}}


# Every running match keeps its events and its log. Most entries are among the same few hundred
# values, so these caches let all matches share them.
@cache
def _firing(square: Square) -> Json:
    return ["fire", *square]


@cache
def _plain_shot_entry(seat: int, opening: Opening, points: int) -> Plain:
    return {"seat": seat, "shot": {"opened": [_opening(opening)], "sunk": [], "points": points}}


def _shot_entry(seat: int, shot: Shot, target: Waters) -> Plain:
    sunk = [
        {
            "name": target.rules.ship_names[ship],
            "squares": [*map(square_message, target.fleet[ship].squares)],
        }
        for ship in shot.sunk
    ]
    opened = [*map(_opening, shot.opened)]
    return {"seat": seat, "shot": {"opened": opened, "sunk": sunk, "points": shot.points}}


@cache
def _opening(opening: Opening) -> Plain:
    return square_message(opening.square) | {"found": opening.found.name, "wave": opening.wave}
