"""`cvlint coverage`, and the settings that keep a check from passing in silence."""

import pytest

import cvlint
from cvlint.coverage.starters import starter_entry

SCRIPT = """\
import acme, pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
df = pd.read_csv("rows.csv")
cross_val_score(SVC(), df[["a"]], df.y)
df = acme.prepare(df)
cross_val_score(SVC(), df[["a"]], df.y)
"""


@pytest.fixture(autouse=True)
def files(project):
    project.write("train.py", SCRIPT)
    project.write("rows.csv", "a,y\n" + "".join(f"{n * 37 % 61},{n % 2}\n" for n in range(60)))


def test_json_has_the_documented_keys(project):
    checked, lost = project.run("coverage", "--output-format=json").json
    place = {"filename": "train.py", "cell": None, "location": {"row": 5, "column": 1}}
    assert checked == {**place, "state": "checked", "reason": None, "lost_at": None}
    assert lost["lost_at"] == {**place, "location": {"row": 6, "column": 6}}
    assert "`acme.prepare`" in lost["reason"]


def test_the_commands_and_the_api_give_the_same_counts(project):
    counts = "Checked 1 file and 2 evaluations (1 not followed)"
    assert project.run("coverage").out.endswith(f"{counts}: 50% followed.\n")
    assert counts in project.check().out
    analysis = cvlint.Session().analyze(cvlint.read_document(project.root / "train.py"))
    assert analysis.coverage == cvlint.check().coverage
    assert (analysis.coverage.checked, analysis.coverage.not_followed) == (1, 1)


def test_a_shared_helper_is_counted_alike_with_and_without_positions(project):
    imports = "from sklearn.model_selection import cross_val_score\n"
    project.write(
        "helper.py", f"{imports}def rate(m, X, y):\n    return cross_val_score(m, X, y)\n"
    )
    calling = SCRIPT.replace(imports, "from helper import rate\n").replace(
        "cross_val_score", "rate"
    )
    project.write("train.py", calling)
    project.write("again.py", calling)
    counts = "Checked 3 files and 4 evaluations (2 not followed)"
    assert counts in project.run("coverage").out
    assert counts in project.check().out


@pytest.mark.parametrize(("limit", "status"), [("0", 0), ("50", 0), ("50.1", 1), ("100%", 1)])
def test_fail_under(project, limit, status):
    assert project.run("coverage", "--fail-under", limit).status == status


@pytest.mark.parametrize("limit", ["101", "nan", "most"])
def test_a_bad_limit_is_refused(project, limit):
    with pytest.raises(SystemExit, match="2"):
        project.run("coverage", "--fail-under", limit)


def test_require_data_fails_where_a_step_loses_the_counts(project):
    assert project.found() == []
    [found] = project.check("--require-data", "--output-format=json").json
    assert (found["code"], found["level"], found["location"]["row"]) == ("CV004", "error", 7)
    assert [each["location"]["row"] for each in found["evidence"]] == [6]


def test_a_data_entry_that_matches_nothing_gets_a_notice(project):
    entries = '[[data]]\npath = "rows.csv"\n\n[[data]]\npath = "row.csv"\ngroups = ["a"]\n'
    project.write("cvlint.toml", entries)
    assert project.found() == project.found("train.py") == ["cvlint.toml:4 CV005"]
    assert "[[data]]" in project.check().out
    assert project.found("--ignore=CV005") == []


def test_an_entry_may_be_meant_for_a_file_outside_the_run(project):
    project.write("cvlint.toml", '[[data]]\npath = "other.csv"\n')
    project.write("other.py", SCRIPT.replace("rows.csv", "other.csv"))
    assert project.found("train.py") == project.found() == []


def test_a_cause_is_explained_once_at_its_line(project):
    script = SCRIPT.replace('"rows.csv"', "input()").replace("df = acme.prepare(df)\n", "")
    project.write("train.py", script)
    reason = "no-data: cvlint cannot tell which file, if any, `read_csv` takes the rows from"
    first, lost, _, same, _ = project.run("coverage").out.splitlines()
    assert first == f"train.py:5:1: {reason}"
    assert (lost, same) == ("  lost at train.py:4:6", "  the same for train.py:6:1")
    note = f"note: train.py:4:6: {reason} (2 evaluations in train.py)\n"
    assert project.check("--verbose").err == note


@pytest.mark.parametrize(
    ("read", "reason", "advice"),
    [
        ('read_csv("gone.csv")', "gone.csv: the file does not exist", "run `cvlint snapshot`"),
        ('read_pickle("rows.pkl")', "rows.pkl: cvlint does not open what", "check the file"),
    ],
)
def test_a_file_without_counts_is_named_with_advice_that_works(project, read, reason, advice):
    project.write("train.py", SCRIPT.replace('read_csv("rows.csv")', read))
    listing = project.run("coverage").out
    assert f"no-data: no counts from {reason}" in listing
    assert f"help: {advice}" in listing
    assert f"help: {advice}" in project.check("--require-data").out


def test_a_file_that_an_earlier_stage_stands_in_for_is_not_missed(project):
    prepare = 'import pandas as pd\npd.read_csv("rows.csv").to_csv("clean.csv", index=False)\n'
    project.write("prepare.py", prepare)
    project.write("train.py", SCRIPT.replace("rows.csv", "clean.csv").partition("df = acme")[0])
    assert project.run("plan", "train.py").err == ""
    assert project.check("train.py", "--verbose").err == ""


def test_the_snapshot_counts_evaluations_as_the_check_does(project):
    project.write("train.py", SCRIPT.replace("rows.csv", "gone.csv"))
    assert "(1 without the data, 1 not followed)" in project.check().out
    assert "no data for 1 evaluation;" in project.run("snapshot").err


def test_a_run_that_checked_nothing_does_not_say_no_findings(project):
    project.write("cvlint.toml", "selct = []\n")
    assert project.check().out == "Checked nothing. 1 problem left the run incomplete.\n"


@pytest.mark.parametrize("name", ["numpy.mean", "acme.Table.__new__"])
def test_no_entry_is_offered_for_a_call_that_it_would_spoil(name):
    assert starter_entry("acme.mean") and not starter_entry(name)


def test_a_step_that_only_a_search_sees_is_not_said_to_touch_the_test_rows(project):
    script = """\
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
X, X_test, y, y_test = train_test_split(*load_wine(return_X_y=True), random_state=0)
scaler = StandardScaler()
search = GridSearchCV(SVC(), {"C": [1, 10]}).fit(scaler.fit_transform(X), y)
print(search.score(scaler.transform(X_test), y_test))
"""
    project.write("train.py", script)
    assert "rows that are later used for validation in a search" in project.check().out


@pytest.mark.parametrize("name", ["pyproject.toml", "cvlint.toml"])
def test_the_offered_entry_works_in_the_configuration_that_is_in_use(project, name):
    project.write(name, "")
    offer = project.run("coverage").out.partition(f"add them to {name}:\n")[2]
    project.write(name, offer.partition("Checked")[0])
    assert project.run("coverage").out.endswith("100% followed.\n")


def test_a_step_that_is_no_call_gets_advice_that_restores_the_counts(project):
    project.write("train.py", SCRIPT.replace("acme.prepare(df)", "df[df.apply(acme.ok, axis=1)]"))
    assert "help: save the table after this step" in project.check("--require-data").out
