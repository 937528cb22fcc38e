"""The reader options that are harmless to replay, and what pandas and NumPy call them today."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

from cvlint.data.reading.locating import Unavailable
from cvlint.data.view import CLASS_FOLDERS, DataFile
from cvlint.patterns import Pattern

MAX_SKIPPED_ROWS = 1000
WHITESPACE = r"\s+"

Options = dict[str, Any]
# Turns an option's name and value into keyword arguments, or gives None to refuse it.
Translate = Callable[[str, Any], Options | None]

# Types of a fixed, small width. "S1000000000" is a type too.
_NUMBER_TYPE = Pattern(r"(?i)(u?int|float)(8|16|32|64)?|double|bool(ean)?")
_TEXT_TYPES = ("str", "string", "object", "O", "category")


def _is_small(value: object) -> bool:
    return isinstance(value, int) and 0 <= value <= MAX_SKIPPED_ROWS


def _is_name(value: object) -> bool:
    return isinstance(value, str | int)


def _is_scalar(value: object) -> bool:
    return value is None or isinstance(value, str | int | float)


def _is_character(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1


def _is_number_type(value: object) -> bool:
    return isinstance(value, str) and bool(_NUMBER_TYPE.fullmatch(value))


def _is_type(value: object) -> bool:
    return _is_number_type(value) or value in _TEXT_TYPES


def _all(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, tuple) and all(map(test, value))


def _one_of(*values: object) -> Callable[[Any], bool]:
    return lambda value: value in values


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _when(*tests: Callable[[Any], bool], called: str = "") -> Translate:
    """Passes on None, and any value that meets one of the tests."""

    def translate(name: str, value: Any) -> Options | None:
        if value is None or any(test(value) for test in tests):
            return {called or name: _listed(value)}
        return None

    return translate


def _by_column(*tests: Callable[[Any], bool]) -> Translate:
    """As `_when`, for an option that may also be a dict with a value for each column."""
    plain = _when(*tests)

    def is_entry(pair: object) -> bool:
        return isinstance(pair, tuple) and len(pair) == 2 and plain("", pair[1]) is not None

    def translate(name: str, value: Any) -> Options | None:
        if value and _all(is_entry)(value):
            return {name: {column: _listed(item) for column, item in value}}
        return plain(name, value)

    return translate


def _choice(meanings: Mapping[object, Options]) -> Translate:
    return lambda _, value: meanings.get(value)


def _ignored(_name: str, _value: object) -> Options:
    """For an option that changes how the table is read, and not what it holds."""
    return {}


def _separator(_name: str, value: object) -> Options | None:
    value = "\t" if value == r"\t" else value
    return {"sep": value} if _is_character(value) or value == WHITESPACE else None


_FLAG = _when(_one_of(True, False))
_TEXT = _when(lambda value: isinstance(value, str))
_CHARACTER = _when(_is_character)
_NAMES = _when(_all(_is_name))
_SMALL = _when(_is_small)


def _count(called: str = "") -> Translate:
    return _when(lambda value: isinstance(value, int), called=called)


_PANDAS_TABLE: dict[str, Translate] = {
    "comment": _CHARACTER,
    "date_format": _TEXT,
    "decimal": _CHARACTER,
    "dtype": _by_column(_is_type),
    "dtype_backend": _ignored,
    "engine": _ignored,
    "false_values": _NAMES,
    "header": _when(_is_small, _one_of("infer", (0,))),
    "index_col": _when(_is_name, _all(_is_name)),
    "keep_default_na": _FLAG,
    "na_filter": _FLAG,
    "na_values": _by_column(_is_scalar, _all(_is_scalar)),
    "names": _NAMES,
    "nrows": _count(),
    "parse_dates": _when(_one_of(True, False), _all(_is_name)),
    "skipfooter": _SMALL,
    "skiprows": _when(_is_small, _all(_is_small)),
    "squeeze": _ignored,
    "thousands": _CHARACTER,
    "true_values": _NAMES,
    "usecols": _NAMES,
    "verbose": _ignored,
}
_PANDAS_TEXT: dict[str, Translate] = {
    **_PANDAS_TABLE,
    "cache_dates": _ignored,
    "compression": _when(_one_of("infer", "gzip", "bz2", "xz", "zip")),
    "dayfirst": _FLAG,
    "delim_whitespace": _choice({True: {"sep": WHITESPACE}, False: {}}),
    "delimiter": lambda name, value: {} if value is None else _separator(name, value),
    "doublequote": _FLAG,
    "encoding": _TEXT,
    "encoding_errors": _TEXT,
    "error_bad_lines": _choice({False: {"on_bad_lines": "skip"}, True: {}}),
    "escapechar": _CHARACTER,
    "float_precision": _TEXT,
    "infer_datetime_format": _ignored,
    "lineterminator": _when(_one_of("\n", "\r")),
    "low_memory": _FLAG,
    "memory_map": _ignored,
    # A warning would quote the line.
    "on_bad_lines": _choice(
        {"error": {}, "skip": {"on_bad_lines": "skip"}, "warn": {"on_bad_lines": "skip"}}
    ),
    "quotechar": _CHARACTER,
    "quoting": _SMALL,
    "sep": _separator,
    "skip_blank_lines": _FLAG,
    "skipinitialspace": _FLAG,
    "warn_bad_lines": _ignored,
}
_PANDAS_EXCEL: dict[str, Translate] = {
    **_PANDAS_TABLE,
    # None would give a dict of all sheets.
    "sheet_name": lambda name, value: {name: value} if _is_name(value) else None,
    "usecols": _when(
        _all(_is_name),
        lambda value: bool(re.fullmatch(r"[A-Z]{1,3}([:,] ?[A-Z]{1,3})*", str(value))),
    ),
}
_PARQUET: dict[str, Translate] = {"columns": _NAMES} | dict.fromkeys(
    ("dtype_backend", "engine", "low_memory", "memory_map", "rechunk", "use_pyarrow"), _ignored
)
_FEATHER = _PARQUET | {"use_threads": _ignored}
_JSON: dict[str, Translate] = {
    **{name: _PANDAS_TEXT[name] for name in ("compression", "dtype_backend", "encoding", "nrows")},
    "lines": _FLAG,
    "orient": _choice({"records": {}, None: {}}),
}
# polars takes each value as it is written.
_POLARS_JSON_DEFAULTS: Options = {"lines": True, "dtype": False, "convert_dates": False}
_NUMPY_TEXT: dict[str, Translate] = {
    "comments": _CHARACTER,
    "delimiter": _CHARACTER,
    "encoding": _TEXT,
    "max_rows": _count(),
    "usecols": _when(_is_name, _all(_is_name)),
}
_LOADTXT: dict[str, Translate] = {
    **_NUMPY_TEXT,
    # NumPy would pad every text to the length of the longest.
    "dtype": lambda name, value: (
        {name: object} if value in _TEXT_TYPES else _when(_is_number_type)(name, value)
    ),
    "ndmin": _SMALL,
    "quotechar": _CHARACTER,
    "skiprows": _SMALL,
}
_GENFROMTXT: dict[str, Translate] = {
    **_NUMPY_TEXT,
    "dtype": lambda name, value: {name: value} if _is_number_type(value) else None,
    "filling_values": _when(_is_scalar),
    "names": _when(_one_of(True), _all(_is_name)),
    "skip_footer": _SMALL,
    "skip_header": _SMALL,
}
_POLARS_TEXT: dict[str, Translate] = {
    "encoding": lambda name, value: (
        {"encoding_errors": "replace"} if value == "utf8-lossy" else _TEXT(name, value)
    ),
    # What the columns are called without a header depends on the version of polars.
    "has_header": _choice({True: {}}),
    "infer_schema_length": lambda _, value: {"dtype": "str"} if value == 0 else {},
    "low_memory": _ignored,
    "n_rows": _count("nrows"),
    "null_values": lambda _, value: (
        {"na_values": ["", *values]}
        if _all(_is_name)(values := (value,) if isinstance(value, str) else value)
        else None
    ),
    "rechunk": _ignored,
    "separator": _when(_is_character, called="sep"),
    "skip_rows": _when(_is_small, called="skiprows"),
    "try_parse_dates": _ignored,
}
_POLARS_EXCEL: dict[str, Translate] = {
    "engine": _ignored,
    "sheet_id": lambda _, value: {"sheet_name": value - 1} if value and _is_small(value) else None,
    "sheet_name": _PANDAS_EXCEL["sheet_name"],
}
# To polars, "NA" is text, and a blank line is a row.
_POLARS_GAPS: Options = {"keep_default_na": False, "na_values": [""]}
_POLARS_TEXT_DEFAULTS: Options = {**_POLARS_GAPS, "index_col": False, "skip_blank_lines": False}

_READERS: dict[str, tuple[dict[str, Translate], Options]] = {
    "numpy.genfromtxt": (_GENFROMTXT, {}),
    "numpy.load": (
        {"member": _TEXT} | dict.fromkeys(("allow_pickle", "encoding", "mmap_mode"), _ignored),
        {},
    ),
    "numpy.loadtxt": (_LOADTXT, {}),
    "pandas.read_csv": (_PANDAS_TEXT, {}),
    "pandas.read_excel": (_PANDAS_EXCEL, {}),
    "pandas.read_feather": (_FEATHER, {}),
    "pandas.read_json": (_JSON, {}),
    "pandas.read_parquet": (_PARQUET, {}),
    "pandas.read_table": (_PANDAS_TEXT, {"sep": "\t"}),
    "polars.read_csv": (_POLARS_TEXT, _POLARS_TEXT_DEFAULTS),
    "polars.read_excel": (_POLARS_EXCEL, _POLARS_GAPS),
    "polars.read_ipc": (_FEATHER, {}),
    "polars.read_ndjson": ({}, _POLARS_JSON_DEFAULTS),
    "polars.scan_ipc": (_FEATHER, {}),
    "polars.scan_ndjson": ({}, _POLARS_JSON_DEFAULTS),
    CLASS_FOLDERS: ({"suffixes": _NAMES}, {}),
    "polars.read_parquet": (_PARQUET, {}),
    "polars.scan_csv": (_POLARS_TEXT, _POLARS_TEXT_DEFAULTS),
    "polars.scan_parquet": (_PARQUET, {}),
}


# How an extract is read, by the suffixes of its name.
_EXTRACT_READERS: dict[str, tuple[str, Options]] = {
    ".csv": ("pandas.read_csv", {}),
    ".feather": ("pandas.read_feather", {}),
    ".jsonl": ("pandas.read_json", {"lines": True}),
    ".npy": ("numpy.load", {}),
    ".parquet": ("pandas.read_parquet", {}),
    ".tsv": ("pandas.read_csv", {"sep": "\t"}),
    ".xlsx": ("pandas.read_excel", {}),
}


def reading_of(file: DataFile, copy: str | None) -> tuple[str, Options]:
    """The reader and its options. A declared copy is read as the code reads the original.

    Where that cannot be, it is an extract: the table as the call returns it, saved plainly.
    """
    extract = next(filter(None, map(_EXTRACT_READERS.get, _suffixes(copy or ""))), None)
    try:
        options = harmless_options(file)
    except Unavailable:
        if copy is None:
            raise
        if extract is None:
            raise Unavailable(
                f"an extract must end in one of {', '.join(_EXTRACT_READERS)}"
            ) from None
        return extract
    return (
        extract
        if extract and _family(extract[0]) != _family(file.reader)
        else (file.reader, options)
    )


def _suffixes(path: str) -> list[str]:
    return PurePath(path.lower()).suffixes[::-1]


def _family(reader: str) -> str:
    kind = reader.replace("ipc", "feather").replace("ndjson", "json").rpartition("_")[2]
    return "csv" if kind == "table" or kind.endswith("txt") else kind


def harmless_options(file: DataFile) -> Options:
    """The keyword arguments that read the file as the user's call does."""
    if file.reader not in _READERS:
        raise Unavailable(f"cvlint does not open what `{file.reader}` reads")
    if file.has_unknown_options:
        raise Unavailable("the call that reads it has an option that is not a constant")
    known, defaults = _READERS[file.reader]
    options = dict(defaults)
    for name, value in file.options:
        translated = known[name](name, value) if name in known else None
        if translated is None:
            raise Unavailable(f"cvlint does not replay this value of the option `{name}`")
        options |= translated
    return options
