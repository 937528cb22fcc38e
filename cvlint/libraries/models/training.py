"""The effects that make, fit, apply and score a model. They reuse scikit-learn's protocol."""

from __future__ import annotations

from dataclasses import replace

from cvlint.domain.events import Via
from cvlint.domain.models import Model
from cvlint.domain.table import Table
from cvlint.domain.taint import Measured, Summary
from cvlint.domain.traits import Trait
from cvlint.domain.values import (
    Const,
    Dict,
    Object,
    Records,
    Rows,
    Seq,
    Unknown,
    UnknownArgument,
    Value,
)
from cvlint.libraries.call import Call
from cvlint.libraries.models.arguments import Given, parameters_of
from cvlint.libraries.models.splitting import groups_given, splitter_of
from cvlint.libraries.scores.results import ScoreSeries
from cvlint.libraries.sklearn.estimators import traits_of
from cvlint.libraries.sklearn.fitting import make_fit, score_folds, score_predictions
from cvlint.libraries.sklearn.metrics import measure, metric_of
from cvlint.libraries.sklearn.model_methods import MODEL_METHODS
from cvlint.libraries.sklearn.models import as_model, construct
from cvlint.libraries.sklearn.splitters import record_split, splitter_for
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import known_tables, some_table

# The roles of a fit, by the keywords under which scikit-learn's protocol knows them.
FIT_OPTIONS = {
    "eval_set": "validation",
    "validation_split": "validation-size",
    "callbacks": "callbacks",
    "early_stopping": "stops",
}


def _new_model(given: Given) -> Model:
    call, entry = given.call, given.entry
    params = dict(given.named)
    if not entry.is_class and "*" not in "".join(parameters_of(entry)):
        # A function's other arguments are the settings of the model that it fits.
        params = {name: value for name, value in params.items() if not known_tables(value)}
    if isinstance(settings := given.role("settings"), Dict):
        params.update({k: v for k, v in settings.entries.items() if isinstance(k, str)})
    if entry.keys["effect"] == "search":
        roles = {"estimator": "model", "param_grid": "grid", "scoring": "scoring", "cv": "cv"}
        params |= {name: value for name, role in roles.items() if (value := given.role(role))}
        if "cv" not in entry.keys:
            params["cv"] = splitter_of(given)
    names = parameters_of(entry)
    unnamed = [] if "*" in "".join(names) else call.args[len(names) :]
    model = construct(call, entry.key, traits_of(entry), params, unnamed)
    model.entry = entry
    if entry.is_class or not entry.is_built_in:
        model.title = entry.short_name
    return model


def _model(given: Given) -> Model:
    """The model that the entry names, or the one whose method this is, or a new one."""
    is_named = "model" in given.keys and given.keys["effect"] != "search"
    if not is_named and not isinstance(given.owner, Model | Object):
        return _new_model(given)
    model = as_model(given.role("model") if is_named else given.owner)
    return model.copy() if given.keys.get("copy") else model


def _run(given: Given, model: Model, method: str, *tables: Table | None, **options: Value) -> Value:
    rows: list[Value] = [Rows(table) for table in tables if table]
    call = Call(given.call.state, given.call.site, rows, options)
    return MODEL_METHODS[method](call.on(model, method), model)


def fit(given: Given) -> Value:
    """Also `learn`, `resample` and `search`, which differ in the model's traits."""
    model, effect = _model(given), given.keys["effect"]
    given.made["model"] = model
    # The arguments of `make_pipeline(*steps)` are its parts, and none of them is rows.
    has_parts = "*" in "".join(parameters_of(given.entry)) and not given.keys.keys() & {
        "rows",
        "on",
    }
    rows = None if has_parts else given.rows()
    if rows is None or (isinstance(rows, UnknownArgument) and given.entry.is_class):
        return model
    features, labels = given.tables(rows)
    applies = effect in ("learn", "resample") and not given.entry.is_class
    if applies and "labels" not in given.keys:
        labels = None
    if applies and effect == "resample":
        pair = _run(given, model, "fit_resample", features, labels)
        assert isinstance(pair, Seq)
        given.made["rows"], given.made["labels"] = pair.items.values
        return pair if "labels" in given.keys else given.made["rows"]
    options = {name: value for name, role in FIT_OPTIONS.items() if (value := given.role(role))}
    if groups := groups_given(given):
        options["groups"] = groups
    if "eval_set" in options and isinstance(options["eval_set"], Rows | Unknown):
        watched, truth = given.tables(options["eval_set"])
        is_its_own = truth and truth.rows.key == watched.rows.key
        options["eval_set"] = Rows(watched._replace(labels=truth if is_its_own else None))
    if labels and Trait.FORECASTS in model.traits:
        inputs = features.blended() if features is labels else features
        given.call.state.heap.set(model, "fit", make_fit(given.call, model, inputs, labels))
    else:
        _run(given, model, "fit", features, labels, **options)
    if applies:
        given.made["rows"] = _run(given, model, "transform", features)
    return given.made.get("rows", model)


def transform(given: Given) -> Value:
    table = some_table(given.rows(), given.call.site)
    return given.made.setdefault("rows", _run(given, _model(given), "transform", table))


def predict(given: Given) -> Value:
    model = _model(given)
    rows = given.rows()
    table = None if Trait.FORECASTS in model.traits else given.tables(rows or Unknown())[0]
    made = given.made["predictions"] = _run(given, model, "predict", table)
    if "column" not in given.keys:
        return made
    table = some_table(rows if table and rows else made, given.call.site)
    return Rows(columns.assign(table, Const(given.keys["column"]), made, given.call.site))


def score(given: Given) -> Value:
    call, metric = given.call, given.keys.get("metric")
    if given.keys.keys() & {"model", "rows"} or isinstance(given.owner, Model):
        model, (features, truth) = _model(given), given.tables()
        predicted = given.made["predictions"] = _run(given, model, "predict", features)
        given.made["labels"] = Rows(truth) if truth else Unknown()
        result: Value = score_predictions(call, some_table(predicted, call.site), truth, metric)
    elif "predicted" in given.keys and "truth" not in given.keys:
        table = some_table(given.role("predicted"), call.site)
        names = given.role("labels")
        truth = columns.select(table, names) if names else None
        result = score_predictions(call, table, truth, metric_of(given.entry))
    else:
        sides = given.role("truth", 0), given.role("predicted", 1)
        result = measure(call, metric_of(given.entry), *sides)
    return given.made.setdefault("score", result)


def cross_validate(given: Given) -> Value:
    call, model = given.call, _model(given)
    features, labels = given.tables()
    cv = given.role("cv")
    if cv is None and "scheme" in given.keys:
        splitter = replace(splitter_of(given), name=given.entry.name)
    else:
        splitter = splitter_for(call, cv if "cv" in given.keys else Unknown(), model, labels)
    groups = groups_given(given) or (cv and UnknownArgument())
    split = record_split(call, splitter, Via.CROSS_VALIDATION, features, labels, groups)
    made = score_folds(call, split, model, given.keys.get("metric"))
    both = (Measured(made, Summary.MEAN, call.site), Measured(made, Summary.SPREAD, call.site))
    given.made["summary"] = Records({Unknown(): ScoreSeries(both)}, complete=False)
    return given.made.setdefault("scores", Unknown((Measured(made),)))
