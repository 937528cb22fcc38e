"""The table of estimators, against the installed libraries' signatures, tags and behaviour."""

import inspect
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.utils import get_tags

from cvlint.domain.taint import StepKind
from cvlint.domain.traits import Trait
from cvlint.libraries.models.index import built_in
from cvlint.libraries.sklearn.estimators import is_estimator, step_of, traits_of

pytestmark = pytest.mark.filterwarnings("ignore")

LIBRARIES = ("sklearn", "imblearn", "xgboost", "lightgbm")
REMOVED = ("sklearn.RandomizedLogisticRegression", "sklearn.Imputer")
ENTRIES = [entry for library in LIBRARIES for entry in built_in(library)]
ESTIMATORS = {
    entry.key: SimpleNamespace(traits=traits_of(entry), step=step_of(entry))
    for entry in ENTRIES
    if is_estimator(entry)
    and entry.is_class
    and entry.key not in REMOVED
    and entry.short_name != "Booster"
}
KEYS = list(ESTIMATORS)
BUILDERS = {
    each.key: each.keys["like"]
    for each in ENTRIES
    if each.short_name.startswith("make_") and "like" in each.keys
}
TAKES_ITS_TASK = Trait.PIPELINE | Trait.SEARCH | Trait.WRAPPER
# Their tags ask for a fit, which reads only the number of columns.
LEARNS_ONLY_THE_WIDTH = {
    "sklearn.GaussianRandomProjection",
    "sklearn.PolynomialCountSketch",
    "sklearn.PolynomialFeatures",
    "sklearn.RBFSampler",
    "sklearn.SkewedChi2Sampler",
    "sklearn.SparseRandomProjection",
}
X, y = make_classification(120, n_features=5, weights=[0.3], random_state=0)


def having(traits=Trait.NONE, step=None):
    found = ((key, ESTIMATORS[key]) for key in KEYS)
    return [key for key, spec in found if spec.traits & traits or (step and spec.step is step)]


def parameters(cls):
    return inspect.signature(cls).parameters


def build(cls, inner=None):
    """An instance, with whatever its class cannot do without."""
    inner = inner or (LinearRegression() if "Regressor" in cls.__name__ else LogisticRegression())
    members = [("inner", inner)]
    needed = {"estimator": inner, "estimators": members, "steps": members}
    needed |= {"transformers": [], "transformer_list": [], "categorical_features": [0]}
    needed |= {"param_grid": {}, "param_distributions": {}}
    names = [
        name
        for name, each in parameters(cls).items()
        if each.default is each.empty or (name == "estimator" and not hasattr(cls, "fit_resample"))
    ]
    return cls(**{name: needed[name] for name in names if name in needed})


@pytest.mark.parametrize("key", KEYS)
def test_an_entry_agrees_with_its_class(key, installed):
    spec, cls = ESTIMATORS[key], installed(key)
    model = build(cls)
    if not spec.traits & TAKES_ITS_TASK:
        assert is_classifier(model) == bool(spec.traits & Trait.CLASSIFIER)
        assert is_regressor(model) == bool(spec.traits & Trait.REGRESSOR)
    if not spec.traits & Trait.PIPELINE:
        assert hasattr(model, "fit_resample") == bool(spec.traits & Trait.SAMPLER)
    if spec.step and not spec.traits & Trait.SAMPLER:
        assert hasattr(model, "fit_transform")
        is_stateless = not get_tags(model).requires_fit or key in LEARNS_ONLY_THE_WIDTH
        assert is_stateless == (spec.step is StepKind.STATELESS)
    if spec.traits & Trait.UNSUPERVISED or spec.step in (StepKind.LEARN, StepKind.SCALE):
        assert not get_tags(model).target_tags.required
    if spec.traits & (Trait.OWN_CV | Trait.SEARCH):
        assert "cv" in parameters(cls)


@pytest.mark.parametrize("key", having(TAKES_ITS_TASK))
def test_a_wrapper_takes_its_task_from_its_estimator(key, installed):
    assert is_classifier(build(installed(key), LogisticRegression()))
    assert is_regressor(build(installed(key), LinearRegression()))


@pytest.mark.parametrize("key", sorted(LEARNS_ONLY_THE_WIDTH))
def test_a_stateless_step_ignores_the_rows_that_it_is_fitted_on(key, installed):
    step = installed(key)()
    options = {"random_state": 0, "n_components": 3}
    step.set_params(**{name: options[name] for name in options.keys() & step.get_params()})
    first, second = (clone(step).fit(rows).transform(abs(X)) for rows in (X[:9], 5 * X[9:]))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("key", having(step=StepKind.SELECT))
def test_a_selecting_step_reads_the_labels(key, installed):
    step = build(installed(key))
    if "k" in step.get_params():
        step.set_params(k=2)
    if "n_components" in step.get_params():
        step.set_params(n_components=1)
    rows = X.round()
    first, second = (clone(step).fit(rows, labels) for labels in (y, rows[:, 3] > rows[:, 4]))
    if hasattr(first, "scores_"):
        assert not np.array_equal(first.scores_, second.scores_)
    else:
        assert not np.array_equal(first.transform(rows), second.transform(rows))


@pytest.mark.parametrize("key", having(Trait.WARM_START_LEAKS))
def test_a_warm_start_keeps_what_the_last_fit_learned(key, installed):
    model = installed(key)(random_state=0, warm_start=True)
    small = {"n_estimators": 3, "max_iter": 3}
    model.set_params(**{name: small[name] for name in small.keys() & model.get_params()})
    fresh, warm = clone(model).fit(X[60:], y[60:]), model.fit(X[:60], y[:60]).fit(X[60:], y[60:])
    predict = "predict_proba" if is_classifier(model) else "predict"
    assert not np.allclose(getattr(fresh, predict)(X), getattr(warm, predict)(X))


@pytest.mark.parametrize("key", having(Trait.SAMPLER))
def test_which_samplers_sort_their_rows_by_class(key, installed):
    sampler = build(installed(key))
    options = {"random_state": 0, "cluster_balance_threshold": 0.1, "kmeans_estimator": 2}
    sampler.set_params(**{name: options[name] for name in options.keys() & sampler.get_params()})
    _, labels = sampler.fit_resample(X.round(1), y)
    is_sorted = np.count_nonzero(np.diff(labels)) == 1
    assert is_sorted == (Trait.SORTS_ROWS in ESTIMATORS[key].traits)


@pytest.mark.parametrize("key", having(Trait.KEEPS_COLUMNS))
def test_which_steps_leave_each_column_where_it_is(key, installed):
    rows = X[:, 0].round() if key == "sklearn.LabelEncoder" else X.round()
    result = installed(key)().fit_transform(rows)
    assert result.shape == rows.shape
    order = np.argsort(rows, axis=0)
    assert (np.diff(np.take_along_axis(result, order, axis=0), axis=0) >= 0).all()


@pytest.mark.parametrize(("builder", "built"), BUILDERS.items())
def test_a_builder_makes_its_class(builder, built, installed):
    step = installed("sklearn.StandardScaler")()
    member = (step, [0]) if "column" in builder else step
    assert type(installed(builder)(member)) is installed(built)
