"""Fresh windows of the real editors, driven as the browser tests drive them."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page

from cvlint_server.jupyter import spec
from editors.code_server import CodeServer, build_extension
from editors.jupyter_process import JupyterProcess
from editors.jupyterlab.tab import Tab
from editors.notebook_files import write_notebook
from editors.vscode_window import Window
from timing.workloads import Workload

# No other language server, which might start Python in the project, and no terminal.
_JUPYTER_CONFIG = f"""\
c.LanguageServerManager.autodetect = False
c.LanguageServerManager.language_servers = {spec(None)!r}
c.ServerApp.terminals_enabled = False
"""
_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
_built_extension = cache(build_extension)


class Wait(NamedTuple):
    """Seconds from opening a file."""

    text: float
    squiggle: float


# Opens a file whose first line ends in a word that no open file holds.
Opener = Callable[[Workload], Wait]
Editor = Callable[[Page, Path, list[Workload]], AbstractContextManager[Opener]]


@contextmanager
def vs_code(page: Page, home: Path, works: list[Workload]) -> Iterator[Opener]:
    tools = Path(sys.prefix).parent
    os.environ.setdefault("CVLINT_CODE_SERVER", str(tools / "code-server/bin/code-server"))
    code = CodeServer(home, _built_extension())
    (code.programs / "cvlint-server").symlink_to(Path(sys.executable).with_name("cvlint-server"))
    _write(works, code.workspace)
    with code.running() as address:
        window = Window(page, address)
        yield lambda work: _wait(
            window, work, lambda: window.go_to_file(code.workspace / work.file)
        )


@contextmanager
def jupyterlab(page: Page, home: Path, works: list[Workload]) -> Iterator[Opener]:
    with JupyterProcess(home, _JUPYTER_CONFIG) as jupyter:
        _write(works, jupyter.root)
        tab = Tab(page, jupyter)
        yield lambda work: _wait(tab, work, lambda: tab.open(jupyter.root / work.file))


def _write(works: list[Workload], folder: Path) -> None:
    for work in works:
        if work.project:
            shutil.copytree(work.project, folder, dirs_exist_ok=True)
        if work.is_notebook:
            write_notebook(folder / work.file, *work.cells)
        else:
            (folder / work.file).write_text("".join(work.cells), encoding="utf-8")


def _wait(driver: Window | Tab, work: Workload, open_file: Callable[[], None]) -> Wait:
    word = work.cells[0].partition("\n")[0].split()[-1]
    driver.page.evaluate(_STOPWATCH, [driver.LINE, word, driver.SQUIGGLE])
    open_file()
    return Wait(*driver.page.wait_for_function("window.stopwatch", polling=200).json_value())
