"""The klein application to which each group of routes adds itself."""

from collections.abc import Awaitable, Callable
from functools import partial
from inspect import isawaitable
from typing import Any

from klein import Klein
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web.iweb import IRequest
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from battle.common.refusal import Refusal
from battle.web.replies import refusal_reply

# A guard is called before every route. If it returns an awaitable, the route waits for it, and a
# Refusal from it turns the request down.
Guard = Callable[[IRequest], Awaitable[None] | None]

_log = Logger()


class WebApp(Klein):
    def __init__(self, guard: Guard | None) -> None:
        super().__init__()
        self._guard = guard

    def execute_endpoint(self, endpoint: str, request: IRequest, *args: Any, **kwargs: Any) -> Any:
        execute = partial(super().execute_endpoint, endpoint, request, *args, **kwargs)
        checking = self._guard(request) if self._guard else None
        return execute() if checking is None else _after(checking, execute)


async def _after(checking: Awaitable[None], execute: Callable[[], Any]) -> Any:
    await checking
    answer = execute()
    return await answer if isawaitable(answer) else answer


def new_app(guard: Guard | None = None, when_lost: Callable[..., bytes] | None = None) -> WebApp:
    """A route turns a request down by raising a Refusal. `when_lost` answers an unknown path."""
    app = WebApp(guard)
    # Otherwise a doubled slash is redirected to a URL made from the Host header.
    app.url_map.merge_slashes = False
    app.handle_errors(NotFound)(when_lost or failure_reply)
    app.handle_errors(failure_reply)
    return app


def failure_reply(request: IRequest, failure: Failure) -> bytes:
    match failure.value:
        case Refusal() as refusal:
            pass
        case NotFound():
            refusal = Refusal("not_found", "There is nothing at this address.")
        case MethodNotAllowed(valid_methods=methods):
            allowed = ", ".join(sorted(methods or ()))
            request.setHeader(b"Allow", allowed.encode())
            refusal = Refusal("method_not_allowed", f"This address only takes {allowed}.")
        case HTTPException():
            refusal = Refusal("bad_request", "The request's address or Host cannot be read.")
        case _:
            _log.failure("A request for {path!r} failed.", failure, path=request.path)
            refusal = Refusal("server_error", "The server failed. The cause is in its log.")
    return refusal_reply(request, refusal)
