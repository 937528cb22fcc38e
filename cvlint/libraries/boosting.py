"""The native interfaces of XGBoost, LightGBM and CatBoost.

Their scikit-learn estimators are in `sklearn/estimators.py`.
"""

from __future__ import annotations

from cvlint.domain.events import Via
from cvlint.domain.models import Model, Scheme, Splitter
from cvlint.domain.taint import Measured, Summary
from cvlint.domain.traits import Trait
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Records,
    Unknown,
    UnknownArgument,
    Value,
    integer,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.scores.results import ScoreSeries
from cvlint.libraries.sklearn.early_stopping import watch
from cvlint.libraries.sklearn.fitting import make_fit, score_folds
from cvlint.libraries.sklearn.models import setting_marks
from cvlint.libraries.sklearn.splitters import record_split, splitter_for
from cvlint.libraries.tables.conversion import as_table, batches, some_table

# The positional parameters from the fourth on.
BOOSTER_CV_OPTIONS = {
    "xgboost": "nfold stratified folds",
    "lightgbm": "folds nfold stratified shuffle",
    "catboost": "iterations num_boost_round fold_count",
}


@function("xgboost", "DMatrix QuantileDMatrix")
@function("lightgbm", "Dataset")
@function("catboost", "Pool")
def data_set(call: Call) -> Value:
    features = some_table(call.get(0, "data"), call.site)
    return batches(features, as_table(call.get(1, "label"), call.site))


@function("xgboost", "train")
@function("lightgbm", "train")
@function("catboost", "train")
def train_booster(call: Call) -> Value:
    traits = Trait.TREES | Trait.KEEPS_BEST_ROUND if call.name == "catboost.train" else Trait.TREES
    model = Model(call.name.replace("train", "Booster"), call.site, traits)
    is_catboost = call.name == "catboost.train"
    settings = call.get(int(is_catboost), "params") or NONE
    model.marks, model.iterations = setting_marks([settings]), call.state.iterations
    # XGBoost ignores a stopping rule in its dict of settings.
    if isinstance(settings, Dict) and call.name != "xgboost.train":
        model.params.update({k: v for k, v in settings.entries.items() if isinstance(k, str)})
    table = some_table(call.get(int(not is_catboost), "dtrain", "train_set", "pool"), call.site)
    if len(call.args) > 3 and not is_catboost:
        call.keywords = {"evals": call.args[3], **call.keywords}
    model.fit = make_fit(call, model, table, table.labels)
    watch(call, model, model.fit)
    return model


def _booster_splitter(call: Call, library: str) -> Splitter:
    count = call.get(None, "nfold", "fold_count") or Const(5 if library == "lightgbm" else 3)
    splitter = Splitter(f"{library}.cv", call.site, Scheme.K_FOLD, n_splits=integer(count))
    splitter.stratified = call.flag(None, "stratified", library == "lightgbm")
    splitter.shuffle = call.flag(None, "shuffle", True)
    splitter.seed = call.get(None, "seed", "partition_random_seed") or Const(0)
    if library == "catboost":
        kind = call.constant(None, "type", "Classical")
        schemes = {"Classical": Scheme.K_FOLD, "Inverted": Scheme.K_FOLD, "TimeSeries": Scheme.TIME}
        # Whether it stratifies by default depends on the loss.
        splitter.scheme, splitter.stratified = schemes.get(kind, Scheme.OTHER), None
    elif library == "xgboost" and splitter.stratified is not False and not splitter.shuffle:
        # Its stratified folds are shuffled whatever `shuffle` says.
        splitter.shuffle = splitter.stratified
    return splitter


@function("xgboost", "cv")
@function("lightgbm", "cv")
@function("catboost", "cv")
def booster_cv(call: Call) -> Value:
    library = call.name.partition(".")[0]
    table = some_table(
        call.get(int(library != "catboost"), "dtrain", "train_set", "pool"), call.site
    )
    model = Model(f"{library}.Booster", call.site, Trait.TREES)
    model.marks = setting_marks(call.values)
    named = zip(BOOSTER_CV_OPTIONS[library].split(), call.args[3:], strict=False)
    call.keywords = {**dict(named), **call.keywords}
    if folds := call.get(None, "folds"):
        splitter = splitter_for(call, folds, model, table.labels)
    else:
        splitter = _booster_splitter(call, library)
    split = record_split(
        call, splitter, Via.CROSS_VALIDATION, table, table.labels, folds and UnknownArgument()
    )
    score = score_folds(call, split, model, None)
    both = (Measured(score, Summary.MEAN, call.site), Measured(score, Summary.SPREAD, call.site))
    return Records({Unknown(): ScoreSeries(both)}, complete=False)
