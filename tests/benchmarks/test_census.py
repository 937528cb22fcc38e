from importlib import import_module

import cvlint
from scratch_project import REPOSITORY

SCRIPT = """\
import acme
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
"""


def test_causes_are_ranked_by_repositories_and_not_by_evaluations(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    made = SCRIPT + "cross_val_score(SVC(), acme.make(), y)\n"
    given = SCRIPT + "def run(X, y):\n" + "    cross_val_score(SVC(), X, y)\n" * 5
    repositories = {}
    for name, text in (("a", made), ("b", made), ("c", given)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.py").write_text(text)
        repositories[name] = cvlint.coverage_report(tmp_path / name).coverage
    lines = import_module("census").census(repositories, 5).splitlines()
    assert "not-followed: 7 of 7 (100%)" in lines
    assert [line for line in lines if "repositories," in line and "(" in line] == [
        "unknown-call (not-followed): 2 repositories, 2 evaluations",
        "parameter (not-followed): 1 repositories, 5 evaluations",
    ]
    assert any(line.split()[:2] == ["2", "acme.make"] for line in lines)
