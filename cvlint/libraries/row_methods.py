"""Methods that drop, reorder, sample or repeat rows."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.evidence.view import DropCopies, DropMissing, Name, Reorder
from cvlint.libraries import columns
from cvlint.libraries.call import Call, function
from cvlint.libraries.conversion import as_table, some_table
from cvlint.libraries.frames import row_method, store
from cvlint.libraries.hand_splits import random_part
from cvlint.libraries.indexing import some_rows, take
from cvlint.libraries.splitters import part_of
from cvlint.trace.marks import Marks, Step, StepKind
from cvlint.trace.rowsets import Subset
from cvlint.trace.table import Arrangement, Form, Order, Table
from cvlint.trace.values import (
    NONE,
    Const,
    Handle,
    Items,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    constant,
    integer,
    key_of,
    tuple_of,
)


def shuffled(table: Table, call: Call, seed: Value | None) -> Table:
    permutation: Hashable = object() if seed is None else ("seed", key_of(seed))
    order = Order(Arrangement.SHUFFLED, call.site, permutation=permutation)
    return table._replace(order=order).then(Reorder())


def resampling(call: Call, table: Table) -> Marks:
    """Drawing from the rows of one value resamples, if that column turns out to be the label."""
    rows, grouping = table.rows.one_class, call.state.grouping
    if "frac" in call.keywords and (grouping or call.state.passes):
        # The same share of every class keeps the balance.
        return ()
    if len(grouping) == 1:
        return (Step(StepKind.RESAMPLE, call.short_name, call.site, table.rows, grouping),)
    return (
        (Step(StepKind.RESAMPLE, call.short_name, call.site, rows, (rows.column,)),) if rows else ()
    )


def _subset_names(call: Call, position: int | None) -> tuple[Name, ...] | None:
    subset = call.get(position, "subset")
    items = subset.items.values if isinstance(subset, Seq) else (subset,) if subset else ()
    return tuple(map(constant, items)) or None


@row_method("dropna drop_nulls")
def dropna(call: Call, table: Table) -> Table:
    if call.constant(0, "axis") in (1, "columns"):
        return columns.doubtful(table)
    names = _subset_names(call, None)
    is_plain = not {"how", "thresh"} & call.keywords.keys() and None not in (names or ())
    kept = table._replace(rows=Subset(table.rows, most=True))
    return kept.then(DropMissing(names)) if is_plain else some_rows(kept, kept.rows)


@row_method("drop_duplicates")
def drop_duplicates(call: Call, table: Table) -> Table:
    names = _subset_names(call, 0)
    marks = tuple(
        m for m in table.row_marks if not (isinstance(m, Step) and m.kind is StepKind.COPY)
    )
    kept = table._replace(
        rows=Subset(table.rows, most=not names and call.constant(1, "keep") is not False),
        row_marks=marks,
        entity=None,
    )
    if "keep" in call.keywords or None in (names or ()):
        return some_rows(kept, kept.rows)
    return kept.then(DropCopies(names))


@row_method("query explode compress")
def query(call: Call, table: Table) -> Table:
    kept = some_rows(table, Subset(table.rows))
    return kept._replace(order=table.order)


@row_method("head tail limit")
def head(call: Call, table: Table) -> Table:
    count = call.get(0, "n") or Const(5)
    if call.name == "tail":
        start = Const(-count.value) if isinstance(count, Const) and integer(count) else Unknown()
        return take(table, Slice(start, NONE, NONE), call.site)
    return take(table, Slice(NONE, count, NONE), call.site)


@row_method("take index_select")
def take_rows(call: Call, table: Table) -> Table:
    if call.constant(None, "axis") == 1:
        return columns.select_at(table, call.first())
    return take(table, call.first(), call.site)


@row_method("sort_values sort")
def sort_values(call: Call, table: Table) -> Table:
    if call.constant(None, "axis") in (1, "columns") or (call.name == "sort" and not call.values):
        return table._replace(order=None).then(Reorder())
    by = call.get(0, "by")
    name = constant(by.items.values[0] if isinstance(by, Seq) and by.items.values else by)
    column = table.column if table.single else table.get(name) if name is not None else None
    order = Order(Arrangement.SORTED, call.site, column, name, "sorted here") if column else None
    return table._replace(order=order).then(Reorder())


@row_method("argsort")
def argsort(call: Call, table: Table) -> Table:
    order = Order(Arrangement.SORTED, call.site, table.column, table.name, "sorted here")
    return table._replace(order=order if table.single else None, form=Form.INDEX, view=None)


@row_method("sort_index")
def sort_index(call: Call, table: Table) -> Table:
    return table._replace(order=None).then(Reorder())


@row_method("sample resample")
def sample(call: Call, table: Table) -> Table | Value:
    if call.name == "resample" and not call.is_function:
        return Handle("groupby", call.site, frame=Rows(table), by=NONE)
    seed = call.get(None, "random_state", "seed")
    replaces = call.flag(None, "replace", call.name == "resample")
    if (call.constant(None, "frac") == 1 or call.constant(None, "fraction") == 1) and not replaces:
        return shuffled(table, call, seed)
    share = call.constant(None, "frac")
    is_plain = not (
        replaces or table.rows.one_class or call.state.grouping or "weights" in call.keywords
    )
    if is_plain and isinstance(share, float) and 0.5 <= share < 1:
        # So large a sample is mostly the training rows.
        part = random_part(call.state, call.site, table, share, seed)
        return part_of(table, part.split, False, 0)
    drawn = shuffled(some_rows(table, Subset(table.rows)), call, seed)
    drawn = drawn.with_row_marks(resampling(call, table))
    if replaces:
        return drawn.with_row_marks((Step(StepKind.COPY, call.name, call.site, table.rows),))
    return drawn


@function("sklearn", "resample")
def resample(call: Call) -> Value:
    seed = call.get(None, "random_state") or Unknown()
    drawing = call.on(NONE, "resample", [])
    drawing.keywords, drawing.is_function = {**call.keywords, "random_state": seed}, True
    results = [sample(drawing, some_table(value, call.site)) for value in call.args]
    rows = [Rows(result) if isinstance(result, Table) else result for result in results]
    return rows[0] if len(rows) == 1 else tuple_of(*rows)


@function("sklearn", "shuffle")
def shuffle_together(call: Call) -> Value:
    seed = call.get(None, "random_state") or Unknown()
    rows = [Rows(shuffled(some_table(value, call.site), call, seed)) for value in call.args]
    return rows[0] if len(rows) == 1 else tuple_of(*rows)


@function("numpy", "shuffle")
@function("random", "shuffle")
def shuffle_in_place(call: Call) -> Value:
    target = call.first()
    # Seeding again before each shuffle is a common way to keep two arrays in step.
    seed = Const("global") if call.state.globally_seeded else None
    if isinstance(target, Seq):
        items = tuple(
            Rows(shuffled(item.table, call, seed)) if isinstance(item, Rows) else item
            for item in target.items.values
        )
        call.state.heap.set(target, "items", Items(items, complete=False))
    elif table := as_table(target, call.site):
        store(call.on(call.first(), "shuffle"), shuffled(table, call, seed))
    return NONE


@row_method("repeat tile")
def repeat(call: Call, table: Table) -> Table | Value:
    if table.single or call.constant(1, "axis") == 0 or call.name == "tile":
        rows = Subset(table.rows, most=True)
        step = Step(StepKind.COPY, call.name, call.site, table.rows)
        if call.constant(1, "axis") in (None, 0) and not isinstance(call.first(), Seq):
            return some_rows(table, rows).with_row_marks((step,))
    return table._replace(view=None)


@row_method("iterrows itertuples")
def iterrows(call: Call, table: Table) -> Value:
    row = Rows(table._replace(is_item=True, view=None))
    return Seq(
        Items((tuple_of(Unknown(), row) if call.name == "iterrows" else row,), complete=False)
    )
