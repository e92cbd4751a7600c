"""Carries out the operator's requests: on the database, on rooms, and by orders to every node."""

from collections.abc import Awaitable, Callable
from functools import singledispatchmethod
from typing import Protocol

from twisted.logger import Logger

from battle.admin import orders as o
from battle.admin import requests as r
from battle.admin.ban_list import BanList, ban_on_network, bans_on_people, bans_view
from battle.admin.classroom import Classroom
from battle.admin.lesson import chat_of_rooms, lesson_table
from battle.admin.name_orders import NameOrders
from battle.admin.people import People, Person
from battle.admin.teachers import Staff
from battle.common.clock import WallTime
from battle.common.dates import iso_date
from battle.common.names import clean_name
from battle.common.refusal import Refusal
from battle.common.text import clean_line, counted, printable
from battle.database.moderation import NameChange, Season
from battle.database.store import Store
from battle.matches.lobby.lobby import Lobby
from battle.people.leaderboards import season_named
from battle.people.renaming import Renaming
from battle.people.reserved_names import check_not_reserved
from battle.wire.envelopes import Plain

# This allows a few sentences, and is within the 400 characters that `battleship play` shows of a
# line.
MAX_TEXT_LENGTH = 300

_log = Logger()


class Operator(Protocol):
    # Who is acting, as the subject of a sentence in the log, such as "The operator".
    title: str

    def progress(self, text: str) -> None: ...

    def answer_and_wait(self, result: Plain) -> Awaitable[None]:
        """Send the answer now. The result fires when the operator hangs up."""


class Console:
    def __init__(
        self,
        wall_time: WallTime,
        store: Store,
        lobby: Lobby | None,
        renaming: Renaming,
        broadcast: o.Broadcast,
    ) -> None:
        self._wall_time = wall_time
        self._store = store
        self._lobby = lobby
        self._broadcast = broadcast
        self._people = People(store, broadcast)
        self._ban_list = BanList(wall_time, store, broadcast)
        # Held by whatever changes both the database and the files, and by a backup of both.
        self._history = renaming.lock
        self._renaming = renaming
        self._classroom = Classroom(wall_time, store, broadcast, self._people, renaming)
        self._staff = Staff(wall_time, store, broadcast)
        renaming.subscribe(NameOrders(self._people, self._ban_list, broadcast))

    @singledispatchmethod
    async def serve(self, request: r.Request, operator: Operator) -> Plain:
        raise NotImplementedError

    @serve.register
    async def _who(self, request: r.Who, operator: Operator) -> Plain:
        return {"connections": await self._people.connections()}

    @serve.register
    async def _status(self, request: r.Status, operator: Operator) -> Plain:
        first, *others = await self._broadcast(o.Report())
        return {**first, "otherNodes": others}

    @serve.register
    async def _announce(self, request: r.Announce, operator: Operator) -> Plain:
        if not (text := _sentence(request.text)):
            raise Refusal("bad_request", "The announcement is blank.")
        _note(operator, f"announced: {text}")
        return {"connections": sum(await self._broadcast(o.TellEveryone(text)))}

    @serve.register
    async def _kick(self, request: r.Kick, operator: Operator) -> Plain:
        message = f"The operator has disconnected you. {_sentence(request.reason)}".strip()
        found = await self._people.connections_of_one(request.who)
        _note(operator, f"kicked {found[0]['name'] or found[0]['id']}")
        await self._broadcast(o.Disconnect([each["id"] for each in found], message))
        return {"connections": found}

    @serve.register
    async def _ban(self, request: r.AddBan, operator: Operator) -> Plain:
        reason = _sentence(request.reason)
        until = None if request.seconds is None else self._wall_time() + request.seconds
        if request.address:
            bans = [ban_on_network(request.who, reason, until)]
        else:
            bans = bans_on_people(await self._people.to_ban(request.who), reason, until)
        dismissed = await self._ban_list.add(bans)
        _note(
            operator,
            f"banned {bans[-1].label}" + (f" until {iso_date(int(until))}" if until else ""),
        )
        return bans_view(bans) | {"disconnected": dismissed}

    @serve.register
    async def _unban(self, request: r.Unban, operator: Operator) -> Plain:
        bans = await self._ban_list.lift(request.who)
        _note(operator, f"lifted the ban on {bans[0].label}")
        return bans_view(bans)

    @serve.register
    async def _bans(self, request: r.ListBans, operator: Operator) -> Plain:
        return bans_view(await self._ban_list.in_force())

    @serve.register
    async def _rename(self, request: r.RenamePerson, operator: Operator) -> Plain:
        name = clean_name(request.name)
        check_not_reserved(name)
        (person,) = await self._change_names([request.who], lambda each: each.renaming(name))
        _note(operator, f"renamed {person.name} to {name}")
        return person.view() | {"newName": name}

    @serve.register
    async def _identify(self, request: r.Identify, operator: Operator) -> Plain:
        async with self._history:
            await self._renaming.finish_pending()
            return {"people": [each.view() for each in await self._identify_all(request.who)]}

    @serve.register
    async def _remove(self, request: r.Remove, operator: Operator) -> Plain:
        def erasure(person: Person) -> NameChange:
            if request.confirmed is not None and person.view() not in request.confirmed:
                raise Refusal(
                    "not_confirmed",
                    f"{person.name} has changed since you were asked, so nothing was removed.",
                )
            return person.erasure()

        people = await self._change_names(request.who, erasure)
        for person in people:
            _note(operator, f"removed {person.name}")
        return {"people": [each.view() for each in people]}

    @serve.register
    async def _new_game(self, request: r.NewGame, operator: Operator) -> Plain:
        game: Plain = (await self._broadcast(o.ReplaceGame(request.board, request.drawing)))[0]
        _note(operator, "began a new co-op game")
        return game

    @serve.register
    async def _reload(self, request: r.Reload, operator: Operator) -> Plain:
        _note(operator, "asked for a reload of the boards and certificates")
        read: Plain = (await self._broadcast(o.RereadFiles()))[0]
        return read

    @serve.register
    async def _season(self, request: r.EndSeason, operator: Operator) -> Plain:
        name, store = clean_name(request.name), self._store
        async with self._history:
            ended = await store.read(store.seasons.ended)
            if taken := season_named(ended, name):
                raise Refusal("bad_name", f"There is already a season called {taken.name}.")
            # If the database was ever begun afresh, the co-op files have the higher number.
            numbers = [*await self._broadcast(o.Save()), *(each.number for each in ended)]
            season = Season(max(numbers) + 1, name, self._wall_time())
            if not await store.transact(store.seasons.end, season):
                raise Refusal("busy", "Another node has just ended the season.")
            _note(operator, f"ended the season {name}")
            operator.progress("Archiving the co-op leaderboard")
            await self._broadcast(o.FollowSeasons(season.number))
            await self._broadcast(o.RefreshPages(name))
        return {"name": name, "endedAt": iso_date(int(season.ended_at))}

    @serve.register
    async def _backup(self, request: r.Backup, operator: Operator) -> Plain:
        async with self._history:
            await self._broadcast(o.Save())
            _note(operator, "is making a backup")
            await operator.answer_and_wait({"database": self._store.saver.path})
        return {}

    @serve.register
    async def _tournaments(self, request: r.ListTournaments, operator: Operator) -> Plain:
        return {"tournaments": await self._web_lobby().tournaments.unfinished()}

    @serve.register
    async def _finish_tournament(self, request: r.FinishTournament, operator: Operator) -> Plain:
        heading = await self._web_lobby().tournaments.finish(request.id)
        _note(operator, f"finished the tournament {heading['id']}")
        return heading

    @serve.register
    async def _cancel_tournament(self, request: r.CancelTournament, operator: Operator) -> Plain:
        await self._web_lobby().tournaments.cancel(request.id, erase=request.erase_title)
        _note(operator, f"cancelled the tournament {request.id}")
        return {"id": request.id}

    @serve.register
    async def _load_roster(self, request: r.LoadRoster, operator: Operator) -> Plain:
        loaded = await self._classroom.load(request.students, request.may_shut_out)
        _note(operator, f"loaded a roster of {counted(len(request.students), 'student')}")
        return loaded

    @serve.register
    async def _students(self, request: r.ListStudents, operator: Operator) -> Plain:
        return await self._classroom.listing()

    @serve.register
    async def _new_codes(self, request: r.NewCodes, operator: Operator) -> Plain:
        replaced = await self._classroom.replace_codes(request.who)
        names = ", ".join(each["name"] for each in replaced["students"])
        _note(operator, f"replaced the code of {'every student' if request.who is None else names}")
        return replaced

    @serve.register
    async def _open(self, request: r.OpenServer, operator: Operator) -> Plain:
        opened = await self._classroom.open()
        _note(operator, "opened the server to everybody")
        return opened

    @serve.register
    async def _invite_teacher(self, request: r.InviteTeacher, operator: Operator) -> Plain:
        link = await self._staff.invite(request.name)
        _note(operator, f"made a link for the teacher {link['name']} ({link['player']})")
        return link

    @serve.register
    async def _teachers(self, request: r.ListTeachers, operator: Operator) -> Plain:
        return await self._staff.listing()

    @serve.register
    async def _revoke_teacher(self, request: r.RevokeTeacher, operator: Operator) -> Plain:
        teacher = await self._staff.revoke(request.who, self._lobby)
        _note(operator, f"revoked the teacher {teacher['name']} ({teacher['player']})")
        return teacher

    @serve.register
    async def _lesson(self, request: r.Lesson, operator: Operator) -> Plain:
        visits = [each for node in await self._broadcast(o.ListVisits()) for each in node]
        return lesson_table(self._web_lobby().gate.roster, visits)

    @serve.register
    async def _read_chat(self, request: r.ReadChat, operator: Operator) -> Plain:
        return await chat_of_rooms(self._web_lobby())

    @serve.register
    async def _export_marks(self, request: r.ExportMarks, operator: Operator) -> Plain:
        sheet = await self._classroom.marks(request.since, request.until, request.section)
        _note(operator, "downloaded the marks")
        return sheet

    async def _identify_all(self, who: list[str]) -> list[Person]:
        # Saving first makes a failing disk stop the command before anything has changed.
        await self._broadcast(o.Save())
        return list(dict.fromkeys([await self._people.identify(each) for each in who]))

    async def _change_names(
        self, who: list[str], change: Callable[[Person], NameChange]
    ) -> list[Person]:
        people: list[Person] = []

        async def plan() -> list[NameChange]:
            people[:] = await self._identify_all(who)
            return await self._classroom.completed(list(map(change, people)))

        await self._renaming.carry_out(plan)
        return people

    def _web_lobby(self) -> Lobby:
        if self._lobby is None:
            raise Refusal(
                "not_found", "This server has no web listener, and so no rooms or tournaments."
            )
        return self._lobby


def _note(operator: Operator, what: str) -> None:
    _log.info("{who} {what}", who=printable(operator.title), what=printable(what))


def _sentence(given: str) -> str:
    text = clean_line(given, "bad_request")
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(
            "bad_request",
            f"The text is too long: {len(text):,} characters, and the most is {MAX_TEXT_LENGTH}.",
        )
    return text
