"""The operator's commands about a class: its roster, and its students' codes."""

from collections.abc import Sequence
from datetime import date
from difflib import get_close_matches
from functools import partial

from battle.admin import orders as o
from battle.admin.people import People
from battle.common.clock import WallTime
from battle.common.codes import STUDENT_CODE_LENGTH, hash_of, random_code, with_dashes
from battle.common.names import caseless_key
from battle.common.refusal import Refusal
from battle.common.text import counted
from battle.database.moderation import NameChange
from battle.database.store import Store
from battle.database.students import BOT_SUFFIX, SavedStudent
from battle.people.classes.enrolment import Enrolment, plan_enrolment
from battle.people.classes.listed import ListedStudent
from battle.people.classes.marks import MarksWanted, marks_sheet, read_marks
from battle.people.renaming import Renaming
from battle.people.roster import name_of_bot
from battle.wire.envelopes import Plain

# A question to the operator lists at most this many students, to fit in a few lines.
MOST_NAMED = 20


class Classroom:
    def __init__(
        self,
        wall_time: WallTime,
        store: Store,
        broadcast: o.Broadcast,
        people: People,
        renaming: Renaming,
    ) -> None:
        self._wall_time = wall_time
        self._store = store
        self._saved = store.accounts.students
        self._broadcast = broadcast
        self._people = people
        self._renaming = renaming

    async def listing(self) -> Plain:
        roster = await self._store.read(self._saved.roster)
        students = [_view(each) for each in roster.students if each.enrolled]
        return {"closed": roster.closed, "students": students}

    async def load(self, listed: Sequence[ListedStudent], may_shut_out: bool) -> Plain:
        """Make `listed` the roster.

        Students are renamed before any code is made, so that a failed rename cannot leave new codes
        in force that nobody was shown.
        """
        old_names: dict[str, str] = {}
        while True:
            async with self._renaming.lock:
                places, shut_out = await self._store.read(self._plan, listed)
                if shut_out and not may_shut_out:
                    raise _would_shut_out(shut_out)
                renamed = [(was, now) for now, was, _ in places if was and was.name != now.name]
                if not renamed:
                    students = [place.student for place in places]
                    await self._store.transact(self._saved.enrol, students, self._wall_time())
                    break
            old_names = {was.player: was.name for was, _ in renamed} | old_names
            await self._renaming.carry_out(partial(self._renames, [now for _, now in renamed]))
        return {
            "students": [
                _view(place.student, place.code) | {"ids": [row.cells[each] for each in row.ids]}
                for place, row in zip(places, listed, strict=True)
            ],
            "renamed": [
                {"name": old_names[each.player], "newName": each.name}
                for each in students
                if each.player in old_names
            ],
            "shutOut": [each.name for each in shut_out],
            "disconnected": await self._bring_into_force(),
        }

    async def open(self) -> Plain:
        await self._store.transact(self._saved.open)
        await self._broadcast(o.ReadRoster())
        return {"closed": False}

    async def replace_codes(self, who: Sequence[str] | None) -> Plain:
        """Give new codes to the students in `who`, or to the whole class if it is None."""
        known = (await self._store.read(self._saved.roster)).students
        chosen = [e for e in known if e.enrolled] if who is None else [_find(known, e) for e in who]
        if not chosen:
            raise Refusal("not_found", "This server has no roster: load one first.")
        students = {each.player: each for each in chosen}
        codes = {player: random_code(STUDENT_CODE_LENGTH) for player in students}
        hashes = {player: hash_of(code) for player, code in codes.items()}
        await self._store.transact(self._saved.replace_codes, hashes, self._wall_time())
        return {
            "students": [_view(students[player], code) for player, code in codes.items()],
            "disconnected": await self._bring_into_force(),
        }

    async def marks(self, since: date | None, until: date | None, section: str | None) -> Plain:
        first, last = since or date.min, until or date.max
        if last < first:
            raise Refusal("bad_request", "The last day is earlier than the first.")
        await self._broadcast(o.Save())
        wanted = MarksWanted(first.isoformat(), last.isoformat(), section)
        marks = await self._store.read(read_marks, self._saved, self._store.attendance, wanted)
        header, rows = marks_sheet(marks)
        return {"header": header, "rows": rows}

    async def completed(self, changes: list[NameChange]) -> list[NameChange]:
        """Add to these changes the matching ones for students' bots, which are named after them.

        A rename that would give two students the same name is refused.
        """
        students = (await self._store.read(self._saved.roster)).students
        players = {each.player for each in students}
        by_name = {caseless_key(each.name): each.player for each in students}
        of_bots = []
        for player, _, name in changes:
            if player is None or player not in players:
                continue
            # The co-op game keeps records by name, so two students of one name would share theirs.
            if name is not None and by_name.get(caseless_key(name), player) != player:
                raise Refusal("bad_name", f"Another student is called {name} already.")
            if await self._store.read(self._store.moderation.players, player + BOT_SUFFIX):
                bot = await self._people.identify(player + BOT_SUFFIX)
                of_bots.append(bot.erasure() if name is None else bot.renaming(name_of_bot(name)))
        return changes + of_bots

    async def _renames(self, students: list[SavedStudent]) -> list[NameChange]:
        people = [(await self._people.identify(each.player), each.name) for each in students]
        return await self.completed([person.renaming(name) for person, name in people])

    async def _bring_into_force(self) -> int:
        """Have every node read the roster again. Returns the number of connections that this
        closed.
        """
        try:
            return sum(await self._broadcast(o.ReadRoster()))
        except Refusal as refusal:
            raise Refusal(
                refusal.code,
                f"{refusal.message} The change is saved, but any new codes cannot be shown. "
                "Once every node answers, replace them with new-code.",
            ) from None

    def _plan(self, listed: Sequence[ListedStudent]) -> Enrolment:
        return plan_enrolment(listed, self._saved.roster().students)


def _view(student: SavedStudent, code: str | None = None) -> Plain:
    return {
        "name": student.name,
        "code": code and with_dashes(code),
        "listedName": student.listed_name,
        "section": student.section,
        "player": student.player,
    }


def _find(students: list[SavedStudent], who: str) -> SavedStudent:
    by_key = {key: each for each in students for key in (each.player, caseless_key(each.name))}
    key = caseless_key(who)
    if key in by_key:
        return by_key[key]
    close = [each for each in by_key if key in each.split()] or get_close_matches(key, by_key)
    hint = f" Did you mean {' or '.join(by_key[each].name for each in close[:5])}?" if close else ""
    raise Refusal("not_found", f"No student is called {who}.{hint}")


def _would_shut_out(students: list[SavedStudent]) -> Refusal:
    names = ", ".join(each.name for each in students[:MOST_NAMED])
    more = f" and {len(students) - MOST_NAMED:,} more" if len(students) > MOST_NAMED else ""
    return Refusal(
        "would_shut_out",
        f"The file leaves out {counted(len(students), 'student')}, who would be shut out: "
        f"{names}{more}.",
    )
