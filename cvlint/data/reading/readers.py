"""Reads a located file into a table, within the caps."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pandas as pd

from cvlint.data.reading import polars_gaps
from cvlint.data.reading.locating import Located, Unavailable, open_regular
from cvlint.data.reading.options import MAX_SKIPPED_ROWS, WHITESPACE, Options
from cvlint.data.reading.replayed import ReplayedTable

MAX_BYTES = 500_000_000
MAX_COLUMNS = 25_000
MAX_CELLS = 100_000_000
# Workbooks, `genfromtxt` and `skipfooter` are parsed in Python, many times slower.
SLOW_PARSER_FACTOR = 10

_COMPRESSIONS = {".bz2": "bz2", ".gz": "gzip", ".xz": "xz", ".zip": "zip"}
_FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_table(reader: str, located: Located, options: Options) -> ReplayedTable:
    options = dict(options)
    library, _, function = reader.partition(".")
    is_slow = function in ("read_excel", "genfromtxt") or options.get("skipfooter")
    limit = MAX_BYTES // SLOW_PARSER_FACTOR if is_slow else MAX_BYTES
    _check_bytes(located.size, limit)
    unsure_gaps: list[str] = []
    with open_regular(located.path) as stream:
        if function == "load":
            frame = _read_array(stream)
        elif function == "read_excel":
            frame = _read_workbook(stream, options, limit)
        elif function.endswith("parquet"):
            arrow = _read_parquet(stream, options, restore_index=library == "pandas")
            frame = arrow.to_pandas(ignore_metadata=library != "pandas")
            if library == "polars":
                unsure_gaps += polars_gaps.with_nan(arrow)
        else:
            compression = options.pop("compression", "infer")
            if compression == "infer":
                compression = _COMPRESSIONS.get(located.suffix)
            text = _decompressed(stream, compression, limit) if compression else stream
            if library == "numpy":
                frame = _read_numbers(text, function, options)
            else:
                frame = _read_text(text, None if compression else located.path, options)
            if library == "polars":
                unsure_gaps += [] if "dtype" in options else polars_gaps.parse_nan(frame)
                unsure_gaps += polars_gaps.with_empty_text(frame, text, options)
    if library == "polars":
        frame = _as_polars_reads(frame, function)
    # Categories refuse new values and comparisons, which the recipe may hold.
    categories = frame.select_dtypes("category").columns
    if len(categories):
        frame = frame.astype(dict.fromkeys(categories, object))
    return ReplayedTable.of(frame, set(unsure_gaps), set(categories))


def _check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise Unavailable(f"it holds more than {limit // 1_000_000} MB")


def _check_shape(rows: int, columns: int, max_cells: int) -> None:
    if columns > MAX_COLUMNS:
        raise Unavailable(f"it has more than {MAX_COLUMNS:,} columns")
    if rows * columns > max_cells:
        raise Unavailable(f"it has more than {max_cells:,} cells")


def _start_of(stream: IO[bytes], size: int) -> bytes:
    start = stream.read(size)
    stream.seek(0)
    return start


def _decompressed(stream: IO[bytes], compression: str, limit: int) -> IO[bytes]:
    if compression == "zip":
        archive = zipfile.ZipFile(stream)
        if len(members := archive.namelist()) != 1:
            raise Unavailable("the archive does not hold exactly one file")
        data = archive.open(members[0]).read(limit + 1)
    else:
        openers: dict[str, Callable[[IO[bytes]], io.BufferedIOBase]]
        openers = {"bz2": bz2.open, "gzip": gzip.open, "xz": lzma.open}
        data = openers[compression](stream).read(limit + 1)
    _check_bytes(len(data), limit)
    if data[257:262] == b"ustar":
        raise Unavailable("it is a tar archive")
    return io.BytesIO(data)


def _check_width(stream: IO[bytes], separator: str | None) -> None:
    """Refuses a very wide file before a parser takes minutes over its header."""
    text = io.TextIOWrapper(stream, encoding="latin-1")
    separator = None if separator == WHITESPACE else separator
    for line in islice(filter(str.strip, text), 2 * MAX_SKIPPED_ROWS + 1):
        if len(line) > MAX_COLUMNS:
            _check_shape(1, len(line.split(separator, MAX_COLUMNS)), MAX_CELLS)
    text.detach().seek(0)


def _read_text(stream: IO[bytes], plain_file: Path | None, options: Options) -> pd.DataFrame:
    def read(**changes: int) -> pd.DataFrame:
        stream.seek(0)
        # pandas is much faster when it opens the file itself.
        read_csv = cast(Callable[..., pd.DataFrame], pd.read_csv)
        return read_csv(plain_file or stream, compression=None, **options | changes)

    _check_width(stream, options.get("sep", ","))
    # Short lines are padded to the header's width, so a small file can hold many cells.
    columns = max(read(nrows=1, skipfooter=0).shape[1], 1)
    too_many_rows = MAX_CELLS // columns + 1
    if options.get("skipfooter"):
        stream.seek(0)
        _check_shape(len(stream.read().splitlines()), columns, MAX_CELLS // SLOW_PARSER_FACTOR)
        return read()
    asked = options.get("nrows")
    frame = read(nrows=too_many_rows if asked is None else min(asked, too_many_rows))
    _check_shape(len(frame), columns, MAX_CELLS)
    return frame


def _read_numbers(stream: IO[bytes], function: str, options: Options) -> pd.DataFrame:
    _check_width(stream, options.get("delimiter"))
    read: Callable[..., np.ndarray] = np.loadtxt if function == "loadtxt" else np.genfromtxt
    with io.TextIOWrapper(stream, encoding=options.pop("encoding", None) or "utf-8") as text:
        return _frame_of(read(text, **options))


def _read_array(stream: IO[bytes]) -> pd.DataFrame:
    if _start_of(stream, len(np.lib.format.MAGIC_PREFIX)) != np.lib.format.MAGIC_PREFIX:
        raise Unavailable("it is not a .npy file; pickles and .npz archives are not read")
    try:
        return _frame_of(np.load(stream, allow_pickle=False))
    except ValueError:
        raise Unavailable(
            "it is cut short, or holds Python objects, which are never loaded"
        ) from None


def _frame_of(array: np.ndarray) -> pd.DataFrame:
    if array.ndim not in (1, 2):
        raise Unavailable("the array is not a table")
    _check_shape(len(array), array.shape[1] if array.ndim == 2 else 1, MAX_CELLS)
    return pd.DataFrame(array, copy=False)


def _read_workbook(stream: IO[bytes], options: Options, limit: int) -> pd.DataFrame:
    if _start_of(stream, 2) == b"PK":
        _check_workbook(zipfile.ZipFile(stream), limit)
        engine, book = "openpyxl", stream
    else:
        # By default xlrd writes its remarks to standard output.
        open_workbook = import_module("xlrd").open_workbook
        engine, book = "xlrd", open_workbook(file_contents=stream.read(), logfile=io.StringIO())
    # pandas 3 refuses all but the newest release of each, though it reads as well with the older
    # ones. Requiring the newest would replace the user's packages.
    import_module("pandas.compat._optional").VERSIONS[engine] = "0"
    options["engine"] = engine
    return cast(pd.DataFrame, pd.read_excel(book, **options))


def _check_workbook(archive: zipfile.ZipFile, limit: int) -> None:
    """One far-away cell makes pandas fill the whole rectangle up to it."""
    from openpyxl.utils import column_index_from_string  # type: ignore[import-untyped]

    _check_bytes(sum(member.file_size for member in archive.infolist()), limit)
    for name in archive.namelist():
        if cells := _FILLED_CELL.findall(archive.read(name)):
            last_column = max({column for column, _ in cells}, key=lambda text: (len(text), text))
            rows = max(int(row) for _, row in cells)
            columns = column_index_from_string(last_column.decode())
            _check_shape(rows, columns, MAX_CELLS // SLOW_PARSER_FACTOR)


def _read_parquet(stream: IO[bytes], options: Options, *, restore_index: bool) -> Any:
    parquet = import_module("pyarrow.parquet")
    metadata = parquet.read_metadata(stream)
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    _check_bytes(sum(group.total_byte_size for group in groups), MAX_BYTES)
    _check_shape(metadata.num_rows, metadata.num_columns, MAX_CELLS)
    # As dictionaries, a long text that many rows repeat is held once.
    file = parquet.ParquetFile(stream, read_dictionary=range(metadata.num_columns))
    return file.read(options.get("columns"), use_pandas_metadata=restore_index)


def _as_polars_reads(frame: pd.DataFrame, function: str) -> pd.DataFrame:
    if function == "read_excel":
        if any(str(name).startswith("Unnamed: ") for name in frame.columns):
            raise Unavailable("the sheet's first row is not a full header")
        return frame.dropna(how="all")
    return frame.rename(columns={"Unnamed: 0": ""})
