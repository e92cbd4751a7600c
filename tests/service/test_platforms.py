"""What differs on other systems and for other users, as far as Linux can stand in for them."""

import fcntl
import os
import pwd
import resource
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from twisted.scripts.twistd import ServerOptions

from battle.cli.main import COMMANDS
from battle.common.whole_file import replace_file
from battle.database.sqlite.database import SqliteDatabase
from battle.service import tap
from battle.service.open_files import raise_open_file_limit
from battle.service.options import read_settings

PRETEND_KQUEUE = """
import sys, types
import twisted.internet
from twisted.internet import pollreactor
twisted.internet.kqreactor = types.SimpleNamespace(install=pollreactor.install)
"""


def python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)


def test_no_command_imports_what_windows_lacks():
    # Libraries look after themselves, so only our own imports are refused.
    ran = python(f"""
import builtins
plain_import = builtins.__import__
def import_as_on_windows(name, globals=None, *rest, **named):
    if name in ("fcntl", "grp", "pwd", "resource", "termios", "tty"):
        assert not (globals or dict()).get("__name__", "").startswith("battle."), name
    return plain_import(name, globals, *rest, **named)
builtins.__import__ = import_as_on_windows
for command in {list(COMMANDS)}:
    __import__("battle.cli." + command)
""")
    assert (ran.returncode, ran.stderr) == (0, "")


def test_on_windows_the_server_refuses_in_one_line():
    ran = python("import sys; sys.platform = 'win32'; import battle.service.tap")
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "does not run on Windows" in ran.stderr


def test_on_macos_kqueue_is_installed_before_any_import_installs_the_default():
    ran = python(f"""{PRETEND_KQUEUE}
import numpy
sys.platform = "darwin"
import battle.service.tap
print(type(twisted.internet.reactor).__name__)
""")
    assert (ran.stdout, ran.stderr) == ("PollReactor\n", "")


def test_an_unlimited_hard_limit_gives_as_many_files_as_the_kernel_allows(monkeypatch):
    limits = [(256, resource.RLIM_INFINITY)]

    def set_limit(_, wanted):
        if wanted[0] > 24_576:
            raise ValueError("not allowed")
        limits.append(wanted)

    monkeypatch.setattr(resource, "getrlimit", lambda _: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    assert raise_open_file_limit() == 24_576


@pytest.fixture
def data_dir_under(monkeypatch, tmp_path):
    for name in ("BATTLESHIP_DATA_DIR", "STATE_DIRECTORY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(pwd, "getpwuid", lambda _: SimpleNamespace(pw_dir="/home/skipper"))

    def data_dir(uid, *words):
        twistd = ServerOptions()
        twistd.parseOptions([f"--uid={uid}", "battleship", *words])
        options = twistd.subOptions
        return read_settings(options.given, tap._environment(options)).data_dir

    return data_dir


def test_under_uid_the_default_data_directory_is_that_users(data_dir_under, monkeypatch):
    other = os.getuid() + 1
    assert data_dir_under(other) == Path("/home/skipper/.local/state/battleship")
    assert data_dir_under(other, "--data-dir=/given") == Path("/given")
    monkeypatch.setenv("STATE_DIRECTORY", "/state")
    assert data_dir_under(other) == Path("/state")


def test_under_uid_a_state_directory_that_is_already_theirs_is_kept(data_dir_under, tmp_path):
    assert data_dir_under(os.getuid()) == tmp_path / "battleship"


def test_on_macos_the_drive_s_cache_is_emptied_where_the_file_system_can(tmp_path, monkeypatch):
    database = SqliteDatabase(tmp_path / "matches.db")
    assert database.connection.execute("PRAGMA fullfsync").fetchone() == (1,)
    database.close()
    calls = []

    def only_once(descriptor, command):
        if calls:
            raise OSError("not supported")
        calls.append(command)

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", only_once)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    replace_file(tmp_path / "file", [b"saved"])
    assert calls == ["full", "plain"]
