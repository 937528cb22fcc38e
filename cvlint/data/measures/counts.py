"""Rows, columns, classes and distinct values of a table."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from cvlint.data.column_names import naming_of
from cvlint.data.facts import ClassCounts, Distinct, Gaps, RowCount, SharedColumn
from cvlint.data.privacy import CLASS_CODES, class_counts_of
from cvlint.data.reading.replayed import ReplayedTable, has_fractions
from cvlint.data.view import Name


def row_count(table: ReplayedTable) -> RowCount | None:
    return None if table.rows is None else RowCount(len(table.rows))


def columns(table: ReplayedTable) -> tuple[Name, ...] | None:
    if table.is_expanded or not table.knows_columns or any(c.is_respelled for c in table.columns):
        return None
    return tuple(column.name for column in table.columns)


def header(table: ReplayedTable) -> tuple[Name, ...]:
    return tuple(column.name for column in table.file_columns)


def class_counts(labels: ReplayedTable) -> ClassCounts | None:
    values = _countable_values(labels)
    if values is None:
        return None
    column = labels.columns[0]
    counted = values.value_counts(sort=False)
    if len(counted) > len(CLASS_CODES):
        counts = tuple(counted.sort_values(ascending=False).tolist())
        name = column.name if isinstance(column.name, str) else None
        return ClassCounts(counts, None, name, has_fractions(values))
    pairs = list(zip(counted.index.tolist(), counted.tolist(), strict=True))
    found = class_counts_of(pairs, column.name)
    # Renaming an id column does not make its values public.
    return replace(found, labels=None) if naming_of(str(column.name_in_file)) else found


def distinct(table: ReplayedTable) -> Distinct | None:
    values = _countable_values(table)
    return None if values is None else Distinct(values.nunique())


def gaps(table: ReplayedTable) -> Gaps | None:
    values = [column.values for column in table.columns if column.values is not None]
    if not values or len(values) < len(table.columns) or not table.knows_columns:
        return None
    # Over the whole file, so that it holds for whichever rows the code keeps.
    return Gaps(sum(int(each.isna().sum()) for each in values))


def label_gaps(labels: ReplayedTable) -> Gaps | None:
    """Missing labels, counted only in the rows that the code keeps."""
    column = labels.only_column
    if labels.rows is None or column is None or column.values is None:
        return None
    return Gaps(int(labels.on_rows(column.values).isna().sum()))


def target_among_features(features: ReplayedTable, labels: ReplayedTable) -> SharedColumn | None:
    target = labels.only_column
    if target is None or not features.knows_columns:
        return None
    sources = [it for it in features.columns if it.lineage == target.lineage[: len(it.lineage)]]
    if not sources:
        return None
    nearest = max(sources, key=lambda column: len(column.lineage))
    is_computed = nearest.lineage != target.lineage
    name = target.key if nearest.is_respelled and not is_computed else nearest.key
    return SharedColumn(None if name is None else str(name), name, is_computed)


def _countable_values(table: ReplayedTable) -> pd.Series[Any] | None:
    values = table.complete_values()
    if values is None or values.empty:
        return None
    # The recoding may have been a cast to integers, which merges fractions.
    return None if table.columns[0].is_recoded and has_fractions(values) else values
