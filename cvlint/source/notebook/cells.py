"""The code cells of a Jupyter notebook, in formats 1 to 4."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cvlint.errors import SourceError
from cvlint.source.document import Cell
from cvlint.source.limits import MAX_CODE_SIZE, MEGABYTE

# Format 4, formats 2 and 3, format 1.
_SOURCE_KEYS = ("source", "input", "code")
_NEWEST_FORMAT = 4


def read_cells(path: Path, text: str) -> list[Cell]:
    if not text or text.isspace():
        # Project templates and editors create a new notebook as an empty file.
        return []
    notebook = _load(path, text)
    cells = _all_cells(path, notebook)
    if not _is_python(_kernel_language(notebook)):
        return []
    code_cells = [
        _code_cell(path, number, cell)
        for number, cell in enumerate(cells, 1)
        if cell.get("cell_type") == "code"
        and _is_python(_dig(cell, "metadata", "vscode", "languageId") or cell.get("language"))
    ]
    if sum(len(cell.text) for cell in code_cells) > MAX_CODE_SIZE:
        raise SourceError(path, f"more code than the limit of {MAX_CODE_SIZE // MEGABYTE} MB")
    return code_cells


def _joined(source: str | list[str], is_old: bool) -> str:
    return source if isinstance(source, str) else joint_of(source, is_old).join(source)


def joint_of(source: list[str], is_old: bool) -> str:
    # Format 2 and the first notebooks of format 3 hold lines without their ends.
    return "\n" if is_old and len(source) > 1 and not source[0].endswith(("\n", "\r")) else ""


def _load(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if marker := re.search(r"^<{7}", text, re.MULTILINE):
            line = text.count("\n", 0, marker.start()) + 1
            cause = f"an unresolved merge conflict at line {line}"
        elif text.startswith("version https://git-lfs"):
            cause = "a Git LFS pointer, not the notebook itself; run `git lfs pull`"
        else:
            cause = f"invalid JSON at line {error.lineno}, column {error.colno} ({error.msg})"
        raise SourceError(path, cause) from error
    except (RecursionError, ValueError) as error:
        raise SourceError(path, "JSON that is nested too deeply or holds a huge number") from error


def _all_cells(path: Path, notebook: Any) -> list[dict[str, Any]]:
    version = _dig(notebook, "nbformat")
    if isinstance(version, int) and version > _NEWEST_FORMAT:
        raise SourceError(path, f"notebook format {version} is newer than this cvlint")
    is_flat = isinstance(notebook, dict) and "cells" in notebook
    sheets = [notebook] if is_flat else _dig(notebook, "worksheets")
    if isinstance(sheets, list) and all(isinstance(_dig(s, "cells"), list) for s in sheets):
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        if all(isinstance(cell, dict) for cell in cells):
            return cells
    raise SourceError(path, "JSON, but not a notebook: it has no list of cells")


def _kernel_language(notebook: dict[str, Any]) -> object:
    metadata = notebook.get("metadata")
    return (
        _dig(metadata, "kernelspec", "language")
        or _dig(metadata, "language_info", "name")
        or _dig(metadata, "language")
    )


def _is_python(language: object) -> bool:
    # Also "python3", "ipython" and "pyspark". A notebook that does not say is taken for Python.
    return not language or str(language).lower().startswith(("py", "ipython"))


def source_key(cell: dict[str, Any]) -> str | None:
    return next((key for key in _SOURCE_KEYS if key in cell), None)


def _code_cell(path: Path, number: int, cell: dict[str, Any]) -> Cell:
    key = source_key(cell)
    source = cell[key] if key else ""
    if not is_text(source):
        raise SourceError(path, f"the source of cell {number} is not text")
    is_old = key != "source"
    count = cell.get("execution_count", cell.get("prompt_number"))
    outputs = tuple(_plain_outputs(cell.get("outputs"), is_old))
    return Cell(number, _joined(source, is_old), count if type(count) is int else None, outputs)


def _plain_outputs(outputs: object, is_old: bool) -> Iterator[str]:
    """What the cell printed or showed, without warnings and the captions of images."""
    printed = ""
    for output in outputs if isinstance(outputs, list) else ():
        content = _dig(output, "data") or output
        text = _dig(content, "text/plain") or _dig(content, "text")
        if not is_text(text) or any(key.startswith(("image/", "png", "svg")) for key in content):
            continue
        if output.get("output_type") != "stream":
            yield from filter(None, [printed, _joined(text, is_old)])
            printed = ""
        elif output.get("name", output.get("stream")) != "stderr":
            # The kernel cuts a stream wherever it happens to flush.
            printed += _joined(text, is_old)
    if printed:
        yield printed


def is_text(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(line, str) for line in value)
    return isinstance(value, str)


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
