"""Reading a request and wording its reply, the same way in every route."""

import json
from http import HTTPStatus

from twisted.web.iweb import IRequest
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from battle.common.refusal import Refusal

TEXT = b"text/plain; charset=utf-8"
JSON = b"application/json"
# Any other refusal is the request's own fault: 400.
_STATUSES = {
    "unauthorized": HTTPStatus.UNAUTHORIZED,
    "forbidden": HTTPStatus.FORBIDDEN,
    "closed": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "method_not_allowed": HTTPStatus.METHOD_NOT_ALLOWED,
    "too_large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "too_slow": HTTPStatus.REQUEST_TIMEOUT,
    "too_many_requests": HTTPStatus.TOO_MANY_REQUESTS,
    "too_many_connections": HTTPStatus.TOO_MANY_REQUESTS,
    "server_error": HTTPStatus.INTERNAL_SERVER_ERROR,
    "server_full": HTTPStatus.SERVICE_UNAVAILABLE,
    "storage_failed": HTTPStatus.SERVICE_UNAVAILABLE,
    "busy": HTTPStatus.SERVICE_UNAVAILABLE,
}
_TRY_AGAIN = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def query(request: IRequest, name: str) -> str | None:
    """The last value given for `name` in the URL."""
    values = request.args.get(name.encode())
    return values[-1].decode(errors="replace") if values else None


def wants_json(request: IRequest) -> bool:
    accept = (request.getHeader(b"Accept") or b"").lower()
    if JSON not in accept:
        return False
    offers = parse_accept_header(
        accept.decode("latin-1").replace("; charset=utf-8", ""), MIMEAccept
    )
    return offers.best_match(["application/json", "text/plain"]) == "application/json"


def reply(request: IRequest, body: bytes, content_type: bytes) -> bytes:
    request.setHeader(b"Content-Type", content_type)
    # Without a length, the body would be sent in chunks.
    request.setHeader(b"Content-Length", b"%d" % len(body))
    return body


def text_reply(request: IRequest, text: str) -> bytes:
    return reply(request, text.encode(errors="replace"), TEXT)


def json_reply(request: IRequest, value: object) -> bytes:
    return reply(request, f"{json.dumps(value)}\n".encode(), JSON)


def status_of(refusal: Refusal) -> HTTPStatus:
    return _STATUSES.get(refusal.code, HTTPStatus.BAD_REQUEST)


def refusal_reply(request: IRequest, refusal: Refusal) -> bytes:
    status = status_of(refusal)
    request.setResponseCode(status)
    if status in _TRY_AGAIN:
        request.setHeader(b"Retry-After", b"1")
    if request.path.startswith(b"/api/") or wants_json(request):
        return json_reply(request, {"error": {"code": refusal.code, "message": refusal.message}})
    return text_reply(request, f"{refusal.message}\n")
