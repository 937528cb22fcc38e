"""Where the source of each cell stands in a notebook's JSON text."""

import json
from functools import lru_cache
from typing import NamedTuple

from cvlint.source.decoding import decode
from cvlint.source.document import Document, with_line_feeds
from cvlint.source.errors import SourceError
from cvlint.source.files import stored_bytes
from cvlint.source.json_spans import Extent, elements, members
from cvlint.source.notebook import is_text, joint_of, read_cells, source_key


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
