"""Cuts a cell into top-level statements of plain Python, without parsing it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cvlint.source.document import with_line_feeds
from cvlint.source.ipython import AUTOMAGIC, CELL_MARKER, ESCAPE, read_magic, without_margins
from cvlint.source.scanner import Scanner

# A line that holds only a backslash is blank to Python, and libcst refuses it.
_GAP = r"(?:[ \t\f]*+(?:#.*+)?\n|\\\n(?=\S|\n))*+"
_LINE_START = rf"(?m){_GAP}(?P<feed>(?:[ \t]*+[\f\ufeff])*+)(?P<indent>[ \t]*+)"
_IN_SCRIPT = re.compile(rf"{_LINE_START}(?P<magic>(?={ESCAPE}))?")
_IN_CELL = re.compile(rf"{_LINE_START}(?P<magic>(?={ESCAPE}|{AUTOMAGIC}))?")
CLAUSE = re.compile(r"[ \t]*(?:else|elif|except|finally)\b")
DEFINITION = re.compile(r"[ \t]*(?:@|(?:def|class|async)\b)")


class Statement(NamedTuple):
    """`code` has the rows of the user's text from `row` on, less the margins."""

    code: str
    row: int
    # By row of the cell: how many characters were taken from the front of its code.
    margins: Mapping[int, int]
    # Its last expression is shown, unless a semicolon follows.
    ends_cell: bool


def split_statements(text: str, is_notebook: bool) -> Iterator[Statement]:
    text = with_line_feeds(text)
    if not text.endswith("\n"):
        text += "\n"
    text, margins = without_margins(text) if is_notebook else (text, {})
    has_markers = not is_notebook and CELL_MARKER.search(text) is not None
    has_cells = is_notebook or has_markers
    line_start = (_IN_CELL if has_cells else _IN_SCRIPT).match
    scanner = Scanner(text)

    pieces: list[str] = []
    first_row = row = 1
    offset = 0
    is_decorated = line_hides_value = cell_hides_value = False
    while True:
        head = line_start(text, offset)
        assert head
        start, indent = head.end(), head["indent"]
        gap = text[offset : head.start("feed")]
        row += gap.count("\n")
        is_last = start == len(text)
        ends_cell = (is_last and has_cells) or (has_markers and bool(CELL_MARKER.search(gap)))
        goes_on = (
            indent or CLAUSE.match(text, start) or (is_decorated and DEFINITION.match(text, start))
        )
        if pieces and (is_last or not goes_on):
            shown = ends_cell and not line_hides_value and not cell_hides_value
            yield Statement("".join(pieces), first_row, margins, shown)
            pieces = []
        if is_last:
            return
        if ends_cell:
            cell_hides_value = False

        margin = len(head["feed"])
        line_hides_value = False
        if head["magic"] is None:
            offset, _ = scanner.line_end(start, len(indent))
            code = text[start:offset]
        else:
            magic = read_magic(text, start)
            offset = magic.end
            line_hides_value = magic.hides_value
            cell_hides_value |= magic.is_cell_magic and magic.hides_value
            if magic.continues:
                margin += magic.end - start - len(magic.python)
                offset, _ = scanner.line_end(magic.end, len(indent))
                code = magic.python + text[magic.end : offset]
            elif magic.python or (indent and pieces):
                code = (magic.python or "pass") + "\n" * text.count("\n", start, offset)
            else:
                code = ""
                if magic.is_foreign and has_cells:
                    marker = CELL_MARKER.search(text, offset) if has_markers else None
                    offset = marker.start() if marker else len(text)
        if margin:
            margins[row] = margins.get(row, 0) + margin
        if code:
            if pieces:
                pieces.append(gap)
            else:
                first_row = row
            pieces.append(indent + code)
        is_decorated = code.startswith("@")
        row += text.count("\n", start, offset)
