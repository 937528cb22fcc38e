"""A splitter changes only if every use of it is known to suit the new one."""

import pytest

from structural_programs import fixed

HEAD = """
    from sklearn.ensemble import StackingRegressor
    from sklearn.feature_selection import RFECV
    from sklearn.linear_model import LassoCV
    X, y = make_classification(n_samples=600, weights=[0.95], flip_y=0, random_state=0)
    amount = X[:, 0] + X[:, 1]
    kf = KFold(5, shuffle=True, random_state=0)
    """
SCORE = 'print(cross_val_score(LogisticRegression(), X, y, cv=kf, scoring="f1"))\n'
LOOP = """
    rare = []
    for train, test in kf.split(X):
        print(LogisticRegression().fit(X[train], y[train]).score(X[test], y[test]))
        rare.append(y[test].sum())
    """


@pytest.mark.parametrize(
    "other",
    [
        "LassoCV(cv=kf).fit(X, amount)\n",
        "RFECV(Ridge(), step=10, cv=kf).fit(X, amount)\n",
        'StackingRegressor([("ridge", Ridge())], cv=kf).fit(X, amount)\n',
        "same = kf\nLassoCV(cv=same).fit(X, amount)\n",
        'options = {"cv": kf}\nLassoCV(**options).fit(X, amount)\n',
        "def tune(folds):\n    return LassoCV(cv=folds).fit(X, amount)\n\ntune(kf)\n",
        "def tune(folds=kf):\n    return LassoCV(cv=folds).fit(X, amount)\n\ntune()\n",
    ],
)
def test_the_call_with_the_finding_gets_a_splitter_of_its_own(tmp_path, other):
    fix = fixed(tmp_path, "CV102", HEAD, SCORE, other)
    assert type(fix.variables["kf"]).__name__ == "KFold"
    assert "StratifiedKFold(n_splits=5, shuffle=True, random_state=0)" in fix.text


def test_so_does_a_fold_loop(tmp_path):
    found = fixed(tmp_path, "CV102", HEAD, LOOP, "LassoCV(cv=kf).fit(X, amount)\n").variables
    assert (type(found["kf"]).__name__, found["rare"]) == ("KFold", [6] * 5)


def test_a_function_may_hand_it_to_both(tmp_path):
    code = f"def judge(kf):\n    {SCORE}    LassoCV(cv=kf).fit(X, amount)\n\njudge(kf)\n"
    assert type(fixed(tmp_path, "CV102", HEAD, code).variables["kf"]).__name__ == "KFold"


@pytest.mark.parametrize(
    "code",
    [
        SCORE + "print(kf, kf.get_n_splits(), kf.n_splits)\n",
        f"def judge(kf):\n    {SCORE}\njudge(kf)\njudge(kf=kf)\n",
        "def folds():\n    return kf\n\n" + SCORE.replace("cv=kf", "cv=folds()"),
    ],
)
def test_a_splitter_whose_uses_all_suit_is_changed_where_it_is_made(tmp_path, code):
    assert type(fixed(tmp_path, "CV102", HEAD, code).variables["kf"]).__name__ == "StratifiedKFold"


@pytest.mark.parametrize(
    ("later", "name"), [("", "StratifiedKFold"), ("LassoCV(cv=study.cv).fit(X, amount)\n", "KFold")]
)
def test_an_attribute_is_followed_out_of_its_class(tmp_path, later, name):
    code = """
        class Study:
            def __init__(self):
                self.cv = KFold(4, shuffle=True, random_state=0)

            def run(self):
                print(cross_val_score(LogisticRegression(), X, y, cv=self.cv, scoring="f1"))

        study = Study()
        study.run()
        """
    assert type(fixed(tmp_path, "CV102", HEAD, code, later).variables["study"].cv).__name__ == name
