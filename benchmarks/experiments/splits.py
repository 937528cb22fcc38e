"""CV1xx: the split does not fit the data."""

from __future__ import annotations

import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, LeaveOneOut, ShuffleSplit, TimeSeriesSplit
from sklearn.neighbors import KNeighborsRegressor

from experiments.common import (
    LINEAR,
    NEIGHBOURS,
    TREE,
    Data,
    Figures,
    folds,
    rows_of,
    series,
    task,
    tested,
    validated,
)

ERROR = "neg_mean_absolute_error"


def cv101(seed: int) -> Figures:
    """On 200 rows sorted by class, 5 unshuffled folds report an accuracy of {bad:.2f} and shuffled
    ones {good:.2f}, for a linear model that scores {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 200)
    data = rows_of(data, np.argsort(data[1]))
    return {
        "bad": validated(LINEAR, data, KFold(5)),
        "good": validated(LINEAR, data, KFold(5, shuffle=True, random_state=seed)),
        "fresh": tested(LINEAR, data, fresh),
    }


def cv102(seed: int) -> Figures:
    """With 50 rare rows in 1,000, the average precision of 5 plain folds misses that on fresh rows
    by {bad:.3f} and that of stratified folds by {good:.3f}; with 15 rare rows, some plain fold has
    none to score in {empty:.0%} of the runs."""
    data, fresh = task(seed, 1000, rare=0.05)
    plain, metric = KFold(5, shuffle=True, random_state=seed), "average_precision"
    truth = tested(LINEAR, data, fresh, metric)
    (X, y), _ = task(seed, 1000, rare=0.015)
    return {
        "bad": abs(validated(LINEAR, data, plain, metric) - truth),
        "good": abs(validated(LINEAR, data, folds(seed), metric) - truth),
        "empty": any(not y[test].any() for _, test in plain.split(X)),
    }


def cv103(seed: int) -> Figures:
    """Forecasting a random walk by nearest neighbours, shuffled folds report a mean error of
    {bad:.2f} and `TimeSeriesSplit` {good:.2f}, for {fresh:.2f} on the next 100 steps; a linear
    model of a series that does not drift is spared ({steady_bad:.2f} for {steady_fresh:.2f})."""
    shuffled = KFold(5, shuffle=True, random_state=seed)
    model, linear = KNeighborsRegressor(), LinearRegression()
    past, future = _lagged(seed, memory=1)
    steady_past, steady_future = _lagged(seed, memory=0.5)
    return {
        "bad": -validated(model, past, shuffled, ERROR),
        "good": -validated(model, past, TimeSeriesSplit(5), ERROR),
        "fresh": -tested(model, past, future, ERROR),
        "steady_bad": -validated(linear, steady_past, shuffled, ERROR),
        "steady_fresh": -tested(linear, steady_past, steady_future, ERROR),
    }


def _lagged(seed: int, memory: float) -> tuple[Data, Data]:
    windows = sliding_window_view(series(seed, 703, memory), 4)
    data = windows[:, :3], windows[:, 3]
    return rows_of(data, slice(600)), rows_of(data, slice(600, None))


def cv104(seed: int) -> Figures:
    """With 10 similar rows from each of 40 subjects, nearest neighbours get an accuracy of
    {bad:.2f} from shuffled folds and {good:.2f} from grouped ones, for {fresh:.2f} on new
    subjects."""
    subjects, others = task(seed, 40)
    rng = np.random.default_rng([seed, 1])
    groups = np.repeat(np.arange(40), 10)
    data, fresh = (
        (X + rng.normal(scale=0.7, size=X.shape), y) for X, y in (rows_of(subjects, groups), others)
    )
    grouped = GroupKFold(5, shuffle=True, random_state=seed)
    return {
        "bad": validated(NEIGHBOURS, data, folds(seed)),
        "good": validated(NEIGHBOURS, data, grouped, groups=groups),
        "fresh": tested(NEIGHBOURS, data, fresh),
    }


def cv106(seed: int) -> Figures:
    """On 40 rows, leaving one out reports an F1 of {bad:.2f} and 5 folds {good:.2f}, for a linear
    model that scores {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 40, columns=4)
    with warnings.catch_warnings(action="ignore"):
        return {
            "bad": validated(LINEAR, data, LeaveOneOut(), "f1"),
            "good": validated(LINEAR, data, folds(seed), "f1"),
            "fresh": tested(LINEAR, data, fresh, "f1"),
        }


def cv107(seed: int) -> Figures:
    """On the same 200 rows, two runs with different shuffles differ in accuracy by {hold_out:.3f}
    with a 25% hold-out, and by {folds:.3f} with 5 folds."""
    data, _ = task(seed, 200)
    seeds = (2 * seed, 2 * seed + 1)
    held = [validated(LINEAR, data, ShuffleSplit(1, test_size=0.25, random_state=s)) for s in seeds]
    folded = [validated(LINEAR, data, folds(each)) for each in seeds]
    return {"hold_out": abs(held[0] - held[1]), "folds": abs(folded[0] - folded[1])}


def cv108(seed: int) -> Figures:
    """When 50 of 250 rows are copies, a decision tree gets an accuracy of {bad:.2f}, and {good:.2f}
    without them, for {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 200)
    copied = rows_of(data, np.arange(250) % 200)
    return {
        "bad": validated(TREE, copied, folds(seed)),
        "good": validated(TREE, data, folds(seed)),
        "fresh": tested(TREE, copied, fresh),
    }


def cv109(seed: int) -> Figures:
    """With the training and test rows of 5 folds swapped, 200 rows report an accuracy of {bad:.2f}
    instead of {good:.2f}, for a linear model that scores {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 200)
    swapped = [(test, train) for train, test in folds(seed).split(*data)]
    return {
        "bad": validated(LINEAR, data, swapped),
        "good": validated(LINEAR, data, folds(seed)),
        "fresh": tested(LINEAR, data, fresh),
    }
