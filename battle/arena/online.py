"""A bot's stay on a server: messages in, messages out, and no socket."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from battle.arena.bot import Bot
from battle.arena.process import PATIENCE_SECONDS
from battle.arena.questions import (
    ENEMY_STONE,
    OWN_STONE,
    duel_question,
    gomoku_question,
    icebergs_in,
)
from battle.arena.tokens import TokenFile
from battle.common.refusal import Refusal
from battle.rules.fleet.dealing import deal
from battle.rules.fleet.fleets import rule_set
from battle.wire.envelopes import Plain

# These errors mean that the room changed while our message was on its way. They can be ignored,
# since the room's new state follows.
_OVERTAKEN = {"stale_move", "not_your_turn", "wrong_phase", "already_seated", "not_seated"}
_PASSING = {
    "busy",
    "server_error",
    "server_full",
    "storage_failed",
    "too_fast",
    "too_many_connections",
    "too_many_rooms",
}


class Setback(Exception):
    """A passing error. Reconnecting mends it, since a new connection is sent the whole room."""


@dataclass(frozen=True)
class BotPlan:
    name: str
    # The message that asks for each game, unless there is a `tournament`.
    next_game: Plain
    tournament: str | None = None
    games: int | None = None
    # Whether to rename the player to `name` if the token stands for a player with another name.
    renames: bool = False


class OnlineBot:
    def __init__(
        self, bot: Bot, plan: BotPlan, tokens: TokenFile, rng: Random, say: Callable[[str], None]
    ) -> None:
        self._bot = bot
        self._plan = plan
        self._tokens = tokens
        self._rng = rng
        self._say = say
        self._name: str | None = None
        self._has_asked = False
        self._awaits_room = False
        self._tournament_phase: str | None = None
        self._games_played = 0
        self._running_match: str | None = None
        # The turn that we last answered. A room is sent again for chat, for spectators and for the
        # opponent's deployment, and none of those must cause a second move.
        self._answered: tuple[str, int | str] | None = None

    @property
    def is_done(self) -> bool:
        if self._tournament_phase in ("finished", "cancelled"):
            return self._running_match is None
        return self._games_played == self._plan.games

    def hello(self) -> Plain:
        return self._hello({"token": self._tokens.token} if self._tokens.token else {})

    def replies_to(self, message: Plain) -> Iterator[Plain]:
        match message:
            case {"welcome": welcome}:
                yield from self._welcomed(welcome)
            case {"room": {"you": _, "match": {"result": _}} as room}:
                yield from self._finished(room)
            case {"room": {"you": _, "match": _} as room}:
                yield from self._playing(room)
            case {"room": {"snapshot": True}}:
                self._awaits_room = False
                if not self._has_asked:
                    # An earlier run of the bot was waiting in this room, perhaps for another kind
                    # of game.
                    yield {"leave": {}}
            case {"left": {"reason": reason}}:
                self._running_match = None
                if reason != "summoned":
                    yield from self._ask_for_game()
            case {"tournament": tournament} if self._plan.tournament:
                self._follow(tournament)
            case {"error": {"code": "unknown_token"}}:
                self._say("The server no longer knows this bot, so it starts as a new player.")
                yield self._hello({})
            case {"error": {"code": code, "message": text}}:
                self._refused(code, text)

    def _hello(self, token: Plain) -> Plain:
        return {"hello": {"name": self._plan.name, "bot": True, "device": "battleship bot"} | token}

    def _welcomed(self, welcome: Plain) -> Iterator[Plain]:
        self._tokens.keep(welcome["token"])
        name = welcome["name"]
        may_rename = self._plan.renames and not welcome.get("student")
        if may_rename and self._name is None and name != self._plan.name:
            self._say(f"Renaming {name}.")
            name = self._plan.name
            yield {"rename": {"name": name}}
        self._say("Connected again." if self._name else f"Connected as {name}.")
        self._name, self._answered, self._awaits_room = name, None, False
        if not welcome["seated"]:
            self._running_match = None
            yield from self._ask_for_game()
        if self._plan.tournament:
            # Joining also withdraws the bot from any tournament that an earlier run entered, which
            # it has no other way to leave.
            yield {"tournament": {"id": self._plan.tournament, "withdrawAndJoin": {}}}

    def _ask_for_game(self) -> Iterator[Plain]:
        if not (self._plan.tournament or self.is_done or self._awaits_room):
            self._has_asked = self._awaits_room = True
            self._say("Waiting for an opponent.")
            yield self._plan.next_game

    def _playing(self, room: Plain) -> Iterator[Plain]:
        match, seat = room["match"], room["you"]
        self._awaits_room = False
        if match["id"] != self._running_match:
            self._running_match = match["id"]
            self._say(f"Playing {room['rules']} against {room['seats'][1 - seat]['name']}.")
        turn = match["id"], "deploy" if match.get("duel", {}).get("deploying") else match["state"]
        if seat in match["toMove"] and turn != self._answered:
            self._answered = turn
            yield {"move": {"state": match["state"]} | self._move(room["rules"], match, seat)}

    def _move(self, rules_name: str, match: Plain, seat: int) -> Plain:
        time_left_ms = match["timeLeftMs"]
        # The server deals with a late move, so we only call the bot hung well after its time is up.
        seconds = time_left_ms / 1000 + PATIENCE_SECONDS
        if "gomoku" in match:
            colours = "bw" if seat == match["first"] else "wb"
            marks = match["gomoku"]["board"].translate(
                str.maketrans(colours, OWN_STONE + ENEMY_STONE)
            )
            question = gomoku_question(marks, match["id"], time_left_ms)
            return {"stone": self._bot.square(question, seconds)._asdict()}
        rules, duel = rule_set(rules_name), match["duel"]
        if not duel["deploying"]:
            enemy = duel["waters"][1 - seat]
            question = duel_question(
                "fire", rules, enemy["shots"], enemy["sunk"], match["id"], time_left_ms
            )
            return {"fire": self._bot.square(question, seconds)._asdict()}
        marks = duel["waters"][seat]["contents"]
        question = duel_question("deploy", rules, marks, (), match["id"], time_left_ms)
        fleet = self._bot.fleet(question, seconds) or deal(rules, self._rng, icebergs_in(question))
        ships = [ship.first._asdict() | {"vertical": ship.vertical} for ship in fleet]
        return {"deploy": {"ships": ships}}

    def _finished(self, room: Plain) -> Iterator[Plain]:
        match = room["match"]
        if match["id"] == self._running_match:
            self._running_match = None
            self._games_played += 1
            self._say(_verdict(match, room["you"]))
        yield from self._ask_for_game()

    def _follow(self, tournament: Plain) -> None:
        title, standings = tournament["title"], tournament["standings"]
        ours = next((each for each in standings if each["number"] == tournament.get("you")), None)
        if ours is None or ours["status"] in ("removed", "withdrawn"):
            raise Refusal("removed", f"The bot is no longer in {title}.")
        phase = tournament["phase"]
        if phase == self._tournament_phase:
            return
        if phase == "finished":
            place = f"place {ours['rank']} of {len(standings)}" if ours["rank"] else "no winner"
            self._say(f"{title} is over: {place}, points {ours['points']:g}.")
        elif phase == "cancelled":
            self._say(f"{title} was cancelled.")
        elif self._tournament_phase is None:
            self._say(f"Entered {title}.")
        self._tournament_phase = phase

    def _refused(self, code: str, text: str) -> None:
        if code in _PASSING:
            raise Setback(text)
        if code == "closed":
            raise Refusal(code, "This server is for one class: give your code with --code.")
        is_entering = self._plan.tournament and self._tournament_phase is None
        if code not in _OVERTAKEN or (code == "wrong_phase" and is_entering):
            raise Refusal(code, f"The server says: {text}")


def _verdict(match: Plain, seat: int) -> str:
    result = match["result"]
    word = {seat: "Won", 1 - seat: "Lost"}.get(result.get("winner"), "Nobody won")
    verdict = f"{word} match {match['id']} ({result['reason']})."
    rated = result.get("rating", {})
    if rated.get("unrated"):
        verdict += f" Not rated ({rated['unrated']})."
    elif changes := rated.get("changes"):
        rating, change = changes[seat]["rating"], changes[seat]["change"]
        verdict += f" Rating {rating['value']}{'?' if rating['provisional'] else ''} ({change:+})."
    return verdict
