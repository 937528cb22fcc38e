"""Finds the handler of a call that is not to the project's own code, or else the default."""

from __future__ import annotations

from pathlib import PurePosixPath

from cvlint.domain.heap import retain
from cvlint.domain.models import Model, Splitter
from cvlint.domain.table import Form, Table
from cvlint.domain.taint import Winner, merge_all, only
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    External,
    Handle,
    Items,
    Matches,
    Records,
    Rows,
    Seq,
    Unknown,
    Value,
    known_tables,
    marks_of,
)
from cvlint.interpreter.objects.dicts import DICT_METHODS
from cvlint.interpreter.objects.sequences import LIST_METHODS
from cvlint.interpreter.objects.strings import text_method
from cvlint.interpreter.unknown_code import (
    ARRAY_METHODS,
    STORING_METHODS,
    call_on_unknown,
    call_unknown,
    refined_by,
    unknown_result,
)
from cvlint.libraries.call import FUNCTIONS, HANDLE_METHODS, Call, table_key
from cvlint.libraries.deep_learning.datasets import data_set_method, holds_data_sets
from cvlint.libraries.deep_learning.networks import backward
from cvlint.libraries.io.paths import path_method
from cvlint.libraries.io.pieces import NamedPiece
from cvlint.libraries.io.printing import (
    LOGGING_METHODS,
    SAVING_METHODS,
    Drawing,
    draw,
    report,
    report_texts,
    show,
)
from cvlint.libraries.models.effects import apply, modelled_method
from cvlint.libraries.models.index import BUILT_IN, Models
from cvlint.libraries.names import (
    ARRAY_LIBRARIES,
    DRAWING_LIBRARIES,
    KNOWN_LIBRARIES,
    MODELLING_LIBRARIES,
    PLOTTING_LIBRARIES,
)
from cvlint.libraries.pandas.row_methods import each_row
from cvlint.libraries.polars import Expression, polars_method
from cvlint.libraries.scores.hand_metrics import as_metric
from cvlint.libraries.scores.results import (
    CONVERSIONS,
    PAIRWISE,
    RESULT_METHODS,
    Operands,
    Ranked,
    converted,
    is_held_elsewhere,
)
from cvlint.libraries.sklearn.estimators import traits_by_name
from cvlint.libraries.sklearn.model_methods import MODEL_METHODS
from cvlint.libraries.sklearn.models import construct
from cvlint.libraries.sklearn.splitters import splitter_method
from cvlint.libraries.tables.calculated import after_method
from cvlint.libraries.tables.conversion import holds_scores, is_plain, refine_to_rows, some_table
from cvlint.libraries.tables.methods import TABLE_METHODS, store
from cvlint.libraries.tables.statistics import rankings_in

CONVENTIONAL_ALIASES = {"pd": "pandas", "np": "numpy", "plt": "matplotlib.pyplot"}


def call_function(call: Call, dotted: str) -> Value:
    call.name = dotted
    entries = call.state.models.find(dotted)
    if entries and (result := apply(call, entries)) is not None:
        return result
    call.name = table_key(dotted := call.name)
    library, _, name = call.name.partition(".")
    if library == "pandas" and not call.args and "data" in call.keywords:
        call.keywords = {"data": call.keywords["data"], **call.keywords}
    first = call.first()
    if name in RESULT_METHODS and (library == "builtins" or library in ARRAY_LIBRARIES):
        several = call.name in PAIRWISE and len(call.args) > 1
        subject = Operands(Items.of(call.args)) if several else first
        if holds_scores(subject) or (library == "builtins" and "key" in call.keywords):
            return RESULT_METHODS[name](_as_method(call, subject, name))
    if library == "numpy" and name in ("array", "asarray") and is_held_elsewhere(first):
        return converted(first, library)
    if call.name in CONVERSIONS and (scores := next(filter(holds_scores, call.values), None)):
        return converted(scores, library)
    if handler := FUNCTIONS.get(call.name):
        return handler(call)
    if traits := traits_by_name(call.name):
        return construct(call, call.name, traits, call.keywords, call.args)
    if name in LOGGING_METHODS and library not in ARRAY_LIBRARIES:
        return show(call)
    is_array_function = library in ARRAY_LIBRARIES or (
        library == "builtins" and name in ("sum", "min", "max")
    )
    if is_array_function and name in TABLE_METHODS and call.values and not holds_scores(first):
        if isinstance(first, Seq) and any(isinstance(item, Model) for item in first.items.values):
            return first
        if isinstance(first, Seq) and rankings_in(first) and not known_tables(first):
            return Unknown(marks_of(first))
        if isinstance(first, Seq) and (
            known_tables(first) or name in ("array", "asarray", "tensor")
        ):
            first = Rows(some_table(first, call.site))
        elif (
            isinstance(first, Unknown)
            and is_plain(first)
            and (first.sources or name in ARRAY_METHODS)
        ):
            first = refine_to_rows(first, call.site) if library != "builtins" else first
        if isinstance(first, Rows):
            return _call_on_rows(_as_method(call, first, name), first)
    may_score = library not in KNOWN_LIBRARIES or ".metrics" in dotted or "eval_measures" in dotted
    if may_score and (score := as_metric(call)):
        return score
    if library not in KNOWN_LIBRARIES:
        return call_unknown(call)
    if library not in ARRAY_LIBRARIES and library not in MODELLING_LIBRARIES:
        if library in DRAWING_LIBRARIES:
            return draw(call)
        if library in PLOTTING_LIBRARIES:
            report_texts(call)
        return Unknown(call.marks)
    return unknown_result(call)


def is_known_name(dotted: str, models: Models = BUILT_IN) -> bool:
    """Whether a star import from a library may have brought this name in."""
    key = table_key(dotted)
    library, _, name = key.partition(".")
    is_method = library in ARRAY_LIBRARIES and name in TABLE_METHODS
    return key in FUNCTIONS or is_method or bool(models.find(dotted))


def conventional_meaning(name: str) -> Value:
    """The conventional meaning of a name whose import is missing or hidden in a star import."""
    if name in CONVENTIONAL_ALIASES:
        return External(CONVENTIONAL_ALIASES[name])
    is_distinctive = "_" in name or sum(map(str.isupper, name)) > 1
    return (
        External(f"sklearn.{name}")
        if is_distinctive and (f"sklearn.{name}" in FUNCTIONS or BUILT_IN.find(f"sklearn.{name}"))
        else Unknown()
    )


def _as_method(call: Call, receiver: Value, name: str) -> Call:
    method = call.on(receiver, name, call.args[1:])
    if not call.args:
        method.keywords = dict(list(call.keywords.items())[1:])
    method.is_function = True
    return method


def call_method(call: Call) -> Value:
    receiver, name = call.receiver, call.name
    if isinstance(receiver, Drawing):
        return draw(call)
    if isinstance(receiver, Matches) and name != "sort":
        retain(receiver, "pattern", None)
    if isinstance(receiver, NamedPiece):
        return receiver.after(call)
    if isinstance(receiver, Unknown):
        receiver = call.receiver = refined_by(call, receiver)
    if receiver.entry or name in call.state.row_methods:
        if (result := modelled_method(call)) is not None:
            return result
        name = call.name
    if isinstance(receiver, Model):
        if name in MODEL_METHODS:
            return MODEL_METHODS[name](call, receiver)
        return call_unknown(call) if any(map(known_tables, call.values)) else Unknown()
    if isinstance(receiver, Expression):
        return Expression(receiver.column, (*receiver.calls, call))
    if isinstance(receiver, Splitter):
        return splitter_method(call, receiver)
    if isinstance(receiver, Seq) and name in LIST_METHODS:
        return LIST_METHODS[name](call, receiver)
    if isinstance(receiver, Dict) and name in DICT_METHODS:
        return DICT_METHODS[name](call, receiver)
    if type(receiver) is Dict and holds_data_sets(receiver):
        parts = receiver.entries.items()
        return Dict({key: call_method(call.on(part, name)) for key, part in parts}, complete=False)
    if isinstance(receiver, Const) and isinstance(receiver.value, str):
        return text_method(call, receiver.value)
    if isinstance(receiver, Handle) and f"{receiver.kind}.{name}" in HANDLE_METHODS:
        return HANDLE_METHODS[f"{receiver.kind}.{name}"](call)
    if name == "backward":
        return backward(call)
    if holds_scores(receiver) and not (type(receiver) is Unknown and name in STORING_METHODS):
        return _call_on_results(call)
    if isinstance(receiver, Rows):
        return _call_on_rows(call, receiver)
    if name in LOGGING_METHODS or name == "write_text":
        return show(call)
    if isinstance(receiver, Const) and isinstance(receiver.value, PurePosixPath):
        return path_method(call, receiver.value)
    if isinstance(receiver, Unknown):
        return call_on_unknown(call, receiver)
    if receiver.entry:
        return call_unknown(call)
    if isinstance(receiver, Handle):
        return receiver if name == "read" else Unknown()
    return receiver if isinstance(receiver, Records) else Unknown(call.marks)


def _call_on_results(call: Call) -> Value:
    receiver, name = call.receiver, call.name
    if name in RESULT_METHODS:
        return RESULT_METHODS[name](call)
    if name in SAVING_METHODS:
        report(call.state, call.site, [receiver])
        return NONE
    if name in ("plot", "hist", "boxplot", "info"):
        return Unknown()
    if name in ("iterrows", "itertuples"):
        return each_row(call, receiver)
    is_reshaped = not any(map(marks_of, call.values))
    return (
        receiver
        if is_reshaped and isinstance(receiver, Records | Ranked | Unknown)
        else Unknown(call.marks)
    )


def _call_on_rows(call: Call, rows: Rows) -> Value:
    method = polars_method(call.name, rows.table) or TABLE_METHODS.get(call.name)
    if rows.table.form is Form.BATCHES and (own := data_set_method(call, rows.table)):
        return own
    if method is None:
        return unknown_result(call)
    result = method(call, rows.table)
    if not isinstance(result, Table):
        return result
    result = after_method(call, rows.table, result)
    if call.keywords:
        result = result.marked(only(merge_all(map(marks_of, call.keywords.values())), Winner))
    if call.flag(None, "inplace", False):
        store(call, result)
        return NONE
    return Rows(result)
