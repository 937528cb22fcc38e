"""Skipping is safe only while the stems cover every name that splits, searches or scores."""

import pytest

from cvlint.interpreter import catalog  # noqa: F401
from cvlint.libraries.call import FUNCTIONS
from cvlint.libraries.models.index import BUILT_IN, built_in, built_in_files
from cvlint.libraries.signs import has_sign, is_sign


@pytest.mark.parametrize("library", sorted(built_in_files()))
def test_every_entry_that_splits_searches_or_scores_is_a_sign(library):
    entries = map(BUILT_IN.merged, built_in(library))
    telling = [it.name for it in entries if it.keys.get("effect") in ("split", "search", "score")]
    assert [name for name in telling if not is_sign(name)] == []


def test_every_metric_and_cross_validation_that_code_models_is_a_sign():
    modules = ("sklearn.metrics", "sklearn.cross_validation")
    names = {name for name, handler in FUNCTIONS.items() if handler.__module__.endswith(modules)}
    # A table of predictions needs a call that predicts.
    silent = {"pandas.crosstab", "sklearn.set_config", "sklearn.config_context"}
    assert {name for name in names if not is_sign(name)} == silent


@pytest.mark.parametrize(
    "code",
    ["m.fit(X)", "m.partial_fit (X)", "s.fit_resample(X, y)", "loss.backward()", "cv.split(X)"],
)
def test_a_call_that_may_learn_or_split_is_a_sign(code):
    assert has_sign(code)


@pytest.mark.parametrize(
    "code", ["benefit(x)", "line.split(',')", "os.path.splitext(p)", "ImageFolder(p)", "score = 1"]
)
def test_an_everyday_call_is_none(code):
    assert not has_sign(code)
