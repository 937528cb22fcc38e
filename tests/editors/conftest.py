"""The browser that drives both editors. `tests/editors/run` installs what it needs."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from editors.errors import Errors

# Tests wait for a condition and never for a time, so a long limit costs nothing when they pass.
PATIENCE_MS = 180_000


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium")
    assert executable, "chromium is not on PATH: start these tests with tests/editors/run"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def errors():
    seen = Errors()
    yield seen
    seen.check()


@pytest.fixture
def context(browser, errors, request):
    """A fresh profile. If CVLINT_SCREENSHOTS is a folder, each tab's screenshot is saved there."""
    profile = browser.new_context(viewport={"width": 1280, "height": 800})
    profile.set_default_timeout(PATIENCE_MS)
    errors.watch_browser(profile)
    yield profile
    if folder := os.environ.get("CVLINT_SCREENSHOTS"):
        for number, tab in enumerate(profile.pages, 1):
            tab.screenshot(path=Path(folder, f"{request.node.name}-{number}.png"))
    profile.close()


@pytest.fixture
def page(context):
    return context.new_page()
