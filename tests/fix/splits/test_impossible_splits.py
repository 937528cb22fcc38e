"""CV105, CV106 and CV109: splits that are refused, misused or malformed."""

import pytest

from fix_proof import offered, prove, save

HEAD = """\
import numpy as np
from sklearn.datasets import load_iris, make_classification, make_regression
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, LeaveOneOut, RepeatedKFold
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, TimeSeriesSplit
from sklearn.model_selection import cross_val_predict, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.utils import shuffle

X, y = make_regression(n_samples=40, n_features=3, random_state=0)
"""
SCORE = "print(cross_val_score(Ridge(), X, y, cv={}))\n"
PREDICT = "print(r2_score(y, cross_val_predict(Ridge(), X, y, cv={})))\n"
PARTS = "X_train, X_test, y_train, y_test"
FIT = "print(Ridge().fit(X_train, y_train).score(X_test, y_test))\n"
SITES = "groups = np.repeat(np.arange(4), 10)\n"
SEARCH = 'search = GridSearchCV(Ridge(), {"alpha": [1, 10]}, cv=GroupKFold(2))\n'
CLASSES = "X, y = make_classification(n_samples=40, random_state=0)\n"

# The rule, the program, and a piece of each fixed program.
CURES = {
    "one fold": ("CV105", SCORE.format(1), ["cv=5"]),
    "a named number of folds": ("CV105", "k = 50\n" + SCORE.format("KFold(k)"), ["k = 5\n"]),
    "a seed without a shuffle": (
        "CV105",
        SCORE.format("KFold(4, random_state=7)"),
        ["KFold(4, random_state=7, shuffle=True)", "KFold(4)"],
    ),
    "a seed without a shuffle, on sorted rows": (
        "CV105",
        "X, y = load_iris(return_X_y=True)\n" + SCORE.format("KFold(3, random_state=7)"),
        ["shuffle=True"],
    ),
    "stratify without a shuffle": (
        "CV105",
        f"{CLASSES}{PARTS} = train_test_split(X, y, stratify=y, shuffle=False)\n{FIT}",
        ["stratify=y, shuffle=True, random_state=0)", "(X, y, shuffle=False)"],
    ),
    "no groups": (
        "CV105",
        SITES.replace("np.repeat(np.arange(4), 10)", "X[:, 0].round()")
        + SCORE.format("GroupKFold(2)"),
        ["groups=groups"],
    ),
    "no groups for the inner search": (
        "CV105",
        SITES + SEARCH + "print(cross_val_score(search, X, y, groups=groups, cv=GroupKFold(4)))\n",
        ['params={"groups": groups}'],
    ),
    "more folds than groups": (
        "CV105",
        SITES + SCORE.format("GroupKFold(), groups=groups"),
        ["GroupKFold(n_splits=4)"],
    ),
    "random draws as a partition": (
        "CV105",
        PREDICT.format("ShuffleSplit(4, test_size=0.3, random_state=2)"),
        ["KFold(4, random_state=2, shuffle=True)"],
    ),
    "repeats as a partition": (
        "CV105",
        PREDICT.format("RepeatedKFold(n_repeats=3)"),
        ["cv=KFold(shuffle=True, random_state=0)"],
    ),
    "stratified quantities": ("CV105", SCORE.format("StratifiedKFold(4)"), ["cv=KFold(4)"]),
    "a stratified hold-out of quantities": (
        "CV105",
        f"{PARTS} = train_test_split(X, y, stratify=y, random_state=0)\n{FIT}",
        ["(X, y, random_state=0)"],
    ),
    "leave-one-out with R2": (
        "CV106",
        SCORE.format("LeaveOneOut()"),
        ["cv=KFold(n_splits=5, shuffle=True, random_state=0)", '"neg_mean_absolute_error"'],
    ),
    "leave-one-out with F1": (
        "CV106",
        CLASSES + 'print(cross_val_score(GaussianNB(), X, y, cv=LeaveOneOut(), scoring="f1"))\n',
        ["StratifiedKFold(n_splits=5", 'scoring="accuracy"'],
    ),
    "leave-one-out in a loop": (
        "CV106",
        "for a, b in LeaveOneOut().split(X):\n"
        "    print(r2_score(y[b], Ridge().fit(X[a], y[a]).predict(X[b])))\n",
        ["random_state=0).split(X)"],
    ),
    "unpacked in pairs": (
        "CV109",
        f"X_train, y_train, X_test, y_test = train_test_split(X, y)\n{FIT}",
        [f"{PARTS} = "],
    ),
    "swapped indices": (
        "CV109",
        "for i, (test, train) in enumerate(KFold(4).split(X)):\n"
        "    print(Ridge().fit(X[train], y[train]).score(X[test], y[test]))\n",
        ["(train, test) in"],
    ),
    "overlapping slices": (
        "CV109",
        f"X_train, y_train = X[:30], y[:30]\nX_test, y_test = X[25:], y[25:]\n{FIT}",
        ["X[30:], y[30:]"],
    ),
    "date slices that share a day": (
        "CV109",
        "import pandas as pd\n"
        'dates = pd.date_range("2020-01-01", periods=40)\n'
        'days = pd.DataFrame({"x": X[:, 0], "y": y}, index=dates)\n'
        'old, new = days.loc[:"2020-01-30"], days.loc["2020-01-30":]\n'
        'print(Ridge().fit(old[["x"]], old["y"]).score(new[["x"]], new["y"]))\n',
        ['days.loc[days.index < "2020-01-30"]'],
    ),
    "split apart": (
        "CV109",
        f"X_train, X_test = train_test_split(X)\ny_train, y_test = train_test_split(y)\n{FIT}",
        [f"{PARTS} = train_test_split(X, y)\nprint"],
    ),
    "only the features shuffled": (
        "CV109",
        f"X = shuffle(X, random_state=0)\n{PARTS} = train_test_split(X, y)\n{FIT}",
        ["X, y = shuffle(X, y, random_state=0)"],
    ),
    "equal repeats": (
        "CV109",
        f"scores = []\nfor _ in range(5):\n    {PARTS} = train_test_split(X, y, random_state=1)\n"
        f"    {FIT.replace('print', 'scores.append')}print(np.mean(scores))\n",
        ["for seed in range(5)"],
    ),
}


@pytest.mark.parametrize(("code", "source", "pieces"), CURES.values(), ids=CURES)
def test_cure(tmp_path, code, source, pieces):
    fixes = prove(save(tmp_path, HEAD + source), code)
    for fix, piece in zip(fixes, pieces, strict=True):
        assert piece in fix.text
        assert not fix.safe


@pytest.mark.parametrize(
    "source",
    [
        SCORE.format("GroupKFold(2)"),
        PREDICT.format("TimeSeriesSplit(3)"),
        "folds = ShuffleSplit(20)\n" + SCORE.format("folds") + PREDICT.format("folds"),
    ],
    ids=["unknown groups", "predictions in time", "a splitter that is right elsewhere"],
)
def test_no_cure_is_certain(tmp_path, source):
    assert offered(save(tmp_path, HEAD + source), "CV105") == []
