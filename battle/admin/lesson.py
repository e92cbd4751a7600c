"""What a teacher sees of a lesson: a row for each student, and the rooms' chat.

A visit is one connection, open or ended. Without a roster, there is a row for whoever has one.
"""

from collections import defaultdict

from battle.common.names import ERASED_NAME, caseless_key
from battle.database.students import BOT_SUFFIX
from battle.matches.lobby.lobby import Lobby
from battle.matches.rooms.room import read_state
from battle.people.roster import Roster
from battle.wire.coop import FOR_ONE_CLASS
from battle.wire.envelopes import Plain

# The largest roster fits. Only a public server has more people, and they are not a class.
MAX_ROWS = 5000
MAX_NAMELESS_ROWS = 100
MAX_CHATS = 500


def lesson_table(roster: Roster, visits: list[Plain]) -> Plain:
    by_person: dict[str, list[Plain]] = defaultdict(list)
    nameless = []
    for visit in visits:
        player = visit["player"] or ""
        if not visit["name"]:
            if not _is_at_sign_in(visit):
                nameless.append(visit)
        elif player.endswith(BOT_SUFFIX):
            by_person[player.removesuffix(BOT_SUFFIX)].append(visit | {"kind": "bot"})
        elif player not in roster.teachers:
            by_person[player or f"coop:{visit['name']}"].append(visit)
    if roster.closed:
        rows = [_row(e.player, e.name, e.section, by_person[e.player]) for e in roster.enrolled]
    else:
        rows = [_row(key, own[0]["name"], "", own) for key, own in by_person.items()]
        rows.sort(key=lambda row: (caseless_key(row["name"]), row["id"]))
    nameless.sort(key=lambda visit: (bool(visit["lastError"]), visit["at"]), reverse=True)
    return {
        "closed": roster.closed,
        "people": rows[:MAX_ROWS],
        "nameless": list(map(_shown, nameless[:MAX_NAMELESS_ROWS])),
    }


async def chat_of_rooms(lobby: Lobby) -> Plain:
    """Read the rooms' chat from the database, which has the rooms of every node."""
    saved = await lobby.store.read(lobby.store.accounts.teachers.rooms_with_chat, MAX_CHATS)
    rooms = []
    for state in map(read_state, saved):
        if room := lobby.directory.rooms.get(state.code):
            name_of = defaultdict(lambda: ERASED_NAME, room.names)
            chat = [{"name": name_of[line.author], "text": line.text} for line in state.chat]
            players = [name_of[seat.player] for seat in state.seats]
            rooms.append({"code": room.code, "players": players, "chat": chat})
    return {"rooms": rooms}


def _is_at_sign_in(visit: Plain) -> bool:
    """Whether this nameless visit is only a browser on the sign-in page, which is no problem."""
    error = visit["lastError"]
    return visit["kind"] == "web" and (not error or error.startswith(FOR_ONE_CLASS))


def _row(key: str, name: str, section: str, visits: list[Plain]) -> Plain:
    present = [each for each in visits if each["id"]]
    ended = [each for each in visits if not each["id"] and not _is_superseded(each, present)]
    # Several nodes may each remember a visit of the same kind, so only the latest is kept.
    latest = {each["kind"]: each for each in sorted(ended, key=lambda each: each["at"])}
    return {
        "id": key,
        "name": name,
        "section": section,
        "state": "here" if present else "left" if ended else "absent",
        "visits": list(map(_shown, [*present, *latest.values()])),
    }


def _is_superseded(ended: Plain, present: list[Plain]) -> bool:
    """Whether an ended visit should be hidden, because the student is back in the same way.

    So a client that crashed stays in sight beside an open browser until it connects again.
    """
    return any(
        each["kind"] == ended["kind"] and (each["kind"] == "web" or each["at"] >= ended["at"])
        for each in present
    )


def _shown(visit: Plain) -> Plain:
    return {key: visit[key] for key in ("id", "kind", "address", "at", "doing", "how", "lastError")}
