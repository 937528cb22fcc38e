"""Whether a column changes along the rows, so that contiguous folds differ from each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cvlint.data.column_names import is_id_name, is_time_name
from cvlint.data.facts import Drift
from cvlint.data.reading.replayed import (
    Integers,
    ReplayedColumn,
    ReplayedTable,
    codes_of,
    count_distinct,
    has_fractions,
    is_in_blocks,
)
from cvlint.patterns import Pattern

BLOCKS = 10
# Kruskal-Wallis H over the blocks, and the share of rank variance that they explain.
MIN_H = 40
MIN_EFFECT = 0.10
CLEAR_TARGET_EFFECT = 0.20
CLEAR_FEATURE_EFFECT = 0.50
# A sorted column counts if at most one in this many orders of its values is sorted.
MIN_SORTED_ODDS = 1e6
# A text column with more distinct values than this is an identifier, and is skipped.
MAX_CATEGORIES = 50
# More rows barely change the effect size, and more columns add false positives.
MAX_ROWS = 20_000
MAX_FEATURES = 200

_DATE = Pattern(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}|\d{4}-\d\d$|\d\d?:\d\d")


class _Measured(NamedTuple):
    effect: float
    drift: Drift


def drift(
    features: ReplayedTable | None, labels: ReplayedTable | None, within_classes: bool
) -> Drift | None:
    tables = [table for table in (features, labels) if table is not None]
    if not all(table.in_file_order for table in tables):
        return None
    measured: list[_Measured | None] = []
    classes = None
    if within_classes:
        values = labels.complete_values() if labels else None
        if values is None or not (labels and features and features.has_rows_of(labels)):
            return None
        classes = codes_of(values)
    elif labels and labels.rows is not None and (target := labels.only_column):
        measured.append(_measure(labels, target, None, of_target=True))
    if features and features.rows is not None and features.knows_columns:
        measured += [_measure(features, it, classes, of_target=False) for it in _compared(features)]
    found = [item for item in measured if item]
    if not found:
        return None
    return max(found, key=lambda it: (not it.drift.weak, it.drift.of_target, it.effect)).drift


def _compared(features: ReplayedTable) -> Iterator[ReplayedColumn]:
    stride = math.ceil(len(features.columns) / MAX_FEATURES) or 1
    for column in features.columns[::stride]:
        if not (is_id_name(str(column.name)) or is_time_name(str(column.name))):
            yield column


def _measure(
    table: ReplayedTable, column: ReplayedColumn, classes: Integers | None, *, of_target: bool
) -> _Measured | None:
    if column.values is None:
        return None
    all_values = table.on_rows(column.values).infer_objects()
    all_groups = np.zeros(len(all_values), dtype=np.intp) if classes is None else classes
    if (gaps := all_values.isna().to_numpy()).any():
        all_values, all_groups = all_values[~gaps], all_groups[~gaps]
    sample = _sample(len(all_values))
    values, groups = all_values.iloc[sample], all_groups[sample]
    if values.nunique() < 2 or (not of_target and _is_id_or_date(values)):
        return None
    is_numeric = pd.api.types.is_numeric_dtype(values)
    as_classes = of_target or not is_numeric
    is_sorted = _is_sorted(values, groups, as_classes)
    if is_sorted and len(values) < len(all_values):
        is_sorted = _is_sorted(all_values, all_groups, as_classes)
    numbers = values.to_numpy(float) if is_numeric else pd.factorize(values.astype(str), True)[0]
    effect = 1.0 if is_sorted else _effect(numbers, groups)
    if effect < MIN_EFFECT:
        return None
    weak = effect < (CLEAR_TARGET_EFFECT if of_target else CLEAR_FEATURE_EFFECT)
    name = column.name if isinstance(column.name, str) else None
    return _Measured(effect, Drift(name, of_target, is_sorted, weak))


def _sample(rows: int) -> Integers:
    """Evenly spread rows. The golden ratio keeps them out of step with any cycle in the file."""
    if rows <= MAX_ROWS:
        return np.arange(rows)
    steps = np.arange(MAX_ROWS)
    return ((steps + steps * 0.6180339887 % 1) * (rows / MAX_ROWS)).astype(np.intp)


def _is_id_or_date(values: pd.Series[Any]) -> bool:
    if not pd.api.types.is_numeric_dtype(values):
        first = str(values.iloc[0])
        return values.nunique() > min(MAX_CATEGORIES, len(values) / 2) or bool(_DATE.match(first))
    # Whole numbers that never repeat, and either count up or are too many to be measurements.
    is_long = len(values) > 2 * MAX_CATEGORIES
    return (is_long or values.is_monotonic_increasing) and (
        not has_fractions(values) and values.is_unique
    )


def _is_sorted(values: pd.Series[Any], groups: Integers, as_classes: bool) -> bool:
    """Whether each group's values rise, fall or come class by class, and not by chance."""
    odds = 0.0
    for _, part in values.groupby(groups):
        is_monotonic = pd.api.types.is_numeric_dtype(part) and (
            part.is_monotonic_increasing or part.is_monotonic_decreasing
        )
        if not (is_monotonic or as_classes):
            return False
        codes = codes_of(part)
        if not is_in_blocks(codes):
            return False
        sizes, times = np.unique(np.bincount(codes), return_counts=True)
        orders = math.lgamma(len(part) + 1) - sum(
            time * math.lgamma(size + 1) for size, time in zip(sizes, times, strict=True)
        )
        sorted_orders = math.log(2) if is_monotonic else math.lgamma(count_distinct(codes) + 1)
        odds += max(orders - sorted_orders, 0)
    return bool(odds >= math.log(MIN_SORTED_ODDS))


def _effect(numbers: NDArray[Any], groups: Integers) -> float:
    """The Kruskal-Wallis effect size, with ranks and blocks taken within each group."""
    rows = len(numbers)
    grouped = pd.Series(numbers).groupby(groups)
    sizes = np.bincount(groups)[groups]
    ranks = (grouped.rank().to_numpy() - (sizes + 1) / 2) / sizes
    blocks = grouped.cumcount().to_numpy() * BLOCKS // sizes
    total = float((ranks**2).sum())
    if rows <= BLOCKS or not total:
        return 0.0
    between = (np.bincount(blocks, ranks) ** 2 / np.bincount(blocks).clip(1)).sum()
    h = (rows - 1) * float(between) / total
    return (h - BLOCKS + 1) / (rows - BLOCKS) if h >= MIN_H else 0.0
