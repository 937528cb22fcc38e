"""Every name in the tables is one that its library has, or had."""

import pytest

import cvlint.interpreter.catalog  # noqa: F401  (fills the table)
from cvlint.libraries.call import FUNCTIONS

# Removed from the library, but still common in people's code.
REMOVED = {
    "sklearn.load_boston",
    "sklearn.plot_confusion_matrix",
    "sklearn.plot_roc_curve",
}
# These are found through a class or another package.
INDIRECT = {
    "sklearn.from_estimator": "sklearn.RocCurveDisplay",
}


@pytest.mark.parametrize("library", ["sklearn", "xgboost", "lightgbm", "optuna"])
def test_every_name_exists(library, installed):
    keys = {key for key in FUNCTIONS if key.rpartition(".")[0] == library}
    assert {key for key in keys - REMOVED - INDIRECT.keys() if installed(key) is None} == set()


@pytest.mark.parametrize(("key", "owner"), INDIRECT.items())
def test_an_indirect_name_exists(key, owner, installed):
    holder = installed(owner)
    assert key.partition(".")[2] in [*dir(holder), *getattr(holder, "__all__", ())]


def test_the_exceptions_are_in_the_tables():
    assert REMOVED | INDIRECT.keys() <= FUNCTIONS.keys()
