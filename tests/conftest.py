import os
from contextlib import ExitStack

import pytest

from tests.live.daemon import Daemon


@pytest.fixture(autouse=True)
def _keep_the_umask():
    """A server started in this process makes every later file private, even PostgreSQL's."""
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def start_daemon(tmp_path):
    """Starts real daemons, stops them afterwards, and fails the test if one logged a traceback."""
    daemons = []
    with ExitStack() as running:

        def start(*options, data_dir=tmp_path / "data", **settings):
            daemons.append(running.enter_context(Daemon(data_dir, *options, **settings)))
            return daemons[-1]

        yield start
    for daemon in daemons:
        assert "Traceback" not in daemon.log, daemon.log
