"""How quickly a real server process answers while someone types, and whether its memory stays flat.

    python benchmarks/editing.py [SCRIPT_OR_NOTEBOOK ...]

Times run from writing a message to reading the answer, so they include the pipe and the JSON.
Memory is read from /proc, so that part needs Linux.
"""

from __future__ import annotations

import itertools
import json
import re
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import libcst

from cvlint import read_document

# A fast typist: 120 words a minute.
SECONDS_BETWEEN_KEYS = 0.1
IMPORTS = """\
import json
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
"""
# One experiment in five cells and 50 lines. `@` stands for its number, so that no text repeats.
EXPERIMENT = """\
# Experiment @: the data
X@, y@ = make_classification(1000, n_features=12, weights=[0.96], flip_y=0, random_state=@)
names@ = [f"sensor_{index}" for index in range(12)]
frame@ = pd.DataFrame(X@, columns=names@)
frame@["ratio"] = frame@["sensor_0"] / (frame@["sensor_1"].abs() + 1e-6)
frame@["energy"] = np.sqrt(frame@["sensor_2"] ** 2 + frame@["sensor_3"] ** 2)
summary@ = frame@.describe().T.sort_values("std", ascending=False)
print("experiment @ has", len(frame@), "rows and", frame@.shape[1], "columns")
print(summary@.head(10).round(3).to_string())

%%
def plot_columns@(frame, columns, bins=30):
    figure, axes = plt.subplots(1, len(columns), figsize=(4 * len(columns), 3))
    for axis, column in zip(axes, columns):
        axis.hist(frame[column].dropna(), bins=bins, color="tab:blue", alpha=0.7)
        axis.set_title(column.replace("_", " ").title())
        axis.grid(True, linestyle=":")
    figure.tight_layout()
    return figure

plot_columns@(frame@, ["ratio", "energy"]).savefig("columns_@.png", dpi=150)
%%
settings@ = {
    "n_estimators": 100 + @,
    "max_depth": 8,
    "min_samples_leaf": 3,
    "class_weight": "balanced",
    "random_state": 0,
}
model@ = make_pipeline(StandardScaler(), RandomForestClassifier(**settings@))
train@, test@, y_train@, y_test@ = train_test_split(X@, y@, stratify=y@, random_state=0)

%%
folds@ = SPLITTER(n_splits=5, shuffle=True, random_state=0)
scores@ = cross_val_score(model@, X@, y@, cv=folds@, scoring="f1")
print(f"cross-validated F1 {scores@.mean():.3f} ± {scores@.std(ddof=1):.3f}")
model@.fit(train@, y_train@)
predicted@ = model@.predict(test@)
if len(predicted@) > 0:
    print("held-out F1", f1_score(y_test@, predicted@))
else:
    print("nothing to predict in experiment @")

%%
matrix@ = confusion_matrix(y_test@, predicted@)
plt.figure(@, figsize=(4, 4))
plt.imshow(matrix@, cmap="Blues")
plt.title("Confusion matrix of experiment @")
plt.xlabel("predicted in experiment @")
plt.ylabel("true in experiment @")
with open("results_@.txt", "w") as file@:
    file@.write(json.dumps({"matrix": matrix@.tolist(), "settings": settings@}))
plt.close(@)

"""


class Workload(NamedTuple):
    name: str
    cells: list[str]
    is_notebook: bool = False


class Latency(NamedTuple):
    """In milliseconds. `parse` is one libcst parse of the whole text, and the rest are 95th
    percentiles, except for the time from starting the process to its first diagnostics."""

    parse: float
    first_diagnostics: float
    edit: float
    hover: float
    code_actions: float

    @property
    def edit_ratio(self) -> float:
        return self.edit / self.parse


def experiment(number: int) -> list[str]:
    """Its cells. Every eighth has a mistake."""
    splitter = "StratifiedKFold" if number % 8 else "KFold"
    return EXPERIMENT.replace("@", str(number)).replace("SPLITTER", splitter).split("%%\n")


def experiments(numbers: Iterable[int]) -> list[str]:
    first, *rest = (cell for number in numbers for cell in experiment(number))
    return [IMPORTS + first, *rest]


def workloads() -> list[Workload]:
    """Forty experiments, laid out in three ways."""
    cells = experiments(range(40))
    methods = [
        f"    def experiment_{n}(self):\n{textwrap.indent(''.join(experiment(n)), ' ' * 8)}"
        for n in range(40)
    ]
    return [
        Workload("2,000-line script", ["".join(cells)]),
        Workload("200-cell notebook", cells, is_notebook=True),
        Workload("one 2,000-line class", [f"{IMPORTS}class Study:\n{''.join(methods)}"]),
    ]


class Editor:
    """Has one workload open, and types on a line of its own in the middle of it."""

    def __init__(self, output: IO[bytes], answers: IO[bytes], folder: Path, work: Workload) -> None:
        self._output, self._answers, self._work = output, answers, work
        self._uri = (folder / ("study.ipynb" if work.is_notebook else "study.py")).as_uri()
        numbers = range(len(work.cells))
        self._uris = [f"{self._uri}#{n}" for n in numbers] if work.is_notebook else [self._uri]
        self._cell = len(work.cells) // 2
        self._version = 0
        self._ids = itertools.count()
        self.findings: dict[str, list[Any]] = {}

    def open(self) -> None:
        self.request("initialize", {"capabilities": {}})
        items = [
            {"uri": uri, "languageId": "python", "version": 0, "text": text}
            for uri, text in zip(self._uris, self._work.cells, strict=True)
        ]
        if self._work.is_notebook:
            cells = [{"kind": 2, "document": uri} for uri in self._uris]
            notebook = {"uri": self._uri, "notebookType": "jupyter-notebook", "version": 0}
            params = {"notebookDocument": {**notebook, "cells": cells}, "cellTextDocuments": items}
            self._send(method="notebookDocument/didOpen", params=params)
        else:
            self._send(method="textDocument/didOpen", params={"textDocument": items[0]})
        self._await_diagnostics(self._uris[-1])

    def keystrokes(self) -> Iterator[Callable[[], None]]:
        """Types a line key by key, then another in its place. Most states do not parse."""
        text = self._work.cells[self._cell]
        middle = 0 if self._work.is_notebook else len(text) // 2
        found = re.compile(r"^( *)\w+ = .*[^,(\[{\s]\n", re.MULTILINE).search(text, middle)
        row, indent = (text.count("\n", 0, found.start()), found[1]) if found else (0, "")
        self._edit(row, 0, 0, f"{indent}\n")
        column = len(indent)
        for number in itertools.count():
            line = f"share_{number} = round(len(str({number})) / 100, 2)"
            for typed, key in enumerate(line, column):
                yield partial(self._edit, row, typed, typed, key)
            yield partial(self._edit, row, column, column + len(line), "")

    def request(self, method: str, params: object) -> Any:
        ticket = next(self._ids)
        self._send(id=ticket, method=method, params=params)
        while (message := self._receive()).get("id") != ticket:
            pass
        return message["result"]

    def _edit(self, row: int, start: int, end: int, text: str) -> None:
        self._version += 1
        place = {"start": {"line": row, "character": start}, "end": {"line": row, "character": end}}
        changes = [{"range": place, "text": text}]
        document = {"uri": self._uris[self._cell], "version": self._version}
        if self._work.is_notebook:
            params = {
                "notebookDocument": {"uri": self._uri, "version": self._version},
                "change": {"cells": {"textContent": [{"document": document, "changes": changes}]}},
            }
            self._send(method="notebookDocument/didChange", params=params)
        else:
            script_params = {"textDocument": document, "contentChanges": changes}
            self._send(method="textDocument/didChange", params=script_params)
        self._await_diagnostics(self._uris[self._cell])

    def _await_diagnostics(self, uri: str) -> None:
        while True:
            params = self._receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (uri, self._version):
                return

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._output.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._output.flush()

    def _receive(self) -> Any:
        length = int(self._answers.readline().removeprefix(b"Content-Length:"))
        while self._answers.readline().strip():
            pass
        message = json.loads(self._answers.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            findings = self.findings[message["params"]["uri"]] = message["params"]["diagnostics"]
            if failures := [each["message"] for each in findings if "code" not in each]:
                raise RuntimeError(failures[0])
        return message


@contextmanager
def _editing(work: Workload) -> Iterator[tuple[Editor, int]]:
    command = [sys.executable, "-P", "-m", "cvlint_server"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        assert server.stdin and server.stdout
        editor = Editor(server.stdin, server.stdout, Path(folder), work)
        editor.open()
        yield editor, server.pid


def _milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def _percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1] if len(times) > 1 else float("nan")


def measure_latency(work: Workload, keystrokes: int = 300) -> Latency:
    """Hover and code actions are asked at the first finding, each time after a new keystroke."""
    start = time.perf_counter()
    code = re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", "\n".join(work.cells))
    parses, edits, hovers, actions = [], [], [], []
    with _editing(work) as (editor, _):
        first_diagnostics = 1000 * (time.perf_counter() - start)
        for count, key in enumerate(itertools.islice(editor.keystrokes(), keystrokes)):
            time.sleep(SECONDS_BETWEEN_KEYS)
            edits.append(_milliseconds(key))
            if count % 30 == 0:
                # Spread over the run, so that both meet the same load.
                parses.append(_milliseconds(partial(libcst.parse_module, code)))
            places = [(uri, found[0]["range"]) for uri, found in editor.findings.items() if found]
            if places and count % 3 == 0:
                time.sleep(SECONDS_BETWEEN_KEYS)
                uri, place = places[0]
                hover = {"textDocument": {"uri": uri}, "position": place["start"]}
                hovers.append(_milliseconds(partial(editor.request, "textDocument/hover", hover)))
                ask = {"textDocument": {"uri": uri}, "range": place, "context": {"diagnostics": []}}
                method = "textDocument/codeAction"
                actions.append(_milliseconds(partial(editor.request, method, ask)))
    tails = map(_percentile_95, (edits, hovers, actions))
    return Latency(statistics.median(parses), first_diagnostics, *tails)


def measure_memory(work: Workload, edits: int = 10_000, samples: int = 5) -> list[float]:
    """The server's resident megabytes after each equal share of the edits."""
    megabytes = []
    with _editing(work) as (editor, process):
        keys = editor.keystrokes()
        for _ in range(samples):
            for key in itertools.islice(keys, edits // samples):
                key()
            status = Path(f"/proc/{process}/status").read_text()
            megabytes.append(int(status.split("VmRSS:")[1].split()[0]) / 1024)
    return megabytes


def _read(path: Path) -> Workload:
    document = read_document(path)
    return Workload(path.name, [cell.text for cell in document.cells], document.is_notebook)


def main() -> None:
    given = [_read(Path(name)) for name in sys.argv[1:]]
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
