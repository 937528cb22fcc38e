"""The defaults for code that cvlint cannot see.

That is a call of an unknown function, a method of an unknown value, or a broken chunk.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from cvlint.domain.heap import retain
from cvlint.domain.models import Model, Splitter
from cvlint.domain.table import Form, Table
from cvlint.domain.taint import (
    Best,
    Marks,
    Measured,
    Prediction,
    Statistic,
    Step,
    StepKind,
    Winner,
    having,
    merge,
    merge_all,
    only,
    without,
)
from cvlint.domain.values import (
    MOST_SOURCES,
    NONE,
    Const,
    Description,
    Object,
    Rows,
    Unknown,
    Value,
    contents,
    known_tables,
    marks_of,
    resolved,
)
from cvlint.interpreter.callbacks import call_back
from cvlint.interpreter.objects.buffers import put_into
from cvlint.interpreter.objects.indexable import PART_NAME
from cvlint.interpreter.objects.subscripts import get_item
from cvlint.libraries.call import Call
from cvlint.libraries.io.printing import report_texts
from cvlint.libraries.names import words
from cvlint.libraries.scores.hand_metrics import is_prediction, note_comparison
from cvlint.libraries.sklearn.fitting import make_fit
from cvlint.libraries.sklearn.metrics import loss
from cvlint.libraries.sklearn.models import as_model
from cvlint.libraries.sklearn.splitters import folds
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import is_plain, refine_to_rows
from cvlint.libraries.tables.methods import TABLE_METHODS
from cvlint.libraries.tables.stacking import are_aligned
from cvlint.libraries.tables.statistics import LOCATION_AND_SCALE, learned_steps
from cvlint.patterns import Pattern
from cvlint.source.document import Chunk
from cvlint.source.site import Site

# Calling one of these refines an unknown value to a series, frame, array or model.
SERIES_METHODS = words("fillna shift rolling ewm diff pct_change value_counts median map clip")
FRAME_METHODS = SERIES_METHODS | words(
    "drop dropna drop_duplicates sort_values sample groupby reset_index set_index merge "
    "select_dtypes assign to_numpy corr interpolate bfill ffill"
)
ARRAY_METHODS = LOCATION_AND_SCALE | words(
    "reshape astype array asarray zscore scale get_dummies expand_dims squeeze pad_sequences"
)
PREDICTING_METHODS = words("predict predict_proba decision_function score evaluate")
ESTIMATOR_METHODS = PREDICTING_METHODS | words(
    "fit partial_fit fit_transform transform fit_resample load_state_dict state_dict"
)
STORING_METHODS = words("append appendleft add add_row extend update insert push put put_nowait")

_TARGETS = Pattern(r"^[ \t]*((?:[\w.,* \t]|\[[^\]\n]*\])+?)[ \t]*(?:[-+*/|&]?=(?!=))", re.MULTILINE)
_MUTATES = Pattern(r"inplace|\bdel\b|\.(?:fit|partial_fit|pop|append|extend|shuffle|remove|sort)")
_SCORES = Pattern(r"score|predict|eval|valid|test", re.IGNORECASE)


def call_unknown(call: Call) -> Value:
    """Code that cvlint cannot see may do anything with the models that it is given."""
    report_texts(call)
    note_comparison(call)
    for value in (call.receiver, *call.values):
        pass_to_unknown_code(call.state, call.site, value)
    result = call_back(call) or unknown_result(call)
    _note_examples(call, result)
    return result


def pass_to_unknown_code(state: State, site: Site, value: Value) -> None:
    """Records that a value escapes to unknown code."""
    if type(value) is Const and not value.marks:
        return
    escape(value)
    for item in contents(value):
        if isinstance(item, Rows) and not is_prediction(item):
            table = item.table
            state.note_use(site, table)
            if table.form is Form.FRAME and not (table.single or table.passed_to):
                retain(item, "table", table._replace(passed_to=site))


def escape(value: Value) -> None:
    items = contents(value)
    for item in items:
        if isinstance(item, Object):
            # When an object escapes, so do its fields.
            items += [field for field in item.fields.values() if only(marks_of(field), Winner)]
        marks = marks_of(item)
        if not marks and not isinstance(item, Model):
            continue
        if only(marks, Prediction, Measured, Best):
            # Only models and settings escape: unknown code cannot re-evaluate a finished result.
            continue
        if isinstance(item, Model) and item.fit:
            marks += item.fit.marks
            retain(item.fit, "is_interrupted", True)
        for mark in marks:
            if type(mark) is Winner:
                retain(mark.choice, "escaped", True)


def unknown_result(call: Call) -> Unknown:
    result = derived_from((call.receiver, *call.values))
    if isinstance(call.receiver, Unknown) and (given := derived_from(call.values).sources):
        # In `encoder.apply(test)`, the result has the argument's rows and not the encoder's.
        result.sources = given
    if result.sources and (steps := _statistics_applied(call)):
        result.marks = merge(result.marks, steps)
    return result


def _statistics_applied(call: Call) -> Marks:
    """A call that is given rows and a statistic is taken to apply one to the other."""
    numbers = [v for v in call.values if type(v) in (Unknown, Description) and v.marks]
    steps = having(merge_all(learned_steps(v, StepKind.LEARN) for v in numbers), Step)
    guess = "this statistic is applied to the rows that it is passed along with"
    return tuple(replace(step, call=step.call.assuming(guess)) for step in steps if not step.fit)


def derived_from(values: Sequence[Value]) -> Unknown:
    tables: list[Table] = []
    for value in values:
        if type(value) is not Const:
            tables += known_tables(value)
    marks = merge_all(map(marks_of, values))
    return Unknown(without(marks, Statistic) if tables else marks, tuple(tables[:MOST_SOURCES]))


def refined_by(call: Call, value: Unknown) -> Value:
    name = call.name
    if not is_plain(value):
        return value
    # A trainer's `fit` is given a model, and not rows.
    if name in ESTIMATOR_METHODS and call.values and not isinstance(call.first(), Const | Model):
        return _as_trained(call, value) if name in PREDICTING_METHODS else as_model(value)
    if name == "__call__" and len(call.values) == 1 and _is_batch(call.first()):
        return as_model(value)
    if name == "load_weights" or (name in ("parameters", "eval") and not call.values):
        return as_model(value)
    if value.parent and (name in SERIES_METHODS or name in LOCATION_AND_SCALE):
        parent, key = value.parent
        # Only a key such as "train" tells a dict of data sets from a frame.
        if isinstance(key, str) and not PART_NAME.search(key) and not parent.refined:
            return get_item(
                call.state, refine_to_rows(parent, call.site, Form.FRAME), Const(key), call.site
            )
    if name == "map" and len(call.args) > 1 and not isinstance(call.args[1], Const):
        # This is a pool's `map(function, inputs)`, and not a series method.
        return value
    if name in FRAME_METHODS:
        return refine_to_rows(value, call.site, Form.FRAME)
    if name in ARRAY_METHODS or (name in TABLE_METHODS and value.sources):
        return refine_to_rows(value, call.site)
    return value


def _as_trained(call: Call, value: Unknown) -> Model:
    """An object that was given rows and labels, and now predicts others, was fitted on them."""
    model = as_model(value)
    if value.examples:
        site, features, labels = value.examples
        if all(table.rows.key != features.rows.key for table in known_tables(call.first())):
            site = site.assuming("this call fits the model")
            retain(model, "fit", make_fit(Call(call.state, site, [], {}), model, features, labels))
    return model


def _note_examples(call: Call, result: Value) -> None:
    """Remembers features and labels, in case the receiver or the result later predicts."""
    if len(call.args) + len(call.keywords) < 2:
        return
    given = [value.table for value in map(resolved, call.values) if isinstance(value, Rows)]
    if len(given) < 2 or any(isinstance(value, Model) for value in call.values):
        return
    features, labels = given[:2]
    part = features.rows.part
    if not are_aligned([features, labels]) or only(features.marks + labels.marks, Prediction):
        return
    for value in () if part and part.is_test else (call.receiver, result):
        if isinstance(value, Unknown) and not value.examples:
            retain(value, "examples", (call.site, features, labels))


def _is_batch(value: Value) -> bool:
    return (
        isinstance(value, Rows)
        and value.table.form in (Form.ARRAY, Form.BATCHES)
        and not is_prediction(value)
    )


def call_on_unknown(call: Call, receiver: Unknown) -> Value:
    name = call.name
    if name == "split" and (
        isinstance(call.first(), Rows)
        or (len(call.args) > 1 and not isinstance(call.first(), Const))
    ):
        return folds(call, Splitter.unknown(call.site))
    if (
        name == "__call__"
        and len(call.args) == 2
        and is_prediction(call.args[0]) != is_prediction(call.args[1])
    ):
        return loss(call)
    if isinstance(receiver, Description) and name in (
        "sort_index",
        "to_dict",
        "items",
        "most_common",
    ):
        return receiver
    if isinstance(receiver, Description) and receiver.kind == "classes" and name == "sort_values":
        return receiver
    if name in ("copy", "to", "cuda", "cpu", "float", "item", "detach", "tolist", "train", "eval"):
        return receiver
    if name in STORING_METHODS and not receiver.refined:
        put_into(call.state, receiver, call.values)
        return NONE
    if not is_plain(receiver):
        return Unknown(call.marks)
    is_built_in = hasattr(dict, name) or hasattr(str, name) or name in TABLE_METHODS
    if only(receiver.marks, Winner) and is_built_in:
        # Such a method only reads the winning settings, so they do not escape.
        return unknown_result(call)
    return call_unknown(call)


def may_score(chunk: Chunk) -> bool:
    return bool(_SCORES.search(chunk.parse.code))


def may_change(chunk: Chunk) -> frozenset[str]:
    """The names that it may have bound or changed. A half-typed `print(X.` changes none."""
    code = chunk.parse.code
    if _MUTATES.search(code):
        return chunk.names
    targets = " ".join(
        match[1] for line in code.splitlines() if (match := _TARGETS.match(line[:500]))
    )
    return chunk.names.intersection(re.findall(r"\w+", targets))
