"""The teacher's way to the console: the JSON of the operator's socket, sent over HTTP."""

from collections.abc import Awaitable
from dataclasses import dataclass

import msgspec
from klein import Klein
from twisted.web.iweb import IRequest

from battle.admin import requests as r
from battle.admin.console import Console
from battle.common.refusal import Refusal
from battle.common.text import decode_text
from battle.common.unions import any_kind_of
from battle.matches.lobby.lobby import Lobby
from battle.web.device_routes import signed_in
from battle.web.replies import JSON, reply
from battle.web.sheets import sheet_reply
from battle.wire.envelopes import Plain, as_json
from battle.workers.pool import WorkerPool

_read_request = msgspec.json.Decoder(any_kind_of(r.Request)).decode


@dataclass
class TeacherAtPage:
    """A teacher as the console's `Operator`. No request of a teacher's calls the two methods."""

    title: str

    def progress(self, text: str) -> None:
        raise NotImplementedError

    def answer_and_wait(self, result: Plain) -> Awaitable[None]:
        raise NotImplementedError


class TeacherRoutes:
    def __init__(self, lobby: Lobby, console: Console, pool: WorkerPool) -> None:
        self._lobby = lobby
        self._console = console
        self._pool = pool

    def add_to(self, app: Klein) -> None:
        app.route("/api/teacher", methods=["POST"])(self.command)
        app.route("/api/teacher/marks.<any(csv, xlsx):kind>", methods=["POST"])(self.marks)

    async def command(self, request: IRequest) -> bytes:
        return reply(request, as_json(await self._serve(request, r.TeacherRequest)), JSON)

    async def marks(self, request: IRequest, kind: str) -> bytes:
        sheet = await self._serve(request, r.ExportMarks)
        return await sheet_reply(
            request, self._pool, f"marks.{kind}", sheet["header"], sheet["rows"]
        )

    async def _serve(self, request: IRequest, allowed: type[r.TeacherRequest]) -> Plain:
        request.setHeader(b"Cache-Control", b"no-store")
        player = await signed_in(request, self._lobby.players)
        if player.id not in self._lobby.gate.roster.teachers:
            raise Refusal("forbidden", "This is only for a teacher.")
        try:
            asked = _read_request(decode_text(request.content.read()))
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refusal("bad_request", f"That is not a command: {error}.") from None
        if not isinstance(asked, allowed):
            raise Refusal("forbidden", "That command is not taken here. Use `battleship admin`.")
        teacher = TeacherAtPage(f"The teacher {player.name} ({player.id})")
        return await self._console.serve(asked, teacher)
