import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cvlint
from scratch_project import REPOSITORY, script


def test_every_export_is_declared_for_type_checkers_and_can_be_imported():
    tree = ast.parse(Path(cvlint.__file__).read_text())
    declared = {
        alias.name: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cvlint")
        for alias in node.names
    }
    assert sorted(declared) == cvlint.__all__
    for name, module in declared.items():
        assert getattr(cvlint, name) is getattr(sys.modules[module], name)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError):
        _ = cvlint.nothing


def test_check_returns_findings_and_failures(toy):
    path = toy.write("a.py", script("apple", "cherry"))
    report = cvlint.check("a.py", "gone.py", overrides=cvlint.Overrides(ignore=["TOY103"]))
    [found] = report.diagnostics
    assert (found.code, found.span.path, found.span.start) == ("TOY101", path, (5, 1))
    assert [fix.title for fix in found.fixes()] == ["say pear"]
    assert report.failures == [cvlint.Failure(toy.root / "gone.py", "no such file")]
    assert (report.files, report.evaluations, report.exit_status) == (1, 2, 2)


def modules_after_checking(name):
    program = (
        "import sys; from cvlint.cli.main import run;"
        f"assert run(['check', '--force-exclude', {name!r}]) == 0; print(*sys.modules)"
    )
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()


def test_a_file_without_machine_learning_imports_nothing_heavy(project):
    project.write("plain.py", "import os\nimport other\nprint(os.getcwd())\n")
    project.write("other.py", "VALUE = 1\n")
    project.write("cvlint.toml", "exclude = ['old/*.py']\nignore = ['CV101']\n")
    heavy = {"libcst", "pandas", "cvlint_rules", "importlib.metadata", "pathspec", "dataclasses"}
    assert heavy.isdisjoint(modules_after_checking("plain.py"))


def test_a_check_without_data_imports_neither_snapshot_keys_nor_the_planner(project):
    project.write("train.py", script("accuracy"))
    loaded = modules_after_checking("train.py")
    assert "libcst" in loaded
    assert {"cvlint.data.snapshot.keys", "cvlint.plan", "hashlib", "pandas"}.isdisjoint(loaded)


def test_the_examples_in_the_manual_run(monkeypatch, capsys):
    monkeypatch.chdir(REPOSITORY)
    manual = Path("docs/python-api.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert printed.startswith("rare_labels.py 8 CV102 ")
    assert "cv = StratifiedKFold(" in printed
