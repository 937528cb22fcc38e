"""CV3xx: the reported score was also used to choose."""

from __future__ import annotations

from functools import cache
from statistics import fmean

from sklearn.base import clone
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import GridSearchCV, ParameterGrid, ShuffleSplit, cross_val_score

from experiments.common import LINEAR, TREE, Figures, folds, rows_of, task, validated

GRID = {"max_depth": [2, 4, 8], "max_features": [2, 5], "min_samples_leaf": [1, 5]}
TRAIN, VALIDATION, TEST = slice(100), slice(100, 150), slice(150, 200)


@cache
def _searched(seed: int) -> Figures:
    data, fresh = task(seed, 100)
    search = GridSearchCV(TREE, GRID, cv=folds(seed)).fit(*data)
    return {
        "best": search.best_score_,
        "again": validated(search.best_estimator_, data, folds(seed)),
        "reshuffled": validated(search.best_estimator_, data, folds(seed + 1000)),
        "nested": validated(clone(search).set_params(cv=folds(seed, 3)), data, folds(seed)),
        "fresh": search.score(*fresh),
    }


def cv301(seed: int) -> Figures:
    """After trying 12 settings of a decision tree on 100 rows, `best_score_` is {best:.2f} and
    nested cross-validation gives {nested:.2f}, for an accuracy of {fresh:.2f} on fresh rows."""
    return {name: _searched(seed)[name] for name in ("best", "nested", "fresh")}


def cv302(seed: int) -> Figures:
    """Cross-validating the best of 12 decision trees on the 100 rows that chose it reports an
    accuracy of {again:.2f} on the same folds and {reshuffled:.2f} on new ones, for {fresh:.2f} on
    fresh rows."""
    return {name: _searched(seed)[name] for name in ("again", "reshuffled", "fresh")}


def _chosen(scores: list[list[float]]) -> Figures:
    """Each candidate has a score on the validation, the test and the fresh rows."""
    by_validation = max(scores, key=lambda each: each[0])
    by_test = max(scores, key=lambda each: each[1])
    return {"bad": by_test[1], "good": by_validation[1], "fresh": by_test[2]}


def cv303(seed: int) -> Figures:
    """Choosing among 12 settings of a decision tree on 50 test rows reports an accuracy of
    {bad:.2f} for {fresh:.2f} on fresh rows; choosing on a validation split reports {good:.2f}."""
    data, fresh = task(seed, 200)
    parts = (rows_of(data, VALIDATION), rows_of(data, TEST), fresh)
    models = (clone(TREE).set_params(**settings) for settings in ParameterGrid(GRID))
    fitted = (model.fit(*rows_of(data, TRAIN)) for model in models)
    return _chosen([[model.score(*part) for part in parts] for model in fitted])


def cv304(seed: int) -> Figures:
    """Keeping the best of 20 epochs of a linear model on 50 test rows reports an accuracy of
    {bad:.2f} for {fresh:.2f} on fresh rows; stopping on a validation split reports {good:.2f}."""
    data, fresh = task(seed, 200)
    parts = (rows_of(data, VALIDATION), rows_of(data, TEST), fresh)
    model = SGDClassifier(learning_rate="constant", eta0=0.01, random_state=seed)
    scores = []
    for _ in range(20):
        model.partial_fit(*rows_of(data, TRAIN), classes=[0, 1])
        scores.append([model.score(*part) for part in parts])
    return _chosen(scores)


def cv305(seed: int) -> Figures:
    """The best of 20 hold-out splits of 200 rows reports an accuracy of {bad:.2f} and their mean
    {good:.2f}, for a linear model that scores {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 200)
    splits = list(ShuffleSplit(20, test_size=0.25, random_state=seed).split(*data))
    scores = cross_val_score(LINEAR, *data, cv=splits)
    winner = clone(LINEAR).fit(*rows_of(data, splits[scores.argmax()][0]))
    return {"bad": scores.max(), "good": fmean(scores), "fresh": winner.score(*fresh)}
