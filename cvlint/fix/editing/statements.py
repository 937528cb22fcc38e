"""Whole statements as rows of text, with their indentation and their comments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.fix.reading.syntax import COMPREHENSIONS, between, enclosing, require, walk
from cvlint.source.document import Document
from cvlint.source.outline import outline
from cvlint.source.site import Site
from cvlint.source.span import Edit, Position, Span

LONG_ROW = 100
# Cell markers and file headers, which do not belong to the statement below them.
_NOT_ABOUT_CODE = ("#!", "# %%", "#%%", "# In[", "# -*-", "# coding", "#|", "# |")


def _rows(site: Site) -> Sequence[str]:
    return site.chunk.document.lines(site.span.cell)


def line_of(site: Site) -> Site:
    """The statement that holds a node, if other statements can be put beside it."""
    statement = site.statement
    is_elif = statement.parent and isinstance(statement.parent.node, cst.If)
    require(statement.chunk.is_verbatim and not is_elif and not _shares_its_row(site))
    return statement


def _shares_its_row(site: Site) -> bool:
    """As in `a; b` and in `if a: b`."""
    line = site.statement.node
    is_joined = isinstance(line, cst.SimpleStatementLine) and len(line.body) > 1
    return is_joined or enclosing(site, cst.SimpleStatementSuite) is not None


def can_precede(site: Site) -> bool:
    """Whether a subexpression can be hoisted to a line of its own, above its statement."""
    is_simple = isinstance(site.statement.node, cst.SimpleStatementLine)
    return is_simple and not (_shares_its_row(site) or enclosing(site, cst.Lambda, *COMPREHENSIONS))


def margin_of(row: str) -> str:
    return row[: len(row) - len(row.lstrip())]


def indentation(statement: Site) -> str:
    return margin_of(_rows(statement)[statement.span.start.row - 1])


def indented(text: str, margin: str) -> str:
    return "\n".join(margin + row if row else row for row in text.split("\n"))


def continued(start: str, text: str, at: Site) -> str:
    """`start` plus an expression taken from `at`, with its continuation lines realigned."""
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


def first_row(statement: Site, with_comments: bool) -> int:
    """The row where it starts, or where the comments right above it do."""
    decorators = getattr(statement.node, "decorators", ())
    row = (statement.at(decorators[0]) if decorators else statement).span.start.row
    document, margin = statement.chunk.document, indentation(statement)
    while with_comments and row > 1:
        above = _rows(statement)[row - 2]
        if not above.startswith(f"{margin}#") or above.lstrip().startswith(_NOT_ABOUT_CODE):
            break
        # The last row of a string may look like a comment.
        if Position(row - 1, len(margin) + 1) not in _comments(document, statement.span.cell):
            break
        row -= 1
    return row


def _comments(document: Document, cell: int | None) -> dict[Position, str]:
    return document.once(_comments_by_place, document, cell)


def _comments_by_place(document: Document, cell: int | None) -> dict[Position, str]:
    return dict(outline(document, cell).comments)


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
    span = extent(statement, with_comments)
    return Edit(span._replace(end=Position(span.end.row + 1, 1)), "")


def can_be_reindented(statement: Site) -> bool:
    """False if it has a multi-line string, whose value would change with the indentation."""
    strings = (
        s for s in walk(statement) if isinstance(s.node, cst.SimpleString | cst.FormattedString)
    )
    return all(each.span.start.row == each.span.end.row for each in strings)


def keeping_comments(document: Document, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Keeps the comments of deleted lines, unless they moved. Gives up if others are lost."""
    written = "".join(f"{edit.text}\n" for edit in edits)
    for span, text in edits:
        old = document.text(span)
        comments = _comments(document, span.cell) if "#" in old else {}
        inside = (comment for at, comment in comments.items() if span.start <= at < span.end)
        if lost := [comment for comment in inside if f"{comment}\n" not in written]:
            require(not text and span.start.column == span.end.column == 1)
            text = indented("\n".join(lost), margin_of(old)) + "\n"
        yield Edit(span, text)


def keeping_cell_ends(document: Document, edits: list[Edit]) -> list[Edit]:
    """Avoids leaving a trailing newline when an edit deletes a cell's last line."""
    kept = list(edits)
    for index, (span, text) in enumerate(edits):
        rows = document.lines(span.cell)
        if span.end.row <= len(rows) or span.start.column > 1:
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
