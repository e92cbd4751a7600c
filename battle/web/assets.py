"""Serves the browser client in static/, from memory."""

import base64
import gzip
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from string import Template
from urllib.parse import quote

from twisted.python.failure import Failure
from twisted.web.iweb import IRequest
from werkzeug.exceptions import NotFound
from werkzeug.http import parse_accept_header

from battle.web.app import Guard, WebApp, failure_reply, new_app
from battle.web.modules import join_modules
from battle.web.replies import TEXT, reply

# The paths of the screens in static/main.js. Each serves the page, so that it survives a refresh.
_SCREENS = (
    "/",
    "/coop",
    "/profile",
    "/link",
    "/teacher",
    "/room/<_key>",
    "/watch/<_key>",
    "/review/<_key>",
    "/tournament/<_key>",
    "/projector/<_key>",
)
_CLIENT_PATH = re.compile("|".join([*_SCREENS, "/static/.*"]).replace("<_key>", "[^/]+").encode())
_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".png": b"image/png",
    ".svg": b"image/svg+xml",
    ".txt": TEXT,
    ".webmanifest": b"application/manifest+json",
    ".woff2": b"font/woff2",
}
_POLICY = (
    "default-src 'none'; script-src 'self' 'sha256-{watchdog}'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'"
)
_PAGE_HEADERS = {
    # The page names the version of every other file, so it alone is asked for each time.
    "Cache-Control": "no-cache",
    # Anybody who knows the address of a room or a review can open it, so it must not leak to other
    # sites.
    "Referrer-Policy": "no-referrer",
    "X-Frame-Options": "DENY",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}
_FILE_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable"}
# The page names its files relative to its own address, so each depth of path has its own copy.
_MAX_DEPTH = 5
_SVG_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class _Asset:
    body: bytes
    content_type: bytes
    headers: dict[str, str]

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.body, mtime=0)

    def serve(self, request: IRequest) -> bytes:
        for name, value in self.headers.items():
            request.setHeader(name, value)
        request.setHeader(b"Vary", b"Accept-Encoding")
        accepted = (request.getHeader(b"Accept-Encoding") or b"").decode("latin-1")
        if parse_accept_header(accepted)["gzip"] and len(self.compressed) < len(self.body):
            request.setHeader(b"Content-Encoding", b"gzip")
            return reply(request, self.compressed, self.content_type)
        return reply(request, self.body, self.content_type)


def is_client_path(path: bytes) -> bool:
    """Whether this asks for the page or one of its files."""
    return _CLIENT_PATH.fullmatch(path) is not None


def client_app(guard: Guard | None, folder: Traversable | None = None) -> WebApp:
    """A new application with the client's routes, to which the others are then added."""
    sources = dict(_read(folder or files("battle.web") / "static"))
    sources["client.js"] = join_modules(sources, "main.js")
    # Files name each other by relative paths, so one version has to cover them all.
    version = hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
    template = Template(sources.pop("index.html").decode())
    art = _SVG_COMMENT.sub("", _take(sources, "art/").decode())
    # A browser turns CRLF into LF before it hashes an inline script, so we do the same.
    watchdog = sources.pop("watchdog.js").replace(b"\r\n", b"\n")
    policy = _POLICY.format(watchdog=base64.b64encode(hashlib.sha256(watchdog).digest()).decode())
    sources["styles.css"] = _take(sources, "styles/")
    assets = {
        path: _Asset(body, _TYPES[PurePosixPath(path).suffix], _FILE_HEADERS)
        for path, body in sources.items()
    }

    @cache
    def page_at(depth: int) -> _Asset:
        # The path is relative, so that a proxy can serve all this under a prefix.
        static = f"{'../' * depth}static/{version}"
        page = template.substitute(static=static, watchdog=watchdog.decode(), art=art)
        headers = {**_PAGE_HEADERS, "Content-Security-Policy": policy}
        return _Asset(page.encode(), _TYPES[".html"], headers)

    def client_page(request: IRequest, _key: str | None = None) -> bytes:
        return page_at(int(_key is not None)).serve(request)

    def when_lost(request: IRequest, failure: Failure) -> bytes:
        """Answer an unknown path.

        A browser gets the page, which mends the address or leads home.
        """
        depth = request.path.count(b"/") - 1
        is_browser = b"text/html" in (request.getHeader(b"Accept") or b"")
        if not is_browser or request.path.startswith(b"/api/") or not 0 <= depth <= _MAX_DEPTH:
            return failure_reply(request, failure)
        request.setResponseCode(HTTPStatus.NOT_FOUND)
        return page_at(depth).serve(request)

    app = new_app(guard, when_lost)
    for screen in _SCREENS:
        app.route(screen, methods=["GET"])(client_page)
        if screen != "/":
            app.route(f"{screen}/", methods=["GET"])(_drop_slash)

    @app.route(f"/static/{version}/<path:path>", methods=["GET"])
    def client_file(request: IRequest, path: str) -> bytes:
        if path not in assets:
            raise NotFound
        return assets[path].serve(request)

    return app


def _drop_slash(request: IRequest, _key: str | None = None) -> bytes:
    last = _key or request.path.decode().split("/")[-2]
    request.setResponseCode(HTTPStatus.PERMANENT_REDIRECT)
    # The location is relative, so that it works under a proxy's prefix.
    request.setHeader("Location", f"../{quote(last, safe='')}")
    return reply(request, b"", TEXT)


def _read(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif PurePosixPath(entry.name).suffix in _TYPES and not entry.name.startswith("."):
            yield prefix + entry.name, entry.read_bytes()


def _take(sources: dict[str, bytes], prefix: str) -> bytes:
    """Remove a folder's files, and give them joined in the order of their names."""
    return b"".join([sources.pop(path) for path in list(sources) if path.startswith(prefix)])
