import pytest

from scratch_project import project, script, toy  # noqa: F401

# ruff: noqa: F811

LEAK = """\
from sklearn.datasets import load_wine
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
X, y = load_wine(return_X_y=True)
X = SelectKBest(k=2).fit_transform(X, y)
cross_val_score(SVC(), X, y)
"""


def check(project, levels, *options):
    project.write("train.py", LEAK)
    project.write("cvlint.toml", f'select = ["CV202"]\nlevels = {levels}\n')
    return project.check(*options)


@pytest.mark.parametrize(("level", "status"), [("error", 1), ("warning", 1), ("advice", 0)])
def test_the_level_sets_the_exit_status(project, level, status):
    outcome = check(project, f'{{ CV202 = "{level}" }}', "--output-format=json")
    assert ([each["level"] for each in outcome.json], outcome.status) == ([level], status)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("full", "advice[CV202]"),
        ("concise", "advice[CV202]"),
        ("github", "::notice "),
        ("gitlab", '"severity": "info"'),
        ("sarif", '"level": "note"'),
    ],
)
def test_every_format_shows_the_level(project, name, shown):
    assert shown in check(project, '{ CV202 = "advice" }', f"--output-format={name}").out


def test_the_more_exact_name_wins(project):
    assert check(project, '{ CV202 = "advice", CV2 = "error" }').status == 0


def test_a_finding_that_rests_on_an_assumption_stays_advice(toy):
    toy.write("cvlint.toml", 'select = ["TOY1"]\nlevels = { TOY1 = "error" }\n')
    toy.write("a.py", script("banana guessed", "banana"))
    assert [it["level"] for it in toy.check("--output-format=json").json] == ["advice", "error"]


@pytest.mark.parametrize(
    ("levels", "complaint"),
    [
        ('{ CV202 = "fatal" }', 'the level of `CV202` must be "error", "warning" or "advice"'),
        ("{ CV202 = [] }", "the level of `CV202` must be"),
        ('["CV202"]', "`levels` must be a table"),
        ('{ CV999 = "error" }', "unknown rule `CV999`"),
    ],
)
def test_bad_levels_are_refused(project, levels, complaint):
    outcome = check(project, levels)
    assert outcome.status == 2
    assert complaint in outcome.err
