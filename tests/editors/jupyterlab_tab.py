"""What a user does in one browser tab of JupyterLab."""

import json
import uuid

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from editors.jupyter_process import eventually

# A tooltip goes when the layout shifts under the pointer, so one try at it is kept short.
TRY_MS = 10_000


def write_notebook(path, *cells, language="python"):
    """A cell is its code, or a dict with more of its fields."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{"source": cell} if isinstance(cell, str) else cell for cell in cells]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "", "language": language}},
        "cells": [
            {"id": f"cell-{number}", "metadata": {}} | ({} if "cell_type" in cell else code) | cell
            for number, cell in enumerate(cells)
        ],
    }
    path.write_text(json.dumps(notebook))
    return path


def saved_cells(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_text())["cells"]]


class Tab:
    def __init__(self, page, jupyter, path, kernel=False):
        self.page = page
        self.root = jupyter.root
        self.tooltip = page.locator(".cvlint-tooltip")
        self.status = page.locator(".cvlint-status")
        self.rows = page.locator(".cvlint-row")
        # A workspace of its own, or JupyterLab would restore the files of other tests.
        page.goto(f"{jupyter.url}/lab/workspaces/{uuid.uuid4()}?token={jupyter.token}")
        # The launcher is the last part of start-up that takes the focus.
        expect(page.locator(".jp-Launcher")).to_be_visible()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        self.open(path, kernel)

    def open(self, path, kernel=False):
        place = path.relative_to(self.root).as_posix()
        self.run(
            "docmanager:open",
            path=place,
            kernelPreference={"shouldStart": kernel, "canStart": kernel},
        )
        eventually(lambda: self.on_file("file?.isReady && file.path") == place)
        # By id, because a file in a background tab keeps its size and would count as visible.
        self.document = self.page.locator(
            self.page.evaluate("'#' + jupyterapp.shell.currentWidget.id")
        )
        self.squiggles = self.document.locator(".cvlint-squiggle")
        expect(self.document.locator(".cm-content:visible").first).to_be_visible()

    def run(self, command, **arguments):
        self.page.evaluate(
            "async ([id, args]) => { await jupyterapp.commands.execute(id, args); }",
            [command, arguments],
        )

    def on_file(self, expression, argument=None):
        """Evaluate JavaScript in which `file` is the current file's context."""
        return self.page.evaluate(
            f"argument => (file => {expression})(jupyterapp.shell.currentWidget?.context)", argument
        )

    def cells(self):
        return self.on_file("[...file.model.cells].map(cell => cell.sharedModel.source)")

    def set_cell(self, index, text):
        """Change a cell without the keyboard's focus, as a formatter or a collaborator does."""
        self.on_file(f"file.model.cells.get({index}).sharedModel.setSource(argument)", text)

    def type_at_end(self, text):
        editor = self.document.locator(".cm-content:visible").last

        def is_focused():
            editor.click()
            return editor.evaluate("node => node === document.activeElement")

        eventually(is_focused)
        self.page.keyboard.press("Control+End")
        self.page.keyboard.type(text)

    def expect_squiggle(self, text):
        """Highlighting may cut one squiggle into several elements."""
        eventually(lambda: "".join(self.squiggles.all_text_contents()) == text)

    def expect_notice(self, text):
        """Look in the notification centre, because a toast does not wait."""
        self.run("apputils:display-notifications")
        expect(self.page.locator(".jp-Notification-Center")).to_contain_text(text)

    def hover(self, wanted):
        """Point at the first squiggle until its tooltip shows `wanted`."""

        def is_shown():
            try:
                self.page.mouse.move(0, 0)
                self.squiggles.first.hover(timeout=TRY_MS)
                wanted.wait_for(timeout=TRY_MS)
            except BrowserTimeout:
                return False
            return True

        eventually(is_shown)

    def click_fix(self, title):
        button = self.tooltip.locator(".cvlint-fix", has_text=title).first

        def is_clicked():
            self.hover(button)
            try:
                box = button.bounding_box(timeout=TRY_MS)
            except BrowserTimeout:
                return False
            if box:
                self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            return self.page.evaluate("window.clickedFix")

        self.page.evaluate(
            """() => addEventListener('click', event => {
                window.clickedFix = event.target.matches('.cvlint-fix');
            }, true)"""
        )
        eventually(is_clicked)

    def open_fix_menu(self):
        """Go to the next finding and ask for its fixes, by keyboard alone."""
        self.page.mouse.move(0, 0)
        self.page.keyboard.press("F8")
        expect(self.document.locator(".cm-focused .cvlint-squiggle").first).to_be_visible()
        self.page.keyboard.press("Control+.")
        expect(self.page.locator(".cvlint-menu")).to_be_focused()

    def save(self):
        self.on_file("file.save()")
