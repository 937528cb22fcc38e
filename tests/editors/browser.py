"""The browser that drives both editors. `tests/editors/run` installs what it needs."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

# Tests wait for a condition and never for a time, so a long limit costs nothing when they pass.
PATIENCE_MS = 180_000


@contextmanager
def chromium():
    executable = shutil.which("chromium")
    assert executable, "chromium is not on PATH: tests/editors/run installs it"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


def new_profile(browser):
    profile = browser.new_context(viewport={"width": 1280, "height": 800})
    profile.set_default_timeout(PATIENCE_MS)
    return profile
