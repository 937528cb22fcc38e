"""The table of splitters, against what scikit-learn's do with their defaults."""

import inspect
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import model_selection

from cvlint.domain.models import Scheme
from cvlint.libraries.models.index import standard_splitters
from cvlint.libraries.sklearn.grids import DEFAULT_DRAWS

pytestmark = pytest.mark.filterwarnings("ignore")

ROWS = 60
X = np.zeros((ROWS, 1))
LABELS, GROUPS = (np.arange(ROWS) < 10).astype(int), np.arange(ROWS) % 10
NEEDED = {"LeavePOut": 2, "LeavePGroupsOut": 2, "PredefinedSplit": GROUPS}


def spec_of(keys):
    defaults = keys.get("defaults", {})
    return SimpleNamespace(
        scheme=Scheme[keys.get("scheme", "other").upper().replace("-", "_")],
        n_splits=defaults.get("n_splits"),
        n_repeats=defaults.get("n_repeats", 1),
        test_size=defaults.get("test_size"),
        shuffle=None if keys["shuffle"] == "shuffle" else keys["shuffle"],
        stratified=keys["stratify"],
        grouped=keys["groups"],
    )


SPLITTERS = {name: spec_of(keys) for name, keys in standard_splitters().items()}


def folds_of(name, labels=LABELS, groups=GROUPS, **options):
    splitter = getattr(model_selection, name)(*[NEEDED[name]] if name in NEEDED else [], **options)
    return [test.tolist() for _, test in splitter.split(X, labels, groups)]


def test_no_splitter_is_missing():
    classes = {name: value for name, value in vars(model_selection).items() if name[0].isupper()}
    concrete = {
        name
        for name, cls in classes.items()
        if hasattr(cls, "split") and not inspect.isabstract(cls)
    }
    assert concrete - {"BaseShuffleSplit"} == SPLITTERS.keys()


@pytest.mark.parametrize(("name", "spec"), SPLITTERS.items())
def test_the_defaults_are_those_of_the_signature(name, spec):
    parameters = inspect.signature(getattr(model_selection, name)).parameters
    defaults = {name: each.default for name, each in parameters.items()}
    assert defaults.get("n_splits") == spec.n_splits
    assert defaults.get("n_repeats", 1) == spec.n_repeats
    if spec.shuffle is None:
        assert list(defaults) == ["n_splits", "shuffle", "random_state"]
        assert defaults["shuffle"] is False
    else:
        assert "shuffle" not in defaults
        assert ("random_state" in defaults) == spec.shuffle


@pytest.mark.parametrize(("name", "spec"), SPLITTERS.items())
def test_the_folds_are_as_the_entry_says(name, spec):
    seeded = {"random_state": 0} if spec.shuffle else {}
    folds = folds_of(name, **seeded)
    assert (folds != folds_of(name, labels=LABELS[np.argsort(GROUPS)], **seeded)) == spec.stratified
    assert (folds != folds_of(name, groups=np.sort(GROUPS), **seeded)) == spec.grouped
    if spec.scheme is Scheme.RANDOM:
        assert {len(fold) for fold in folds} == {spec.test_size * ROWS}
    elif spec.scheme in (Scheme.K_FOLD, Scheme.LEAVE_ONE_OUT):
        assert np.bincount(np.concatenate(folds)).tolist() == [spec.n_repeats] * ROWS


def test_the_default_number_of_draws():
    search = model_selection.RandomizedSearchCV(None, {})
    assert search.n_iter == DEFAULT_DRAWS["RandomizedSearchCV"]
