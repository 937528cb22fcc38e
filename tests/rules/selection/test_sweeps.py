"""A choice is found however its candidates were iterated and however the best one was taken.

Programs are put together from a sweep, its values, a way to iterate and a way to take a maximum.
Each pair of parts meets in one program, and a seeded draw fills in the other two.
"""

from itertools import combinations, product
from random import Random

import pytest

from projects import describe, diagnostics_of

HEADER = """\
import heapq, itertools
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from multiprocessing import Pool
from operator import itemgetter
import numpy as np, pandas as pd, torch
from joblib import Parallel, delayed
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
X, y = make_classification(n_samples=600, n_features=50, random_state=0)
X, X_new, y, y_new = {set_aside}
A, B, a, b = train_test_split(X, y, random_state=0)
"""

# The code that the mistake gets, what comes before the sweep, and the body of `score(v)`.
SWEEPS = {
    "setting": ("CV303", "", "return SVC(C=v).fit(A, a).score(B, b)"),
    "columns": ("CV303", "", "return SVC().fit(A[:, :v], a).score(B[:, :v], b)"),
    "threshold": (
        "CV303",
        "model = LogisticRegression().fit(A, a)",
        "return f1_score(b, model.predict_proba(B)[:, 1] > v / 50)",
    ),
    "cross-validated": ("CV301", "", "return cross_val_score(SVC(C=v), X, y).mean()"),
    "epoch": (
        "CV304",
        "model = SGDClassifier()",
        "return model.partial_fit(A, a, classes=[0, 1]).score(B, b)",
    ),
    "model-seed": (
        "CV305",
        "",
        "return DecisionTreeClassifier(random_state=v).fit(A, a).score(B, b)",
    ),
    "split-seed": (
        "CV305",
        "",
        "A, B, a, b = train_test_split(X, y, random_state=v); return SVC().fit(A, a).score(B, b)",
    ),
}

VALUES = {
    "listed": "[1, 2, 5, 10]",
    "range": "range(1, 40)",
    "array": "np.arange(1, 40)",
    "comprehension": "[2 * n for n in range(1, 20)]",
}

ITERATIONS = {
    "append": "scores = []\nfor v in values:\n    scores.append(score(v))",
    "add": "scores = []\nfor v in values:\n    scores += [score(v)]",
    "comprehension": "scores = [score(v) for v in values]",
    "map": "scores = list(map(score, values))",
    "while": "scores, n = [], 0\nwhile n < len(values):\n"
    "    scores.append(score(values[n]))\n    n += 1",
    "positions": "scores = [score(values[n]) for n in range(len(values))]",
    "dict": "found = {v: score(v) for v in values}\nscores = list(found.values())",
    "buffer": "scores = np.zeros(len(values))\nfor n, v in enumerate(values):\n"
    "    scores[n] = score(v)",
    "np.append": "scores = np.array([])\nfor v in values:\n"
    "    scores = np.append(scores, score(v))",
    "generator": "def sweep():\n    for v in values:\n        yield score(v)\n"
    "scores = list(sweep())",
    "product": "scores = [score(v) for v, _ in itertools.product(values, ['once'])]",
    "records": "table = pd.DataFrame([{'v': v, 'score': score(v)} for v in values])\n"
    "scores = table['score'].tolist()",
    "frame": "table = pd.DataFrame(columns=['v', 'score'])\nfor v in values:\n"
    "    table.loc[len(table)] = [v, score(v)]\nscores = table['score'].tolist()",
    "joblib": "scores = Parallel(n_jobs=2)(delayed(score)(v) for v in values)",
    "pool": "with Pool() as pool:\n    scores = pool.map(score, values)",
    "executor": "with ThreadPoolExecutor() as pool:\n    scores = list(pool.map(score, values))",
}

MAXIMA = {
    "max": "best = max(scores)",
    "np.max": "best = np.max(scores)",
    "method": "best = np.array(scores).max()",
    "series": "best = pd.Series(scores).max()",
    "tensor": "best = torch.tensor(scores).max().item()",
    "negated": "best = -min(-s for s in scores)",
    "sorted": "best = sorted(scores)[-1]",
    "descending": "best = sorted(scores, reverse=True)[0]",
    "np.sort": "best = np.sort(scores)[::-1][0]",
    "argmax": "best = scores[int(np.argmax(scores))]",
    "argsort": "best = scores[np.argsort(scores)[-1]]",
    "pairs": "best, _ = max(zip(scores, values))",
    "key": "_, best = max(enumerate(scores), key=lambda pair: pair[1])",
    "itemgetter": "_, best = max(zip(values, scores), key=itemgetter(1))",
    "nlargest": "best = pd.Series(scores).nlargest(1).iloc[0]",
    "heapq": "best = heapq.nlargest(1, scores)[0]",
    "reduce": "best = reduce(max, scores)",
    "if": "best = 0\nfor s in scores:\n    if s > best:\n        best = s",
    "guard": "best = 0\nfor s in scores:\n    if s <= best:\n        continue\n    best = s",
    "running": "best = 0\nfor s in scores:\n    best = max(best, s)",
    "np.maximum": "best = 0\nfor s in scores:\n    best = np.maximum(best, s)",
    "conditional": "best = 0\nfor s in scores:\n    best = s if s > best else best",
}


def covering(*axes):
    """Few combinations, among which each two values of different axes meet."""
    random = Random(0)
    pairs = list(combinations(range(len(axes)), 2))
    met = set()
    for i, j in sorted(pairs, key=lambda pair: -len(axes[pair[0]]) * len(axes[pair[1]])):
        for one, other in product(axes[i], axes[j]):
            if (i, one, j, other) not in met:
                parts = [random.choice(list(axis)) for axis in axes]
                parts[i], parts[j] = one, other
                met.update((m, parts[m], n, parts[n]) for m, n in pairs)
                yield tuple(parts)


def findings(folder, sweep, values, iteration, *ending, set_aside="X, None, y, None"):
    _, before, body = SWEEPS[sweep]
    lines = [HEADER.format(set_aside=set_aside), before, f"def score(v):\n    {body}"]
    lines += [f"values = {VALUES[values]}", ITERATIONS[iteration], *ending, ""]
    path = folder / "main.py"
    path.write_text("\n".join(lines))
    return [each for each in diagnostics_of(path) if each.code.startswith(("CV0", "CV3", "CV4"))]


PROGRAMS = list(covering(SWEEPS, VALUES, ITERATIONS, MAXIMA))


@pytest.mark.parametrize("parts", PROGRAMS, ids="/".join)
def test_the_best_score_is_found(parts, tmp_path):
    *sweep, maximum = parts
    found = findings(tmp_path, *sweep, MAXIMA[maximum], "print('Accuracy:', best)")
    assert [(each.code, each.level != "advice") for each in found] == [(SWEEPS[sweep[0]][0], True)]


@pytest.mark.parametrize("parts", PROGRAMS[::3], ids="/".join)
def test_rows_that_were_set_aside_excuse_it(parts, tmp_path):
    *sweep, maximum = parts
    found = findings(
        tmp_path,
        *sweep,
        MAXIMA[maximum],
        "print('Accuracy:', best)",
        "print('Test accuracy:', SVC(C=2).fit(X, y).score(X_new, y_new))",
        set_aside="train_test_split(X, y, random_state=1)",
    )
    assert not found, "\n".join(map(describe, found))


@pytest.mark.parametrize("parts", list(covering(SWEEPS, VALUES, ITERATIONS)), ids="/".join)
def test_showing_every_score_chooses_nothing(parts, tmp_path):
    found = findings(tmp_path, *parts, "print(scores, sorted(scores), np.mean(scores))")
    assert not found, "\n".join(map(describe, found))
