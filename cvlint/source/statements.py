"""Cuts a cell into top-level statements of plain Python, without parsing it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cvlint.source.ipython import CELL_MARKER
from cvlint.source.lines import CellText, continues_statement

_follows_decorator = re.compile(r"@|(?:def|class|async)\b").match


class Statement(NamedTuple):
    """`code` has the rows of the user's text from `row` on, less the margins."""

    code: str
    row: int
    # By row of the cell: how many characters were taken from the front of its code.
    margins: Mapping[int, int]
    # Its last expression is shown, unless a semicolon follows.
    ends_cell: bool


def split_statements(text: str, is_notebook: bool) -> Iterator[Statement]:
    cell = CellText(text, is_notebook)
    pieces: list[str] = []
    first_row = 1
    goes_on = continues_statement
    line_hides_value = cell_hides_value = False
    for gap, row, indent, code, magic, _ in cell.lines():
        is_last = not code and not magic
        ends_cell = cell.has_cells and (is_last or (cell.has_markers and CELL_MARKER.search(gap)))
        if pieces and (indent or goes_on(code)):
            pieces += gap, indent, code
        else:
            if pieces:
                is_shown = bool(ends_cell) and not line_hides_value and not cell_hides_value
                yield Statement("".join(pieces), first_row, cell.margins, is_shown)
            pieces = [indent, code] if code else []
            first_row = row
        goes_on = _follows_decorator if not indent and code[:1] == "@" else continues_statement
        line_hides_value = magic is not None and magic.hides_value
        if ends_cell or (magic and magic.is_cell_magic):
            cell_hides_value = magic is not None and magic.is_cell_magic and magic.hides_value
