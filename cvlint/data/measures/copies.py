"""Counts the rows that repeat another, and tells copied rows from ones that are equal by chance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from cvlint.data.facts import Copies
from cvlint.data.reading.replayed import Integers, ReplayedTable, codes_of, count_distinct

MIN_SHARE = 0.1
# The share of distinct rows that must have a copy. This rules out one repeated placeholder.
MIN_COPIED_ROWS = 0.05
# Where rows are equal by chance, many more differ in just one column.
MAX_NEAR_COPIES = 0.1
# Up to this many values make a column discrete, and up to this many columns are few.
MAX_DISCRETE_VALUES = 20
MAX_FEW_COLUMNS = 40
# Free text has this many values or more, of about this many words or more.
MIN_TEXTS = 10
MIN_WORDS = 4
MAX_TRIED_COLUMNS = 100


def copies(features: ReplayedTable, labels: ReplayedTable | None) -> Copies | None:
    if features.rows is None or not features.knows_columns or not features.columns:
        return None
    if not all(it.is_as_read or it.deciding_values is not None for it in features.columns):
        return None
    target = labels.only_column if labels and labels.has_rows_of(features) else None

    def columns() -> Iterator[pd.Series[Any]]:
        """One at a time, since few are needed to rule copies out."""
        for column in (*features.columns, *([target] if target else [])):
            if (values := column.deciding_values) is not None:
                yield features.on_rows(values)

    size = len(features.rows)
    rows = _number_rows(columns(), size) if _may_have_copies(columns(), size) else None
    if rows is None:
        return None
    _, first, sizes = np.unique(rows, return_index=True, return_counts=True)
    if (sizes > 1).mean() < MIN_COPIED_ROWS or are_natural([it.iloc[first] for it in columns()]):
        return None
    return Copies(len(rows) - len(first), len(rows))


def spare_features(features: ReplayedTable, labels: ReplayedTable | None) -> int | None:
    """How many features may go, whichever they are, and still leave too few copies to report."""
    deciding = [column.deciding_values for column in features.columns]
    if features.rows is None or not features.knows_columns or any(it is None for it in deciding):
        return None
    columns = [features.on_rows(values) for values in deciding if values is not None]
    target = labels.only_column if labels and labels.has_rows_of(features) else None
    start = np.zeros(len(features.rows), dtype=np.intp)
    if target and target.deciding_values is not None:
        start = codes_of(features.on_rows(target.deciding_values))

    def tells_apart(distinct: int) -> bool:
        return len(start) - distinct < max(MIN_SHARE * len(start), 1)

    # Groups of columns that share none, each of which tells the rows apart by itself.
    groups, rows = 0, start
    for values in columns[:MAX_TRIED_COLUMNS]:
        codes = codes_of(values)
        rows = pd.factorize(rows * count_distinct(codes) + codes)[0]
        if tells_apart(count_distinct(rows)):
            groups, rows = groups + 1, start
    if groups == 1 and len(columns) <= MAX_TRIED_COLUMNS:
        return int(tells_apart(_fewest_without_one(list(map(codes_of, columns)), start)))
    return groups - 1 if groups else None


def _fewest_without_one(columns: Sequence[Integers], kept: Integers | None = None) -> int:
    """The fewest distinct rows that leaving out one of the columns gives."""
    # A row's hash is a sum over its columns, so that leaving one out is a subtraction.
    every = [*columns] if kept is None else [*columns, kept]
    hashes = [pd.util.hash_array(codes * len(every) + n) for n, codes in enumerate(every)]
    whole = np.sum(hashes, axis=0)
    return min(len(pd.unique(whole - one)) for one in hashes[: len(columns)])


def _may_have_copies(columns: Iterable[pd.Series[Any]], size: int) -> bool:
    """A cheap filter for large tables: equal rows have equal sums of a few float columns."""
    measured = islice(filter(pd.api.types.is_float_dtype, columns), 3)
    sums = np.zeros(size)
    for position, values in enumerate(measured):
        sums += values.to_numpy(float) * np.pi**position
    sums.sort()
    # Gaps sort last and compare as false, so they count as possible copies.
    return bool(len(sums) - 1 - (sums[1:] > sums[:-1]).sum() >= MIN_SHARE * len(sums))


def _number_rows(columns: Iterable[pd.Series[Any]], size: int) -> Integers | None:
    """Gives equal rows equal numbers, and stops as soon as too few of them can be copies."""
    rows = np.zeros(size, dtype=np.intp)
    for values in columns:
        codes = codes_of(values)
        rows = pd.factorize(rows * count_distinct(codes) + codes)[0] if rows.any() else codes
        if len(rows) - count_distinct(rows) < max(MIN_SHARE * len(rows), 1):
            return None
    return rows


def are_natural(distinct_rows: Sequence[pd.Series[Any]]) -> bool:
    if any(map(_is_free_text, distinct_rows)):
        return False
    columns = [codes for values in distinct_rows if (codes := codes_of(values)).any()]
    are_discrete = all(count_distinct(codes) <= MAX_DISCRETE_VALUES for codes in columns)
    if are_discrete and len(columns) <= MAX_FEW_COLUMNS:
        return True
    return _fewest_without_one(columns) < (1 - MAX_NEAR_COPIES) * len(columns[0])


def _is_free_text(values: pd.Series[Any]) -> bool:
    if not pd.api.types.is_string_dtype(values.dtype):
        return False
    texts = values.dropna().unique()
    if len(texts) < max(MIN_TEXTS, len(values) / 2):
        return False
    return bool(np.median([len(str(text).split()) for text in texts[:1000]]) >= MIN_WORDS)
