"""The table of metrics, against scikit-learn's own scorers."""

import inspect

import pytest
from sklearn.metrics import get_scorer, get_scorer_names

from cvlint.libraries.models.index import BUILT_IN, built_in
from cvlint.libraries.sklearn.metrics import metric_of

ENTRIES = {
    each.key: BUILT_IN.merged(each) for each in (*built_in("sklearn"), *built_in("imblearn"))
}
METRICS = {
    key: metric_of(each) for key, each in ENTRIES.items() if each.keys.get("effect") == "score"
}
FUNCTIONS = [key for key in METRICS if key != "sklearn.from_predictions"]
SCORERS = {name.removeprefix("neg_"): name for name in get_scorer_names()}


def test_a_metric_has_the_name_of_its_scorer(installed):
    named = {key: METRICS[key] for key in FUNCTIONS if METRICS[key] in SCORERS}
    # It is one minus the accuracy, and has the same faults.
    del named["sklearn.zero_one_loss"]
    assert len(named) > 15
    for key, name in named.items():
        assert get_scorer(SCORERS[name])._score_func is installed(key)


def test_no_metric_goes_by_another_name_than_its_scorer(installed):
    for key in FUNCTIONS:
        names = [
            name for name in SCORERS if get_scorer(SCORERS[name])._score_func is installed(key)
        ]
        assert not names or METRICS[key] in names


@pytest.mark.parametrize("key", FUNCTIONS)
def test_the_truth_comes_first_under_a_known_name(key, installed):
    truth, predicted, *_ = inspect.signature(installed(key)).parameters
    assert truth in ("y_true", "y1")
    assert predicted in ("y_pred", "y_score", "y_proba", "y2")
