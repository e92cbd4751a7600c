"""How a browser proves itself to HTTP routes, and the cookie that keeps a copy of its token.

The page keeps its token in localStorage. Safari deletes that after seven days without a visit, and
does not hand it to a home-screen app, but it treats an HttpOnly cookie better on both counts. The
cookie is only a spare copy: no route acts on it, so another site cannot make a browser act with it.
"""

from klein import Klein
from twisted.web.iweb import IRequest
from werkzeug.http import dump_cookie

from battle.common.refusal import Refusal
from battle.people.identity import Player, Players
from battle.web.replies import json_reply

# The token does not go in Authorization, which a proxy with a password of its own would need.
TOKEN_HEADER = b"Device-Token"
# This is the longest life that browsers allow a cookie. Each visit renews it.
COOKIE_SECONDS = 400 * 24 * 3600


def token_of(request: IRequest) -> str:
    return _text(request.getHeader(TOKEN_HEADER))


async def signed_in(request: IRequest, players: Players) -> Player:
    if player := await players.holder_of(token_of(request)):
        return player
    raise Refusal("unauthorized", "This needs a signed-in device's token, in Device-Token.")


def add_device_routes(app: Klein, players: Players) -> None:
    @app.route("/api/device", methods=["POST"])
    async def keep_token(request: IRequest) -> bytes:
        await signed_in(request, players)
        cookie = dump_cookie(
            _cookie_name(request),
            token_of(request),
            max_age=COOKIE_SECONDS,
            # With no path it applies to this route's folder, under whatever prefix a proxy adds.
            path=None,
            # The page's origin shows HTTPS even where a proxy has taken the TLS off.
            secure=_text(request.getHeader(b"Origin")).startswith("https:"),
            httponly=True,
            samesite="Strict",
        )
        request.setHeader(b"Set-Cookie", cookie)
        return json_reply(request, {})

    @app.route("/api/device", methods=["GET"])
    async def give_token_back(request: IRequest) -> bytes:
        """Return the cookie's token only if it still works, so signing out need not clear it."""
        token = _text(request.getCookie(_cookie_name(request).encode()))
        request.setHeader(b"Cache-Control", b"no-store")
        return json_reply(request, {"token": token if await players.holder_of(token) else ""})


def _cookie_name(request: IRequest) -> str:
    """A name with the port in it, since two servers on one host share a browser's cookies."""
    port = _text(request.getHeader(b"Host")).rpartition(":")[2]
    return f"battleship-{port}" if port.isdecimal() else "battleship"


def _text(header: bytes | None) -> str:
    return (header or b"").decode("latin-1")
