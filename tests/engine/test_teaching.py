"""Models from a project's configuration and from packages."""

import subprocess
import sys
import tomllib

import pytest

import cvlint
from cvlint.coverage.starters import starter_entry
from cvlint.libraries.models.schema import check_entry

WHITENER = 'name = "acme.prep.Whitener"\nlike = "sklearn.preprocessing.StandardScaler"'
HOLDOUT = (
    'name = "acme.data.holdout"\neffect = "split"\nrows = "frame"\nreturns = ["train", "test"]'
)
FOREST = 'name = "acme.Forest"\neffect = "fit"'
CIRCLE = 'name = "a.B"\nlike = "a.C"\n[[tool.cvlint.models]]\nname = "a.C"\nlike = "a.B"'
LEAK = """\
import pandas as pd
from acme import Forest
from acme.data import holdout
from acme.prep import Whitener
rows = pd.read_csv("rows.csv")
scaled = pd.DataFrame(Whitener().fit_transform(rows))
train, test = holdout({})
model = Forest().fit(train.drop(columns="y"), train["y"])
print(model.score(test.drop(columns="y"), test["y"]))
"""


def teach(project, *entries):
    project.write("pyproject.toml", "".join(f"[[tool.cvlint.models]]\n{e}\n" for e in entries))


def findings(project):
    return project.check("--output-format=json", "train.py").json


@pytest.mark.parametrize("argument", ["scaled", "frame=scaled"])
def test_entries_show_a_leak_in_a_file_that_names_no_known_library(project, argument):
    project.write("train.py", LEAK.format(argument))
    teach(project, WHITENER, HOLDOUT, FOREST)
    [found] = findings(project)
    assert (found["code"], found["level"], found["location"]["row"]) == ("CV201", "warning", 6)
    assert found["message"].startswith("Whitener learns")


@pytest.mark.parametrize(
    ("source", "is_parsed"), [("from acme import holdout", True), ("holdout = 1", False)]
)
def test_a_file_that_names_an_entry_is_worth_parsing(project, source, is_parsed):
    document = cvlint.read_document(project.write("train.py", source))
    assert not cvlint.Session().needs_analysis(document)
    teach(project, HOLDOUT)
    assert cvlint.Session().needs_analysis(document) == is_parsed


def test_a_taught_split_keeps_clean_code_silent(project):
    teach(project, WHITENER, HOLDOUT, FOREST)
    project.write("train.py", LEAK.format("rows"))
    assert findings(project) == []
    assert "100% followed" in project.run("coverage", "train.py").out


def write_own_package(project):
    project.write("src/acme/__init__.py", "class Forest: ...\n")
    project.write("src/acme/data.py", "def holdout(seed, frame):\n    return remote(frame)\n")
    project.write("src/acme/prep.py", "class Whitener:\n    def __init__(self, eps=0): ...\n")
    project.write("train.py", LEAK.format("0, scaled"))


def test_an_entry_stands_in_for_the_projects_own_code_and_follows_its_signature(project):
    write_own_package(project)
    teach(project, WHITENER, HOLDOUT, FOREST)
    assert project.found("train.py") == ["train.py:6 CV201"]


def test_an_entry_leaves_a_namesake_in_another_module_alone(project):
    write_own_package(project)
    teach(project, WHITENER.replace("acme.prep", "acme.other"), HOLDOUT, FOREST)
    assert project.found("train.py") == []


def test_a_role_must_name_a_parameter_of_the_projects_function(project):
    write_own_package(project)
    teach(project, HOLDOUT.replace('"frame"', '"fram"'))
    outcome = project.check("train.py")
    assert outcome.status == 2
    assert "`rows` in the model of `acme.data.holdout`" in outcome.err
    assert "the nearest is `frame`" in outcome.err


def test_like_reaches_what_code_models_and_passes_renames_the_arguments(project):
    teach(
        project,
        'name = "acme.judge"\nlike = "sklearn.model_selection.cross_val_score"\n'
        'parameters = ["rows", "target", "learner"]\n'
        'passes = { estimator = "learner", X = "rows", y = "target" }',
    )
    source = "import acme\nfrom imblearn.over_sampling import SMOTE\nfrom sklearn.svm import SVC\n"
    source += "X, y = SMOTE().fit_resample(*acme.load())\nprint(acme.judge(X, y, SVC()).mean())\n"
    project.write("train.py", source.replace("*acme.load()", "acme.X, acme.y"))
    assert "train.py:4 CV203" in project.found("train.py")


def test_no_fix_gives_a_taught_call_an_argument_that_it_may_not_take(project):
    teach(
        project,
        'name = "acme.cut"\nlike = "sklearn.model_selection.train_test_split"',
        'name = "acme.Folds"\nlike = "sklearn.model_selection.KFold"',
    )
    source = """\
import acme
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
X, y = load_iris(return_X_y=True)
print(cross_val_score(SVC(), X, y, cv=acme.Folds(3)).mean())
X_train, X_test, y_train, y_test = acme.cut(X, y, shuffle=False)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
"""
    project.write("train.py", source)
    assert {"train.py:6 CV101", "train.py:7 CV101"} <= {*project.found("train.py")}
    project.check("--fix", "--unsafe-fixes", "train.py")
    assert "acme.Folds(3)" in project.read("train.py")
    assert "acme.cut(X, y, shuffle=False)" in project.read("train.py")


@pytest.mark.parametrize(
    ("entry", "key", "advice"),
    [
        ('name = "a.b"\nefect = "split"', "`efect`", "the nearest is `effect`"),
        ('name = "a.b"\neffect = "spilt"', "`effect`", "is `split`, out of read, write, "),
        ('name = "a.b"\neffect = "split"\nrow = "x"', "`row`", "the nearest is `rows`"),
        ('name = "a.b"\neffect = "split"\nreturns = ["trian"]', "`returns`", "is `train`"),
        ('name = "a.b"\neffect = "split"\ntest_size = 0.2', "`test_size`", "is `test-size`"),
        ('name = "a.B"\neffect = "fit"\ntraits = ["clasifier"]', "`traits`", "is `classifier`"),
        ('name = "a.B"\nmethods.go = { effect = "predikt" }', "'go'", "is `predict`"),
        ('name = "a.B"\nlike = "sklearn.StandardScalar"', "`like`", "`sklearn.StandardScaler`"),
        ('name = "a.b"\nlike = "sklearn.train_test_split"\nrows = "x"', "`rows`", "use `passes`"),
        ('name = "a.B"\nlike = "sklearn.SVC"\npath = "x"', "`path`", "read, write"),
        ('name = "a.b"\neffect = "report"\nrows = "x"', "`rows`", "as its `effect`"),
        ('name = "a.b"\neffect = "split"\nrows = -1', "`rows`", "name or position"),
        ('name = "a.b"\neffect = ["split"]', "`effect`", "must be"),
        ('name = "a b"\neffect = "split"', "`name`", "dotted name"),
        ('effect = "split"', "`name`", "missing"),
        ('name = "a.b"', "`like` or `effect`", "missing"),
        (CIRCLE, "`like`", "circle"),
    ],
)  # fmt: skip
def test_a_wrong_entry_is_an_error_that_names_the_key(project, entry, key, advice):
    teach(project, entry)
    project.write("train.py", "import sklearn\n")
    outcome = project.check("train.py")
    assert outcome.status == 2
    assert all(text in outcome.err for text in ("pyproject.toml", key, advice)), outcome.err
    assert "internal error" not in outcome.err


def install(project, text):
    site = project.root.parent / "site"
    (site / "acme-1.0.dist-info").mkdir(parents=True)
    (site / "acme-1.0.dist-info/METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (site / "acme-1.0.dist-info/entry_points.txt").write_text("[cvlint.models]\nacme = acme.lint\n")
    (site / "acme/lint").mkdir(parents=True)
    (site / "acme/__init__.py").write_text("raise SystemExit('imported')\n")
    (site / "acme/lint/acme.toml").write_text(text)
    project.python_path = f"{site}{';' if sys.platform == 'win32' else ':'}{project.python_path}"
    project.write("train.py", LEAK.format("scaled"))
    return project.spawn("check", "train.py")


def test_a_package_brings_its_models_without_being_imported(project):
    done = install(project, "".join(f"[[models]]\n{e}\n" for e in (WHITENER, HOLDOUT, FOREST)))
    assert b"CV201" in done.stdout, done.stderr


def test_a_wrong_entry_of_a_package_names_its_file(project):
    done = install(project, '[[models]]\nname = "acme.f"\neffect = "spilt"\n')
    assert done.returncode == 2
    assert b"acme.toml" in done.stderr
    assert b"the nearest is `split`" in done.stderr


def test_coverage_prints_an_entry_that_picks_the_trail_up(project):
    source = "import acme\nimport pandas as pd\nfrom sklearn.svm import SVC\n"
    source += 'train, test = acme.data.holdout(pd.read_csv("rows.csv"))\n'
    source += 'print(SVC().fit(train[["a"]], train["y"]).score(test[["a"]], test["y"]))\n'
    project.write("train.py", source)
    before = project.run("coverage").out
    assert ": 0% followed" in before
    project.write("pyproject.toml", before[before.index("[[tool") : before.index("Checked")])
    assert "100% followed" in project.run("coverage").out


@pytest.mark.parametrize(
    "name",
    [
        "holdout",
        "load",
        "resample",
        "scale",
        "train",
        "tidy",
        "Folds",
        "Sampler",
        "Scaler",
        "Table",
        "Forest",
    ],
)
def test_a_starter_follows_the_schema(name):
    keys = tomllib.loads("\n".join(starter_entry(f"acme.{name}")))
    check_entry(keys, "")
    assert keys["name"] == f"acme.{name}"


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("import json, pandas\n", []),
        ("from torch import nn\nnn.Linear(1, 1).eval()\n", ["torch.toml"]),
    ],
)
def test_only_the_files_of_imported_libraries_are_read(project, source, read):
    project.write("code.py", source)
    watcher = """\
import sys
from pathlib import Path
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(Path(str(args[0]))))
from cvlint.cli.main import run
run(["check", "code.py"])
print([path.name for path in opened if path.suffix == ".toml" and "models" in path.parts])
"""
    done = subprocess.run([sys.executable, "-c", watcher], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == str(read)
