"""Reading and writing lists, tuples and sets."""

from __future__ import annotations

from collections.abc import Callable

from cvlint.domain.events import Iteration, Loop
from cvlint.domain.heap import retain
from cvlint.domain.join import join_all
from cvlint.domain.marking import with_marks
from cvlint.domain.rowsets import Origin, Union
from cvlint.domain.taint import (
    MAYBE,
    Best,
    Measured,
    Statistic,
    Step,
    StepKind,
    Winner,
    merge,
    only,
    without,
)
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Items,
    OneOf,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    constant,
    contents,
    marks_of,
)
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.operators import concatenated, excluding
from cvlint.libraries.call import Call, registers
from cvlint.libraries.scores.results import Ranked, rank
from cvlint.libraries.state import State
from cvlint.libraries.tables.columns import Names, NamesAt
from cvlint.libraries.tables.conversion import is_synthetic

LIST_METHODS: dict[str, Callable[[Call, Seq], Value]] = {}
# An unknown index joins all the items. More than this many adds cost and no precision.
MOST_JOINED = 8


def any_of(values: tuple[Value, ...] | list[Value], key: Value) -> Value:
    if len(values) > MOST_JOINED:
        half = MOST_JOINED // 2
        values = [*values[:half], *values[-half:]]
    item = join_all(values)
    if isinstance(item, Const) and len(values) == 1 and not isinstance(item.value, str):
        item = Unknown(item.marks)
    return with_marks(item, only(without(marks_of(key), Best), Winner, Statistic))


def read_sequence(seq: Seq, key: Value) -> Value:
    items = seq.items
    if isinstance(seq, Names) and items.length is None and not only(marks_of(key), Statistic):
        return NamesAt(key) if isinstance(key, Slice | Const | Seq) else Unknown(marks_of(key))
    if isinstance(key, Slice):
        bounds = (key.start, key.stop, key.step)
        is_known = all(
            isinstance(b, Const) and isinstance(b.value, int | None) and b.is_sure for b in bounds
        )
        if items.complete and items.length is not None and is_known and constant(key.step) != 0:
            return Seq(Items.of(items.values[slice(*map(constant, bounds))]), seq.is_tuple)
        doubt = (MAYBE, *only(marks_of(key), Winner))
        values = (with_marks(v, doubt) if isinstance(v, Const) else v for v in items.values)
        return Seq(Items(tuple(values), complete=False))
    index = constant(key)
    if isinstance(index, int) and -len(items.values) <= index < len(items.values):
        is_exact = items.complete and items.length is not None
        if not only(key.marks, Winner) and (
            is_exact or items.split or index in (0, -1) or key.marks
        ):
            return items.values[index]
    if isinstance(key, Rows | Seq) or only(marks_of(key), Statistic):
        return Unknown(merge(marks_of(seq), marks_of(key)))
    return any_of(items.values, key)


def write_sequence(state: State, seq: Seq, key: Value, value: Value) -> None:
    values, index = list(seq.items.values), constant(key)
    if isinstance(index, int) and seq.items.complete and -len(values) <= index < len(values):
        values[index] = value
        state.heap.set(seq, "items", seq.items._replace(values=tuple(values)))
    else:
        extend(state, seq, Items((value,), complete=False))


def _collected(value: Value, loop: Loop) -> Value:
    is_empty = isinstance(value, Unknown | OneOf) or (type(value) is Dict and not value.complete)
    is_blank = is_synthetic(value) or (
        is_empty and all(isinstance(v, Unknown) and not v.sources for v in contents(value))
    )
    if loop.rows and is_blank and not marks_of(value):
        # A value appended once per row takes the lineage of the loop's rows.
        return Unknown((), (loop.rows,))
    if not (isinstance(value, Rows) and isinstance(root := value.table.rows, Origin)):
        return value
    # Scaling an item that was loaded in this iteration leaks nothing across items.
    steps = value.table.steps(StepKind.SCALE) if root.created_at > loop.created_at else []
    own = [step for step in steps if step.seen is root and not step.fit]
    return Rows(value.table.unmarked(own)) if own else value


def extend(state: State, seq: Seq, added: Items) -> None:
    loop = state.iterations[-1].loop if state.iterations else None
    if loop and loop.created_at > seq.created_at:
        added = added._replace(values=tuple(_collected(value, loop) for value in added.values))
    if state.control:
        values = (v if isinstance(v, Rows) else with_marks(v, state.control) for v in added.values)
        added = added._replace(values=tuple(values))
    items = concatenated(seq.items, added)
    if any(not p.loop.unrolled and p.loop.created_at > seq.created_at for p in state.iterations):
        items = Items(items.values, complete=False)
    state.heap.set(seq, "items", items)


def _repeats_label(iterations: tuple[Iteration, ...], seq: Seq, label: Value) -> bool:
    """Whether a loop appends one item's label twice, as augmentation does."""
    if (
        not iterations
        or iterations[-1].loop.created_at < seq.created_at
        or isinstance(label, Const)
    ):
        return False
    items = seq.items.values
    if seq.appended == (label, iterations, len(items)):
        return MAYBE not in marks_of(items[-1])
    # An inner loop over stacked variants of the item also repeats its label.
    versions = iterations[-1].loop.rows
    is_item = isinstance(label, Rows) and label.table.is_item and label.table.single
    if not (is_item and versions and isinstance(versions.rows, Union) and len(iterations) > 1):
        return False
    outer = iterations[-2].loop.rows
    return outer is not None and versions.rows.is_made_of(outer.rows)


@registers(LIST_METHODS, "", "append add insert")
def append(call: Call, seq: Seq) -> Value:
    for value in call.args[-1:]:
        is_twin = _repeats_label(call.state.iterations, seq, value)
        marks = (Step(StepKind.AUGMENT, "append", call.site),) if is_twin else ()
        extend(call.state, seq, Items.of([with_marks(value, marks)]))
        retain(seq, "appended", (value, call.state.iterations, len(seq.items.values)))
    if call.name == "insert" and constant(call.first()) == 0 and len(call.args) == 2:
        *others, last = seq.items.values
        call.state.heap.set(seq, "items", seq.items._replace(values=(last, *others)))
    return NONE


@registers(LIST_METHODS, "", "extend update")
def extend_list(call: Call, seq: Seq) -> Value:
    added = call.first()
    extend(call.state, seq, Items((added,), False) if isinstance(added, Rows) else iterate(added))
    return NONE


@registers(LIST_METHODS, "", "remove discard")
def remove(call: Call, seq: Seq) -> Value:
    call.state.heap.set(
        seq, "items", excluding(seq.items, with_marks(call.first(), call.state.control))
    )
    return NONE


@registers(LIST_METHODS, "", "drop difference")
def difference(call: Call, seq: Seq) -> Value:
    return Seq(excluding(seq.items, call.first()))


@registers(LIST_METHODS, "", "pop")
def pop_item(call: Call, seq: Seq) -> Value:
    item = read_sequence(seq, call.get(0) or Const(-1))
    kept = tuple(value for value in seq.items.values if value is not item)
    is_exact = seq.items.length == len(kept) + 1
    call.state.heap.set(
        seq, "items", Items.of(kept) if is_exact else Items((Unknown(marks_of(seq)),), False)
    )
    return item


@registers(LIST_METHODS, "", "clear")
def clear(call: Call, seq: Seq) -> Value:
    call.state.heap.set(seq, "items", Items.of([]))
    return NONE


@registers(LIST_METHODS, "", "copy tolist to_list to_numpy astype")
def copy_list(call: Call, seq: Seq) -> Value:
    twin = Names.__new__(type(seq))
    Seq.__init__(twin, seq.items, seq.is_tuple)
    return twin


@registers(LIST_METHODS, "", "sort reverse")
def sort_in_place(call: Call, seq: Seq) -> Value:
    values = seq.items.values
    if only(marks_of(seq), Measured) and isinstance(ranked := rank(call), Ranked):
        values = (ranked.top, *values, ranked.top)
    call.state.heap.set(seq, "items", Items(values, complete=False, length=seq.items.length))
    return NONE
