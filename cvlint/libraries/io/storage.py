"""Values that a program saves to a file and reads back."""

from __future__ import annotations

import posixpath
from pathlib import PurePosixPath

from cvlint.domain.marking import MOST_DEPTH, with_marks
from cvlint.domain.models import Model
from cvlint.domain.table import Table
from cvlint.domain.taint import Winner, only
from cvlint.domain.values import NONE, Dict, Handle, Rows, Seq, Unknown, Value, contents
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import symbolic_path_of
from cvlint.libraries.io.printing import show
from cvlint.libraries.tables.methods import table_method


def save(call: Call, key: object, value: Value) -> Value:
    """Stores a snapshot of the value, which later changes to the original do not affect."""
    state = call.state
    for item in contents(value):
        if isinstance(item, Rows):
            state.note_use(call.site, item.table)
    copy = with_marks(_copy(value), only(state.control, Winner))
    state.heap.store(state.saved, state.saved.entries, _normal(key), copy)
    return NONE


def _copy(value: Value, depth: int = 0) -> Value:
    if type(value) is Dict and depth < MOST_DEPTH:
        entries = {key: _copy(item, depth + 1) for key, item in value.entries.items()}
        return Dict(entries, value.complete)
    if type(value) is Seq and depth < MOST_DEPTH:
        values = tuple(_copy(item, depth + 1) for item in value.items.values)
        return Seq(value.items._replace(values=values), value.is_tuple)
    if isinstance(value, Rows):
        return Rows(value.table)
    if type(value) is Unknown and not value.refined:
        return Unknown(value.marks, value.sources)
    return value.copy() if isinstance(value, Model) else value


def _normal(key: object) -> object:
    return posixpath.normpath(key) if isinstance(key, str) else key


def saved(call: Call, key: object) -> Value | None:
    entries, key = call.state.saved.entries, _normal(key)
    if key not in entries and isinstance(key, str) and key.startswith("/"):
        # A hosted notebook may read its working folder by an absolute path.
        key = PurePosixPath(key).name
    return _copy(entries[key]) if key in entries else None


def _save_at(call: Call, place: Value | None, value: Value | None, suffix: str = "") -> Value:
    path = symbolic_path_of(place)
    if isinstance(place, Handle):
        # After a second write to an open file, it is unknown what a load returns.
        value = Unknown() if "written" in place.fields else value
        call.state.heap.store(place, place.fields, "written", NONE)
        suffix = ""
    # An unknown path gets a fresh key, which no load matches.
    return save(call, path.removesuffix(suffix) + suffix if path else Unknown(), value or NONE)


@table_method("to_csv to_excel to_parquet to_pickle to_feather")
def write_table(call: Call, table: Table) -> Value:
    return _save_at(call, call.first(), Rows(table))


@function("numpy", "save")
def write_array(call: Call) -> Value:
    return _save_at(call, call.get(0, "file"), call.get(1, "arr"), ".npy")


@function("joblib", "dump")
@function("pickle", "dump")
def dump(call: Call) -> Value:
    show(call)
    return _save_at(call, call.get(1, "filename", "file"), call.first())


@function("joblib", "load")
@function("pickle", "load")
def load_dumped(call: Call) -> Value:
    path = symbolic_path_of(call.first())
    return (saved(call, path) if path else None) or Unknown(call.marks)
