"""Calls that load rows from a file."""

from __future__ import annotations

from cvlint.data.reading.locating import file_name
from cvlint.data.view import DataFile, View
from cvlint.domain.rowsets import Origin, Subset
from cvlint.domain.table import Form, unknown_table
from cvlint.domain.values import Const, Dict, External, Handle, Rows, Seq, Unknown, Value, marks_of
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import path_of, symbolic_path_of
from cvlint.libraries.io.storage import saved
from cvlint.libraries.tables import columns

PATH_PARAMETERS = ("filepath_or_buffer", "io", "path", "file", "fname", "source")
SECOND_PARAMETER = {"read_csv": "sep", "read_table": "sep", "read_excel": "sheet_name"}
# Options with which two calls read different rows from one path.
ROW_OPTIONS = frozenset({"sheet_name", "nrows", "skiprows", "skipfooter", "filters", "max_rows"})


def _plain(value: Value) -> object:
    """A value as plain data, or `...` when any of it is unknown."""
    if isinstance(value, Const) and not value.is_sample:
        return value.value
    if isinstance(value, External):
        return value.name.rpartition(".")[2]
    parts: list[object]
    if isinstance(value, Seq) and value.items.complete:
        parts = [_plain(item) for item in value.items.values if not isinstance(item, Seq | Dict)]
        return tuple(parts) if ... not in parts and len(parts) == len(value.items.values) else ...
    if isinstance(value, Dict) and value.complete:
        parts = [... if isinstance(item, Dict) else _plain(item) for item in value.entries.values()]
        return tuple(zip(value.entries, parts, strict=True)) if ... not in parts else ...
    return ...


@function("pandas", "read_csv read_table read_excel read_parquet read_pickle read_json read_sql")
@function("pandas", "read_feather read_hdf read_sql_query read_stata read_fwf read_sas")
@function("polars", "read_csv scan_csv read_parquet scan_parquet read_excel")
@function("numpy", "load loadtxt genfromtxt")
def read(call: Call) -> Value:
    place = call.get(0, *PATH_PARAMETERS)
    path = symbolic_path_of(place)
    # An open file may hold one array after another.
    is_one_array = path and path.endswith(".npy") and not isinstance(call.first(), Handle)
    if call.name == "numpy.load" and not is_one_array:
        return Unknown()
    if call.constant(None, "chunksize") or call.constant(None, "unpack"):
        return Unknown()
    given = {key: value for key, value in call.keywords.items() if key not in PATH_PARAMETERS}
    if len(call.args) > 1:
        given[SECOND_PARAMETER.get(call.short_name, "dtype")] = call.args[1]
    options = {key: _plain(value) for key, value in given.items()}
    file = None
    if on_disk := path_of(place):
        known = tuple(sorted((k, v) for k, v in options.items() if v is not ...))
        is_vague = call.is_open or len(known) < len(options) or len(call.args) > 2
        file = DataFile(call.name, on_disk, known, is_vague, call.state.folders)
    name = file_name(path) if path and file and "sql" not in call.name else "the file"
    origin = Origin(call.site, name=name, file=file)
    rows = Subset(origin, opaque=True) if ROW_OPTIONS & options.keys() else origin
    table = unknown_table(rows, form=Form.ARRAY if call.name.startswith("numpy") else Form.FRAME)
    if isinstance(names := given.get("names"), Seq) and "index_col" not in given:
        table = columns.rename_all(table, names)
    written = saved(call, path) if path and not options.keys() - {"index_col"} else None
    if isinstance(written, Rows):
        # The program reads back what it has just saved, with all that was done to it.
        table = written.table._replace(form=table.form)
    elif written and marks_of(written):
        return written
    return Rows(table._replace(view=View(file) if file else None))
