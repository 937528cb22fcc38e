"""Replays the code's operations on a file's table. What cannot be replayed becomes unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, assert_never

import numpy as np
import pandas as pd

from cvlint.data import view as recipe
from cvlint.data.reading.locating import LacksColumn
from cvlint.data.reading.replayed import ReplayedColumn, ReplayedTable
from cvlint.data.view import DataFile, Name, Operation, View

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {**recipe.COMPARISONS, "in": pd.Series.isin}


class Replay:
    """Replays the views of one file, and each step that they share only once."""

    def __init__(self, file: DataFile, table: ReplayedTable, *, is_guess: bool) -> None:
        self._file = file
        self._table = table
        # A file that was matched by its name must have every column that the code names.
        self._is_guess = is_guess
        self._results: dict[tuple[ReplayedTable, Operation], ReplayedTable] = {}

    def __call__(self, view: View) -> ReplayedTable:
        table = self._table
        for operation in view.operations:
            step = (table, operation)
            if step not in self._results:
                self._results[step] = self._apply(table, operation)
            table = self._results[step]
        return table

    def _apply(self, table: ReplayedTable, operation: Operation) -> ReplayedTable:
        match operation:
            case recipe.Select(names):
                columns = tuple(_pick(table, names))
                return replace(table, columns=columns, knows_columns=True, is_expanded=False)
            case recipe.Drop(names):
                return self._drop(table, names)
            case recipe.SelectAt() | recipe.SelectRange() | recipe.SetNames():
                return _by_position(table, operation)
            case recipe.Rename(pairs):
                new = dict(pairs)
                return _renamed(table, [new.get(it.name, it.name) for it in table.columns])
            case recipe.Assign(name, value):
                return self._assign(table, name, value)
            case recipe.Recode():
                return _each(table, lambda column: replace(column, is_recoded=True))
            case recipe.Derive():
                return _each(table, _derived)
            case recipe.Expand():
                return replace(table, is_expanded=True)
            case recipe.Fill():
                return _with_unsure_gaps(table)
            case recipe.Compare() if self._file.is_polars:
                # A null compares as null, but as false once the table has gone to pandas or NumPy.
                return _transform(_with_unsure_gaps(table), operation)
            case recipe.Map() | recipe.Compare():
                return _transform(table, operation)
            case recipe.Filter(mask):
                return self._filter(table, mask)
            case recipe.DropMissing(subset):
                return _drop_missing(table, subset)
            case recipe.DropCopies(subset):
                return _drop_copies(table, subset)
            case recipe.TakeRows(start, stop):
                rows = table.rows if table.in_file_order else None
                return replace(table, rows=None if rows is None else rows[start:stop])
            case recipe.Reorder():
                return replace(table, in_file_order=False)
            case recipe.UnknownRows():
                return replace(table, rows=None)
            case recipe.UnknownColumns():
                return replace(table, knows_columns=False)
        assert_never(operation)

    def _drop(self, table: ReplayedTable, names: Sequence[Name]) -> ReplayedTable:
        dropped = set(names)
        absent = dropped - {column.name for column in table.columns}
        kept = [column for column in table.columns if column.name not in dropped]
        if table.is_expanded:
            # Dropping a dummy merges categories, so the column's values become unknown.
            for position, column in enumerate(kept):
                if dummies := {name for name in absent if str(name).startswith(f"{column.name}_")}:
                    kept[position] = _derived(column)
                    absent -= dummies
        elif absent and self._is_guess and table.knows_columns:
            raise LacksColumn(next(name for name in names if name in absent))
        # A name that is not there means that the code changed the columns in a way we missed.
        return replace(table, columns=tuple(kept), knows_columns=table.knows_columns and not absent)

    def _assign(self, table: ReplayedTable, name: Name, value: View | None) -> ReplayedTable:
        source = self._aligned(table, value)
        column = source.only_column if source else None
        column = _unknown(name) if column is None else replace(column, name=name)
        if any(old.name == name for old in table.columns):
            return _each(table, lambda old: column if old.name == name else old)
        return replace(table, columns=(*table.columns, column))

    def _filter(self, table: ReplayedTable, mask: View) -> ReplayedTable:
        source = self._aligned(table, mask)
        values = replace(source, rows=table.rows).complete_values() if source else None
        if table.rows is None or values is None or values.infer_objects().dtype != bool:
            return replace(table, rows=None)
        return replace(table, rows=table.rows[values.to_numpy(dtype=bool)])

    def _aligned(self, table: ReplayedTable, view: View | None) -> ReplayedTable | None:
        """Another view of this file, if it has a value for each of the table's rows."""
        if view is None or view.file != self._file:
            return None
        other = self(view)
        if other.in_file_order != table.in_file_order:
            return None
        if table.rows is None or other.rows is table.rows:
            return other
        return other if other.rows is not None and np.isin(table.rows, other.rows).all() else None


def _unknown(name: Name) -> ReplayedColumn:
    return ReplayedColumn(name, None, (object(),))


def _derived(column: ReplayedColumn) -> ReplayedColumn:
    return ReplayedColumn(column.name, None, (*column.lineage, object()), column.deciding_values)


def _each(
    table: ReplayedTable, change: Callable[[ReplayedColumn], ReplayedColumn]
) -> ReplayedTable:
    return replace(table, columns=tuple(map(change, table.columns)))


def _with_unsure_gaps(table: ReplayedTable) -> ReplayedTable:
    return _each(table, lambda column: replace(column, has_unsure_gaps=True))


def _renamed(table: ReplayedTable, names: Sequence[Name]) -> ReplayedTable:
    """Renames `file_columns` too, so that a column keeps its new name after it is dropped."""
    pairs = list(zip(table.columns, names, strict=True))
    new = {(old.lineage[0], old.name): name for old, name in pairs if isinstance(name, str)}
    return replace(
        table,
        columns=tuple(replace(old, name=name) for old, name in pairs),
        file_columns=tuple(
            replace(old, name=new.get((old.lineage[0], old.name), old.name))
            for old in table.file_columns
        ),
    )


def _pick(table: ReplayedTable, names: Iterable[Name]) -> Iterable[ReplayedColumn]:
    by_name: dict[Name, list[ReplayedColumn]] = {}
    for column in table.columns:
        by_name.setdefault(column.name, []).append(column)
    for name in names:
        if name in by_name:
            yield from by_name[name]
        elif table.is_expanded or not table.knows_columns:
            yield _unknown(name)
        else:
            raise LacksColumn(name)


def _by_position(
    table: ReplayedTable, operation: recipe.SelectAt | recipe.SelectRange | recipe.SetNames
) -> ReplayedTable:
    if table.is_expanded or not table.knows_columns:
        return replace(table, columns=(), knows_columns=False)
    columns = table.columns
    match operation:
        case recipe.SelectRange(start, stop):
            return replace(table, columns=columns[start:stop])
        case recipe.SelectAt(positions) if all(
            -len(columns) <= p < len(columns) for p in positions
        ):
            return replace(table, columns=tuple(columns[position] for position in positions))
        case recipe.SetNames(names) if len(names) == len(columns):
            return _renamed(table, names)
    raise LacksColumn


def _transform(table: ReplayedTable, operation: recipe.Map | recipe.Compare) -> ReplayedTable:
    table = _each(table, lambda column: _transformed(column, operation))
    if isinstance(operation, recipe.Compare) and len(table.columns) == 1:
        # `quality > 6` is not `quality`, and a message must not call it so.
        return _each(table, lambda column: replace(column, name=""))
    return table


def _transformed(column: ReplayedColumn, operation: recipe.Map | recipe.Compare) -> ReplayedColumn:
    old = column.values
    if old is None or column.is_recoded:
        return _derived(column)
    try:
        if isinstance(operation, recipe.Compare):
            new = _COMPARISONS[operation.operator](old, operation.operand)
        else:
            pairs = {np.nan if key is None else key: value for key, value in operation.pairs}
            if operation.keeps_others and not old.isin(list(pairs)).any():
                return column
            new = old.replace(pairs).infer_objects() if operation.keeps_others else old.map(pairs)
    except (TypeError, ValueError):
        return _derived(column)
    has_unsure_gaps = column.has_unsure_gaps and old.hasnans
    if has_unsure_gaps:
        new = new.astype(object).where(old.notna())
    merges = new.nunique(dropna=False) < old.nunique(dropna=False)
    lineage = (*column.lineage, operation) if merges else column.lineage
    return replace(column, values=new, lineage=lineage, has_unsure_gaps=has_unsure_gaps)


def _deciding(
    table: ReplayedTable, subset: Sequence[Name] | None
) -> Sequence[ReplayedColumn] | None:
    """The columns that a row filter looks at, if they and the rows are known."""
    if table.rows is None or (subset is None and not table.knows_columns):
        return None
    return table.columns if subset is None else tuple(_pick(table, subset))


def _drop_missing(table: ReplayedTable, subset: Sequence[Name] | None) -> ReplayedTable:
    columns = _deciding(table, subset)
    if columns is None or table.rows is None:
        return replace(table, rows=None)
    gaps = np.zeros(len(table.rows), dtype=bool)
    doubtful = gaps.copy()
    for column in columns:
        if column.values is None:
            return replace(table, rows=None)
        # Filling and encoding may or may not have closed a gap.
        is_sure = not (column.has_unsure_gaps or column.is_recoded or table.is_expanded)
        marks = gaps if is_sure else doubtful
        marks |= table.on_rows(column.values).isna().to_numpy()
    return replace(table, rows=None if (doubtful & ~gaps).any() else table.rows[~gaps])


def _drop_copies(table: ReplayedTable, subset: Sequence[Name] | None) -> ReplayedTable:
    columns = _deciding(table, subset)
    if not columns or table.rows is None:
        return replace(table, rows=None)
    known = {}
    for position, column in enumerate(columns):
        values = column.values
        if values is None or (column.has_unsure_gaps and table.on_rows(values).hasnans):
            return replace(table, rows=None)
        known[position] = table.on_rows(values)
    copies = pd.DataFrame(known).duplicated().to_numpy()
    # Which of the rows that agree on a subset comes first depends on their order.
    if subset is not None and not table.in_file_order and copies.any():
        return replace(table, rows=None)
    return replace(table, rows=table.rows[~copies])
