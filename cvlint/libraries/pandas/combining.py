"""Building frames, and putting rows or columns together."""

from __future__ import annotations

from cvlint.data.column_names import looks_like_entity
from cvlint.domain.overlap import opposite_parts
from cvlint.domain.rowsets import ClassRows, Origin, Range, Subset
from cvlint.domain.table import Column, EntityColumn, Form, Table, unknown_table
from cvlint.domain.taint import (
    Marks,
    Prediction,
    Statistic,
    Step,
    StepKind,
    having,
    only,
    without_steps,
)
from cvlint.domain.values import (
    Const,
    Dict,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    items_of,
    known_tables,
    marks_of,
    resolved,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.globs import with_all_files
from cvlint.libraries.pandas.joined_views import merged_view, note_literal, with_stacked_view
from cvlint.libraries.pandas.row_methods import SAME_SHARE, resampling
from cvlint.libraries.scores.results import ScoreSeries, as_records
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.calculated import labelled_by
from cvlint.libraries.tables.collecting import (
    accumulate,
    repeated_item,
    steps_of_cells,
    with_loop_steps,
)
from cvlint.libraries.tables.conversion import as_table, holds_scores, some_table
from cvlint.libraries.tables.indexing import uncounted
from cvlint.libraries.tables.methods import table_method
from cvlint.libraries.tables.stacking import are_test_folds, gather, side_by_side, stack
from cvlint.libraries.tables.statistics import learned_steps, rankings_in
from cvlint.libraries.tables.walks import loop_steps, repeats_its_item
from cvlint.source.site import Site


def holds_results(value: Value) -> bool:
    """Whether a value holds scores or column rankings, as opposed to data rows."""
    if isinstance(value, Rows):
        return holds_scores(value)
    return bool(rankings_in(value)) or holds_scores(value)


def with_entity(table: Table, site: Site) -> Table:
    """Records an id column with repeated values as the table's entity."""
    for name, column in table.columns.items():
        repeats = column.distinct and table.rows.size and 2 * column.distinct <= table.rows.size
        if repeats and column.distinct and isinstance(name, str) and looks_like_entity(name):
            in_blocks = bool(
                table.order
                and table.order.column
                and table.order.column.identity == column.identity
            )
            return table._replace(entity=EntityColumn(name, site, column.distinct, in_blocks))
    return table


@function("pandas", "DataFrame from_dict from_records")
@function("polars", "DataFrame from_pandas")
def data_frame(call: Call) -> Value:
    data, names = call.get(0, "data"), call.get(2, "columns")
    if data is not None and holds_results(data):
        return as_records(data, names) if holds_scores(data) else Unknown(marks_of(data))
    table = as_table(data, call.site)
    given = known_tables(data) if isinstance(data, Dict) else []
    if any(opposite_parts(given[0].rows, other.rows) for other in given[1:]):
        # A sheet of both sides of a split is there to be trained and tested on.
        for side in reversed(given):
            call.state.note_use(call.site, side)
    if table is None:
        return Rows(Table(Origin(call.site, synthetic=True), {}, form=Form.FRAME))
    if table.form is not Form.FRAME or "index" in call.keywords:
        table = labelled_by(table, call.get(1, "index"))
    if names is not None:
        is_frame = table.form is Form.FRAME and not table.single
        table = columns.select(table, names) if is_frame else columns.rename_all(table, names)
    if type(data) is Dict and names is None:
        note_literal(call.state, table, data)
    return Rows(with_entity(table._replace(form=Form.FRAME, single=False), call.site))


@function("pandas", "Series Categorical")
@function("polars", "Series")
def series(call: Call) -> Value:
    data = call.get(0, "data", "values")
    if (
        data is None
        or holds_results(data)
        or isinstance(data, Dict)
        or (not isinstance(data, Rows) and having(marks_of(data), Statistic))
    ):
        return ScoreSeries(call.marks)
    table = some_table(data, call.site)
    name = constant(call.get(None, "name"))
    table = table.holding(table.column, name) if isinstance(name, str) else table
    return Rows(table._replace(form=Form.FRAME))


@function("pandas", "concat")
@function("polars", "concat")
@function("numpy", "concatenate vstack hstack column_stack row_stack dstack stack append r_ c_")
@function("torch", "cat concat stack vstack hstack")
@function("scipy", "vstack hstack")
def concatenate(call: Call) -> Value:
    name = call.short_name
    parts = Seq(Items.of(call.args[:2])) if name == "append" else call.first()
    if holds_results(parts):
        return as_records(parts, None) if holds_scores(parts) else Unknown(marks_of(parts))
    if not isinstance(parts, Seq):
        whole = some_table(parts, call.site)
        return Rows(whole if name == "stack" else whole.with_row_marks(steps_of_cells(whole)))
    given = [resolved(item) for item in parts.items.values]
    tables = [table for item in given if (table := as_table(item, call.site))]
    # Skip empty frames and arrays, which only start an accumulator.
    tables = [table for table in tables if table.every_column and table.rows.size != 0]
    if not tables:
        return Unknown(call.marks)
    axis = call.constant(2 if name == "append" else 1, "axis", call.constant(None, "dim", 0))
    is_wide = name in ("column_stack", "dstack", "c_") or axis not in (0, None, "index")
    if is_wide or (name == "hstack" and not all(table.single for table in tables)):
        return Rows(side_by_side(tables))
    if name == "stack" or not parts.items.complete:
        collected = some_table(parts, call.site)
        if name == "stack":
            return Rows(collected)
        joined = uncounted(collected)
        if not parts.runs and (again := _repeated_class(given)):
            joined = joined.with_row_marks(_copying(call, again))
    else:
        joined = with_stacked_view(call, tables, _stack_rows(tables, call))
    joined = with_all_files(call, parts, tables, joined)
    # These also take one label for each source, which makes no groups.
    takes_scalars = name in ("append", "hstack", "vstack", "r_")
    are_blocks = not takes_scalars or any(map(repeated_item, given))
    of_blocks = without_steps(parts.block_marks, *(() if are_blocks else (StepKind.GROUP,)))
    result = Rows(with_loop_steps(joined, (*loop_steps(parts), *of_blocks)))
    accumulate(call.state, call.site, result, given, takes_scalars)
    return result


def _thinned_class(tables: list[Table]) -> ClassRows | None:
    """The undersampled class: a subset of its rows is stacked on all rows of another class."""
    whole = {table.rows.column for table in tables if isinstance(table.rows, ClassRows)}
    for table in tables:
        rows, of_class = table.rows, table.rows.one_class
        is_drawn = table.order and table.order.permutation and rows.parent is of_class
        is_picked = isinstance(rows, Range) or (
            type(rows) is Subset and (is_drawn or rows.key is not rows) and not rows.test
        )
        if (
            is_picked
            and of_class
            and of_class.column in whole
            and not table.steps(StepKind.RESAMPLE)
        ):
            return of_class
    return None


def _stack_rows(tables: list[Table], call: Call) -> Table:
    stacked = stack(tables, call.site)
    if having(stacked.marks, Prediction):
        if are_test_folds(tables):
            return gather(tables, call.site)
        # Several predictions of the same rows are still those rows.
        is_repeat = len({table.rows.key for table in tables}) == 1
        return stacked._replace(rows=tables[0].rows) if is_repeat else stacked
    draws = [table.steps(StepKind.RESAMPLE) for table in tables]
    if (
        all(draws)
        and len({steps[-1].name for steps in draws}) == 1
        and draws[0][-1].name.startswith(SAME_SHARE)
    ):
        # The same share of every class keeps the balance.
        return stacked._replace(
            row_marks=tuple(m for m in stacked.row_marks if all(m is not s[-1] for s in draws))
        )
    if thinned := _thinned_class(tables):
        step = Step(StepKind.RESAMPLE, call.short_name, call.site, thinned, minor=True)
        return stacked.with_row_marks((step,))
    if any(loop.walk.moving_cuts for loop, _ in call.state.iterations):
        # Slices along another axis have the same rows, yet are no copies.
        return stacked
    if any(map(repeats_its_item, call.state.iterations)):
        # What is taken from the item only seems to repeat. The first pass shows any real copies.
        return stacked
    for table in tables:
        others = [other for other in tables if other is not table]
        # Code that makes up data builds it from blocks of other made-up data.
        whole = table.rows.parent if isinstance(table.rows, Range) else table.rows
        if whole.is_synthetic or table.rows.size == 0:
            continue
        is_repeat = sum(other.rows.key == table.rows.key for other in tables) > 1
        within = is_repeat or any(
            table.rows.is_within(other.rows) and table.rows is not other.rows for other in others
        )
        if not within or table.steps(StepKind.RESAMPLE):
            continue
        if not (isinstance(table.rows, Subset) and table.rows.opaque):
            return stacked.with_row_marks(_copying(call, table))
    return stacked


def _copying(call: Call, table: Table) -> Marks:
    step = Step(StepKind.COPY, call.short_name, call.site, table.rows)
    return (*resampling(call, table, Const(1)), step)


def _repeated_class(parts: list[Value]) -> Table | None:
    """The rows of one class that a long list, such as `[rare] * 50`, holds again and again."""
    tables = (part.table for part in parts if isinstance(part, Rows) and parts.count(part) > 1)
    return next((table for table in tables if table.rows.one_class), None)


@table_method("append vstack")
def append(call: Call, table: Table) -> Table | Value:
    other = call.first()
    if holds_results(other):
        return ScoreSeries(call.marks)
    added = items_of(other).values
    return concatenate(call.on(call.receiver, "concat", [Seq(Items.of([Rows(table), *added]))]))


@table_method("merge join merge_asof")
def merge(call: Call, table: Table) -> Table:
    other = some_table(call.get(0, "right", "other"), call.site)
    if other.rows.key == table.rows.key:
        beside = side_by_side([table, other])
        # Keys that repeat multiply the rows.
        is_by_key = {"on", "left_on"} & call.keywords.keys() and other.view
        return beside._replace(view=merged_view(call, table, other)) if is_by_key else beside
    added = other.each(
        lambda column: column._replace(
            marks=learned_steps(Rows(other.holding(column)), StepKind.LEARN, minor=True)
            + only(column.marks, Step)
        )
    )
    rest = (table.rest or Column(object(), certain=False)).marked(
        added.rest.marks if added.rest else ()
    )
    named = {**added.columns, **table.columns}
    rows = Subset(table.rows, most=True)
    return uncounted(table)._replace(
        rows=rows, columns=named, rest=rest, view=merged_view(call, table, other), single=False
    )


@table_method("pivot melt stack unstack transpose")
def reshape(call: Call, table: Table) -> Table:
    if call.name == "transpose" and len(call.values) > 0:
        return table._replace(view=None)
    return unknown_table(Origin(call.site, made_from=table.rows), form=table.form)._replace(
        order=None
    )
