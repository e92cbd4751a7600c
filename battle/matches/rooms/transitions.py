"""Every way in which a room can change.

`decide` turns a command into events, or raises a Refusal. `apply` makes one event happen.
`follow_up` gives what then happens by itself, and `deadline` says when the next Tick is due.
None of them reads a clock or touches anything but the room.
"""

from base64 import urlsafe_b64encode
from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from battle.common.names import ERASED_NAME
from battle.common.refusal import Refusal
from battle.database.interfaces import SavedMatch
from battle.matches.rooms import commands as c
from battle.matches.rooms import stakes
from battle.matches.rooms.chat import KEPT_LINES, ChatLine
from battle.matches.rooms.game import Outcome
from battle.matches.rooms.match import ABANDONED, Match
from battle.matches.rooms.room import BOT, NEXT_GUEST, Now, Room, Seat

MATCH_ID_BYTES = 18
# Spectators are limited because a move is sent to them all in one go, during which the reactor
# serves nobody else.
MAX_SPECTATORS = 200
# Bounds the lists of muted and of removed guests, which are saved with the room.
REMEMBERED_GUESTS = 50
# If both are away from a rated match, the first to go loses. But if the other went within this
# time, the network is probably to blame, and the match is abandoned.
OUTSTAYED_SECONDS = 10


def decide(room: Room, command: c.Command, now: Now, rng: Random) -> Sequence[c.Event]:
    if isinstance(command, c.ByPlayer):
        seat = room.seat_of(command.player)
        if seat is None:
            raise not_seated()
        return _decide_for_seat(room, seat, command, now, rng)
    match command:
        case c.Sit(player):
            check_free_seat(room.seats)
            if player in room.removed:
                raise Refusal("removed", "The host has removed you from that room.")
            if command.by_code:
                _check_welcome(room, command)
        case c.Rename(renamed, str(name)) if room.names.get(renamed, name) == name:
            return ()
        case c.Watch() if room.spectators >= MAX_SPECTATORS:
            raise too_many_spectators()
        case c.Tick():
            return _overdue(room, now.seconds, rng)
        case c.Close() if room.running:
            return _end(room.running, ABANDONED, now.seconds), command
    return (command,)


def _check_welcome(room: Room, guest: c.Sit) -> None:
    invited = room.mixed or room.password or room.seats[0].declared_bot
    if guest.badge["declaredBot"] and not invited:
        raise Refusal("people_only", "That room is a person's, who has not let bots in.")


def _decide_for_seat(
    room: Room, seat: int, command: c.ByPlayer, now: Now, rng: Random
) -> Sequence[c.Event]:
    match command:
        case c.Move():
            if room.phase == "FINISHED":
                raise Refusal("stale_move", "The match is over.")
            return (c.Played(seat, _running(room).read_move(seat, command.move, rng)),)
        case c.Draft(_, move) if move:
            _running(room).check_turn(seat)
            _running(room).play.read_move(seat, move, rng)
        case c.Suggest():
            _running(room).check_turn(seat)
            return ()
        case c.Resign():
            return (_end(_running(room), Outcome(1 - seat, "resigned"), now.seconds),)
        case c.Leave() if room.running:
            return _end(room.running, Outcome(1 - seat, "resigned"), now.seconds), command
        case c.Arrive(player) if player not in room.away:
            return ()
        case c.SetReady():
            return _decide_ready(room, command)
        case c.RemoveGuest():
            if room.phase != "WAITING" or seat != 0 or len(room.seats) < 2:
                raise Refusal("wrong_phase", "Only the host can remove a guest, before the start.")
            return (c.Leave(room.seats[1].player, "removed"),)
    return (command,)


def _decide_ready(room: Room, command: c.SetReady) -> Sequence[c.Event]:
    if room.running:
        # This is a second click, sent before the player saw that the match had begun.
        return ()
    if room.fixture:
        raise Refusal("no_rematch", "A tournament's game has no rematch.")
    if command.for_rematch and room.phase == "WAITING":
        raise Refusal("wrong_phase", "There has been no match yet: say ready instead.")
    if not command.for_rematch and room.phase == "FINISHED":
        raise Refusal("wrong_phase", "The match is over: ask for a rematch instead.")
    if any(seat.left for seat in room.seats):
        raise Refusal("opponent_left", "The other player has left, so there is no rematch.")
    return (command,)


def follow_up(room: Room, now: Now, rng: Random) -> Sequence[c.Event]:
    match = room.match
    if room.closed:
        return ()
    if match and not match.result:
        outcome = None if match.turn.seats else match.play.outcome()
        return (_end(match, outcome, now.seconds),) if outcome else ()
    if not room.people:
        return (c.Close("closed"),)
    # A bot's match is abandoned only after standing paused for as long as a room may idle.
    if match and match.result and room.has_bot and match.result["reason"] == ABANDONED.reason:
        return (c.Close("idle"),)
    return (_begin(room, now, rng),) if _agreed(room) else ()


def _agreed(room: Room) -> bool:
    if room.fixture:
        return len(room.seats) == 2 and not room.match
    # A match does not begin while anybody is away. A host who is off sending the link would forfeit
    # before they knew that it had begun.
    if len(room.seats) < 2 or room.away or room.halted:
        return False
    by_itself = not room.match and (room.quick or room.game.starts_when_full or room.has_bot)
    return by_itself or all(seat.willing for seat in room.seats)


def deadline(room: Room) -> float | None:
    if room.halted or room.unsaved or room.closed:
        return None
    match = room.running
    due = match.clock.deadline if match else room.active_at + _patience(room)
    for player in room.away:
        if (gone := return_deadline(room, player)) is not None and (due is None or gone < due):
            due = gone
    return due


def return_deadline(room: Room, player: str) -> float | None:
    """When somebody who is away loses their match or, as a guest before the start, their seat."""
    since = room.away.get(player)
    if since is None or not (room.running or (not room.match and room.seat_of(player) == 1)):
        return None
    return since + (room.limits.idle_room_seconds if room.has_bot else room.limits.away_seconds)


def _overdue(room: Room, now: float, rng: Random) -> Sequence[c.Event]:
    due, match = deadline(room), room.running
    if due is None or now < due:
        return ()
    for index, seat in enumerate(room.seats):
        if return_deadline(room, seat.player) == due:
            if not match:
                return (c.Leave(seat.player),)
            forfeits = room.attended or (room.rated and _outstayed(room))
            return (_end(match, Outcome(1 - index, "away") if forfeits else ABANDONED, now),)
    if not match:
        return (c.Close("idle"),)
    play = match.play
    return [
        c.Played(seat, play.read_move(seat, play.suggest(seat, rng), rng))
        if room.seats[seat].bot
        else c.Played(seat, play.time_out(seat, room.drafts.get(seat), rng))
        for seat in match.turn.seats
    ]


def _outstayed(room: Room) -> bool:
    return max(room.away.values()) - min(room.away.values()) >= OUTSTAYED_SECONDS


def apply(room: Room, event: c.Event, now: float) -> None:
    match event:
        case c.Played() if room.match:
            room.match.apply(event)
            room.drafts.pop(event.seat, None)
            room.unsaved += 1
        case c.Saved():
            _stop_waiting(room, event.happened_at, now)
        case c.Began(match_id, setup):
            room.match = Match(room.game, SavedMatch(match_id, setup), began_at=now)
            room.unsaved += 1
            room.phase, room.drafts, room.unrated = "PLAYING", {}, setup.get("unrated", "")
            room.seats = tuple(
                replace(seat, ready=False, badge=badge)
                for seat, badge in zip(room.seats, setup["badges"], strict=True)
            )
        case c.Ended(result) if room.match:
            room.match.end(result)
            room.phase, room.active_at = "FINISHED", now
        case c.ByPlayer(player) if (seat := room.seat_of(player)) is not None:
            _apply_to_seat(room, seat, event, now)
        case c.Sit():
            _seat(room, event, now)
        case c.Rename():
            _rename(room, event)
        case c.Watch() | c.Unwatch():
            room.spectators += 1 if isinstance(event, c.Watch) else -1
        case c.Halt() | c.TakeOver():
            _halt(room, event, now)
        case c.Close():
            room.closed = True
    if match := room.running:
        match.clock = match.clock.running(not (room.unsaved or room.paused), now)


def _stop_waiting(room: Room, began_at: float, now: float) -> None:
    """Whoever is away gets back the time that the room spent waiting for the disk."""
    room.unsaved -= 1
    for player, since in room.away.items():
        room.away[player] = since + now - max(since, began_at)


def _halt(room: Room, event: c.Halt | c.TakeOver, now: float) -> None:
    away = list(room.away)
    if isinstance(event, c.TakeOver):
        away = [player for player in room.people if player not in event.present]
        room.spectators = min(event.spectators, MAX_SPECTATORS)
    room.halted, room.active_at, room.away = event.halted, now, dict.fromkeys(away, now)
    if room.running:
        room.running.wind_clock()


def _apply_to_seat(room: Room, seat: int, event: c.ByPlayer, now: float) -> None:
    own, other = room.seats[seat], room.opponent_of(seat)
    match event:
        case c.Arrive():
            room.away.pop(own.player, None)
        case c.Depart():
            room.away.setdefault(own.player, now)
        case c.Draft(_, move):
            room.drafts[seat] = move
        case c.Mute(_, muting):
            mute = own.player, other
            mutes = tuple(each for each in room.mutes if each != mute) + (mute,) * muting
            room.mutes = mutes[-REMEMBERED_GUESTS:]
        case c.SetReady(_, ready):
            _change_seat(room, seat, ready=ready)
            room.active_at = now
        case c.Say(_, text):
            room.chat = (*room.chat, ChatLine(own.player, other, text))[-KEPT_LINES:]
            room.active_at = now
        case c.Leave():
            _unseat(room, seat, event)
            room.active_at = now


def _seat(room: Room, sit: c.Sit, now: float) -> None:
    room.mutes = tuple((by, sit.player if of == NEXT_GUEST else of) for by, of in room.mutes)
    room.seats += (Seat(sit.player, badge=sit.badge, capped_opponents=sit.capped_opponents),)
    if sit.bot:
        room.seats += (Seat(BOT, bot=sit.bot),)
    room.names = room.names_from(room.names | sit.names)
    if sit.by_code:
        room.rated = False
    if room.fixture:
        room.away = dict.fromkeys(sit.absent, now)
    room.active_at = now


def _rename(room: Room, change: c.Rename) -> None:
    if change.name is None:
        # What was said to somebody may well name them.
        room.chat = tuple(line for line in room.chat if change.id not in (line.author, line.to))
    room.names = room.names_from(room.names | {change.id: change.name or ERASED_NAME})


def _unseat(room: Room, seat: int, leave: c.Leave) -> None:
    room.away.pop(leave.player, None)
    if room.match:
        _change_seat(room, seat, left=True, ready=False)
        return
    room.seats = tuple(
        replace(each, ready=False) for each in room.seats if each.player != leave.player
    )
    if seat == 0:
        # The guest inherits a fresh room.
        room.chat = ()
    if leave.reason == "removed":
        room.removed = (*room.removed, leave.player)[-REMEMBERED_GUESTS:]


def _change_seat(room: Room, index: int, **changes: Any) -> None:
    seats = list(room.seats)
    seats[index] = replace(seats[index], **changes)
    room.seats = tuple(seats)


def _begin(room: Room, now: Now, rng: Random) -> c.Began:
    last = room.match
    setup = {
        "rules": room.rules,
        "room": room.code,
        "seats": [{"bot": seat.bot} for seat in room.seats],
        "badges": stakes.latest_badges(room),
        "first": 0 if room.fixture else 1 - last.first if last else rng.randrange(2),
        # The state is never 0, because that is what a move without a state reads as.
        "state": last.state + 1 if last else 1,
        "turnSeconds": room.turn_seconds or room.limits.turn_seconds,
        "startedAt": now.date,
        "game": room.game.set_up(rng),
    }
    if room.rated:
        setup["unrated"] = stakes.why_unrated(room, now.date)
    # A spreadsheet or a command line would misread an id that began with a minus sign.
    match_id = urlsafe_b64encode(rng.randbytes(MATCH_ID_BYTES)).decode().replace("-", "_")
    return c.Began(match_id, setup)


def _end(match: Match, outcome: Outcome, now: float) -> c.Ended:
    return c.Ended(match.judge(outcome, now))


def _patience(room: Room) -> int:
    return room.limits.finished_room_seconds if room.match else room.limits.idle_room_seconds


def _running(room: Room) -> Match:
    if match := room.running:
        return match
    raise Refusal("wrong_phase", "No match is running in this room.")


def check_free_seat(seats: Sequence[Seat]) -> None:
    if any(seat.left for seat in seats):
        raise Refusal("room_full", "The match in that room is over, but you can see its result.")
    if len(seats) == 2:
        raise Refusal("room_full", "Both seats in that room are taken, but you can watch.")


def too_many_spectators() -> Refusal:
    return Refusal("too_many_spectators", f"That room has {MAX_SPECTATORS} spectators.")


def not_seated() -> Refusal:
    return Refusal("not_seated", "Only a player with a seat in a room can do that.")
