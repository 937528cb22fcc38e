"""Finds the columns in which pandas reads a gap where polars holds a value: NaN or empty text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

import pandas as pd

from cvlint.data.reading.options import Options

_NAN_TEXTS = ("NaN", "+NaN", "-NaN", "nan")


def with_nan(table: Any) -> Iterator[str]:
    """The columns of an Arrow table that hold NaN, as distinct from null."""
    types, compute = import_module("pyarrow.types"), import_module("pyarrow.compute")
    for name, column in zip(table.column_names, table.columns, strict=True):
        if types.is_floating(column.type) and compute.any(compute.is_nan(column)).as_py():
            yield name


def parse_nan(frame: pd.DataFrame) -> list[str]:
    """Converts the columns that are text only because they spell NaN, and returns their names."""
    converted = []
    for name in _text_columns(frame):
        if (is_nan := frame[name].isin(_NAN_TEXTS)).any():
            with suppress(ValueError):
                frame[name] = pd.to_numeric(frame[name].mask(is_nan))
                converted.append(name)
    return converted


def with_empty_text(frame: pd.DataFrame, stream: IO[bytes], options: Options) -> list[str]:
    """The columns of a CSV file whose gaps may be `""`, which is not null to polars."""
    names = [name for name in _text_columns(frame) if frame[name].hasnans]
    separator = re.escape((options.get("sep") or ",").encode())
    empty = re.compile(rb'(?:^|%s)""(?:%s|\r?$)' % (separator, separator))
    stream.seek(0)
    return names if names and any(b'""' in line and empty.search(line) for line in stream) else []


def _text_columns(frame: pd.DataFrame) -> list[str]:
    kinds = zip(frame.columns, frame.dtypes, strict=True)
    return [name for name, dtype in kinds if pd.api.types.is_string_dtype(dtype)]
