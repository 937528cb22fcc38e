"""Values that a program saves to a file and reads back."""

from __future__ import annotations

from copy import copy
from itertools import chain
from pathlib import PurePosixPath

from cvlint.domain.heap import retain
from cvlint.domain.marking import MOST_DEPTH, with_marks
from cvlint.domain.models import Model
from cvlint.domain.table import Column, Table
from cvlint.domain.taint import (
    Best,
    Measured,
    Prediction,
    Statistic,
    Winner,
    having,
    merge_all,
    only,
)
from cvlint.domain.values import (
    NONE,
    Dict,
    Handle,
    Object,
    OneOf,
    Rows,
    Seq,
    Unknown,
    Value,
    contents,
    key_of,
    marks_of,
    resolved,
    tick,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import symbolic_path_of
from cvlint.libraries.io.places import Match, Place, normal
from cvlint.libraries.tables.methods import table_method

PATH_PARAMETERS = ("path_or_buf", "path", "excel_writer", "file", "fname", "workbook")


def save(call: Call, key: object, value: Value) -> Value:
    """Stores a snapshot of the value, which later changes to the original do not affect."""
    state, disk = call.state, call.state.disk
    for item in contents(value):
        if isinstance(item, Rows):
            state.note_use(call.site, item.table)
    if isinstance(key, str):
        key = normal(key)
        disk.writes[key] = _place(call, key), call.site
    snapshot = with_marks(_copy(value), only(state.control, Winner))
    state.heap.store(disk.slots, disk.slots.entries, key, snapshot)
    return NONE


def _winners_in(value: Value) -> list[Winner]:
    """The choices behind its models and settings. Settings beside results are only a record."""
    items = contents(value)
    models = [item for item in items if isinstance(item, Model)]
    is_record = only(marks_of(value), Prediction, Measured, Best)
    fits = (model.fit.marks for model in models if model.fit)
    return having(merge_all([*map(marks_of, models if is_record else items), *fits]), Winner)


def lose(*values: Value) -> Unknown:
    """What a reader gets of values that are saved where cvlint cannot tell them apart or find them.

    Their winners may be tested there, and a score of the result may be the test of any of them.
    """
    winners = tuple(dict.fromkeys(each for value in values for each in _winners_in(value)))
    for winner in winners:
        retain(winner.choice, "escaped", True)
    return Unknown(winners)


def saved(call: Call, key: object) -> Value | None:
    """What this run has saved under a key, or else what an earlier stage has."""
    disk = call.state.disk
    entries = disk.slots.entries
    if not isinstance(key, str):
        return _copy(entries[key]) if key in entries else None
    place = _place(call, key)
    # A hosted notebook may read its working folder by an absolute path.
    spellings = [place.path, *([PurePosixPath(key).name] if key.startswith("/") else [])]
    alike = (own for own, (at, _) in disk.writes.items() if place.match(at) is Match.SURE)
    own = next((each for each in chain(spellings, alike) if each in entries), None)
    value = disk.earlier(place, call.site) if own is None else entries[own]
    return None if value is None else _copy(value)


def saved_key(path: Value | None) -> object:
    """The key of a model's weights. All unknown paths share one."""
    key = symbolic_path_of(path) or (key_of(path) if path else None)
    return None if isinstance(key, Value) else str(key)


def _place(call: Call, path: str) -> Place:
    state = call.state
    if state.working_folders:
        return Place(normal(path), state.folders)
    return Place(normal(path), state.folders, state.trace.document.is_notebook).pinned()


def _copy(value: Value, depth: int = 0) -> Value:
    """Shares nothing that code can change, since other stages read the same value."""
    value = resolved(value)
    if isinstance(value, Rows):
        return Rows(value.table)
    if isinstance(value, Model):
        return _copy_model(value)
    if not (type(value) is Unknown or isinstance(value, Dict | Seq | OneOf | Object)):
        return value
    if depth > MOST_DEPTH:
        return Unknown(marks_of(value))
    twin = copy(value)
    vars(twin).update(_copied_slots(value, depth + 1), created_at=tick())
    return twin


def _copied_slots(value: Value, depth: int) -> dict[str, object]:
    if isinstance(value, Dict):
        return {"entries": {key: _copy(item, depth) for key, item in value.entries.items()}}
    if isinstance(value, Object):
        fields = {key: _copy(item, depth) for key, item in value.fields.items()}
        return {"fields": fields, "serve": None}
    if isinstance(value, OneOf):
        return {"options": tuple(_copy(option, depth) for option in value.options)}
    if isinstance(value, Seq):
        values = tuple(_copy(item, depth) for item in value.items.values)
        return {"items": value.items._replace(values=values), "as_rows": None, "appended": None}
    return {"children": None, "parent": None}


def _copy_model(model: Model) -> Model:
    twin = model.copy()
    vars(twin).update(members=tuple(map(_copy_model, model.members)))
    return twin


def save_at(call: Call, place: Value | None, value: Value | None, suffix: str = "") -> Value:
    path, value = symbolic_path_of(place), value or NONE
    if isinstance(place, Handle):
        # After a second write to an open file, it is unknown what a load returns.
        value = lose(place.fields["written"], value) if "written" in place.fields else value
        call.state.heap.store(place, place.fields, "written", value)
        suffix = ""
    if not path:
        lose(value)
    # An unknown path gets a fresh key, which no load matches.
    return save(call, path.removesuffix(suffix) + suffix if path else Unknown(), value)


@table_method("to_csv to_excel to_parquet to_pickle to_feather to_json to_hdf to_stata")
@table_method("write_csv write_parquet write_ipc write_excel write_json write_ndjson")
@table_method("sink_csv sink_parquet sink_ipc save_to_disk")
def write_table(call: Call, table: Table) -> Value:
    place = call.get(0, *PATH_PARAMETERS)
    if "columns" in call.keywords:
        table = table.each(Column.doubted)._replace(view=None)
    # The file then holds other rows or tables too.
    if call.constant(None, "mode", "w") not in ("w", "x", "wb"):
        save_at(call, None, Rows(table))
        return save_at(call, place, Unknown())
    save_at(call, place, Rows(table))
    return NONE if place else Unknown()


@function("numpy", "savez savez_compressed")
def write_arrays(call: Call) -> Value:
    arrays = {f"arr_{n}": value for n, value in enumerate(call.args[1:])} | call.keywords
    return save_at(call, call.get(0, "file"), Dict({**arrays}, not call.is_open), ".npz")


@function("pickle", "load")
@function("datasets", "load_from_disk")
def load_dumped(call: Call) -> Value:
    return loaded(call, call.first()) or Unknown(call.marks)


def loaded(call: Call, place: Value | None) -> Value | None:
    path = symbolic_path_of(place)
    return saved(call, path) if path else None


def loaded_results(call: Call) -> Value | None:
    """The rows, scores or tuned settings that code has saved in a JSON or YAML file."""
    value = loaded(call, call.first())
    has_rows = value and any(isinstance(item, Rows) for item in contents(value))
    return (
        value
        if value and (has_rows or only(marks_of(value), Winner, Measured, Statistic))
        else None
    )
