"""CV2xx: test rows reach training."""

from __future__ import annotations

from statistics import fmean

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, SGDClassifier
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.preprocessing import MinMaxScaler, StandardScaler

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


def cv201(seed: int) -> Figures:
    """On 100 rows with a tenth of the values missing, imputing, scaling and PCA before the split
    report an accuracy of {bad:.3f} for nearest neighbours, and the same steps in a pipeline
    {good:.3f}. On 60 rows of 1,000 columns, PCA before the split reports an error of
    {wide_bad:.2f} for a regression, and PCA in a pipeline {wide_good:.2f}."""
    (X, y), _ = task(seed, 100)
    X[np.random.default_rng([seed, 1]).random(X.shape) < 0.1] = np.nan
    steps = (SimpleImputer(), StandardScaler(), PCA(5))
    bad = validated(NEIGHBOURS, (make_pipeline(*steps).fit_transform(X), y), folds(seed))
    good = validated(make_pipeline(*steps, NEIGHBOURS), (X, y), folds(seed))
    return {"bad": bad, "good": good, "gap": bad - good, **_components_of_wide_rows(seed)}


def _components_of_wide_rows(seed: int) -> Figures:
    """Three weak factors lie behind the columns, and the target follows the first."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(60, 3))
    X = 0.15 * factors @ rng.normal(size=(3, 1000)) + rng.normal(size=(60, 1000))
    y = factors[:, 0] + rng.normal(0, 0.3, 60)
    pca, line = PCA(10, random_state=seed), LinearRegression()
    cv, error = KFold(5, shuffle=True, random_state=seed), "neg_root_mean_squared_error"
    return {
        "wide_bad": -validated(line, (pca.fit_transform(X), y), cv, error),
        "wide_good": -validated(make_pipeline(pca, line), (X, y), cv, error),
    }


def cv202(seed: int) -> Figures:
    """On 100 rows of pure noise, selecting 20 of 1,000 columns before the split reports an accuracy
    of {bad:.2f} and selecting in a pipeline {good:.2f}, where the truth is 0.5."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(100, 1000)), np.arange(100) % 2
    selector = SelectKBest(k=20)
    return {
        "bad": validated(LINEAR, (selector.fit_transform(X, y), y), folds(seed)),
        "good": validated(make_pipeline(selector, LINEAR), (X, y), folds(seed)),
    }


def cv203(seed: int) -> Figures:
    """With 30 rare rows in 300, SMOTE before the split reports an F1 of {bad:.2f} and SMOTE in a
    pipeline {good:.2f}, for a decision tree that scores {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 300, rare=0.1)
    sampler = SMOTE(random_state=seed)
    pipeline = make_pipeline(sampler, TREE)
    return {
        "bad": validated(TREE, sampler.fit_resample(*data), folds(seed), "f1"),
        "good": validated(pipeline, data, folds(seed), "f1"),
        "fresh": tested(pipeline, data, fresh, "f1"),
    }


def cv204(seed: int) -> Figures:
    """A linear model with an accuracy of {good:.2f} on 50 test rows gets {standard:.2f} when a
    `StandardScaler` is fitted again on them, {min_max:.2f} when a `MinMaxScaler` is, and
    {skipped:.2f} when they are left unscaled."""
    (X, y), _ = task(seed, 200)
    X = 20 + 5 * X
    train, test = X[:150], X[150:]
    figures = {}
    for name, scaler in (("min_max", MinMaxScaler()), ("standard", StandardScaler())):
        model = clone(LINEAR).fit(scaler.fit_transform(train), y[:150])
        figures["good"] = model.score(scaler.transform(test), y[150:])
        figures["skipped"] = model.score(test, y[150:])
        figures[name] = model.score(scaler.fit_transform(test), y[150:])
    return figures


def cv205(seed: int) -> Figures:
    """On its own 200 training rows, a decision tree scores an accuracy of {tree:.2f} for
    {tree_fresh:.2f} on fresh rows, and a linear model {linear:.2f} for {linear_fresh:.2f}."""
    data, fresh = task(seed, 200)
    return {
        "tree": tested(TREE, data, data),
        "tree_fresh": tested(TREE, data, fresh),
        "linear": tested(LINEAR, data, data),
        "linear_fresh": tested(LINEAR, data, fresh),
    }


def cv206(seed: int) -> Figures:
    """On 100 rows of 50 columns, a linear model that keeps its weights through 5 folds reports an
    accuracy of {bad:.2f} and one built anew {good:.2f}, for {fresh:.2f} on fresh rows."""
    data, fresh = task(seed, 100, columns=50)
    blank = SGDClassifier(learning_rate="constant", eta0=0.01, random_state=seed)
    shared, bad, good = clone(blank), [], []
    for train, test in folds(seed).split(*data):
        bad.append(_trained(shared, rows_of(data, train)).score(*rows_of(data, test)))
        good.append(_trained(clone(blank), rows_of(data, train)).score(*rows_of(data, test)))
    return {"bad": fmean(bad), "good": fmean(good), "fresh": shared.score(*fresh)}


def _trained(model: SGDClassifier, data: Data) -> SGDClassifier:
    for _ in range(5):
        model.partial_fit(*data, classes=[0, 1])
    return model


def cv207(seed: int) -> Figures:
    """With the target among the features of 200 rows, a decision tree reports an accuracy of
    {bad:.2f}, and {good:.2f} without it."""
    (X, y), _ = task(seed, 200)
    return {
        "bad": validated(TREE, (np.column_stack([X, y]), y), folds(seed)),
        "good": validated(TREE, (X, y), folds(seed)),
    }


def cv208(seed: int) -> Figures:
    """In a linear forecast of 600 steps, a centred rolling mean of the target reports an R² of
    {bad:.2f}, where the shifted one that exists at the time gives {good:.2f}."""
    target = pd.Series(series(seed, 607, memory=0.5))
    means = {"bad": target.rolling(5, center=True).mean(), "good": target.shift().rolling(5).mean()}
    figures = {}
    for name, mean in means.items():
        data = np.column_stack([target.shift(), mean]), target.to_numpy()
        known = rows_of(data, slice(5, -2))
        figures[name] = validated(LinearRegression(), known, TimeSeriesSplit(5))
    return figures
