"""Which uncalled functions are not run at all."""

import pytest

from cvlint import Document, Session
from cvlint.interpreter import uncalled
from projects import write_project

HEAD = """\
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.metrics import f1_score as quality
from sklearn.model_selection import train_test_split
BINS = 30
rows = pd.read_csv("rows.csv")
def cut(table): return train_test_split(table)
def title(text): plt.title(text)
cut(rows), title("")
"""


@pytest.mark.parametrize(
    ("body", "is_run"),
    [
        ("plt.hist(values, bins=BINS)", False),
        ("title(values)", False),
        ("return cut(values)", True),
        ("return quality(values, values)", True),
        ("return values.fit(1)", True),
        ("return rows.mean()", True),
        ("values.to_csv('out.csv')", True),
        ("from helpers import go; go()", True),
    ],
)
def test_a_function_is_run_only_if_it_may_matter(tmp_path, monkeypatch, body, is_run):
    ran = []

    def run_function(machine, function, *rest, original=uncalled.run_function):
        ran.append(function.node.name.value)
        return original(machine, function, *rest)

    monkeypatch.setattr(uncalled, "run_function", run_function)
    write_project(tmp_path, {})
    Session().analyze(Document.script(tmp_path / "main.py", f"{HEAD}def unused(values): {body}\n"))
    assert ("unused" in ran) is is_run
