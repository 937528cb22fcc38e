"""The logical lines and comments of a cell, without parsing it."""

from collections.abc import Iterator
from typing import NamedTuple

from cvlint.source.document import Document, is_quarto
from cvlint.source.parsing.lines import CellText, Line
from cvlint.source.parsing.scanner import TEXT
from cvlint.source.span import Position


class Outline(NamedTuple):
    # The first and last row of each logical line. Magics that hold no Python are left out.
    lines: list[tuple[int, int]]
    comments: list[tuple[Position, str]]


def _lines(document: Document, cell: int | None) -> Iterator[Line]:
    if document.is_notebook or not is_quarto(document.path):
        yield from CellText(document.cell(cell).text, document.is_notebook).lines()
        return
    for block in document.blocks or ():
        for line in CellText(block.text, is_notebook=True).lines():
            yield line._replace(row=line.row + block.offset)


def outline(document: Document, cell: int | None) -> Outline:
    rows = document.lines(cell)
    result = Outline([], [])
    for line in _lines(document, cell):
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
