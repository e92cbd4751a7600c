"""A room as each reader may know it, as plain data. A reader is a seat, or None for spectators."""

from collections.abc import Sequence

from msgspec.structs import asdict

from battle.matches.rooms.chat import ChatLine
from battle.matches.rooms.directory import terms
from battle.matches.rooms.match import Match
from battle.matches.rooms.room import NEXT_GUEST, Room
from battle.matches.rooms.transitions import return_deadline
from battle.people.profiles import result_view
from battle.wire.envelopes import Plain


def public_view(room: Room, now: float, logged: int | None) -> Plain:
    """What everybody knows. The log starts after `logged` entries; None makes it a snapshot."""
    running = room.phase == "PLAYING"
    seats = []
    for seat in room.seats:
        away = seat.player in room.away
        shown: Plain = {
            "name": room.names[seat.player],
            "bot": seat.bot,
            "ready": not running and seat.willing,
            "away": away,
            "left": seat.left,
        }
        if away and running and not room.has_bot and (due := return_deadline(room, seat.player)):
            shown["forfeitInMs"] = max(0, round((due - now) * 1000))
        seats.append(shown)
    view: Plain = {
        "code": room.code,
        "rules": room.rules,
        "game": room.game.name,
        "phase": room.phase,
        "private": bool(room.password),
        "quick": room.quick,
        "seats": seats,
        "spectators": room.spectators,
        "muted": False,
        "chat": (),
        "snapshot": logged is None,
    }
    if logged is None:
        view["terms"] = terms(room, room.limits.turn_seconds)
    if room.fixture:
        view["fixture"] = asdict(room.fixture) | {"title": room.names[room.fixture.tournament]}
    if room.match:
        view["match"] = progress(room.match, room.paused, now, logged or 0)
    return view


def progress(match: Match, paused: bool, now: float, logged: int) -> Plain:
    """The part of a match's view that is the same in every game."""
    clock = match.clock
    view: Plain = {
        "id": match.id,
        "state": match.state,
        "first": match.first,
        "toMove": match.turn.seats,
        "timeLeftMs": round(clock.left_at(now) * 1000),
        "timeAllowedMs": clock.allowed * 1000,
        "paused": paused,
        "log": match.log[logged:],
    }
    if match.result:
        view.update(result=result_view(match.result), timeLeftMs=0, timeAllowedMs=0, paused=False)
    return view


def room_message(room: Room, reader: int | None, public: Plain, chat: Sequence[ChatLine]) -> Plain:
    """The public view, with what this reader knows besides. A snapshot has all of the chat."""
    view = public.copy()
    if match := room.match:
        view["match"] = view["match"] | match.play.view(reader, match.result is not None)
    if reader is not None:
        own = room.seats[reader]
        view["you"] = reader
        if room.mutes:
            view["muted"] = (own.player, room.opponent_of(reader)) in room.mutes
        if lines := room.chat if view["snapshot"] else chat:
            view["chat"] = [
                {
                    "name": room.names[line.author],
                    "text": line.text,
                    "yours": line.author == own.player,
                }
                for line in lines
                if line.author == own.player
                or (
                    line.to in (own.player, NEXT_GUEST)
                    and (own.player, line.author) not in room.mutes
                )
            ]
    return {"room": view}


def snapshot(room: Room, reader: int | None, now: float) -> Plain:
    return room_message(room, reader, public_view(room, now, None), ())


def left(reason: str) -> Plain:
    return {"left": {"reason": reason}}
