"""Whether a file lists its rows from the earliest to the latest."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from cvlint.data.column_names import is_time_name
from cvlint.data.facts import Chronology
from cvlint.data.reading.replayed import ReplayedTable

# Evenly spread rows tell as much as all of them, and dates are slow to parse.
MAX_ROWS = 2000
# The share of steps from one date to the next that go back, in a file with the newest row first.
MIN_FALLING = 0.8
# Below this rank correlation with their places, dates are out of order by more than a few strays.
MIN_CORRELATION = 0.7
_DATE = r"\d{1,4}[-/. ]\w{1,3}[-/. ]\d{2,4}|\d{4}-\d\d$"


def chronology(table: ReplayedTable, declared: str | None) -> Chronology | None:
    """None where no column says when a row was taken."""
    if not table.in_file_order:
        return None
    stride = table.file_rows // MAX_ROWS + 1
    clocks, starts = [], []
    for column in table.file_columns:
        name = str(column.name)
        if column.values is not None and (name == declared if declared else is_time_name(name)):
            # Rows that an unknown filter left are in order if all are.
            values = column.values if table.rows is None else table.on_rows(column.values)
            clocks += readings(values.iloc[::stride].dropna(), is_declared=bool(declared))
            starts += readings(values.iloc[:MAX_ROWS].dropna(), is_declared=bool(declared))
    clocks = [clock for clock in clocks if clock.nunique() > 1]
    if not clocks:
        return None
    if any(clock.is_monotonic_increasing for clock in clocks):
        return Chronology(rises=True)
    falls = any(clock.is_monotonic_decreasing for clock in clocks) or any(map(_falls, starts))
    places = (np.corrcoef(clock.rank(), np.arange(len(clock)))[0, 1] for clock in clocks)
    return Chronology(False, falls, is_mixed=bool(max(places) < MIN_CORRELATION))


def _falls(clock: pd.Series[Any]) -> bool:
    steps = np.diff(clock.rank())
    return bool((steps < 0).sum() > MIN_FALLING * np.count_nonzero(steps))


def readings(values: pd.Series[Any], is_declared: bool) -> list[pd.Series[Any]]:
    """The ways to read a column as points in time. `01/02/2024` has two."""
    if pd.api.types.is_datetime64_any_dtype(values):
        return [values]
    if pd.api.types.is_numeric_dtype(values):
        # A number that does not rise may be a month, an hour or a duration.
        return [values] if is_declared or values.is_monotonic_increasing else []
    texts = values.astype(str)
    if not texts.str.match(_DATE).all():
        return []
    parsed = (
        pd.to_datetime(texts, errors="coerce", format="mixed", dayfirst=dayfirst, utc=True)
        for dayfirst in (False, True)
    )
    return [dates for dates in parsed if not dates.hasnans]
