import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris

from cvlint.data.measures.drift import _effect
from cvlint.data.view import Assign, Drop, Recode, Reorder, Select, UnknownRows

ROWS = 300
NOISE = np.random.default_rng(0).normal(size=(3, ROWS))
COIN = (NOISE[2] > 0).astype(int)


def drift(project, *operations, within=False, **columns):
    view = project.table(**columns)
    for operation in operations:
        view = view.then(operation)
    evidence = project.evidence(repr(list(columns)))
    found = evidence.drift(view.then(Drop(("y",))), view.then(Select(("y",))), within)
    assert not evidence.unavailable
    return found and (found.column, found.of_target, found.is_sorted, found.weak)


def bundled(load):
    data = load()
    return {f"x{'x' * n}": column for n, column in enumerate(data.data.T)} | {"y": data.target}


def test_the_effect_is_that_of_kruskal_wallis():
    values = (NOISE[0] + np.linspace(0, 3, ROWS)).round()
    h = kruskal(*np.split(values, 10)).statistic
    assert _effect(values, np.zeros(ROWS, dtype=int)) == pytest.approx((h - 9) / (ROWS - 10))


def test_known_data_sets(project):
    assert drift(project, **bundled(load_iris)) == ("y", True, True, False)
    assert drift(project, within=True, **bundled(load_iris)) is None
    assert drift(project, **bundled(load_breast_cancer)) == ("y", True, False, True)
    assert drift(project, **bundled(load_diabetes)) is None


def test_a_feature_that_drifts(project):
    columns = {"wear": NOISE[0] + np.linspace(0, 9, ROWS), "y": COIN}
    assert drift(project, **columns) == ("wear", False, False, False)
    assert drift(project, Recode(), within=True, **columns) == ("wear", False, False, False)
    for operation in (Reorder(), UnknownRows(), Assign("wear", None)):
        assert drift(project, operation, **columns) is None


def test_classes_in_blocks_count_as_sorted(project):
    assert drift(project, x=NOISE[0], y=np.repeat(["c", "a", "b"], 100))[:3] == ("y", True, True)


def test_a_short_file_must_be_sorted_beyond_chance(project):
    assert drift(project, x=NOISE[0, :12], y=np.sort(NOISE[1, :12])) == ("y", True, True, False)
    assert drift(project, x=NOISE[0, :5], y=np.sort(NOISE[1, :5])) is None
    assert drift(project, x=NOISE[0], y=[0] * (ROWS - 1) + [1]) is None


def test_a_long_file_is_sorted_only_if_every_row_is(project):
    y = np.arange(50_000) / 2
    assert drift(project, x=1, y=y)[2] is True
    y[[7, 8]] = y[[8, 7]]
    assert drift(project, x=1, y=y) == ("y", True, False, False)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a", np.cumsum(COIN + 1)),
        ("a", [f"row-{n:03}" for n in range(ROWS)]),
        ("a", pd.date_range("2024-01-01", periods=10).repeat(30)),
        ("year", np.repeat([2021, 2022, 2023], 100)),
        ("BatchID", np.repeat([1, 2, 3], 100)),
        ("a", [None] * ROWS),
    ],
)
def test_ids_and_dates_do_not_count(project, name, values):
    assert drift(project, x=NOISE[0], y=COIN, **{name: values}) is None


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_rows_do_not_drift(project, seed):
    chance = np.random.default_rng(seed)
    rows = int(chance.integers(12, 400))
    columns = {"x" * n: chance.poisson(0.05 * n**2, rows) / 2 for n in range(1, 25)}
    for within in (False, True):
        assert drift(project, within=within, y=chance.integers(0, 3, rows), **columns) is None


def test_features_and_labels_from_two_files(project):
    features = project.table("x.csv", x=NOISE[0])
    labels = project.table("y.csv", y=np.sort(COIN))
    assert project.evidence().drift(features, labels, False).source == "y.csv"
    assert project.evidence().drift(features, None, False) is None
    assert project.evidence().drift(None, None, False) is None
