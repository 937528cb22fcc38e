"""Where the source of each cell stands in a notebook's JSON text."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cvlint.errors import SourceError
from cvlint.patterns import Pattern
from cvlint.source.document import Document
from cvlint.source.notebook.cells import is_text, joint_of, read_cells, source_key
from cvlint.source.reading import decode, stored_bytes
from cvlint.source.span import with_line_feeds

_BETWEEN_VALUES = Pattern(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class Extent(NamedTuple):
    start: int
    end: int


def elements(text: str, start: int) -> Iterator[Extent]:
    """The items of the array at `start`, or an object's keys and values in turn."""
    offset = start + 1
    while True:
        gap = _BETWEEN_VALUES.match(text, offset)
        assert gap
        if text[gap.end()] in "]}":
            return
        offset = _decode(text, gap.end())[1]
        yield Extent(gap.end(), offset)


def members(text: str, start: int) -> dict[str, Extent]:
    """The values of the object at `start`, by key."""
    parts = elements(text, start)
    return {_decode(text, key.start)[0]: value for key, value in zip(parts, parts, strict=True)}


class SavedSource(NamedTuple):
    """A code cell's source in the file: a JSON string, or a list of them."""

    extent: Extent
    strings: list[Extent]
    values: list[str]
    # What stands between two values in the cell's text.
    joint: str


def saved_sources(text: str) -> dict[int, SavedSource]:
    """The code cells in the text of a valid notebook, by number."""
    top = members(text, text.index("{"))
    if "cells" in top:
        sheets = [top]
    else:
        sheets = [members(text, sheet.start) for sheet in elements(text, top["worksheets"].start)]
    cells = (cell for sheet in sheets for cell in elements(text, sheet["cells"].start))
    sources = {}
    for number, cell in enumerate(cells, 1):
        fields = members(text, cell.start)
        key = source_key(fields)
        if key and is_text(source := json.loads(text[slice(*fields[key])])):
            if isinstance(source, str):
                sources[number] = SavedSource(fields[key], [fields[key]], [source], "")
            else:
                strings = list(elements(text, fields[key].start))
                joint = joint_of(source, is_old=key != "source")
                sources[number] = SavedSource(fields[key], strings, source, joint)
    return sources


def file_line(document: Document, cell: int | None, row: int) -> int:
    """The line of the saved file that holds a cell's row; 1 if the file no longer has the cell."""
    if cell is None:
        return row
    lines = _file_lines(document).get(cell, [1])
    return lines[min(row, len(lines)) - 1]


@lru_cache(maxsize=1)
def _file_lines(document: Document) -> dict[int, list[int]]:
    try:
        text, _ = decode(document.path, stored_bytes(document))
        read_cells(document.path, text)
    except SourceError:
        return {}
    lines: dict[int, list[int]] = {}
    line, counted = 1, 0
    for number, source in saved_sources(text).items():
        rows = lines[number] = []
        row = 1
        for string, value in zip(source.strings, source.values, strict=True):
            line += with_line_feeds(text[counted : string.start]).count("\n")
            counted = string.start
            piece = with_line_feeds(value + source.joint)
            row += piece.count("\n")
            rows += [line] * (row - piece.endswith("\n") - len(rows))
        rows.append(line)
    return lines
