"""Whole statements as rows of text, with their indentation and their comments."""

from __future__ import annotations

import libcst as cst

from cvlint.fix.syntax import ancestors, between, block_of, require, walk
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


def indentation(statement: Site) -> str:
    row = _rows(statement)[statement.span.start.row - 1]
    return row[: len(row) - len(row.lstrip())]


def indented(text: str, margin: str) -> str:
    return "\n".join(margin + row if row else row for row in text.split("\n"))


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
