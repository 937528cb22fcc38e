"""What a user does in one browser tab of JupyterLab."""

import uuid
from urllib.parse import unquote

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from editors.jupyter_process import eventually

# A tooltip goes when the layout shifts under the pointer, so one try at it is kept short.
TRY_MS = 10_000


class Tab:
    LINE = ".cm-line"
    SQUIGGLE = ".cvlint-squiggle"

    def __init__(self, page, jupyter, path=None, kernel=False):
        self.page = page
        self.root = jupyter.root
        self.tooltip = page.locator(".cvlint-tooltip")
        self.status = page.locator(".cvlint-status")
        self.rows = page.locator(".cvlint-finding")
        self.gaps = page.locator(".cvlint-gap")
        self.menu = page.locator(".cvlint-menu")
        self.dialog = page.locator(".cvlint-dialog")
        self.toast = page.locator(".jp-Notification-Toast-info")
        self.visit(jupyter, path, kernel)

    def visit(self, jupyter, path, kernel):
        page = self.page
        # A workspace of its own, or JupyterLab would restore the files of other tests.
        page.goto(f"{jupyter.url}/lab/workspaces/{uuid.uuid4()}?token={jupyter.token}")
        # The launcher is the last part of start-up that takes the focus.
        expect(page.locator(".jp-Launcher")).to_be_visible()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        if path:
            self.open(path, kernel)

    def open(self, path, kernel=False):
        place = path.relative_to(self.root).as_posix()
        self.run(
            "docmanager:open",
            path=place,
            kernelPreference={"shouldStart": kernel, "canStart": kernel},
        )
        self.wait_for_file(place)

    def wait_for_file(self, place):
        eventually(lambda: self.on_file("file?.isReady && file.path") == place)
        # By id, because a file in a background tab keeps its size and would count as visible.
        self.document = self.page.locator(
            self.page.evaluate("'#' + jupyterapp.shell.currentWidget.id")
        )
        self.squiggles = self.document.locator(self.SQUIGGLE)
        expect(self.document.locator(".cm-content:visible").first).to_be_visible()

    def run(self, command, **arguments):
        self.page.evaluate(
            "async ([id, args]) => { await jupyterapp.commands.execute(id, args); }",
            [command, arguments],
        )

    def run_from_palette(self, label):
        self.page.keyboard.press("Control+Shift+C")
        palette = self.page.locator(".jp-ModalCommandPalette")
        expect(palette.locator("input")).to_be_focused()
        self.page.keyboard.insert_text(label)
        expect(palette.locator(".lm-mod-active")).to_contain_text(label)
        self.page.keyboard.press("Enter")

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

    def insert(self, index, text):
        self.on_file(
            f"file.model.cells.get({index}).sharedModel.updateSource(0, 0, argument)", text
        )

    def undo(self, cells, keys="Control+z"):
        """Press the keys once, and expect these cells."""
        expect(self.document.locator(".cm-focused")).to_be_visible()
        before = self.cells()
        self.page.keyboard.press(keys)
        eventually(lambda: self.cells() != before)
        assert self.cells() == cells

    def redo(self, cells):
        self.undo(cells, "Control+Shift+z")

    def execution_counts(self):
        return self.on_file("[...file.model.cells].map(cell => cell.executionCount)")

    def wait_for_kernel(self):
        eventually(lambda: self.on_file("file.sessionContext.kernelDisplayStatus") == "idle")

    def picture(self, within):
        """The source of the plan's picture, once the browser has drawn it."""
        image = within.get_by_role("img", name="The folds over the rows")
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)")
        return unquote(image.get_attribute("src"))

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

    def hover(self, wanted, target=None, position=None):
        """Point at `target`, or at the first squiggle, until its tooltip shows `wanted`."""

        def is_shown():
            try:
                self.page.mouse.move(0, 0)
                (target or self.squiggles.first).hover(position=position, timeout=TRY_MS)
                wanted.wait_for(timeout=TRY_MS)
            except BrowserTimeout:
                return False
            return True

        eventually(is_shown)

    def click_in_tooltip(self, title):
        button = self.tooltip.locator("button", has_text=title).first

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
                window.clickedFix = event.target.matches('.cvlint-tooltip button');
            }, true)"""
        )
        eventually(is_clicked)

    def open_fix_menu(self):
        """Go to the next finding and ask for its fixes, by keyboard alone."""
        self.page.mouse.move(0, 0)
        self.page.keyboard.press("F8")
        expect(self.document.locator(".cm-focused .cvlint-squiggle").first).to_be_visible()
        self.page.keyboard.press("Control+.")
        expect(self.menu).to_be_focused()

    def save(self):
        self.on_file("file.save()")


class NotebookTab(Tab):
    """In Notebook 7, a browser tab holds one file."""

    def visit(self, jupyter, path, kernel):
        place = path.relative_to(self.root).as_posix()
        self.page.goto(f"{jupyter.url}/notebooks/{place}?token={jupyter.token}")
        self.page.wait_for_function("window.jupyterapp")
        self.wait_for_file(place)
