"""What `twistd battleship` loads."""

import sys

# These come first: the imports below need POSIX, and Klein installs the default reactor.
if sys.platform == "win32":
    raise SystemExit("battleship: The server does not run on Windows: start it in WSL or Docker.")
if sys.platform == "darwin" and "twisted.internet.reactor" not in sys.modules:
    # Use kqueue, unless --reactor has chosen already. The default on macOS, select, stops at 1,024
    # open files.
    from twisted.internet import kqreactor

    kqreactor.install()

import os
import pwd
import signal
from collections.abc import Mapping
from pathlib import Path

from twisted.logger import Logger

from battle.common.clock import use_running_time
from battle.common.data_directory import default_data_dir_of
from battle.common.refusal import Refusal
from battle.service.daemon import BattleshipService
from battle.service.options import Options, read_settings, unknown_variables

__all__ = ["Options", "makeService"]

_log = Logger()


def makeService(options: Options) -> BattleshipService:
    from twisted.internet import reactor

    try:
        settings = read_settings(options.given, _environment(options))
    except Refusal as refusal:
        raise SystemExit(f"battleship: {refusal.message}") from None
    for name in unknown_variables(os.environ):
        _log.warn("{name} is set, but there is no such option.", name=name)
    # NumPy would start a thread for each core, for algebra that we never ask of it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _stop_cleanly_on_hangup()
    use_running_time(reactor)
    return BattleshipService(reactor, settings)


def _environment(options: Options) -> Mapping[str, str]:
    """The environment, with the default data directory of the `twistd --uid` user, if any.

    We are still root at this point, but the data will be that user's.
    """
    uid = options.parent.get("uid") if options.parent else None
    if uid is None:
        return os.environ
    try:
        home = Path(pwd.getpwuid(uid).pw_dir)
    except KeyError:
        return os.environ
    return {"STATE_DIRECTORY": str(default_data_dir_of(uid, home)), **os.environ}


def _stop_cleanly_on_hangup() -> None:
    """A closed terminal would otherwise kill the server before it has saved."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
