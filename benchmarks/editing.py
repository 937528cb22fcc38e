"""How quickly a real server process answers while someone types, and whether its memory stays flat.

    python benchmarks/editing.py [SCRIPT_OR_NOTEBOOK ...]

Times run from writing a message to reading the answer, so they include the pipe and the JSON.
Memory is read from /proc, so that part needs Linux.
"""

from __future__ import annotations

import itertools
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import libcst
from timing.editor import opened
from timing.workloads import Workload, workloads

from cvlint import read_document

# A fast typist: 120 words a minute.
SECONDS_BETWEEN_KEYS = 0.1
_SECONDS_BEFORE_UNDO = 1


class Latency(NamedTuple):
    """In milliseconds. `parse` is one libcst parse of the whole text, and the rest are 95th
    percentiles, except for the time from starting the process to its first diagnostics."""

    parse: float
    first_diagnostics: float
    edit: float
    hover: float
    code_actions: float
    # The keystroke that follows them.
    later_edit: float

    @property
    def edit_ratio(self) -> float:
        return self.edit / self.parse


class Paste(NamedTuple):
    # In milliseconds, for an undo while the pasted text is being analysed.
    early_undo: float
    # Before a paste, and after it has been analysed and undone.
    megabytes_before: float
    megabytes_after: float


def _milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def _after_pause(action: Callable[[], object]) -> float:
    time.sleep(SECONDS_BETWEEN_KEYS)
    return _milliseconds(action)


def _percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1] if len(times) > 1 else float("nan")


def measure_latency(work: Workload, keystrokes: int = 300) -> Latency:
    """After the plain typing, hover and code actions are asked at the first finding."""
    start = time.perf_counter()
    code = re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", "\n".join(work.cells))
    parses, edits, hovers, actions, later_edits = [], [], [], [], []
    with opened(work) as (editor, _):
        first_diagnostics = 1000 * (time.perf_counter() - start)
        keys = editor.keystrokes()
        for count, key in enumerate(itertools.islice(keys, keystrokes)):
            edits.append(_after_pause(key))
            if count % 30 == 0:
                # Spread over the run, so that both meet the same load.
                parses.append(_after_pause(partial(libcst.parse_module, code)))
        for key in itertools.islice(keys, keystrokes // 3):
            places = [(uri, found[0]["range"]) for uri, found in editor.findings.items() if found]
            for uri, place in places[:1]:
                hover = {"textDocument": {"uri": uri}, "position": place["start"]}
                hovers.append(_after_pause(partial(editor.request, "textDocument/hover", hover)))
                ask = {"textDocument": {"uri": uri}, "range": place, "context": {"diagnostics": []}}
                method = "textDocument/codeAction"
                actions.append(_milliseconds(partial(editor.request, method, ask)))
            later_edits.append(_after_pause(key))
    tails = map(_percentile_95, (edits, hovers, actions, later_edits))
    return Latency(statistics.median(parses), first_diagnostics, *tails)


def measure_memory(work: Workload, edits: int = 10_000, samples: int = 5) -> list[float]:
    """The server's resident megabytes after each equal share of the edits."""
    megabytes = []
    with opened(work) as (editor, process):
        keys = editor.keystrokes()
        for _ in range(samples):
            for key in itertools.islice(keys, edits // samples):
                key()
            megabytes.append(_resident_megabytes(process))
    return megabytes


def measure_paste(work: Workload, text: str) -> Paste:
    with opened(work) as (editor, process):
        before = _resident_megabytes(process)
        undo = editor.paste(text, waits=False)
        time.sleep(_SECONDS_BEFORE_UNDO)
        early_undo = _milliseconds(undo)
        editor.paste(text, waits=True)()
        # The second answer waits for the collection that follows the first.
        for key in itertools.islice(editor.keystrokes(), 2):
            time.sleep(SECONDS_BETWEEN_KEYS)
            key()
        return Paste(early_undo, before, _resident_megabytes(process))


def _resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def read_workload(path: Path, project: Path | None = None) -> Workload:
    cells = [cell.text for cell in read_document(path).cells]
    return Workload(path.name, cells, str(path.relative_to(project or path.parent)), project)


def main() -> None:
    given = [read_workload(Path(name)) for name in sys.argv[1:]]
    print("| Input | Parse | Edit | Edit / parse | Hover | Code actions | First diagnostics |")
    print("|---|---|---|---|---|---|---|")
    for work in given or workloads():
        took = measure_latency(work)
        print(
            f"| {work.name} | {took.parse:.0f} ms | {took.edit:.0f} ms | {took.edit_ratio:.2f} "
            f"| {took.hover:.0f} ms | {took.code_actions:.0f} ms "
            f"| {took.first_diagnostics:.0f} ms |",
            flush=True,
        )
    if not given:
        sizes = ", ".join(f"{size:.0f}" for size in measure_memory(workloads()[0]))
        print(f"\nResident MB after each 2,000 of 10,000 edits of the script: {sizes}")


if __name__ == "__main__":
    main()
