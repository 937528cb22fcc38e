"""Methods that drop, reorder, sample or repeat rows."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.data.view import DropMissing, Name, Reorder
from cvlint.domain.models import is_generator
from cvlint.domain.rowsets import Origin, Subset
from cvlint.domain.table import Arrangement, Column, Form, Order, Table, vector
from cvlint.domain.taint import Marks, Statistic, Step, StepKind, only
from cvlint.domain.values import (
    NONE,
    Const,
    Description,
    Items,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    constant,
    integer,
    items_of,
    key_of,
    tuple_of,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.pandas.groups import Groups
from cvlint.libraries.sklearn.splitters import part_of
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.collecting import UNSORTED, steps_of_cells
from cvlint.libraries.tables.conversion import as_table, some_table
from cvlint.libraries.tables.hand_splits import random_part
from cvlint.libraries.tables.indexing import some_rows, take, thinned, without_copies
from cvlint.libraries.tables.methods import store, table_method
from cvlint.libraries.tables.offsets import Offset, is_share_of
from cvlint.libraries.tables.walks import loop_steps

SAME_SHARE = "a share of"


def shuffled(table: Table, call: Call, seed: Value | None) -> Table:
    # A generator advances with each draw, unless it is seeded again.
    draws_anew = seed is None or (is_generator(seed) and not call.state.seedings)
    permutation: Hashable = ("seed", key_of(seed)) if seed and not draws_anew else object()
    order = Order(Arrangement.SHUFFLED, call.site, permutation=permutation)
    return table._replace(order=order).then(Reorder())


def resampling(call: Call, table: Table, count: Value | None, copies: bool = False) -> Marks:
    """A resampling step for a draw from one class, which counts if that column is the label."""
    rows, grouping, share = table.rows.one_class, call.state.grouping, call.get(None, "frac")
    is_named = rows and rows.test and isinstance(rows.test.operand, int | float | str)
    is_for_each = grouping or (rows and (not is_named or (share and call.state.iterations)))
    is_share = count is not None and is_share_of(count, table.rows)
    if is_for_each:
        # Sampling every class rebalances them only if each gets the same count.
        is_same = isinstance(count, Const | Description) or (count and only(count.marks, Statistic))
        if is_share or not (is_same or (count and copies)) or len(grouping) > 1:
            return ()
    elif is_share and not (copies and isinstance(count, Offset)):
        return ()
    name = f"{SAME_SHARE} {constant(share)}" if share or is_share else call.short_name
    if grouping:
        return (Step(StepKind.RESAMPLE, name, call.site, table.rows, grouping),)
    return (Step(StepKind.RESAMPLE, name, call.site, rows, (rows.column,)),) if rows else ()


def _subset_names(call: Call, position: int | None) -> tuple[Name, ...] | None:
    subset = call.get(position, "subset")
    return (tuple(map(constant, items_of(subset).values)) or None) if subset else None


@table_method("dropna")
def dropna(call: Call, table: Table) -> Table:
    if call.is_along_columns(0):
        return columns.doubtful(table)
    names = _subset_names(call, None)
    is_plain = not {"how", "thresh"} & call.keywords.keys() and None not in (names or ())
    kept = table._replace(rows=Subset(table.rows, most=True))
    return kept.then(DropMissing(names)) if is_plain else some_rows(kept, kept.rows)


@table_method("drop_duplicates")
def drop_duplicates(call: Call, table: Table) -> Table:
    names = _subset_names(call, 0)
    kept = without_copies(table, names)
    if call.constant(1, "keep") is False:
        return some_rows(kept, Subset(table.rows))
    is_first = call.constant(1, "keep") in (None, "first")
    return kept if is_first and None not in (names or ()) else some_rows(kept, kept.rows)


@table_method("compress")
def compress(call: Call, table: Table) -> Table:
    return thinned(table)


@table_method("explode")
def explode(call: Call, table: Table) -> Table:
    name = call.constant(0, "column", None)
    cells = table.holding(table.get(name)) if isinstance(name, str) else table
    return thinned(table).with_row_marks(steps_of_cells(cells))


@table_method("head tail limit")
def head(call: Call, table: Table) -> Table:
    count = call.get(0, "n") or Const(5)
    if call.name == "tail":
        start = Const(-count.value) if isinstance(count, Const) and integer(count) else Unknown()
        return take(table, Slice(start, NONE, NONE), call.site)
    return take(table, Slice(NONE, count, NONE), call.site)


@table_method("take index_select")
def take_rows(call: Call, table: Table) -> Table:
    if call.is_along_columns(1):
        return columns.select_at(table, call.first())
    return take(table, call.first(), call.site)


@table_method("sample resample")
def sample(call: Call, table: Table) -> Table | Value:
    if call.name == "resample" and not call.is_function:
        return Groups(call.site, table)
    if call.is_along_columns():
        return columns.doubtful(table)
    seed = call.get(None, "random_state", "seed")
    option = "with_replacement" if "with_replacement" in call.keywords else "replace"
    replaces = call.flag(None, option, call.name == "resample")
    if call.constant(None, "fraction") == 1 and not replaces:
        # polars returns all the rows in their old order, unless it is told to shuffle.
        shuffles = call.flag(None, "shuffle", False)
        if shuffles is None:
            return table._replace(order=None).then(Reorder())
        return shuffled(table, call, seed) if shuffles else table
    if call.constant(None, "frac") == 1 and not replaces:
        return shuffled(table, call, seed)
    share = call.constant(None, "frac")
    is_plain = not (
        replaces or table.rows.one_class or call.state.grouping or "weights" in call.keywords
    )
    if is_plain and isinstance(share, float) and 0.5 <= share < 1:
        # A sample of half the rows or more is usually a training split.
        part = random_part(call.state, call.site, table, share, seed)
        return part_of(table, part.split, False, 0)
    drawn = shuffled(some_rows(table), call, seed)
    if "shuffle" in call.keywords and not call.flag(None, "shuffle", False):
        drawn = drawn._replace(order=None)
    drawn = drawn.with_row_marks(
        resampling(call, table, call.get(0, "n", "n_samples"), bool(replaces))
    )
    if replaces:
        return drawn.with_row_marks((Step(StepKind.COPY, call.name, call.site, table.rows),))
    return drawn


def _shared_seed(call: Call) -> Value:
    """A seed that gives all the arrays of one call the same permutation."""
    seed = call.get(None, "random_state")
    return Unknown() if seed is None or is_generator(seed) else seed


@function("sklearn", "resample")
def resample(call: Call) -> Value:
    seed = _shared_seed(call)
    drawing = call.on(NONE, "resample", [])
    drawing.keywords, drawing.is_function = {**call.keywords, "random_state": seed}, True
    results = [sample(drawing, some_table(value, call.site)) for value in call.args]
    rows = [Rows(result) if isinstance(result, Table) else result for result in results]
    return rows[0] if len(rows) == 1 else tuple_of(*rows)


@function("sklearn", "shuffle")
def shuffle_together(call: Call) -> Value:
    # Separate calls fall out of step if they draw from one generator.
    seed = _shared_seed(call) if len(call.args) > 1 else call.get(None, "random_state") or Unknown()
    rows = [Rows(shuffled(some_table(value, call.site), call, seed)) for value in call.args]
    return rows[0] if len(rows) == 1 else tuple_of(*rows)


@function("numpy", "shuffle")
@function("random", "shuffle")
def shuffle_in_place(call: Call) -> Value:
    target = call.first()
    # Code often reseeds before each shuffle to keep two arrays aligned.
    seed = Const("global") if call.state.seedings else None
    if isinstance(target, Seq):
        values = target.items.values
        if loop_steps(target):
            values = (Rows(some_table(target, call.site)._replace(is_item=True)),)
        elif not target.items.complete and list(map(constant, values)) == [0, 1]:
            # Numbers from a long range, which are the positions of some rows.
            some = Subset(Origin(call.site, synthetic=True))
            positions = vector(some, Column(object()), Form.INDEX)
            values = (Rows(positions._replace(is_item=True)),)
        items = tuple(
            Rows(shuffled(item.table, call, seed)) if isinstance(item, Rows) else item
            for item in values
        )
        call.state.heap.set(target, "runs", (UNSORTED,))
        call.state.heap.set(target, "items", Items(items, complete=False))
    elif table := as_table(target, call.site):
        store(call.on(call.first(), "shuffle"), shuffled(table, call, seed))
    return NONE


@table_method("repeat tile")
def repeat(call: Call, table: Table) -> Table | Value:
    if table.single or call.constant(1, "axis") == 0 or call.name == "tile":
        rows = Subset(table.rows, most=True)
        step = Step(StepKind.COPY, call.name, call.site, table.rows)
        if call.constant(1, "axis") in (None, 0) and not isinstance(call.first(), Seq):
            return some_rows(table, rows).with_row_marks((*resampling(call, table, Const(1)), step))
    return table._replace(view=None)


@table_method("iterrows itertuples")
def iterrows(call: Call, table: Table) -> Value:
    return each_row(call, Rows(table._replace(is_item=True, view=None)))


def each_row(call: Call, row: Value) -> Seq:
    """`iterrows` gives each row after its label."""
    item = tuple_of(Unknown(), row) if call.name == "iterrows" else row
    return Seq(Items((item,), complete=False))
