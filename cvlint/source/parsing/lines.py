"""Cuts a cell into logical lines and top-level statements of plain Python, without parsing it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from cvlint.patterns import Pattern
from cvlint.source.parsing.ipython import (
    AUTOMAGIC,
    CELL_MARKER,
    ESCAPE,
    Magic,
    read_magic,
    without_margins,
)
from cvlint.source.parsing.scanner import Fault, Scanner
from cvlint.source.span import with_line_feeds

CLAUSE = r"(?:else|elif|except|finally)\b"
# A closing bracket starts a logical line only when the statement above lost its opening one.
continues_statement = Pattern(rf"{CLAUSE}|[])}}]").match

# Blank lines and comments. A lone backslash is blank to Python too, and libcst refuses it.
_GAP = r"(?:[ \t\f\ufeff]*+(?:#.*+)?\n|\\\n(?=\S|\n))*+"
# Python counts indentation from the last form feed.
_LINE_START = rf"(?m)({_GAP})((?:[ \t]*+[\f\ufeff])*+)([ \t]*+)"

_follows_decorator = Pattern(r"@|(?:def|class|async)\b").match


@cache
def _line_start(escape: str) -> re.Pattern[str]:
    return re.compile(f"{_LINE_START}((?={escape}))?")


class Line(NamedTuple):
    # The blank lines and comments above it.
    gap: str
    row: int
    indent: str
    # As many rows as the user's text has, or empty for a magic that is ignored.
    code: str
    magic: Magic | None
    fault: Fault | None


class CellText:
    """The text of a cell with "\\n" line ends, less the indentation and prompts of a paste."""

    def __init__(self, text: str, is_notebook: bool) -> None:
        text = with_line_feeds(text)
        if not text.endswith("\n"):
            text += "\n"
        # By row: how many characters were taken from the front of its code.
        self.text, self.margins = without_margins(text) if is_notebook else (text, {})
        self.has_markers = not is_notebook and CELL_MARKER.search(text) is not None
        self.has_cells = is_notebook or self.has_markers
        self._escape = f"{ESCAPE}|{AUTOMAGIC}" if self.has_cells else ESCAPE

    def lines(self, has_magics: bool = True) -> Iterator[Line]:
        """Fills in `margins` as it goes. The last line holds only the gap that ends the text."""
        text = self.text
        line_start = _line_start(self._escape if has_magics else "(?!)").match
        line_end = Scanner(text).line_end
        row, offset = 1, 0
        while True:
            head = line_start(text, offset)
            assert head
            gap, feed, indent, escape = head.groups()
            start = head.end()
            if gap:
                row += gap.count("\n")
            if start == len(text):
                yield Line(gap, row, "", "", None, None)
                return
            margin = len(feed)
            magic = fault = None
            if escape is None:
                offset, fault = line_end(start, len(indent))
                code = text[start:offset]
            elif (magic := read_magic(text, start)).continues:
                margin += magic.end - start - len(magic.python)
                offset, fault = line_end(magic.end, len(indent))
                code = magic.python + text[magic.end : offset]
            else:
                offset = self._cell_end(magic.end) if magic.is_foreign else magic.end
                python = magic.python or (indent and "pass")
                code = python and python + "\n" * text.count("\n", start, offset)
            if margin:
                self.margins[row] = self.margins.get(row, 0) + margin
            yield Line(gap, row, indent, code, magic, fault)
            row += text.count("\n", start, offset)

    def _cell_end(self, offset: int) -> int:
        if not self.has_cells:
            return offset
        marker = CELL_MARKER.search(self.text, offset) if self.has_markers else None
        return marker.start() if marker else len(self.text)


def python_lines(code: str) -> list[Line]:
    """The logical lines of code that has no IPython syntax left."""
    return list(CellText(code, is_notebook=False).lines(has_magics=False))[:-1]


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
