"""`cvlint coverage`, and the settings that keep a check from passing in silence."""

import pytest

import cvlint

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
