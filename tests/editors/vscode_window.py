"""VS Code as a user handles it: with the mouse and the keyboard."""

import os
import re
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from editors.jupyter_process import eventually

TRY_MS = 15_000


class Window:
    LINE = ".view-line"
    SQUIGGLE = ".squiggly-error, .squiggly-warning, .squiggly-info"

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.status = page.locator('[id="cvlint.cvlint.status"] a')
        self.squiggles = page.locator(self.SQUIGGLE)
        self.messages = page.locator(".notification-list-item-message")
        self.choices = page.locator(".quick-input-list .monaco-list-row")
        panel = page.frame_locator('iframe.webview[src*="extensionId=cvlint"]')
        self.plan = panel.frame_locator("#active-frame")
        expect(page.locator(".explorer-item").first).to_be_visible()
        # Until the extensions are registered, a notebook would open as JSON.
        self._find_command("Create: New Jupyter Notebook")
        page.keyboard.press("Escape")

    def open(self, name):
        self.page.locator(".explorer-item", has_text=name).dblclick()
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def go_to_file(self, path):
        """By its whole path, so that it need not be in sight in the explorer."""
        self._search(str(path), path.name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".tab.active")).to_contain_text(path.name)

    def line(self, words):
        return self.page.locator(self.LINE, has_text=words)

    def expect_status(self, words):
        expect(self.status).to_have_attribute("aria-label", re.compile(re.escape(words)))

    def expect_message(self, words):
        self.run("Notifications: Show Notifications")
        expect(self.messages.filter(has_text=words).first).to_be_visible()

    def type_below(self, words, text):
        """At the end of the script or cell that holds the words."""
        focused = self.page.locator(".monaco-editor.focused", has_text=words)
        self._repeat(self.line(words).click, until=focused)
        self.page.keyboard.press("Control+End")
        self.page.keyboard.type(f"\n{text}")

    def run(self, command):
        self._find_command(command).click()

    def show_hover(self, words):
        hover = self.page.locator(".monaco-hover", has_text=words)
        self._repeat(lambda: self._press_on_finding("Control+k", "Control+i"), until=hover)

    def show_quick_fixes(self, title, line=None):
        row = self.page.locator(".action-widget .monaco-list-row.focused", has_text=title)
        self._repeat(lambda: self._press_on_finding("Control+.", line=line), until=row)

    def quick_fix(self, title):
        self.show_quick_fixes(title)
        self.page.keyboard.press("Enter")

    def show_coverage(self, words):
        return self._repeat(self.status.click, until=self.choices.filter(has_text=words).first)

    def photograph(self, name):
        if folder := os.environ.get("CVLINT_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"vscode-{name}.png"))

    def save(self):
        self.page.keyboard.press("Control+s")
        expect(self.page.locator(".tab.active.dirty")).to_have_count(0)

    def _find_command(self, command):
        return self._search(f">{command}", command)

    def _search(self, query, words):
        def search():
            self.page.keyboard.press("F1")
            self.page.locator(".quick-input-box input").fill(query, timeout=TRY_MS)

        return self._repeat(search, until=self.choices.filter(has_text=words).first)

    def _press_on_finding(self, *keys, line=None):
        """Of several findings, on the one that ends the line with these words."""
        if line:
            self.line(line).click()
            self.page.keyboard.press("End")
        else:
            expect(self.squiggles).to_have_count(1)
            box = eventually(self.squiggles.bounding_box)
            self.page.mouse.click(box["x"] + 12, box["y"] + box["height"] / 2)
        for key in keys:
            self.page.keyboard.press(key)

    def _repeat(self, gesture, until):
        """VS Code drops a pending hover or menu when diagnostics arrive or the focus moves."""

        def has_worked():
            self.page.keyboard.press("Escape")
            try:
                gesture()
                expect(until).to_be_visible(timeout=TRY_MS)
            except (AssertionError, BrowserTimeout):
                return False
            return True

        eventually(has_worked)
        return until
