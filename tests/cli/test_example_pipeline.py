"""The example pipeline runs, is clean, and shows each mistake that is planted in it."""

import contextlib
import runpy
import shutil
import sys

import pytest

import cvlint
from scratch_project import REPOSITORY

STAGES = ("collect.py", "prepare.py", "train.py", "evaluate.py")
DROP = 'claims = claims.drop(columns=["amount", "garage"])\n'
SCORE = 'print(f"Test average precision: {average_precision_score(y, risk):.2f}")\n'
OVERSAMPLE = """\
from sklearn.utils import resample
fraud = claims[claims["fraud"] == 1]
more = resample(fraud, replace=True, n_samples=1000, random_state=0)
claims = pd.concat([claims, more])
"""
SELECT = """\
from sklearn.feature_selection import SelectKBest
features = claims.drop(columns="fraud")
best = SelectKBest(k=2).fit(features, claims["fraud"]).get_support()
claims = claims[[*features.columns[best], "fraud"]]
"""
RESCALE = """\
from sklearn.preprocessing import StandardScaler
train[["log_amount"]] = StandardScaler().fit_transform(train[["log_amount"]])
test[["log_amount"]] = StandardScaler().fit_transform(test[["log_amount"]])
"""
SCALE = """\
from sklearn.preprocessing import StandardScaler
claims[["log_amount"]] = StandardScaler().fit_transform(claims[["log_amount"]])
"""
THRESHOLD = """\
from sklearn.metrics import f1_score
scores = [f1_score(y, risk > cut) for cut in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)]
print(f"Test F1: {max(scores):.2f}")
"""
ENCODE = 'claims["garage_rate"] = claims.groupby("garage")["fraud"].transform("mean")\n'

SAVE = "train.to_csv"
ACCURACY = 'print(f"Test accuracy: {model.score(X, y):.2f}")\n'

# The old text, the new, and the rules that must report it, each with its file.
MISTAKES = {
    "target encoding before the split": (DROP, ENCODE + DROP, {"CV202": "prepare.py"}),
    "selection before the split": (DROP, DROP + SELECT, {"CV202": "prepare.py"}),
    "oversampling before the split": (DROP, DROP + OVERSAMPLE, {"CV203": "prepare.py"}),
    "a second scaler for the test rows": (
        SAVE,
        RESCALE + SAVE,
        {"CV201": "prepare.py", "CV204": "prepare.py"},
    ),
    # Nothing tests the winner then, so its best score is the only estimate.
    "scoring the training file": (
        'read_csv(OUTPUT / "claims_test.csv")',
        'read_csv(OUTPUT / "claims_train.csv")',
        {"CV205": "evaluate.py", "CV301": "train.py"},
    ),
    "tuning on the whole export": (SAVE, "claims.to_csv", {"CV303": "train.py"}),
    "the target among the features": ('.drop(columns="fraud")', "", {"CV207": "train.py"}),
    "scaling before the split": (DROP, DROP + SCALE, {"CV201": "prepare.py"}),
    "a threshold tuned on the test rows": (SCORE, THRESHOLD, {"CV303": "evaluate.py"}),
    "accuracy on rare labels": (SCORE, ACCURACY, {"CV405": "evaluate.py"}),
}


def run_stages(folder):
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as cleanup:
        patch.syspath_prepend(folder)
        cleanup.callback(sys.modules.pop, "common", None)
        for name in STAGES:
            runpy.run_path(str(folder / name), run_name="__main__")


def findings(folder):
    report = cvlint.check(folder)
    assert not report.failures
    return {(each.code, each.span.path.name) for each in report.diagnostics}


@pytest.fixture
def pipeline(tmp_path):
    source = REPOSITORY / "examples/pipeline"
    shutil.copytree(source, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("output"))
    (tmp_path / ".git").mkdir()
    return tmp_path


def test_it_is_clean_before_and_after_a_run(pipeline, capsys):
    assert findings(pipeline) == set()
    before = set(pipeline.iterdir())
    run_stages(pipeline)
    assert "Test average precision: 0." in capsys.readouterr().out
    assert {path.name for path in set(pipeline.iterdir()) - before} <= {"output", "__pycache__"}
    assert findings(pipeline) == set()


@pytest.mark.parametrize("name", MISTAKES)
def test_a_planted_mistake_is_found(pipeline, name):
    old, new, expected = MISTAKES[name]
    for path in (pipeline / stage for stage in STAGES):
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    run_stages(pipeline)
    assert findings(pipeline) == set(expected.items())


def test_every_evaluation_of_the_example_is_followed():
    coverage = cvlint.coverage_report(REPOSITORY / "examples" / "pipeline").coverage
    assert [each.span.path.name for each in coverage.entries] == ["evaluate.py", "train.py"]
    assert coverage.percent_followed == 100
