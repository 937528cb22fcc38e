"""Applying the fixes of many findings to one document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from cvlint.findings import Diagnostic, Fix
from cvlint.source.document import Document
from cvlint.source.span import Edit, Span
from cvlint.source.stack import on_large_stack

if TYPE_CHECKING:
    from cvlint.analysis import Analysis

# Beyond one for each finding: a fix may uncover a finding that its own had hidden.
_SPARE_PASSES = 20
_ASSIGNED_NAME = re.compile(r"^[ \t]*(\w+) = ", re.MULTILINE)


def permitted_fix(diagnostic: Diagnostic, unsafe: bool) -> Fix | None:
    return next((fix for fix in diagnostic.fixes() if fix.safe or unsafe), None)


def converge(first: Analysis, analyze: Callable[[Document], Analysis], unsafe: bool) -> Analysis:
    """Fixes and analyses in turn, and returns the analysis of the final text."""
    history = [first.document.cells]
    analysis = first
    for _ in range(len(first.diagnostics) + _SPARE_PASSES):
        fixes = (fix for each in analysis.diagnostics if (fix := permitted_fix(each, unsafe)))
        document = _one_pass(analysis.document, fixes)
        if document.cells == history[-1]:
            return analysis
        if document.cells in history:
            break
        history.append(document.cells)
        analysis = analyze(document)
    raise RuntimeError("the fixes do not settle, so none was applied")


def _one_pass(document: Document, fixes: Iterator[Fix]) -> Document:
    """Applies the first fix, and with a plain one the plain ones that follow it.

    Other fixes can clash without touching: one may remove a variable or an import that the other
    starts to use.
    """
    for is_plain, run in groupby(fixes, partial(_is_plain, document)):
        for batch in [list(run)] if is_plain else ([fix] for fix in run):
            broken = _broken_chunks(document)
            # Rarely the result does not parse: go on with one fix that does.
            for edits in (_compatible_edits(batch), *(fix.edits for fix in batch)):
                edited = document.edited(edits)
                if edited.cells != document.cells and _broken_chunks(edited) <= broken:
                    return edited
    return document


def _is_plain(document: Document, fix: Fix) -> bool:
    """Whether it is safe and leaves the existing imports alone."""
    lines = document.once(_import_lines, document)
    return fix.safe and not any(_touch(edit.span, line) for edit in fix.edits for line in lines)


def _import_lines(document: Document) -> set[Span]:
    from cvlint.fix.reading.imports import imports_of

    return on_large_stack(lambda: {each.line.span for each in document.once(imports_of, document)})


def _broken_chunks(document: Document) -> int:
    return on_large_stack(lambda: sum(chunk.error is not None for chunk in document.chunks))


def _compatible_edits(fixes: Iterable[Fix]) -> list[Edit]:
    """The edits of each fix that clashes with no earlier one. A shared edit is made once."""
    taken: dict[Edit, None] = {}
    assigned: set[str] = set()
    for fix in fixes:
        new = [edit for edit in fix.edits if edit not in taken]
        # Each fix picked names that are free in the old text, so two may have picked the same.
        names = {name for edit in new for name in _ASSIGNED_NAME.findall(edit.text)}
        if assigned.isdisjoint(names) and not any(
            _touch(a.span, b.span) for a in new for b in taken
        ):
            taken.update(dict.fromkeys(new))
            assigned |= names
    return list(taken)


def _touch(a: Span, b: Span) -> bool:
    """Meeting counts too, since two insertions at one place have no order."""
    return a.cell == b.cell and a.start <= b.end and b.start <= a.end
