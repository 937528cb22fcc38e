"""A cell's logical lines, each as plain Python."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cvlint.source.document import with_line_feeds
from cvlint.source.ipython import (
    AUTOMAGIC,
    CELL_MARKER,
    ESCAPE,
    Magic,
    read_magic,
    without_margins,
)
from cvlint.source.scanner import Fault, Scanner

CLAUSE = r"(?:else|elif|except|finally)\b"
# A closing bracket starts a logical line only when the statement above lost its opening one.
continues_statement = re.compile(rf"{CLAUSE}|[])}}]").match

# Blank lines and comments. A lone backslash is blank to Python too, and libcst refuses it.
_GAP = r"(?:[ \t\f\ufeff]*+(?:#.*+)?\n|\\\n(?=\S|\n))*+"
# Python counts indentation from the last form feed.
_LINE_START = rf"(?m)({_GAP})((?:[ \t]*+[\f\ufeff])*+)([ \t]*+)"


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
