"""Enough file descriptors for every connection, with some always left for saving."""

import resource
from contextlib import suppress
from dataclasses import replace

from twisted.logger import Logger

from battle.coop.server.limits import CoopLimits
from battle.service.settings import Settings
from battle.web.limits import WebLimits
from battle.web.sockets.limits import SocketLimits

# These are kept for the data files, listeners, workers' pipes and connections that are being
# refused.
RESERVED_FILES = 256
# Where the hard limit reads "unlimited", as on macOS, the kernel has one that varies by machine.
UNLIMITED_FILES = (49_152, 24_576, 10_240)

_log = Logger()


def raise_open_file_limit() -> int:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in UNLIMITED_FILES if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            break
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def fit_to_open_files(settings: Settings, files: int) -> Settings:
    """Lower the limits on connections until they fit, taking from the web's before the co-op's."""
    coop, sockets, http = (
        settings.limits(CoopLimits),
        settings.limits(SocketLimits),
        settings.limits(WebLimits),
    )
    room = max(files - RESERVED_FILES, files // 4)
    web_wanted = sockets.max_websockets + http.max_http_connections if settings.serves_web else 0
    serves_coop = any(listener.kind != "web" for listener in settings.listeners)
    coop_wanted = coop.max_connections if serves_coop else 0
    if coop_wanted + web_wanted <= room:
        return settings
    web_room = min(web_wanted, max(room // 4, room - coop_wanted))
    lowered = ""
    if room - web_room < coop_wanted:
        coop = replace(coop, max_connections=room - web_room)
        lowered += f" --max-connections {coop.max_connections}"
    if web_room < web_wanted:
        sockets = replace(sockets, max_websockets=sockets.max_websockets * web_room // web_wanted)
        http = replace(http, max_http_connections=web_room - sockets.max_websockets)
        lowered += (
            f" --max-websockets {sockets.max_websockets}"
            f" --max-http-connections {http.max_http_connections}"
        )
    _log.info("To fit {files} open files, running with{lowered}.", files=files, lowered=lowered)
    groups = {CoopLimits: coop, SocketLimits: sockets, WebLimits: http}
    return replace(settings, limit_groups={**settings.limit_groups, **groups})
