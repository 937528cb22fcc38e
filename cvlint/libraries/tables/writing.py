"""Assignment into rows: `X[...] = value`, with or without `.loc` or `.iloc`."""

from __future__ import annotations

from cvlint.domain.row_tests import MISSING_VALUE, RowTest
from cvlint.domain.table import Table
from cvlint.domain.taint import Marks, Prediction, Statistic, Step, StepKind, having, without
from cvlint.domain.values import Rows, Seq, Slice, Value, contents, resolved
from cvlint.libraries.tables.calculated import after_write
from cvlint.libraries.tables.columns import amend, assign, keeps_values
from cvlint.libraries.tables.indexing import names_columns
from cvlint.libraries.tables.statistics import learned_steps
from cvlint.source.site import Site


def write(table: Table, accessor: str, key: Value, value: Value, site: Site) -> Table:
    key, value = resolved(key), resolved(value)
    is_pair = isinstance(key, Seq) and key.is_tuple and len(key.items.values) == 2
    mask, name = key.items.values if isinstance(key, Seq) and is_pair else (key, None)
    return after_write(table, mask, name, value, _written(table, accessor, key, value, site))


def _written(table: Table, accessor: str, key: Value, value: Value, site: Site) -> Table:
    column_key: Value | None = None
    if isinstance(key, Seq) and key.is_tuple and len(key.items.values) > 1:
        row_key, column_key = key.items.values[:2]
        if accessor == "loc" and isinstance(row_key, Slice) and row_key.start is row_key.stop:
            return assign(table, column_key, value, site)
    elif not accessor and names_columns(table, key):
        return assign(table, key, value, site)
    if isinstance(value, Rows) and (fills := _predicted_fills(key, value.table)):
        return amend(table, column_key, fills, None)
    if isinstance(value, Rows) and not having(value.table.marks, Statistic):
        marks = value.table.marks
        if value.table.rows.key != table.rows.key and not value.table.rows.root.is_synthetic:
            # Only some rows went through these steps, but one may have learned from them all.
            wide = [s for s in having(marks, Step) if s.seen and table.rows.is_within(s.seen)]
            marks = (*without(marks, Step), *wide, Step(StepKind.OPAQUE, "", site))
        return amend(table, column_key, marks, keeps_values(table, value.table))
    is_cap = any(test.operator in ("<", "<=") for test in _tests_in(key))
    steps = learned_steps(value, StepKind.LEARN if is_cap else StepKind.IMPUTE)
    return amend(table, column_key, steps or _typed_fills(table, key, site), None)


def _typed_fills(table: Table, key: Value, site: Site) -> Marks:
    """A constant that fills the missing values of one group reveals that group."""
    tests = _tests_in(key)
    groups = tuple(test.column for test in tests if test.operator == "==")
    if not (groups and any(test.operator == MISSING_VALUE and test.holds for test in tests)):
        return ()
    return (Step(StepKind.TYPED_FILL, "a fill", site, table.rows, groups),)


def _tests_in(key: Value) -> list[RowTest]:
    masks = (item.table for item in contents(key) if isinstance(item, Rows))
    return [test for mask in masks for test in mask.column.tests]


def _predicted_fills(key: Value, values: Table) -> Marks:
    """Predictions written into a column's missing values are an imputation step."""
    if not any(test.operator == MISSING_VALUE for test in _tests_in(key)):
        return ()
    fits = [made.fit for made in having(values.marks, Prediction) if made.fit]
    return tuple(
        Step(StepKind.IMPUTE, "filling with predictions", fit.call, fit.features.rows)
        for fit in fits
    )
