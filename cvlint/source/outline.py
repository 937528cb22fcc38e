"""The logical lines and comments of a cell, without parsing it."""

from typing import NamedTuple

from cvlint.source.document import Document
from cvlint.source.parsing.lines import CellText
from cvlint.source.parsing.scanner import TEXT
from cvlint.source.span import Position


class Outline(NamedTuple):
    # The first and last row of each logical line. Magics that hold no Python are left out.
    lines: list[tuple[int, int]]
    comments: list[tuple[Position, str]]


def outline(document: Document, cell: int | None) -> Outline:
    rows = document.lines(cell)
    result = Outline([], [])
    for line in CellText(document.cell(cell).text, document.is_notebook).lines():
        if line.code:
            result.lines.append((line.row, line.row + line.code.count("\n") - 1))
        text = line.gap + line.code
        row, counted = line.row - line.gap.count("\n"), 0
        for found in TEXT.finditer(text) if "#" in text else ():
            if comment := found[1]:
                row += text.count("\n", counted, found.start())
                counted = found.start()
                # A comment ends its row, so its column does not depend on any margin.
                column = len(rows[row - 1]) - len(comment) + 1
                result.comments.append((Position(row, column), comment))
    return result
