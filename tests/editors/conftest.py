"""A fresh browser profile for each test, which fails on any error that it does not expect."""

import os
from pathlib import Path

import pytest

from editors.browser import chromium, new_profile
from editors.errors import Errors


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def errors():
    seen = Errors()
    yield seen
    seen.check()


@pytest.fixture
def context(browser, errors, request):
    """A fresh profile. If CVLINT_SCREENSHOTS is a folder, each tab's screenshot is saved there."""
    profile = new_profile(browser)
    errors.watch_browser(profile)
    yield profile
    if folder := os.environ.get("CVLINT_SCREENSHOTS"):
        for number, tab in enumerate(profile.pages, 1):
            tab.screenshot(path=Path(folder, f"{request.node.name}-{number}.png"))
    profile.close()


@pytest.fixture
def page(context):
    return context.new_page()
