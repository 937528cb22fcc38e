"""Each fix against each later use of what it changes. Every program asserts its own invariant."""

import contextlib
import io
import runpy
import sys
import warnings
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest

from cvlint import Session, read_document
from projects import write_project

IMPORTS = """\
import os
import joblib
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from sklearn.datasets import load_iris
from sklearn.linear_model import LassoCV, Ridge, RidgeClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
"""


def tables(seed):
    random = np.random.default_rng(seed)
    plain = pd.DataFrame(random.normal(size=(200, 2)).round(4), columns=["a", "b"])
    plain["label"] = (plain["a"] + random.normal(size=200) > 0).astype(int)
    rare = plain.assign(label=(plain["a"].rank(method="first") > 188).astype(int))
    grouped = plain.assign(patient_id=random.integers(0, 20, 200))
    copied = pd.concat([plain[:120], plain[:80]]).sample(frac=1, random_state=seed)
    frames = {"plain": plain, "rare": rare, "grouped": grouped, "copied": copied}
    return {f"{name}.csv": frame.to_csv(index=False) for name, frame in frames.items()}


def loading(name):
    if name == "iris":
        return (
            "df, y = load_iris(return_X_y=True, as_frame=True)\n"
            "X = df[['sepal length (cm)', 'petal width (cm)']]\n"
        )
    return f"df = pd.read_csv('{name}.csv')\nX, y = df[['a', 'b']], df['label']\n"


SEEDED = "test_size=0.3, random_state=3"
TREE = "DecisionTreeClassifier(random_state=0)"
# The finding, the data, what comes before the split, and the split's arguments.
HOLD_OUTS = {
    "sorted": ("CV101", "iris", "", "test_size=0.3, shuffle=False"),
    "rare": ("CV102", "rare", "", SEEDED),
    "grouped": ("CV104", "grouped", "", SEEDED),
    "copied": ("CV108", "copied", "", SEEDED),
    "scaled": ("CV201", "plain", "X = StandardScaler().fit_transform(X)\n", SEEDED),
    "resampled": (
        "CV203",
        "plain",
        "X, y = RandomOverSampler(random_state=0).fit_resample(X, y)\n",
        SEEDED,
    ),
}
FOLDS = {
    "sorted": ("CV101", "iris", "KFold(3)"),
    "rare": ("CV102", "rare", "KFold(4, shuffle=True, random_state=3)"),
    "grouped": ("CV104", "grouped", "KFold(4, shuffle=True, random_state=3)"),
    "copied": ("CV108", "copied", "KFold(4, shuffle=True, random_state=3)"),
}

# Each use is the rest of train.py, then any other script. `{...}` repeats a part of train.py.
AFTER_HOLD_OUT = {
    "twin split": """
        _, rows = train_test_split(np.arange(len(y)), {arguments})
        same = np.corrcoef(np.asarray(X)[rows, 0], np.asarray(X_test)[:, 0]).min()
        assert same > 0.9999
        """,
    "twin split of weights": """
        weights = np.asarray(y) + 1
        w_train, w_test = train_test_split(weights, {arguments})
        assert (w_test - 1 == np.asarray(y_test)).all()
        """,
    "row by its label": """
        assert y_test.loc[{a_test_row}] == y.loc[{a_test_row}]
        """,
    "saved model": """
        joblib.dump(model, "model.pkl")
        # ---
        {loading}{before}
        _, X_test, _, y_test = train_test_split(X, y, {arguments})
        assert joblib.load("model.pkl").score(X_test, y_test) == float(open("score.txt").read())
        """,
    "cached model": """
        if os.path.exists("cache.pkl"):
            cached = joblib.load("cache.pkl")
        else:
            cached = {tree}.fit(X_train, y_train)
            joblib.dump(cached, "cache.pkl")
        assert cached.score(X_test, y_test) == score
        """,
    "table written back": """
        rows = len(df)
        df.to_csv("{data}.csv", index=False)
        assert len(pd.read_csv("{data}.csv")) == {size}
        """,
    "columns and coefficients": """
        linear = Ridge().fit(X_train, X_train @ np.array([1.0, 5.0]))
        weights = dict(zip(["first", "second"], linear.coef_))
        assert weights["first"] < weights["second"]
        """,
    "imported parts": """
        # ---
        from train import X_test, X_train, model, y_test
        assert 0.2 < len(X_test) / (len(X_train) + len(X_test)) < 0.45
        assert model.score(X_test, y_test) == float(open("score.txt").read())
        """,
}
AFTER_CONTIGUOUS_HOLD_OUT = {
    "tail of the labels": "assert accuracy_score(y[-45:], model.predict(X_test)) == score",
    "tail of the features": "assert model.score(X[len(X_train):], y[len(X_train):]) == score",
    "names zipped": """
        names = [f"flower {{number}}" for number in range(150)]
        truth = dict(zip(names[105:], y_test))
        assert truth["flower 149"] == truth["flower 105"] == 2 == min(truth.values())
        """,
    "column of a report": """
        report = df.tail(45).copy()
        report["width"] = X_test["petal width (cm)"].to_numpy()
        assert (report["width"] == report["petal width (cm)"]).all()
        """,
    "buffer": """
        seen = np.zeros(150)
        seen[105:] = y_test
        assert seen.sum() == 90
        """,
}
AFTER_FOLDS = {
    "regression with the splitter": """
        assert LassoCV(cv=cv).fit(X, X.sum(axis=1)).score(X, X.sum(axis=1)) > 0.9
        """,
    "splitter without labels": """
        assert sum(len(test) for _, test in cv.split(X)) == len(X)
        """,
    "imported splitter": """
        # ---
        from train import cv
        assert sum(len(test) for _, test in cv.split(np.zeros((12, 1)))) == 12
        """,
    "fold column from a twin": """
        folds = [list(test) for _, test in {splitter}.split(X)]
        for number, (train, test) in enumerate(cv.split(X)):
            print({tree}.fit(X.iloc[train], y.iloc[train]).score(X.iloc[test], y.iloc[test]))
            assert list(test) == folds[number]
        """,
    "out-of-fold buffer": """
        seen = np.full(len(y), -1)
        for train, test in cv.split(X):
            print({tree}.fit(X.iloc[train], y.iloc[train]).score(X.iloc[test], y.iloc[test]))
            seen[test] = y.iloc[test]
        assert (seen == y).all()
        """,
}
AFTER_CONTIGUOUS_FOLDS = {
    "pooled predictions": """
        pooled, scores = [], []
        for train, test in cv.split(X):
            predicted = {tree}.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
            pooled.extend(predicted)
            scores.append(accuracy_score(y.iloc[test], predicted))
        assert np.isclose(accuracy_score(y, pooled), np.mean(scores))
        """,
    "fold as a slice": """
        for train, test in cv.split(X):
            print({tree}.fit(X.iloc[train], y.iloc[train]).score(X.iloc[test], y.iloc[test]))
            block = y[test[0] : test[-1] + 1]
            assert len(block) == 50
        """,
}


def hold_out_program(kind, use, seed):
    code, data, before, arguments = HOLD_OUTS[kind]
    start = (
        f"{loading(data)}{before}"
        f"X_train, X_test, y_train, y_test = train_test_split(X, y, {arguments})\n"
        "model = RidgeClassifier().fit(X_train, y_train)\n"
        "score = model.score(X_test, y_test)\n"
        "print(score)\n"
        "open('score.txt', 'w').write(str(score))\n"
    )
    first_test_row = {}
    exec(IMPORTS + start.partition("model =")[0], first_test_row)
    text = dedent(use).format(
        arguments=arguments,
        loading=loading(data),
        before=before,
        tree="RidgeClassifier()",
        data=data,
        size=len(first_test_row["df"]),
        a_test_row=first_test_row["y_test"].index[seed],
    )
    return code, start + text


def folds_program(kind, use, seed):
    code, data, splitter = FOLDS[kind]
    start = f"{loading(data)}cv = {splitter}\nprint(cross_val_score({TREE}, X, y, cv=cv).mean())\n"
    return code, start + dedent(use).format(splitter=splitter, tree=TREE)


CELLS = [
    pytest.param(build, kind, use, id=f"{kind} {shape}, {name}")
    for build, shape, kinds, uses in (
        (hold_out_program, "hold-out", HOLD_OUTS, AFTER_HOLD_OUT),
        (hold_out_program, "hold-out", ["sorted"], AFTER_CONTIGUOUS_HOLD_OUT),
        (folds_program, "folds", FOLDS, AFTER_FOLDS),
        (folds_program, "folds", ["sorted"], AFTER_CONTIGUOUS_FOLDS),
    )
    for kind in kinds
    for name, use in uses.items()
]


def run_scripts(scripts):
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for script in scripts:
            sys.modules.pop("train", None)
            runpy.run_path(str(script), run_name="__main__")


def prepare(folder, monkeypatch, build, kind, use):
    seed = len(kind + use) % 5
    write_project(folder, tables(seed))
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    code, text = build(kind, use, seed)
    scripts = dict(zip(("train.py", "later.py"), text.split("# ---\n"), strict=False))
    write_project(folder, {name: IMPORTS + body for name, body in scripts.items()})
    return code, [folder / name for name in scripts]


@pytest.mark.parametrize(("build", "kind", "use"), CELLS)
def test_a_program_keeps_its_invariant(build, kind, use, tmp_path, monkeypatch):
    code, scripts = prepare(tmp_path, monkeypatch, build, kind, use)
    run_scripts(scripts)
    session, document = Session(), read_document(scripts[0])
    assert code in {each.code for each in session.analyze(document).diagnostics}
    texts = dict.fromkeys(session.fix(document, unsafe).cells[0].text for unsafe in (False, True))
    for text in texts.keys() - {document.cells[0].text}:
        scripts[0].write_text(text)
        try:
            run_scripts(scripts)
        except Exception as error:
            raise AssertionError(text.removeprefix(IMPORTS)) from error


@pytest.mark.parametrize("kind", ["sorted", "rare"])
@pytest.mark.parametrize(
    ("build", "use"),
    [
        (hold_out_program, ""),
        (hold_out_program, "print(pd.DataFrame({{'y': y_test, 'p': model.predict(X_test)}}))"),
        (hold_out_program, "print(df.loc[X_test.index], model.predict(X)[y == 1].mean())"),
        (hold_out_program, "joblib.dump(RidgeClassifier().fit(X, y), 'final.pkl')"),
        (folds_program, ""),
        (folds_program, AFTER_FOLDS["out-of-fold buffer"]),
        (folds_program, "joblib.dump({tree}.fit(X, y), 'final.pkl')"),
    ],
)
def test_an_ordinary_program_is_cured_by_the_safe_fix(build, kind, use, tmp_path, monkeypatch):
    code, [script] = prepare(tmp_path, monkeypatch, build, kind, use)
    session = Session()
    fixed = session.fix(read_document(script))
    assert code not in {each.code for each in session.analyze(fixed).diagnostics}


@pytest.mark.parametrize(
    "use",
    [
        "joblib.dump(model, 'model.pkl')",
        "X_test.to_csv('test.csv')",
        "np.savetxt('rows.txt', X_train.index)",
        "with open('out.txt', 'w') as out:\n    print(list(model.coef_[0]), file=out)",
        "import acme\nacme.publish(model)",
        "SAVE = False\nif SAVE:\n    joblib.dump(model, 'model.pkl')",
        "def parts():\n    return X_train, X_test",
        "print(X_test.iloc[0])",
        "print(X_test[",
    ],
)
def test_a_fix_is_unsafe_where_what_it_changes_is_not_all_in_sight(use, tmp_path, monkeypatch):
    code, [script] = prepare(tmp_path, monkeypatch, hold_out_program, "rare", use)
    diagnostics = Session().analyze(read_document(script)).diagnostics
    assert [fix.safe for each in diagnostics if each.code == code for fix in each.fixes()] == [
        False
    ]


def test_a_call_gets_its_own_splitter_where_another_file_imports_the_old_one(tmp_path, monkeypatch):
    use = AFTER_FOLDS["imported splitter"]
    _, scripts = prepare(tmp_path, monkeypatch, folds_program, "rare", use)
    text = Session().fix(read_document(scripts[0]), unsafe=True).cells[0].text
    assert "\ncv = KFold(4, shuffle=True, random_state=3)\n" in text
    assert "StratifiedKFold(n_splits=4, shuffle=True, random_state=3)" in text


def test_parts_that_were_not_drawn_at_random_may_be_scaled_apart_on_purpose(tmp_path):
    text = f"""{IMPORTS}{loading("plain")}scaler = StandardScaler()
first, second = scaler.fit_transform(X[:100]), scaler.fit_transform(X[100:])
print(RidgeClassifier().fit(first, y[:100]).score(second, y[100:]))
"""
    write_project(tmp_path, {**tables(0), "train.py": text})
    [found] = Session().analyze(read_document(tmp_path / "train.py")).diagnostics
    assert (found.code, [fix.safe for fix in found.fixes()]) == ("CV204", [False])


@pytest.mark.parametrize(
    "use",
    [
        "scores = cross_val_score({tree}, X, y, cv=cv)\nprint(np.cumsum(scores))",
        "scores = cross_val_score({tree}, X, y, cv=cv)\nprint(np.dot(scores, [1, 2, 3]))",
        "for fold, (train, test) in enumerate(cv.split(X)):\n    print(test - 50 * fold)",
        "for train, test in cv.split(X):\n    print(y.iloc[test].mode())",
    ],
)
def test_a_fix_of_contiguous_folds_is_unsafe_after_any_unusual_use(use, tmp_path, monkeypatch):
    _, [script] = prepare(tmp_path, monkeypatch, folds_program, "sorted", use)
    document = read_document(script)
    assert Session().fix(document).cells == document.cells
