"""The wall time from opening a file to its first squiggle, in real VS Code and JupyterLab.

    tests/editors/run --install
    ~/.cache/cvlint-editor-tools/venv/bin/python benchmarks/first_squiggle.py [--last-stage FILE]

Each time comes from a fresh editor and browser profile. An editor draws only what is in sight, so
a mistake is put at the top of every input. No input is ever run.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from editing import measure_latency, read_workload
from playwright.sync_api import Browser
from timing.table import duration
from timing.windows import Editor, Wait, jupyterlab, vs_code
from timing.workloads import Workload, experiments, workloads

import cvlint
from editors.browser import chromium, new_profile

EDITORS: dict[str, Editor] = {"VS Code": vs_code, "JupyterLab": jupyterlab}
PIPELINE = Path(__file__).parents[1] / "examples" / "pipeline"
HEADER = """\
| Editor | Input | First file | Its text | Server alone | Further file | Its text |
|---|---|---|---|---|---|---|"""
MISTAKE = """\
from sklearn import datasets, model_selection as folding, svm  # {word}
folding.cross_val_score(svm.SVC(), *datasets.load_iris(return_X_y=True), cv=folding.KFold(3))
"""
# The file that starts the server, before a further one is timed.
EARLIER = Workload("", [MISTAKE.format(word="_earlier_"), *experiments([99])], "earlier.py")
SETTLING_MS = 2000


def inputs(last_stage: Path | None, copy: Path) -> list[Workload]:
    file = last_stage.resolve() if last_stage else PIPELINE / "evaluate.py"
    root = cvlint.Session().config_for(file).root if last_stage else PIPELINE
    # Without hidden files: VS Code would start the Python in `.venv`, or one that `.vscode` names.
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".*"), ignore_dangling_symlinks=True)
    (copy / ".git").mkdir()
    stage = read_workload(file, root)._replace(name="a project's last stage", project=copy)
    works = [Workload("60-line script", ["".join(experiments([0]))]), *workloads()[:2], stage]
    top = MISTAKE.format(word="_timed_")
    return [work._replace(cells=[top + work.cells[0], *work.cells[1:]]) for work in works]


def wait_for_last(browser: Browser, editor: Editor, works: list[Workload]) -> Wait:
    """Opens the files in turn, in a new window."""
    with tempfile.TemporaryDirectory() as home, new_profile(browser) as profile:
        page = profile.new_page()
        with editor(page, Path(home), works) as open_file:
            for work in works:
                page.wait_for_timeout(SETTLING_MS)
                wait = open_file(work)
    return wait


def row(browser: Browser, name: str, work: Workload, rounds: int) -> str:
    first, further, alone = [], [], []
    for _ in range(rounds):
        alone.append(measure_latency(work, keystrokes=1).first_diagnostics / 1000)
        first.append(wait_for_last(browser, EDITORS[name], [work]))
        further.append(wait_for_last(browser, EDITORS[name], [EARLIER, work]))
    cold, warm = (min(waits, key=lambda wait: wait.squiggle) for waits in (first, further))
    times = cold.squiggle, cold.text, min(alone), warm.squiggle, warm.text
    return f"| {name} | {work.name} | {' | '.join(map(duration, times))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--last-stage", type=Path, metavar="FILE", help="default: that of examples/pipeline")
    add("--editors", nargs="+", choices=EDITORS, default=list(EDITORS))
    add("--rounds", type=int, default=3, help="the best of this many runs counts (default: 3)")
    options = parser.parse_args()
    if options.last_stage and not options.last_stage.is_file():
        parser.error(f"there is no file {options.last_stage}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        works = inputs(options.last_stage, Path(scratch, "project"))
        print(HEADER)
        for name in options.editors:
            for work in works:
                print(row(browser, name, work, options.rounds), flush=True)


if __name__ == "__main__":
    main()
