"""The data and the models that the experiments share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

Array = NDArray[Any]
Data = tuple[Array, Array]
Figures = dict[str, float]
Experiment = Callable[[int], Figures]

FRESH_ROWS = 3000
LINEAR = LinearDiscriminantAnalysis()
NEIGHBOURS = KNeighborsClassifier()
TREE = DecisionTreeClassifier(random_state=0)


def draw(rng: np.random.Generator, rows: int, rare: float = 0.5, columns: int = 10) -> Data:
    """Two classes that differ in four columns. With even classes, no model can beat 0.79."""
    y = (rng.permutation(rows) < round(rare * rows)).astype(int)
    X = rng.normal(size=(rows, columns))
    X[:, :4] += 0.8 * y[:, None]
    return X, y


def task(seed: int, rows: int, rare: float = 0.5, columns: int = 10) -> tuple[Data, Data]:
    """The rows at hand, and fresh ones."""
    rng = np.random.default_rng(seed)
    return draw(rng, rows, rare, columns), draw(rng, FRESH_ROWS, rare, columns)


def series(seed: int, rows: int, memory: float) -> Array:
    """Each value is `memory` times the last, plus noise. A memory of 1 makes a random walk."""
    values = np.random.default_rng(seed).normal(size=rows)
    for row in range(1, rows):
        values[row] += memory * values[row - 1]
    return values


def folds(seed: int, count: int = 5) -> StratifiedKFold:
    return StratifiedKFold(count, shuffle=True, random_state=seed)


def validated(model: Any, data: Data, cv: Any, scoring: str | None = None, **options: Any) -> float:
    scores = cross_val_score(model, *data, cv=cv, scoring=scoring, error_score="raise", **options)
    return float(scores.mean())


def tested(model: Any, train: Data, test: Data, scoring: str = "accuracy") -> float:
    return float(get_scorer(scoring)(clone(model).fit(*train), *test))


def rows_of(data: Data, rows: Array | slice) -> Data:
    return data[0][rows], data[1][rows]
