import shlex
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from battle.common.processes import ProcessTree, split_command
from battle.common.refusal import Refusal

# Each prints the id of a process that then sleeps.
HIDING_PLACES = {
    "a child": "sleep 300 & echo $!; wait",
    "an orphan": "(sleep 300 & echo $!)",
    "an orphan in its own session": "(setsid sh -c 'echo $$; exec sleep 300' &)",
    "an orphan with no environment": "(env -i sh -c 'echo $$; exec sleep 300' &)",
    "a child with neither": "env -i setsid sh -c 'echo $$; exec sleep 300' & wait",
}
# It waits in short steps. The test signals at the very moment that the wait begins, and Python runs
# no handler for a signal that lands just before a blocking call until that call returns.
OWNER = """
import sys, time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from battle.common.processes import ProcessTree, guard_exit, guard_worker, kill_all

def run():
    tree = ProcessTree("sh -c '(setsid sleep 300 & echo $!); sleep 300'")
    print(int(tree.process.stdout.readline()), flush=True)
    while tree.process.poll() is None:
        time.sleep(0.05)

if sys.argv[1] == "main":
    run()
guard_exit()
threads = sys.argv[1] == "thread"
with ThreadPoolExecutor() if threads else ProcessPoolExecutor(1, initializer=guard_worker) as pool:
    try:
        running = pool.submit(run)
        while not running.done():
            time.sleep(0.05)
    finally:
        kill_all()
"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start(script):
    tree = ProcessTree(shlex.join(["sh", "-c", script]))
    return tree, int(tree.process.stdout.readline())


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_a_kill_reaches_the_whole_tree_and_no_other(place):
    (tree, hidden), (other, bystander) = (start(HIDING_PLACES[place]) for _ in range(2))
    tree.kill()
    assert (is_running(hidden), is_running(bystander)) == (False, True)
    other.kill()


def test_a_tree_owns_whatever_works_in_its_folder(tmp_path):
    script = "(env -i setsid sh -c 'echo $$; exec sleep 300' &)"
    tree = ProcessTree(shlex.join(["sh", "-c", script]), folder=tmp_path)
    hidden = int(tree.process.stdout.readline())
    tree.kill()
    assert not is_running(hidden)


def test_what_is_spared_lives_until_the_next_kill():
    tree, hidden = start(HIDING_PLACES["an orphan in its own session"])
    tree.kill(spare=lambda process: process.pid == hidden)
    assert is_running(hidden)
    tree.kill()
    assert not is_running(hidden)


@pytest.mark.parametrize("where", ["main", "thread", "worker"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_outlives_its_owner(where, number):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, where],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # A background job or nohup would hand these down as ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as owner:
        hidden = int(owner.stdout.readline())
        owner.send_signal(number)
        assert owner.wait(60) in (-number, 128 + number)
    assert not is_running(hidden)


def test_a_tilde_is_the_home_directory():
    home = Path.home()
    assert split_command("~/bot '~/a b' x~ #1") == [f"{home}/bot", f"{home}/a b", "x~", "#1"]


def test_on_windows_a_backslash_is_no_escape(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = split_command(r"""py "C:\My Bots\bot.py" o'neil\x""")
    assert words == ["py", r"C:\My Bots\bot.py", r"o'neil\x"]


@pytest.mark.parametrize(
    ("command", "why"), [(" ", "empty"), ("a 'b", "quotation"), ("./absent", "No such file")]
)
def test_a_command_that_cannot_run(command, why):
    with pytest.raises(Refusal, match=why):
        ProcessTree(command)
