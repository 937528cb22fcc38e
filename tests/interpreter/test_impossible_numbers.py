"""A number that the library would refuse is what the text holds halfway through an edit."""

import re

import pytest

from cvlint import Document, Overrides, Session, plans

SETUP = """\
import numpy as np
from sklearn.datasets import *
from sklearn.linear_model import *
from sklearn.model_selection import *
from sklearn.preprocessing import *
X, y = make_classification(1000, weights=[0.97], flip_y=0)
model = LogisticRegression()
"""
SCORE = "\nprint(cross_val_score(model, X, y, cv=cv).mean())"
FIT = "\nprint(model.fit(a, c).score(b, d))"
BEST = "\nprint(s.fit(X, y).best_score_)"
PROGRAMS = [
    "cv = 5" + SCORE,
    "cv = KFold(5)" + SCORE,
    "cv = KFold(5, shuffle=True, random_state=0)" + SCORE,
    "cv = StratifiedKFold(5)" + SCORE,
    "cv = RepeatedKFold(n_splits=5, n_repeats=2)" + SCORE,
    "cv = ShuffleSplit(5, test_size=0.2, train_size=0.5)" + SCORE,
    "cv = StratifiedShuffleSplit(5, train_size=0.5)" + SCORE,
    "cv = TimeSeriesSplit(5, gap=2, test_size=9, max_train_size=99)" + SCORE,
    "cv = LeavePOut(2)" + SCORE,
    "cv = KFold(); X, y = X[10:500:2], y[10:500:2]" + SCORE,
    "cv = KFold(); X, y = make_classification(99, n_classes=2, weights=[0.9], flip_y=0.1)" + SCORE,
    "cv = KFold(); X, y = make_classification(n_clusters_per_class=2, shuffle=False)" + SCORE,
    "cv = KFold(); X, y = make_blobs(99, centers=3, shuffle=False)" + SCORE,
    "cv = KFold(); X, y = np.ones((99, 3)), np.array([0] * 90 + [1] * 9)" + SCORE,
    "cv = KFold(); X, y = np.ones((99, 3)), np.repeat([0, 1], [90, 9])" + SCORE,
    "cv = KFold(); X, y = load_digits(n_class=3, return_X_y=True)" + SCORE,
    "a, b, c, d = train_test_split(X, y, test_size=0.2)" + FIT,
    "a, b, c, d = train_test_split(X, y, train_size=0.8, stratify=y)" + FIT,
    "a, b, c, d = X[:800], X[800:], y[:800], y[800:]" + FIT,
    "s = RandomizedSearchCV(model, {'C': np.linspace(0, 1, 5)}, n_iter=3, cv=4)" + BEST,
    "s = GridSearchCV(model, {'C': np.arange(1, 9, 2), 'max_iter': range(1, 9, 2)})" + BEST,
    "permutation_test_score(model, X, y, cv=3, n_permutations=9)",
    "learning_curve(model, X, y, cv=3, train_sizes=[0.5, 1.0])",
]
NUMBERS = ["-1", "0", "1", "-0.5", "0.0", "1.0", "1.5", "1000000000", "1e999", "5e-324"]
NONSENSE = re.compile(r"\b(nan|inf)\b|(^|\s)-\d+ (rows|fits|folds)")


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_evaluation_is_still_seen_and_nothing_fails(program, tmp_path):
    session = Session(Overrides(select=["CV"], max_fits=20, isolated=True))
    for place in re.finditer(r"\b\d[\d.]*", program):
        for number in NUMBERS:
            text = SETUP + program[: place.start()] + number + program[place.end() :]
            analysis = session.analyze(Document.script(tmp_path / "train.py", text))
            assert analysis.trace.fits, text
            for plan in plans(analysis.trace):
                assert not NONSENSE.search(plan.markdown()), text
            for diagnostic in analysis.diagnostics:
                assert all(fix.edits for fix in diagnostic.fixes()), text
