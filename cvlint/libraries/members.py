"""Attributes and subscripts of library objects."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PurePosixPath

from cvlint.libraries import columns, indexing
from cvlint.libraries.arithmetic import derive
from cvlint.libraries.call import Call, words
from cvlint.libraries.combining import concatenate, with_entity
from cvlint.libraries.containers import read_dict, read_sequence, write_dict, write_sequence
from cvlint.libraries.conversion import holds_scores, reveal
from cvlint.libraries.grouping import narrowed
from cvlint.libraries.iteration import batch_item
from cvlint.libraries.models import model_attribute
from cvlint.libraries.paths import PATH_ATTRIBUTES
from cvlint.libraries.results import Ranked, ranking_of, read_results
from cvlint.libraries.state import State
from cvlint.libraries.summaries import size_of
from cvlint.libraries.tuners import Tuner, tuner_attribute
from cvlint.source.site import Site
from cvlint.trace.marks import Marks, Statistic, Winner, having, merge, only
from cvlint.trace.rowsets import Range
from cvlint.trace.table import Column, Form, Table, computed
from cvlint.trace.tagging import tagged
from cvlint.trace.values import (
    Const,
    Dict,
    Digest,
    External,
    Handle,
    Items,
    Method,
    Model,
    Records,
    Rows,
    Seq,
    Slice,
    Splitter,
    Unknown,
    Value,
    constant,
    contents,
    key_of,
    marks_of,
    resolved,
)

ACCESSORS = {"loc": "loc", "at": "loc", "iloc": "iloc", "iat": "iloc", "ix": "loc"}
FRAME_ATTRIBUTES = frozenset({*ACCESSORS, "columns"})
SAME_ROWS = words("str dt cat data dataset real A x tensors")
LABEL_KEYS = (1, -1, "label", "labels", "target", "targets", "y")
NO_ROWS = words("dtype dtypes ndim size name empty device plot style nbytes classes indices")


def is_plain(value: Unknown) -> bool:
    """Whether nothing says that an unknown value is a score or a statistic."""
    if isinstance(value, Digest):
        return False
    is_blank = not (value.marks or value.revealed)
    return is_blank or not (holds_scores(value) or having(value.marks, Statistic))


def get_attribute(state: State, value: Value, name: str, site: Site) -> Value:
    if isinstance(value, External):
        return External(f"{value.name}.{name}")
    if name in ("index", "columns", "shape") and holds_scores(value):
        ranking = ranking_of(value) if name == "index" else None
        return Ranked(Unknown(), ranking) if ranking else Unknown()
    if isinstance(value, Unknown) and name in FRAME_ATTRIBUTES and is_plain(value):
        value = reveal(value, site, Form.FRAME)
    if isinstance(value, Unknown):
        if isinstance(value, Digest) or is_plain(value):
            return value.child(name)
        return value if name in ACCESSORS else _narrowed(value, Const(name))
    if isinstance(value, Rows):
        if holds_scores(value):
            return Unknown(marks_of(value))
        return _rows_attribute(state, value, name, site)
    found: Value | None = None
    if isinstance(value, Model):
        found = model_attribute(state, value, name, site)
    elif isinstance(value, Records):
        found = value if name in (*ACCESSORS, "T", "style") else read_results(value, Const(name))
    elif isinstance(value, Dict):
        found = value.entries.get(name)
    elif isinstance(value, Seq) and name == "values":
        found = value
    elif isinstance(value, Tuner):
        found = tuner_attribute(value, name, site)
    elif isinstance(value, Handle) and value.kind == "groupby":
        found = narrowed(value, Const(name))
    elif isinstance(value, Splitter) and name == "n_splits" and value.n_splits:
        found = Const(value.n_splits)
    elif isinstance(value, Const) and isinstance(value.value, PurePosixPath):
        if name == "parents":
            found = Seq(Items.of(map(Const, value.value.parents)))
        elif name in PATH_ATTRIBUTES:
            found = Const(getattr(value.value, name), value.marks)
    return found or Method(value, name)


def _rows_attribute(state: State, rows: Rows, name: str, site: Site) -> Value:
    table = rows.table
    if name in ACCESSORS:
        return Method(rows, name)
    if name == "columns":
        return columns.Names(table)
    if name == "shape":
        return Digest("shape", table)
    if name == "values":
        return Rows(table if table.form is Form.INDEX else table._replace(form=Form.ARRAY))
    if name == "index":
        marks = tuple(having(table.marks, Statistic))
        return Rows(table.holding(Column(object(), marks))._replace(form=Form.INDEX, view=None))
    if name in SAME_ROWS and (table.single or table.form is not Form.FRAME):
        return rows
    if name in NO_ROWS or name == "T":
        return Unknown((), (table,) if name == "T" else ())
    if table.form is Form.BATCHES:
        return batch_item(table, 1)
    if table.single:
        return Rows(derive(table))
    return _column(rows, Const(name), columns.select(table, Const(name)))


def _column(frame: Rows, key: Value, table: Table) -> Rows:
    is_new_frame = table.form is not Form.FRAME and isinstance(constant(key), str)
    result = Rows(table._replace(form=Form.FRAME) if is_new_frame else table)
    if table.rows is frame.table.rows:
        result.owner = (frame, key)
    return result


def _narrowed(value: Unknown, key: Value) -> Value:
    """An item of scores or statistics. A correlation matrix's column is about that column."""
    name = next((c for c in map(constant, contents(key)) if isinstance(c, str)), None)

    def narrow(marks: Marks) -> Marks:
        return tuple(
            replace(m, reads=(*m.reads[-1:], m.table.get(name).identity))
            if isinstance(m, Statistic)
            and m.table
            and name
            and name not in ("index", "columns", "values")
            else m
            for m in marks
        )

    if holds_scores(value):
        return read_results(value, key)
    return Unknown(merge(narrow(value.marks), marks_of(key)))


def get_item(state: State, value: Value, key: Value, site: Site) -> Value:
    value, key = resolved(value), resolved(key)
    accessor = ""
    if isinstance(value, Method) and value.name in ACCESSORS:
        accessor, value = ACCESSORS[value.name], value.receiver
    if isinstance(value, Unknown):
        if isinstance(value, Digest) and value.kind == "shape":
            return size_of(state, value.table) if constant(key) == 0 else Unknown()
        if not is_plain(value):
            return _narrowed(value, key)
        if not _selects_rows(key):
            return tagged(value.child(key_of(key)), only(marks_of(key), Statistic, Winner))
        value = reveal(value, site)
    if isinstance(value, Rows):
        if holds_scores(value):
            return read_results(Unknown(marks_of(value)), key)
        if value.table.form is Form.BATCHES and isinstance(key, Const):
            return batch_item(value.table, int(key.value in LABEL_KEYS))
        if value.table.is_synthetic and value.table.single and only(key.marks, Winner):
            return Unknown(key.marks)
        picked = indexing.read(value.table, accessor, key, site)
        state.activity += isinstance(picked.rows, Range) and picked.rows is not value.table.rows
        return _column(value, key, picked)
    if isinstance(value, Records):
        return read_results(value, key)
    if isinstance(value, Dict):
        return read_dict(state, value, key)
    if isinstance(value, Seq):
        if isinstance(key, Rows) and key.table.form is Form.POSITIONS:
            return get_item(state, Unknown(), key, site)
        return read_sequence(value, key)
    if isinstance(value, Handle) and "frame" in value.fields:
        return narrowed(value, key)
    if isinstance(value, Model) and value.members and not isinstance(key, Slice):
        steps = get_attribute(state, value, "named_steps", site)
        if isinstance(steps, Dict):
            by_name = isinstance(constant(key), str)
            return get_item(
                state, steps if by_name else Seq(Items.of(steps.entries.values())), key, site
            )
    if isinstance(value, External) and value.name in ("numpy.r_", "numpy.c_"):
        call = Call(state, site, [key], {})
        return concatenate(call.on(value, value.name))
    return Unknown(merge(marks_of(value), marks_of(key)))


def _selects_rows(key: Value) -> bool:
    """Whether only an array or a frame takes such a subscript."""
    if isinstance(key, Seq):
        return not key.is_tuple or any(isinstance(item, Slice | Rows) for item in key.items.values)
    return isinstance(key, Rows | Slice)


def set_item(state: State, target: Value, key: Value, value: Value, site: Site) -> None:
    target, key = resolved(target), resolved(key)
    accessor = ""
    if isinstance(target, Method) and target.name in ACCESSORS:
        accessor, target = ACCESSORS[target.name], target.receiver
    if isinstance(target, Rows):
        table = target.table
        if holds_scores(value) or (
            not table.every_column and not accessor and isinstance(value, Rows)
        ):
            table = _stored_in_empty(table, key, value, site)
        else:
            table = with_entity(indexing.write(table, accessor, key, value, site), site)
        state.heap.set(target, "table", table)
        if target.owner and target.table.single and not isinstance(value, Rows):
            frame, name = target.owner
            state.heap.set(frame, "table", columns.assign(frame.table, name, target, site))
    elif isinstance(target, Dict):
        write_dict(state, target, key, value)
    elif isinstance(target, Seq):
        write_sequence(state, target, key, value)
    elif isinstance(target, Unknown):
        target.set_child(key_of(key), value)


def _stored_in_empty(table: Table, key: Value, value: Value, site: Site) -> Table:
    """An empty frame takes the rows of its first column; a score just leaves its mark."""
    if isinstance(value, Rows) and not holds_scores(value):
        empty = value.table._replace(
            columns={}, rest=None, single=False, form=Form.FRAME, view=None
        )
        return columns.assign(empty, key, value, site)
    rest = (table.rest or computed([])).marked(marks_of(value))
    return table._replace(rest=rest) if table.is_synthetic else table


def set_attribute(state: State, target: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(target, Rows):
        if name == "columns":
            state.heap.set(target, "table", columns.rename_all(target.table, value))
        elif name not in ("index", "name"):
            set_item(state, target, Const(name), value, site)
    elif isinstance(target, Model):
        state.heap.store(target, target.params, name, value)
    elif isinstance(target, Unknown):
        target.set_child(name, value)
