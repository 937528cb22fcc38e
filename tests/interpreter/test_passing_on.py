"""A harmless way to pass a value on neither hides a mistake nor makes one.

Each program is written as a mistake and as its correct twin. A line `pass X` marks a place where
`X` goes through each of the `WAYS` in turn.
"""

import re
from textwrap import dedent, indent

import pytest

from projects import describe, diagnostics_of, write_project

PREAMBLE = """\
import os
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pool

import joblib
import numpy as np
import pandas as pd
import vendor
from imblearn.over_sampling import SMOTE
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

def same(value):
    return value

X, y = np.load("features.npy"), np.load("labels.npy")
model = SVC()
"""

# `V` is the variable.
WAYS = {
    "unknown function": "V = vendor.tidy(V)",
    "second table": 'V = vendor.enrich(V, pd.read_csv("lookup.csv"))',
    "unknown method": "V = vendor.Cleaner(level=2).run(data=V)",
    "unknown result": "V = vendor.tidy(V).result['values']",
    "buffer": "buffer = np.zeros(V.shape)\nbuffer[:] = V\nV = buffer",
    "buffer by rows": """
        buffer = np.empty((len(V), 8))
        for row in range(len(V)):
            buffer[row] = V[row]
        V = buffer""",
    "buffer block": "buffer = np.zeros((len(V), 20))\nbuffer[:, :8] = vendor.tidy(V)\nV = buffer",
    "computed key": "store = {}\nstore[vendor.key()] = V\nV = store[vendor.key()]",
    "unknown container": "store = vendor.Store()\nstore[vendor.key()] = V\nV = store[vendor.key()]",
    "unknown queue": "queue = vendor.Queue()\nqueue.put(V)\nV = queue.get()",
    "pool": "with Pool() as pool:\n    V = np.array(pool.map(same, V))",
    "executor": "V = ThreadPoolExecutor().submit(same, V).result()",
    "closure": "V = vendor.retry(lambda: V)",
    "array cache": """
        if os.path.exists("V.cache.npy"):
            V = np.load("V.cache.npy")
        else:
            np.save("V.cache.npy", V)""",
    "object cache": """
        if os.path.exists("V.pkl"):
            V = joblib.load("V.pkl")
        else:
            joblib.dump(V, "V.pkl")""",
    "optional step": "if vendor.wanted():\n    V = vendor.tidy(V)",
    "array file": 'np.save("V.npy", V)\nV = np.load("V.npy")',
    "object file": 'joblib.dump(V, "V.pkl")\nV = joblib.load("V.pkl")',
    "table file": 'pd.DataFrame(V).to_csv("V.csv", index=False)\nV = pd.read_csv("V.csv").values',
}

SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)"
SCORE = "model.fit(X_train, y_train)\nprint(model.score(X_test, y_test))"
PARTS = "pass X_train\npass X_test"


def steps(*lines):
    return "\n".join(lines)


def fitted_on_training_rows(step):
    return steps(
        "pass X",
        SPLIT,
        PARTS,
        f"step = {step}.fit(X_train, y_train)",
        "X_train, X_test = step.transform(X_train), step.transform(X_test)",
        PARTS,
        SCORE,
    )


def folds(before="", inside=""):
    loop = "for train, test in KFold(shuffle=True, random_state=0).split(X):"
    body = steps(
        "X_train, X_test, y_train, y_test = X[train], X[test], y[train], y[test]", inside, SCORE
    )
    return steps(before, loop, indent(body, "    "))


# The finding, the mistake and its twin.
PROGRAMS = {
    "scaler": (
        ("CV201", "warning"),
        steps("pass X", "X = StandardScaler().fit_transform(X)", "pass X", SPLIT, PARTS, SCORE),
        fitted_on_training_rows("StandardScaler()"),
    ),
    "scaling by hand": (
        ("CV201", "warning"),
        steps("X = (X - X.mean(axis=0)) / X.std(axis=0)", "pass X", SPLIT, SCORE),
        steps(
            SPLIT,
            "pass X_train",
            "mean, spread = X_train.mean(axis=0), X_train.std(axis=0)",
            "X_train, X_test = (X_train - mean) / spread, (X_test - mean) / spread",
            PARTS,
            SCORE,
        ),
    ),
    "components before folds": (
        ("CV201", "warning"),
        folds("X = PCA(5).fit_transform(X)\npass X", "pass X_test"),
        folds(
            "pass X",
            "step = PCA(5).fit(X_train)\npass X_test\n"
            "X_train, X_test = step.transform(X_train), step.transform(X_test)",
        ),
    ),
    "selector": (
        ("CV202", "error"),
        steps(
            "X = SelectKBest(k=5).fit_transform(X, y)",
            "pass X",
            "print(cross_val_score(model, X, y).mean())",
        ),
        fitted_on_training_rows("SelectKBest(k=5)"),
    ),
    "sampler": (
        ("CV203", "error"),
        steps("X, y = SMOTE().fit_resample(X, y)", "pass X", "pass y", SPLIT, PARTS, SCORE),
        steps(
            SPLIT.replace("X, y,", "X, y, stratify=y,"),
            "X_train, y_train = SMOTE().fit_resample(X_train, y_train)",
            PARTS,
            SCORE,
        ),
    ),
    "scaler fitted again": (
        ("CV204", "warning"),
        steps(
            SPLIT,
            PARTS,
            "X_train = StandardScaler().fit_transform(X_train)",
            "X_test = StandardScaler().fit_transform(X_test)",
            PARTS,
            SCORE,
        ),
        fitted_on_training_rows("PCA(5)"),
    ),
    "fitted on all rows": (
        ("CV205", "error"),
        steps("pass X", SPLIT, "model.fit(X, y)", "print('test', model.score(X_test, y_test))"),
        steps("pass X", SPLIT, PARTS, SCORE, "model.fit(X, y)"),
    ),
    "search on all rows": (
        ("CV303", "error"),
        steps(
            "pass X",
            "search = GridSearchCV(model, {'C': [1, 10]}).fit(X, y)",
            SPLIT,
            "model = SVC(**search.best_params_)",
            PARTS,
            SCORE,
        ),
        steps(
            SPLIT,
            PARTS,
            "search = GridSearchCV(model, {'C': [1, 10]}).fit(X_train, y_train)",
            "model = SVC(**search.best_params_)",
            SCORE,
        ),
    ),
}

PLACE = re.compile(r"^( *)pass (\w+)$", re.MULTILINE)


def variants(program, way):
    """The program with the way in one of its places, for each place."""
    for chosen in PLACE.finditer(program):

        def fill(place, chosen=chosen):
            code = re.sub(r"\bV\b", place[2], dedent(way).strip())
            return indent(code, place[1]) if place.start() == chosen.start() else ""

        yield PLACE.sub(fill, program)


def check(program, way, expected, folder):
    for variant in variants(program, WAYS[way]):
        write_project(folder, {"main.py": f"{PREAMBLE}{variant}\n"})
        found = diagnostics_of(folder / "main.py")
        if [(each.code, each.level) for each in found] != expected:
            pytest.fail("\n".join([variant, *map(describe, found)]), pytrace=False)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_mistake_is_found(name, way, tmp_path):
    finding, mistake, _ = PROGRAMS[name]
    check(mistake, way, [finding], tmp_path)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_its_twin_is_silent(name, way, tmp_path):
    check(PROGRAMS[name][2], way, [], tmp_path)
