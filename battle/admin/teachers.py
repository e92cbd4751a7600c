"""The operator's commands about teachers: making one by a link, listing them and revoking one."""

import secrets
from itertools import count

from battle.admin import orders as o
from battle.common.clock import DAY, WallTime
from battle.common.codes import hash_of, random_code, with_dashes
from battle.common.dates import iso_date
from battle.common.names import caseless_key, clean_name
from battle.common.refusal import Refusal
from battle.database.devices import SavedCode
from battle.database.store import Store
from battle.database.teachers import SavedTeacher
from battle.matches.lobby.lobby import Lobby
from battle.people.devices import LINK_CODE_LENGTH
from battle.people.identity import ID_BYTES
from battle.people.reserved_names import check_not_reserved
from battle.wire.envelopes import Plain

# A link lasts long enough to be mailed to an assistant the evening before.
TEACHER_LINK_SECONDS = DAY

_REVOKED = Refusal("revoked", "The operator has ended your access as a teacher.")


class Staff:
    def __init__(self, wall_time: WallTime, store: Store, broadcast: o.Broadcast) -> None:
        self._wall_time = wall_time
        self._store = store
        self._saved = store.accounts.teachers
        self._broadcast = broadcast

    async def listing(self) -> Plain:
        return {"teachers": list(map(self._view, await self._store.read(self._saved.all)))}

    async def invite(self, typed: str | None) -> Plain:
        """Make a sign-in link for the teacher of that name, or for a new teacher if
        there is none.
        """
        code, date = random_code(LINK_CODE_LENGTH), self._wall_time()
        expires_at = date + TEACHER_LINK_SECONDS

        def save() -> tuple[str, str]:
            player, name = self._invitee(typed)
            self._saved.invite(name, SavedCode(hash_of(code), player, date, expires_at))
            return player, name

        player, name = await self._store.transact(save)
        await self._tell_nodes()
        expires = iso_date(int(expires_at))
        return {"name": name, "player": player, "code": with_dashes(code), "expiresAt": expires}

    async def revoke(self, who: str, lobby: Lobby | None) -> Plain:
        teacher = _find(await self._store.read(self._saved.all), who)
        if teacher is None:
            raise Refusal("not_found", f"No teacher is called {who}. `teachers` lists them all.")
        await self._store.transact(self._saved.revoke, teacher.player)
        if lobby:
            lobby.connections.dismiss(teacher.player, _REVOKED)
        await self._tell_nodes()
        return self._view(teacher)

    def _invitee(self, typed: str | None) -> tuple[str, str]:
        """The id and name of the teacher to invite, known or new. This blocks on the database."""
        teachers, students = self._saved.all(), self._store.accounts.students.roster().students
        if typed is not None and (known := _find(teachers, typed)):
            return known.player, known.name
        # The co-op game keeps records by name, so a teacher's shots would be a namesake's marks.
        taken = {caseless_key(each.name) for people in (teachers, students) for each in people}
        if typed is None:
            numbered = (f"Teacher {number}" if number > 1 else "Teacher" for number in count(1))
            name = next(each for each in numbered if caseless_key(each) not in taken)
        else:
            check_not_reserved(name := clean_name(typed))
            if caseless_key(name) in taken:
                raise Refusal("bad_name", f"A student is called {name}: choose another name.")
        return secrets.token_hex(ID_BYTES), name

    async def _tell_nodes(self) -> None:
        await self._broadcast(o.ReadRoster())
        # Pages are refreshed because an open chat box says whether a teacher can read it.
        await self._broadcast(o.RefreshPages())

    def _view(self, teacher: SavedTeacher) -> Plain:
        link = teacher.link_expires_at
        return {
            "name": teacher.name,
            "player": teacher.player,
            "addedAt": iso_date(int(teacher.added_at)),
            "devices": teacher.devices,
            "seenAt": teacher.seen_at and iso_date(int(teacher.seen_at)),
            "linkExpiresAt": iso_date(int(link)) if link and link > self._wall_time() else None,
        }


def _find(teachers: list[SavedTeacher], who: str) -> SavedTeacher | None:
    key = caseless_key(who)
    found = [each for each in teachers if key in (each.player, caseless_key(each.name))]
    if len(found) > 1:
        raise Refusal(
            "ambiguous", f"Several teachers are called {who}: give an id from `teachers`."
        )
    return found[0] if found else None
