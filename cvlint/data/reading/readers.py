"""Reads a located file into a table, within the caps."""

from __future__ import annotations

import bz2
import gzip
import io
import json
import lzma
import math
import zipfile
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import IO, cast

import numpy as np
import pandas as pd

from cvlint.data.reading import limits, polars_gaps
from cvlint.data.reading.columnar import read_columnar
from cvlint.data.reading.joining import stacked
from cvlint.data.reading.locating import IMAGE_SUFFIXES, Located, Unavailable, open_regular
from cvlint.data.reading.options import Options
from cvlint.data.reading.replayed import ReplayedTable
from cvlint.data.reading.text import check_width, read_text
from cvlint.data.view import CLASS_FOLDERS
from cvlint.patterns import Pattern

_COMPRESSIONS = {".bz2": "bz2", ".gz": "gzip", ".xz": "xz", ".zip": "zip"}
_FILLED_CELL = Pattern(rb'<(?:\w{1,9}:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_table(reader: str, located: Located, options: Options) -> ReplayedTable:
    options = dict(options)
    library, _, function = reader.partition(".")
    is_slow = function in ("read_excel", "genfromtxt") or options.get("skipfooter")
    is_slow = is_slow or function.endswith("json")
    limit = limits.MAX_BYTES // (limits.SLOW_PARSER_FACTOR if is_slow else 1)
    if reader == CLASS_FOLDERS:
        return _read_class_folders(located, options.get("suffixes") or IMAGE_SUFFIXES)
    limits.check_bytes(located.size, limit)
    if located.matches:
        return _read_matches(reader, located, options)
    if function.endswith(("parquet", "feather", "ipc")):
        return read_columnar(located, function.endswith("parquet"), options, library == "polars")
    unsure_gaps: list[str] = []
    with open_regular(located.path) as stream:
        if function == "load":
            return _read_array(stream, options.get("member"))
        if function == "read_excel":
            frame = _read_workbook(stream, options, limit)
        else:
            compression = options.pop("compression", "infer")
            if compression == "infer":
                compression = _COMPRESSIONS.get(located.suffix)
            text = _decompressed(stream, compression, limit) if compression else stream
            if library == "numpy":
                frame = _read_numbers(text, function, options)
            elif function.endswith("json"):
                frame = _read_json_lines(text, options)
            else:
                plain_file = None if compression else located.path
                read = read_text(text, plain_file, options, may_defer=library == "pandas")
                if isinstance(read, ReplayedTable):
                    return read
                frame = read
            if library == "polars" and function.endswith("csv"):
                unsure_gaps += [] if "dtype" in options else polars_gaps.parse_nan(frame)
                unsure_gaps += polars_gaps.with_empty_text(frame, text, options)
    if library == "polars":
        frame = _as_polars_reads(frame, function)
    # Categories refuse new values and comparisons, which the recipe may hold.
    categories = frame.select_dtypes("category").columns
    if len(categories):
        frame = frame.astype(dict.fromkeys(categories, object))
    return ReplayedTable.of(frame, set(unsure_gaps), set(categories))


def _read_matches(reader: str, located: Located, options: Options) -> ReplayedTable:
    """The files as one table, on which a step for each row does what it does on each file."""
    tables, layouts, rows = [], set(), 0
    for match in located.matches:
        tables.append(table := read_table(reader, match, options))
        limits.check_shape(rows := rows + table.file_rows, len(table.columns))
        layouts.add(tuple(column.name for column in table.columns))
    if len(layouts) > 1:
        raise Unavailable("the files that match it have different columns")
    return replace(stacked(tables, by_name=True), in_file_order=False)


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
    limits.check_bytes(len(data), limit)
    if data[257:262] == b"ustar":
        raise Unavailable("it is a tar archive")
    return io.BytesIO(data)


def _read_json_lines(stream: IO[bytes], options: Options) -> pd.DataFrame:
    if not options.get("lines"):
        raise Unavailable("of JSON, only lines of records are read")
    text = stream.read().decode(options.pop("encoding", None) or "utf-8")
    # Each new key adds a column to every row.
    keys: set[str] = set()
    for rows, line in enumerate(filter(str.strip, text.split("\n")), 1):
        with suppress(ValueError):  # pandas reads some lines that are not strictly JSON
            keys.update(json.loads(line))
        limits.check_shape(rows, len(keys), limits.SLOW_PARSER_FACTOR)
    frame = cast(pd.DataFrame, pd.read_json(io.StringIO(text), **options))
    # Lists and objects cannot be counted as they are.
    nested = frame.select_dtypes(exclude=["number", "bool", "datetime"])
    for name, values in nested.items():
        frame[name] = values.map(lambda it: repr(it) if isinstance(it, list | dict) else it)
    return frame


def _read_class_folders(located: Located, suffixes: Container[str]) -> ReplayedTable:
    """A row for each image, with the number of the folder that it is in."""
    images = (path for path in located.members if path.suffix.lower() in suffixes)
    folders = [path.relative_to(located.path).parts[0] for path in images]
    if any(folder.startswith(".") for folder in folders):
        raise Unavailable("it holds a hidden folder of images, which only some loaders count")
    return ReplayedTable.of(pd.DataFrame({0: pd.factorize(pd.Series(folders), sort=True)[0]}))


def _read_numbers(stream: IO[bytes], function: str, options: Options) -> pd.DataFrame:
    check_width(stream, options.get("delimiter"))
    read: Callable[..., np.ndarray] = np.loadtxt if function == "loadtxt" else np.genfromtxt
    with io.TextIOWrapper(stream, encoding=options.pop("encoding", None) or "utf-8") as text:
        return _frame_of(read(text, **options))


def _read_array(stream: IO[bytes], member: str | None) -> ReplayedTable:
    if member is not None:
        archive = zipfile.ZipFile(stream)
        if f"{member}.npy" not in archive.namelist():
            raise Unavailable("the archive lacks an array that the code names")
        stream = archive.open(f"{member}.npy")
    npy = np.lib.format
    if _start_of(stream, len(npy.MAGIC_PREFIX)) != npy.MAGIC_PREFIX:
        raise Unavailable("it is not a .npy file; pickles are not read")
    try:
        is_old = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(
            stream
        )
        if len(shape) > 2:
            # Images or windows: only their number is of use.
            limits.check_shape(shape[0], 0)
            return replace(
                ReplayedTable.of(pd.DataFrame(index=range(shape[0]))), knows_columns=False
            )
        limits.check_bytes(math.prod(shape) * dtype.itemsize, limits.MAX_BYTES)
        stream.seek(0)
        return ReplayedTable.of(_frame_of(npy.read_array(stream, allow_pickle=False)))
    except ValueError:
        raise Unavailable(
            "it is cut short, or holds Python objects, which are never loaded"
        ) from None


def _frame_of(array: np.ndarray) -> pd.DataFrame:
    if array.ndim not in (1, 2):
        raise Unavailable("the array is not a table")
    limits.check_shape(len(array), array.shape[1] if array.ndim == 2 else 1)
    # pandas cannot count values in the other byte order, which scientific instruments often write.
    return pd.DataFrame(array.astype(array.dtype.newbyteorder("="), copy=False), copy=False)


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

    limits.check_bytes(sum(member.file_size for member in archive.infolist()), limit)
    for name in archive.namelist():
        if cells := _FILLED_CELL.findall(archive.read(name)):
            last_column = max({column for column, _ in cells}, key=lambda text: (len(text), text))
            rows = max(int(row) for _, row in cells)
            columns = column_index_from_string(last_column.decode())
            limits.check_shape(rows, columns, limits.SLOW_PARSER_FACTOR)


def _as_polars_reads(frame: pd.DataFrame, function: str) -> pd.DataFrame:
    if function == "read_excel":
        if any(str(name).startswith("Unnamed: ") for name in frame.columns):
            raise Unavailable("the sheet's first row is not a full header")
        return frame.dropna(how="all")
    return frame.rename(columns={"Unnamed: 0": ""})
