"""Ignore comments: `# cvlint: ignore[CV101]` for a statement, and `file-ignore` for a file."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cvlint.engine import notices
from cvlint.engine.selection import EVERY_RULE, matching
from cvlint.errors import ConfigError
from cvlint.findings import Diagnostic
from cvlint.patterns import Pattern
from cvlint.source.document import Document
from cvlint.source.outline import Outline, outline
from cvlint.source.span import Edit, Position, Span

_DIRECTIVE = Pattern(
    r"#\s*cvlint\s*:\s*"
    r"(?:(?P<scope>ignore|file-ignore)(?:\s*\[(?P<rules>[^][]*)\]|\s*(?=#|$)))?"
)
_FORMS = "write `# cvlint: ignore[CV101]`, or `# cvlint: file-ignore[CV101]` for a whole file"

# A cell and the first row of a statement in it, or None for the whole file.
_Scope = tuple[int | None, int] | None


class _Comment(NamedTuple):
    span: Span
    # Each word in the brackets, with its codes. Without brackets it is "ALL".
    rules: dict[str, frozenset[str]]


class _FileComments:
    def __init__(self, document: Document) -> None:
        self.by_scope: dict[_Scope, list[_Comment]] = defaultdict(list)
        self.misspelt: list[tuple[Span, str]] = []
        self._document = document
        self._outlines = {
            cell.number: outline(document, cell.number)
            for cell in document.cells
            if "cvlint" in cell.text
        }
        for cell, shape in self._outlines.items():
            comment_rows = {at.row for at, _ in shape.comments}
            for at, text in shape.comments:
                for found in _DIRECTIVE.finditer(text):
                    start, end = (Position(at.row, at.column + offset) for offset in found.span())
                    statement = _statement_below(shape, at.row, comment_rows)
                    self._add(found, Span(document.path, cell, start, end), statement)

    def covering(self, span: Span) -> list[_Comment]:
        shape = self._outlines.get(span.cell)
        own = self.by_scope.get((span.cell, _first_row(shape, span.start.row)), []) if shape else []
        return [*own, *self.by_scope.get(None, [])]

    def _add(self, found: re.Match[str], span: Span, statement: int) -> None:
        words = [EVERY_RULE] if found["rules"] is None else found["rules"].replace(",", " ").split()
        if not found["scope"] or not words:
            self.misspelt.append((span, f"this comment silences nothing: {_FORMS}"))
            return
        rules = {}
        for word in words:
            try:
                rules[word] = frozenset(rule.code for rule in matching(word))
            except ConfigError as error:
                self.misspelt.append((span, f"this comment names an {error}"))
        scope = (span.cell, statement) if found["scope"] == "ignore" else None
        self.by_scope[scope].append(_Comment(span, rules))


class Ignores:
    """The comments that bear on one document's findings, and which of them were used."""

    def __init__(self, document: Document) -> None:
        self._path = document.path
        self._files: dict[Path, _FileComments] = {document.path: _FileComments(document)}
        self._used: set[tuple[Span, str]] = set()

    def silence(self, code: str, span: Span, document: Document) -> bool:
        """Whether a comment in the document, which may be an imported one, covers the place."""
        if document.path not in self._files:
            self._files[document.path] = _FileComments(document)
        uses = {
            (comment.span, word)
            for comment in self._files[document.path].covering(span)
            for word, codes in comment.rules.items()
            if code in codes
        }
        self._used |= uses
        return bool(uses)

    def used_in_imports(self) -> tuple[Span, ...]:
        return tuple({span for span, _ in self._used if span.path != self._path})

    def complaints(self, active: Collection[str], undecided: Collection[str]) -> list[Diagnostic]:
        """The notices for comments that are misspelt, or that no active rule can have a use for."""
        own = self._files[self._path]
        problems = list(own.misspelt)
        for comment in (comment for group in own.by_scope.values() for comment in group):
            unused = [
                word
                for word, codes in comment.rules.items()
                if (comment.span, word) not in self._used
                and not codes.isdisjoint(active)
                and codes.isdisjoint(undecided)
            ]
            if unused:
                problems.append(
                    (comment.span, f"there is nothing to ignore for {', '.join(unused)}")
                )
        code = notices.UNUSED_IGNORE.code
        return [
            notices.announce(notices.UNUSED_IGNORE, span, message)
            for span, message in problems
            # Only an explicit CV002 silences this, or a bare comment would hide its own notice.
            if not any({code} in each.rules.values() for each in own.covering(span))
        ]


def ignore_edit(document: Document, diagnostic: Diagnostic) -> Edit:
    """The edit that adds an ignore comment for a finding."""
    return next(_edits(document, [diagnostic]))


def ignore_all(document: Document, diagnostics: Iterable[Diagnostic]) -> Document:
    """Adds an ignore comment for every diagnostic except the engine's own notices."""
    own = {notice.code for notice in notices.NOTICES}
    return document.edited(_edits(document, [each for each in diagnostics if each.code not in own]))


def _edits(document: Document, diagnostics: list[Diagnostic]) -> Iterator[Edit]:
    """The comment gets a line of its own, so that no formatter moves it or rewraps the code."""
    outlines = {cell: outline(document, cell) for cell in {each.span.cell for each in diagnostics}}
    wanted: dict[tuple[int | None, int], set[str]] = defaultdict(set)
    for each in diagnostics:
        cell = each.span.cell
        wanted[cell, _first_row(outlines[cell], each.span.start.row)].add(each.code)
    for (cell, row), codes in wanted.items():
        lines = document.lines(cell)
        listed = ", ".join(sorted(codes))
        above = lines[row - 2] if row > 1 else ""
        found = _DIRECTIVE.match(above, len(above) - len(above.lstrip()))
        if found and found["scope"] == "ignore" and found["rules"]:
            at, text = Position(row - 1, found.end("rules") + 1), f", {listed}"
        elif lines[row - 1].lstrip().startswith("%%"):
            # A cell magic has to stay on the first line.
            at, text = Position(row, len(lines[row - 1]) + 1), f"  # cvlint: ignore[{listed}]"
        else:
            indent = lines[row - 1].removesuffix(lines[row - 1].lstrip(" \t"))
            at, text = Position(row, 1), f"{indent}# cvlint: ignore[{listed}]\n"
        yield Edit(Span(document.path, cell, at, at), text)


def _first_row(shape: Outline, row: int) -> int:
    """Where the statement on a row starts. The header of a block is a statement of its own."""
    index = bisect_left(shape.lines, row, key=lambda line: line[1])
    return min(row, shape.lines[index][0]) if index < len(shape.lines) else row


def _statement_below(shape: Outline, row: int, comment_rows: Collection[int]) -> int:
    """The first row of the statement that holds a comment, or that follows its run of comments."""
    index = bisect_left(shape.lines, row, key=lambda line: line[1])
    if index == len(shape.lines):
        return row
    first = shape.lines[index][0]
    return first if all(between in comment_rows for between in range(row, first)) else row
