"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Each opens as an `Engine`: the few calls that Marionette and Selenium have in common.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from marionette_driver import errors as marionette_errors
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import exceptions as selenium_errors

from tests.browser.fonts import font_folder
from tests.live.daemon import PATIENCE_SECONDS, reserved_port

POLL_SECONDS = 0.05
NOT_THERE_YET = (
    marionette_errors.NoSuchElementException,
    marionette_errors.StaleElementException,
    selenium_errors.NoSuchElementException,
    selenium_errors.StaleElementReferenceException,
)


class Engine:
    def __init__(self, driver, visit, run):
        self.driver = driver
        self.visit = visit
        self.run = run

    def until(self, attempt, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                if outcome := attempt():
                    return outcome
            except NOT_THERE_YET:
                pass
            time.sleep(POLL_SECONDS)
        page = self.run("return document.body.innerText")
        raise AssertionError(f"Never saw {wanted}. The page reads:\n{page}")

    def find(self, xpath):
        def shown():
            found = self.driver.find_elements("xpath", xpath)
            return next((element for element in found if element.is_displayed()), None)

        return self.until(shown, xpath)


def program(package, *names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"No {names[0]} on PATH. Install it, for example with 'apt install {package}'.")
    return path


@contextmanager
def firefox(folder):
    binary = program("firefox-esr", "firefox-esr", "firefox")
    # Marionette's profile turns off updates and telemetry. Whatever is left goes to a proxy
    # that is not there, which Firefox never uses for loopback.
    with reserved_port() as nowhere:
        quiet = {"network.proxy.type": 1, "network.dns.disabled": True, "network.trr.mode": 5}
        for scheme in ("http", "ssl"):
            quiet[f"network.proxy.{scheme}"] = "127.0.0.1"
            quiet[f"network.proxy.{scheme}_port"] = nowhere
        # Otherwise its pages may read only the system's fonts, and draw every letter as a box.
        fonts = {"security.sandbox.content.read_path_whitelist": f"{font_folder()}/"}
        driver = Marionette(
            app="fxdesktop",
            bin=binary,
            port=0,
            headless=True,
            prefs=quiet
            | fonts
            | {"network.proxy.failover_direct": False, "ui.prefersReducedMotion": 1},
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
        )
        try:
            driver.start_session()
            yield Engine(
                driver,
                driver.navigate,
                lambda script, *arguments: driver.execute_script(script, arguments, sandbox=None),
            )
        finally:
            driver.cleanup()


@contextmanager
def webkit(folder):
    binary = program("webkit2gtk-driver", "WebKitWebDriver")
    # This is how WebKit is asked for reduced motion, as the other browsers are.
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    with virtual_screen() as display:
        # Its test browser makes no requests of its own.
        environment = os.environ | {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "NO_AT_BRIDGE": "1",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(
            binary, env=environment, log_output=str(folder / "webkit.log")
        )
        with webdriver.WebKitGTK(service=service) as driver:
            yield Engine(driver, driver.get, driver.execute_script)


@contextmanager
def virtual_screen():
    command = [program("xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
