"""Whole statements as rows of text, with their indentation and their comments."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.fix.editing.items import LONG_ROW
from cvlint.fix.reading.syntax import (
    COMPREHENSIONS,
    ancestors,
    between,
    block_of,
    enclosing,
    require,
    walk,
)
from cvlint.source.document import Document
from cvlint.source.site import Site
from cvlint.source.span import Edit, Position, Span

# They mark a cell or speak of the file, not of the statement below them.
_NOT_ABOUT_CODE = ("#!", "# %%", "#%%", "# In[", "# -*-", "# coding")


def _rows(site: Site) -> list[str]:
    return list(site.chunk.document.lines(site.span.cell))


def line_of(site: Site) -> Site:
    """The statement that holds a node, if other statements can be put beside it."""
    statement = site.statement
    suites = [each for each in ancestors(site) if isinstance(each.node, cst.SimpleStatementSuite)]
    is_elif = statement.parent and isinstance(statement.parent.node, cst.If)
    require(statement.chunk.is_verbatim and not suites and not is_elif)
    return statement


def can_precede(site: Site) -> bool:
    """Whether a part of a node can be worked out on a line of its own, above its statement."""
    hiding = (cst.Lambda, cst.SimpleStatementSuite, *COMPREHENSIONS)
    line = site.statement.node
    return (
        isinstance(line, cst.SimpleStatementLine)
        and len(line.body) == 1
        and not enclosing(site, *hiding)
    )


def indentation(statement: Site) -> str:
    row = _rows(statement)[statement.span.start.row - 1]
    return row[: len(row) - len(row.lstrip())]


def indented(text: str, margin: str) -> str:
    return "\n".join(margin + row if row else row for row in text.split("\n"))


def continued(start: str, text: str, at: Site) -> str:
    """`start` and an expression that stood at a site, with its further rows moved along."""
    first, *rest = text.split("\n")
    margin = len(indentation(at.statement))
    # Rows that line up with an opening bracket follow it.
    shift = (
        -margin if first.rstrip().endswith(("(", "[")) else len(start) - at.span.start.column + 1
    )
    moved = (
        " " * shift + row if shift > 0 else row[:-shift].lstrip() + row[-shift:] for row in rest
    )
    return "\n".join([start + first, *moved])


def first_row(statement: Site, with_comments: bool = True) -> int:
    """The row where it starts, or where the comments right above it do."""
    decorators = getattr(statement.node, "decorators", ())
    row = (statement.at(decorators[0]) if decorators else statement).span.start.row
    rows, comment = _rows(statement), indentation(statement) + "#"
    block = block_of(statement)
    above = [each.span for each in block[: block.index(statement)][-1:]]
    limit = max([span.end.row for span in above if span.cell == statement.span.cell], default=0)
    while with_comments and row - 1 > limit and rows[row - 2].startswith(comment):
        if rows[row - 2].startswith(_NOT_ABOUT_CODE):
            break
        row -= 1
    return row


def row_end(statement: Site) -> Position:
    row = statement.span.end.row
    return Position(row, len(_rows(statement)[row - 1]) + 1)


def extent(statement: Site, with_comments: bool) -> Span:
    """Its rows, without the last line end."""
    start = Position(first_row(statement, with_comments), 1)
    return between(statement.span, start, row_end(statement))


def put_before(statement: Site, text: str, above_comments: bool = False) -> Edit:
    start = Position(first_row(statement, above_comments), 1)
    return Edit(
        between(statement.span, start, start), indented(text, indentation(statement)) + "\n"
    )


def put_after(statement: Site, text: str) -> Edit:
    end = row_end(statement)
    return Edit(between(statement.span, end, end), "\n" + indented(text, indentation(statement)))


def deleted(statement: Site, with_comments: bool) -> Edit:
    """Without `with_comments`, a comment at its end stays as a row of its own."""
    span = extent(statement, with_comments)
    tail = _rows(statement)[span.end.row - 1][statement.span.end.column - 1 :]
    if "#" in tail and not with_comments:
        return Edit(span, indentation(statement) + tail[tail.index("#") :])
    return Edit(span._replace(end=Position(span.end.row + 1, 1)), "")


def can_be_reindented(statement: Site) -> bool:
    """A string of several rows would change with its margin."""
    strings = (
        s for s in walk(statement) if isinstance(s.node, cst.SimpleString | cst.FormattedString)
    )
    return all(each.span.start.row == each.span.end.row for each in strings)


def keeping_cell_ends(document: Document, edits: list[Edit]) -> list[Edit]:
    """Where a cell's last row has no line end and is deleted, the row above loses its own."""
    kept = list(edits)
    for index, (span, text) in enumerate(edits):
        rows = document.lines(span.cell)
        if text or span.end.row <= len(rows) or span.start.column > 1:
            continue
        # The edits are in order, so those that lead up to this one come just before it.
        while index and (before := kept[index - 1]).span.cell == span.cell and not text:
            if before.span.end != span.start:
                break
            index, (span, text) = index - 1, before
        if text:
            kept[index] = Edit(span, text.removesuffix("\n"))
        elif span.start.row > 1 and span.start.column == 1:
            above = Position(span.start.row - 1, len(rows[span.start.row - 2]) + 1)
            kept[index] = Edit(span._replace(start=above), "")
    return kept


def assignment(target: str, function: str, arguments: Sequence[str], beside: Site) -> str:
    """`target = function(arguments)`, with the arguments on a row of their own if it is long."""
    start, given = f"{target} = {function}(", ", ".join(arguments)
    fits = len(f"{indentation(beside.statement)}{start}{given})") <= LONG_ROW
    return f"{start}{given})" if fits else f"{start}\n    {given}\n)"
