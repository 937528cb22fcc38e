"""What cvlint assumes of bundled and generated data, against the data itself."""

import numpy as np
import pytest
from sklearn import datasets

from cvlint import Document, Session
from cvlint.libraries.sklearn.datasets import BUNDLED, IN_BLOCKS, Bundled


def counts_of(labels):
    return tuple(sorted(np.bincount(labels).tolist(), reverse=True))


def evaluation_of(call, folder):
    code = (
        "from sklearn import datasets, model_selection, svm\n"
        f"X, y = datasets.{call}\n"
        "model_selection.cross_val_score(svm.SVC(), X, y)\n"
    )
    [evaluation] = Session().analyze(Document.script(folder / "a.py", code)).trace.evaluations
    return evaluation


def labels_of(call, seed=0):
    return eval(f"{call[:-1]}, random_state={seed})".replace("(, ", "("), vars(datasets))[1]


def test_the_bundled_table_is_current():
    computed = {}
    for name in BUNDLED:
        features, labels = getattr(datasets, name)(return_X_y=True)
        counts = counts_of(labels) if labels.dtype.kind == "i" else ()
        computed[name] = Bundled(*features.shape, counts, bool(np.all(np.diff(labels) >= 0)))
    assert computed == BUNDLED


@pytest.mark.parametrize(
    "call",
    [
        "make_classification(flip_y=0)",
        "make_classification(1000, weights=[0.95], flip_y=0)",
        "make_classification(1000, weights=[0.2, 0.8], flip_y=0)",
        "make_classification(600, n_classes=3, n_informative=4, weights=[0.7, 0.2], flip_y=0)",
        "make_classification(100, weights=[0.6, 0.1], flip_y=0)",
        "make_blobs([30, 5, 12])",
        "make_moons((40, 7))",
    ],
)
def test_exact_counts_are_exact(call, tmp_path):
    counts = evaluation_of(call, tmp_path).counts
    assert counts.is_exact
    assert counts.counts == counts_of(labels_of(call))


UNEVEN = [
    "make_classification(103, flip_y=0)",
    "make_classification(257, weights=[0.97], flip_y=0)",
    "make_classification(150, weights=[0.95], flip_y=0)",
]


@pytest.mark.parametrize("call", UNEVEN)
def test_counts_that_do_not_divide_evenly(call, tmp_path):
    real = counts_of(labels_of(call))
    assert evaluation_of(call, tmp_path).counts.counts == real


@pytest.mark.parametrize(
    "call",
    [
        "make_classification(10000, weights=[0.99])",
        "make_classification(2000, weights=[0.9], flip_y=0.2)",
    ],
)
def test_counts_with_flipped_labels_are_the_expected_ones(call, tmp_path):
    counts = evaluation_of(call, tmp_path).counts
    rare = [counts_of(labels_of(call, seed))[-1] for seed in range(20)]
    assert not counts.is_exact
    assert counts.rarest == pytest.approx(np.mean(rare), rel=0.03)


@pytest.mark.parametrize("name", [*IN_BLOCKS.split(), "make_regression", "make_friedman1"])
def test_the_default_size(name, tmp_path):
    assert evaluation_of(f"{name}()", tmp_path).size == len(labels_of(f"{name}()"))


@pytest.mark.parametrize("name", IN_BLOCKS.split())
def test_only_unshuffled_rows_come_in_blocks(name):
    def changes(options):
        options += ", flip_y=0" * (name == "make_classification")
        return np.count_nonzero(np.diff(labels_of(f"{name}(n_samples=200{options})")))

    assert changes(", shuffle=False") <= 3 < 50 < changes("")
