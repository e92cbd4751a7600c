import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.fonts import write_font_configuration
from tests.browser.visitor import NETWORK_HOST, PATIENCE_MS, Visitor
from tests.live.websocket import player

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {NETWORK_HOST} 127.0.0.1",
    # The first three would start a renderer for each window's toolbar, which is slow.
    # This list replaces Playwright's, so the rest repeat what it turns off.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,AimEnabled,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding",
]


@pytest.fixture(scope="package", autouse=True)
def fonts(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", write_font_configuration(tmp_path_factory.mktemp("fonts")))
        yield


# Playwright's event loop counts as running for as long as it is open, which would upset
# any later test that runs one of its own.
@pytest.fixture(scope="package")
def chromium(fonts):
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium on PATH. Install it, for example with 'apt install chromium'.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def coop_size():
    return 3, 26


@pytest.fixture
def daemon(start_daemon, tmp_path, coop_size):
    """Its co-op board has ships on the first six squares of rows A and B."""
    rows, columns = coop_size
    boards = tmp_path / "boards"
    boards.mkdir()
    lines = [("xxxxxx" if row < 2 else "").ljust(columns, ".") for row in range(rows)]
    (boards / "two-rows.txt").write_text("\n".join(lines))
    return start_daemon("--turn-seconds=600", "--gomoku-think-ms=50", f"--boards={boards}")


@pytest.fixture
def visit(chromium, daemon):
    """Opens a browser with storage of its own, and fails the test if its console shows an error."""
    visitors = []

    def open_browser(name=None, url=daemon.url, **device):
        visitors.append(Visitor(chromium, url, name, **device))
        return visitors[-1]

    yield open_browser
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


@pytest.fixture
def rival(daemon):
    """An opponent on a bare WebSocket, which is quicker than a second browser."""
    client = player(daemon.ports["web"], "bob")
    yield client
    client.hang_up()
