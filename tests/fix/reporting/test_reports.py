"""CV401 to CV406: reports that hide the uncertainty."""

import pytest

from fix_proof import offered, prove, save

HEAD = """\
import numpy as np
from scipy.stats import ttest_ind
from sklearn.datasets import make_classification
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

X, y = make_classification(n_samples=200, flip_y=0.2, random_state=0)
folds = KFold(5, shuffle=True, random_state=0)
"""
SCORES = "scores = cross_val_score(SVC(), X, y, cv=folds)\n"
LOOP = "for train, test in folds.split(X):\n"
FOLD_SCORE = "SVC().fit(X[train], y[train]).score(X[test], y[test])"
RARE = "X, y = make_classification(n_samples=600, weights=[0.95], random_state=0)\n"
HOLD_OUT = """\
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
model = SVC().fit(X_train, y_train)
"""
ONE_FOLD = {
    "the best, by method": SCORES + "print(scores.max())",
    "the best, by function": SCORES + "print(max(scores))",
    "the best, called so": SCORES + 'print("Best fold:", np.max(scores))',
    "a list reset": f"{LOOP}    scores = []  # One each.\n    scores.append({FOLD_SCORE})\n"
    "print(np.mean(scores))",
    "a score overwritten": f"{LOOP}    score = {FOLD_SCORE}\nprint(score)",
    "append dedented": f"scores = []\n{LOOP}    model = SVC().fit(X[train], y[train])\n"
    "scores.append(model.score(X[test], y[test]))\nprint(np.mean(scores))",
    "scoring dedented": f"{LOOP}    guesses = SVC().fit(X[train], y[train]).predict(X[test])\n"
    "print(confusion_matrix(y[test], guesses))\nprint(accuracy_score(y[test], guesses))",
    "fitting dedented": f"{LOOP}    X_train, y_train = X[train], y[train]\n\n# Learn.\n"
    "model = SVC()\nmodel.fit(X_train, y_train)\nprint(model.score(X[test], y[test]))",
}
CURES = {
    "spread in an f-string": (
        "CV402",
        SCORES + 'print(f"Accuracy: {scores.mean() * 100:.1f}")',
        "{scores.mean() * 100:.1f} ± {scores.std(ddof=1) * 100:.1f}",
    ),
    "spread as an argument": (
        "CV402",
        SCORES + "print(round(np.mean(scores), 2))",
        '2), "±", round(np.std(scores, ddof=1), 2))',
    ),
    "spread of scores without a name": (
        "CV402",
        "print(cross_val_score(SVC(), X, y).mean())",
        'scores = cross_val_score(SVC(), X, y)\nprint(scores.mean(), "±", scores.std(ddof=1))',
    ),
    "spread of a mean with a name": (
        "CV402",
        SCORES + 'mean = scores.mean()\nprint("Accuracy: %.2f" % mean)',
        '% mean, "±", scores.std(ddof=1))',
    ),
    "spread of a negated score": (
        "CV402",
        "if True:\n    loss = -cross_val_score(\n        SVC(), X, y\n    ).mean()\n"
        '    print(f"{loss:.2f}")',
        "    scores = cross_val_score(\n        SVC(), X, y\n    )\n    loss = -scores.mean()\n"
        '    print(f"{loss:.2f} ± {scores.std(ddof=1):.2f}")',
    ),
    "spread of a mean named like its format": (
        "CV402",
        SCORES + 'f = scores.mean()\nprint(f"{f:.2f}")',
        "{f:.2f} ± {scores.std(ddof=1):.2f}",
    ),
    "sample deviation": ("CV403", SCORES + "print(np.std(scores))", "np.std(scores, ddof=1)"),
    "one seed": (
        "CV404",
        "draws = ShuffleSplit(5)\nfor model in (SVC(), GaussianNB()):\n"
        "    print(cross_val_score(model, X, y, cv=draws).mean())",
        "ShuffleSplit(5, random_state=0)",
    ),
    "one splitter in two loops": (
        "CV404",
        f"a, b = [], []\n{LOOP}    a.append({FOLD_SCORE})\n"
        "for train, test in KFold(5, shuffle=True, random_state=1).split(X):\n"
        f"    b.append({FOLD_SCORE.replace('SVC', 'GaussianNB')})\nprint(np.mean(a), np.mean(b))",
        "in KFold(5, shuffle=True, random_state=0).split(X)",
    ),
    "one number of folds": (
        "CV404",
        "print(cross_val_score(SVC(), X, y, cv=5), cross_val_score(GaussianNB(), X, y, cv=10))",
        "GaussianNB(), X, y, cv=5",
    ),
    "one splitter": (
        "CV404",
        SCORES + "other = KFold(5, shuffle=True, random_state=1)\n"
        "print(scores, cross_val_score(GaussianNB(), X, y, cv=other))",
        SCORES + "print(scores, cross_val_score(GaussianNB(), X, y, cv=folds))",
    ),
    "a paired test": (
        "CV404",
        SCORES + "other = cross_val_score(GaussianNB(), X, y, cv=folds)\n"
        "print(ttest_ind(scores, other, equal_var=False))",
        "ttest_rel(scores, other)",
    ),
    "a balanced scorer": (
        "CV405",
        RARE + "print(cross_val_score(SVC(), X, y))",
        'scoring="balanced_accuracy"',
    ),
    "a balanced metric": (
        "CV405",
        RARE + HOLD_OUT + "print(model.score(X_test, y_test))",
        "balanced_accuracy_score(y_test, model.predict(X_test))",
    ),
    "cross-validation": (
        "CV406",
        HOLD_OUT + "print(accuracy_score(y_test, model.predict(X_test)))",
        "scores = cross_val_score(SVC(), X, y, cv=cv)",
    ),
}


@pytest.mark.parametrize("source", ONE_FOLD.values(), ids=ONE_FOLD)
def test_the_mean_of_all_folds_is_reported(tmp_path, source):
    [fix] = prove(save(tmp_path, HEAD + source), "CV401")
    exec(HEAD + SCORES, names := {})
    assert float(fix.output.split()[-1]) == pytest.approx(names["scores"].mean())


@pytest.mark.parametrize(("code", "source", "piece"), CURES.values(), ids=CURES)
def test_cure(tmp_path, request, code, source, piece):
    [fix] = prove(save(tmp_path, HEAD + source), code)
    assert piece in fix.text
    assert fix.safe == (request.node.callspec.id == "sample deviation")


def test_a_model_is_not_cross_validated_without_the_step_that_its_rows_got(tmp_path):
    code = """
from sklearn.preprocessing import StandardScaler
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = StandardScaler().fit(X_train)
model = SVC().fit(scaler.transform(X_train), y_train)
print(model.score(scaler.transform(X_test), y_test))
"""
    assert offered(save(tmp_path, HEAD + code), "CV406") == []


@pytest.mark.parametrize("change", ["score *= 100", "del score"])
def test_no_mean_stands_in_for_a_variable_that_is_changed(tmp_path, change):
    source = f"{LOOP}    score = {FOLD_SCORE}\nprint(score)\n{change}"
    assert offered(save(tmp_path, HEAD + source), "CV401") == []


def test_the_correction_of_a_deviation_is_changed_under_its_own_name(tmp_path):
    path = save(tmp_path, HEAD + SCORES + "print(np.std(scores, correction=0))")
    assert offered(path, "CV403") == ["pass correction=1"]


@pytest.mark.parametrize(
    ("code", "source"),
    [
        ("CV402", SCORES + "mean = scores.mean()\nscores[0] = 0\nprint(mean)"),
        ("CV406", HOLD_OUT + "X[:, 0] = np.nan\nprint(model.score(X_test, y_test))"),
    ],
)
def test_no_new_number_comes_from_a_value_that_has_since_changed(tmp_path, code, source):
    assert offered(save(tmp_path, HEAD + source), code) == []
